"""Pick the sentences most worth labelling, as tasks for Label Studio."""

import argparse
import json
import logging
from functools import partial
from pathlib import Path

from ..text.errors import UsageError
from .flags import positive_int

TAKES_BEAM_FLAGS = True

_log = logging.getLogger(__name__)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("folder", metavar="DIR", help="an output folder of `nerbeam run`")
    add("--count", type=positive_int, required=True, metavar="N")
    add("--output", type=Path, required=True, metavar="FILE", help="a .json file")
    add(
        "--exclude",
        type=Path,
        action="append",
        default=[],
        metavar="GOLD",
        help="leave out its sentences",
    )


def execute(args: argparse.Namespace) -> int:
    from ..formats.gold import read_gold
    from ..labelling.label_studio import configuration, task
    from ..labelling.sampling import gist, pick_sentences
    from ..pipeline.beam_options import parse_beam_flags
    from ..pipeline.running.summary import plural
    from ..store.candidates import read_candidates
    from ..store.snapshot import read_whole
    from ..store.storage import Storage
    from ..text.sentences import split_sentences

    if args.output.suffix.lower() != ".json":
        raise UsageError("--output must end in .json, which is what Label Studio imports")
    storage = Storage(parse_beam_flags(args.beam_flags).flags)
    labelled = {
        gist(" ".join(sentence.tokens))
        for path in args.exclude
        for document in read_gold(path)
        for sentence in split_sentences(document.text)
    }
    read = partial(read_candidates, count=args.count + len(labelled))
    doubtful, others = read_whole(storage, args.folder, read)
    picks = pick_sentences(doubtful, others, args.count, labelled)
    tasks = json.dumps([*map(task, picks)], ensure_ascii=False, indent=1) + "\n"
    setup = args.output.with_suffix(".xml")
    storage.write(str(args.output), tasks.encode())
    labels = {span.label for pick in picks for span in pick.spans}
    storage.write(str(setup), configuration(labels).encode())
    print(
        f"Wrote {plural(len(picks), 'task')} to {args.output}, and their configuration to {setup}"
    )
    if len(picks) < args.count:
        _log.warning("warning: no more distinct sentences were found")
    return 0
