"""Serve an output folder's profiles and articles to a browser on this machine."""

import argparse
import os
import secrets

from .reading_flags import add_zone_flag

TAKES_BEAM_FLAGS = True


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("folder", metavar="DIR", help="an output folder of `nerbeam run`")
    add("--port", type=_port, default=8765, metavar="N", help="0 takes a free one (default: 8765)")
    add("--read-only", action="store_true", help="offer no edits")
    add_zone_flag(parser)


def execute(args: argparse.Namespace) -> int:
    from ..pipeline.beam_options import parse_beam_flags
    from ..store.storage import Storage
    from ..web.browser.access import Access
    from ..web.browser.serving import serve

    storage = Storage(parse_beam_flags(args.beam_flags).flags)
    token = os.environ.get("NERBEAM_TOKEN") or secrets.token_urlsafe(24)
    serve(storage, args.folder, args.port, Access(token, not args.read_only), args.timezone)
    return 0


def _port(text: str) -> int:
    if not text.isdecimal() or int(text) > 65535:
        raise argparse.ArgumentTypeError(f"{text!r} is not a port from 0 to 65535")
    return int(text)
