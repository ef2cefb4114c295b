"""Remove documents' text from an output folder, and keep it out of later runs."""

import argparse
import logging

TAKES_BEAM_FLAGS = True

_log = logging.getLogger(__name__)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("folder", metavar="DIR", help="an output folder of `nerbeam run`")
    parser.add_argument("--doc-id", nargs="+", action="extend", required=True, metavar="ID")


def execute(args: argparse.Namespace) -> int:
    from ..pipeline.beam_options import parse_beam_flags
    from ..pipeline.running.summary import plural
    from ..queries.cache import discard_index
    from ..store import ids
    from ..store.folder import open_for_writing
    from ..store.settling import settle
    from ..store.staging import Staging
    from ..store.storage import Storage
    from ..store.takedown import forget
    from ..web.reports.writing import renew_reports

    storage = Storage(parse_beam_flags(args.beam_flags).flags)
    with open_for_writing(storage, args.folder, create=False) as folder:
        Staging(storage, folder.root).clear()  # an interrupted run may have left the text there
        with folder.commit(ids.new_run_id(folder.manifest.run_id)) as change:
            result = forget(change, args.doc_id)
            settle(change)
        discard_index(folder)
        renew_reports(folder)
    print(f"Forgot {plural(result.documents, 'document')}")
    if result.unknown_ids:
        _log.warning(
            "warning: no document has the id %s; any that arrives will be kept out",
            ", ".join(result.unknown_ids),
        )
    if result.copies:
        _log.warning("warning: the same text remains under the id %s", ", ".join(result.copies))
    return 0
