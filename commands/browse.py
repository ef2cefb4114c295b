"""Serve an output folder's profiles and articles to a browser on this machine."""

import argparse

TAKES_BEAM_FLAGS = True


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("folder", metavar="DIR", help="an output folder of `nerbeam run`")
    add("--port", type=_port, default=8765, metavar="N", help="0 takes a free one (default: 8765)")


def execute(args: argparse.Namespace) -> int:
    from ..pipeline.beam_options import parse_beam_flags
    from ..store.storage import Storage
    from ..web.browser.serving import serve

    storage = Storage(parse_beam_flags(args.beam_flags).flags)
    serve(storage, args.folder, args.port)
    return 0


def _port(text: str) -> int:
    if not text.isdecimal() or int(text) > 65535:
        raise argparse.ArgumentTypeError(f"{text!r} is not a port from 0 to 65535")
    return int(text)
