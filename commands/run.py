"""Tag articles, and write or update the tables in an output folder."""

import argparse
from pathlib import Path

from ..text.errors import UsageError
from .flags import (
    GATE_FAILED,
    add_model_flags,
    add_scoring_flags,
    fraction,
    labels_from,
    non_negative,
    tagging_from,
)
from .reading_flags import add_reading_flags, read_options_from
from .resolve import add_knowledge_flags, add_worker_flags, recorded, shared_settings

TAKES_BEAM_FLAGS = True


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.epilog = "Other flags, such as --runner, go to Beam."
    parser.add_argument(
        "inputs", nargs="*", metavar="INPUT", help="a file, folder, glob, bucket or feed"
    )
    parser.add_argument("--output", required=True, metavar="DIR")
    parser.add_argument("--config", metavar="FILE", help="a TOML file of these flags and `inputs`")

    tagging = parser.add_argument_group("tagging")
    add_model_flags(tagging)
    tagging.add_argument(
        "--skip-words", action="store_true", help="store no words; faster if no model needs them"
    )

    add = add_reading_flags(parser).add_argument
    add("--input-root", metavar="DIR", help="name sources relative to this folder")

    add_knowledge_flags(parser.add_argument_group("resolving"))

    running = parser.add_argument_group("running")
    add_worker_flags(running)
    add = running.add_argument
    add(
        "--max-rejects",
        type=fraction,
        default=0.01,
        metavar="FRACTION",
        help="exit 3 if more of the records are rejected (default: 0.01)",
    )
    add(
        "--on-duplicate",
        choices=["auto", "keep", "latest"],
        default="auto",
        help="auto: of an article's versions, the latest stays; latest: so it does of any records "
        "with one id; keep: all stay (default: auto)",
    )
    add("--prune", action="store_true", help="delete the articles that have left the inputs")
    add("--reprocess", action="store_true", help="redo sources made with other settings")
    add("--watch", action="store_true", help="keep running, and take files as they arrive")
    add(
        "--settle",
        type=non_negative,
        default=3,
        metavar="SECONDS",
        help="with --watch, how long a file must stay unchanged (default: 3)",
    )
    add(
        "--poll",
        type=non_negative,
        default=300,
        metavar="SECONDS",
        help="with --watch, the time between two requests to a feed (default: 300)",
    )
    add(
        "--commit-every",
        type=non_negative,
        default=30,
        metavar="SECONDS",
        help="the least time between commits (default: 30)",
    )

    scoring = parser.add_argument_group("evaluation")
    scoring.add_argument(
        "--gold", type=Path, action="append", metavar="GOLD", help="also score the model on this"
    )
    add_scoring_flags(scoring)


def execute(args: argparse.Namespace) -> int:
    with recorded(args, "watch" if args.watch else "run"):
        return _run(args)


def _run(args: argparse.Namespace) -> int:
    from ..pipeline.graph import TagPass
    from ..pipeline.running.night import run_night
    from ..pipeline.running.settings import RunSettings
    from ..web.reports.writing import HTML_REPORTS

    if not args.inputs:
        raise UsageError("name an INPUT, here or as `inputs` in --config; see nerbeam run --help")
    if args.min_f1 is not None and not args.gold:
        raise UsageError("--min-f1 needs --gold")
    shared = shared_settings(args)
    if args.device == "auto" and shared["beam"].asks_for_gpus:
        args.device = "cuda"  # so that a worker which cannot use its GPU stops the run
    settings = RunSettings(
        **shared,
        inputs=args.inputs,
        tag_pass=TagPass(
            reading=read_options_from(args),
            tagging=tagging_from(args, words=not args.skip_words),
        ),
        input_root=args.input_root,
        reprocess=args.reprocess,
        on_duplicate=args.on_duplicate,
        prune=args.prune,
        poll_seconds=args.poll,
        commit_seconds=args.commit_every,
        max_rejects=args.max_rejects,
        settle_seconds=args.settle if args.watch else None,
        gold=args.gold or (),
        labels=labels_from(args),
        min_f1=args.min_f1,
    )
    return 0 if run_night(settings, HTML_REPORTS) else GATE_FAILED
