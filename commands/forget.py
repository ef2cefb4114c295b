"""Remove articles' text from an output folder, and keep it out of later runs."""

import argparse
import logging
import shlex

from ..text.errors import UsageError

TAKES_BEAM_FLAGS = True

_log = logging.getLogger(__name__)

_LISTED_COPIES = 30


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("folder", metavar="DIR", help="an output folder of `nerbeam run`")
    for flag, name in (("--doc-id", "ID"), ("--url", "URL"), ("--doc-key", "KEY")):
        parser.add_argument(flag, nargs="+", action="extend", default=[], metavar=name)
    parser.add_argument(
        "--block-ahead", action="store_true", help="keep out an id or URL that is not stored yet"
    )


def execute(args: argparse.Namespace) -> int:
    from ..pipeline.beam_options import parse_beam_flags
    from ..pipeline.running.summary import plural
    from ..queries.cache import discard_index
    from ..store import ids
    from ..store.folder import open_for_writing
    from ..store.settling import settle
    from ..store.staging import Staging
    from ..store.storage import Storage
    from ..store.takedown import Request, forget
    from ..web.reports.writing import renew_reports

    if not (args.doc_id or args.url or args.doc_key):
        raise UsageError("name the article with --doc-id, --url or --doc-key")
    request = Request(
        doc_ids=args.doc_id, urls=args.url, doc_keys=args.doc_key, block_ahead=args.block_ahead
    )
    storage = Storage(parse_beam_flags(args.beam_flags).flags)
    with open_for_writing(storage, args.folder, create=False, waits=True) as folder:
        with folder.commit(ids.new_run_id(folder.manifest.run_id)) as change:
            result = forget(change, request)
            Staging(storage, folder.root).clear()  # an interrupted run may have left the text there
            settle(change)
        discard_index(folder)
        renew_reports(folder)
        notice = storage.erase_old_versions(folder.root)
    print(f"Forgot {plural(result.documents, 'document')}")
    if result.blocked:
        print(f"Will keep out {', '.join(result.blocked)}")
    if notice:
        _log.warning("warning: %s", notice)
    if copies := result.copies[:_LISTED_COPIES]:
        _log.warning(
            "warning: nearly the same text remains in %s:%s\nTo remove them: nerbeam forget %s %s",
            plural(len(result.copies), "article"),
            "".join("\n  {doc_id}  in {source}".format(**each) for each in copies),
            shlex.quote(args.folder),
            " ".join(["--doc-key", *(each["doc_key"] for each in copies)]),
        )
    return 0
