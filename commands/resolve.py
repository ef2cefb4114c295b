"""Work out links, identities and facts again from the stored rows, with no model."""

import argparse
from contextlib import AbstractContextManager
from typing import Any

from .flags import Flags, positive_int

TAKES_BEAM_FLAGS = True


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.epilog = "Other flags, such as --runner, go to Beam."
    parser.add_argument("output", metavar="DIR", help="an output folder of `nerbeam run`")
    add_knowledge_flags(parser)
    add_worker_flags(parser)


def add_knowledge_flags(parser: Flags) -> None:
    remembered = "the folder remembers it, until you give `none`"
    parser.add_argument(
        "--kb", action="append", metavar="FILE", help=f"your own knowledge base; {remembered}"
    )
    parser.add_argument("--corrections", metavar="FILE", help=f"an editor's CSV; {remembered}")


def add_worker_flags(parser: Flags) -> None:
    add = parser.add_argument
    add(
        "--workers",
        type=positive_int,
        metavar="N",
        help="local processes (default: by the run's size)",
    )
    add(
        "--wave-units",
        type=positive_int,
        default=500,
        metavar="N",
        help="on a cluster, the work units in one Beam job (default: 500)",
    )


def shared_settings(args: argparse.Namespace) -> dict[str, Any]:
    """The fields of `ResolveSettings`, which `run` has too."""
    from ..pipeline.beam_options import parse_beam_flags
    from ..store.storage import absolute

    def file(name: str) -> str:
        return "" if name.lower() == "none" else absolute(name)

    return {
        "output": args.output,
        "beam": parse_beam_flags(args.beam_flags),
        "workers": args.workers,
        "wave_units": args.wave_units,
        "bases": args.kb and [*filter(None, map(file, args.kb))],
        "corrections": args.corrections and file(args.corrections),
    }


def recorded(args: argparse.Namespace, command: str) -> AbstractContextManager[None]:
    """So that the folder shows a night that failed before it had a summary."""
    from ..pipeline.running.attempts import attempt
    from ..store.storage import Storage

    return attempt(Storage(tuple(args.beam_flags)), args.output, command)


def execute(args: argparse.Namespace) -> int:
    from ..pipeline.running.night import resolve_folder
    from ..pipeline.running.settings import ResolveSettings
    from ..web.reports.writing import HTML_REPORTS

    with recorded(args, "resolve"):
        resolve_folder(ResolveSettings(**shared_settings(args)), HTML_REPORTS)
    return 0
