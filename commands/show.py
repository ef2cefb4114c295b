"""Print what an output folder knows of a person, place, organisation or thing."""

import argparse

from .reading_flags import add_zone_flag

TAKES_BEAM_FLAGS = True


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("folder", metavar="DIR", help="an output folder of `nerbeam run`")
    add("name", metavar="NAME", nargs="+", help="with or without diacritics; or an id")
    add("--json", action="store_true", help="print one JSON object")
    add_zone_flag(parser)


def execute(args: argparse.Namespace) -> int:
    from ..pipeline.beam_options import parse_beam_flags
    from ..queries.index import ask
    from ..store.storage import Storage
    from ..text.errors import NerbeamError
    from ..web.browser.showing import as_json, as_text, look_up

    typed = " ".join(args.name)
    storage = Storage(parse_beam_flags(args.beam_flags).flags)
    answer = ask(
        storage,
        args.folder,
        lambda index: look_up(index, typed, every_post=args.json),
        args.timezone,
    )
    if args.json:
        print(as_json(answer))
    if not answer.profile and not answer.candidates:
        raise NerbeamError(f"no name in {args.folder} matches {typed!r}; try a part of it")
    if not args.json:
        print(as_text(answer))
    return 0
