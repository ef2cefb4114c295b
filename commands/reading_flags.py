"""The flags that say how articles are read."""

import argparse
import codecs
import zoneinfo
from typing import TYPE_CHECKING

from ..text.errors import UsageError
from .flags import Flags

if TYPE_CHECKING:
    from ..formats.articles.raw import ReadOptions

_FIELD_ROLES = ("text", "id", "title", "lead", "date", "url", "lang", "domain")
_FIELD_HELP = {
    "text": "a field's name, or a column's number",
    "lead": "`none` leaves the lead untagged",
}


def add_reading_flags(parser: argparse.ArgumentParser) -> Flags:
    group = parser.add_argument_group("reading")
    add = group.add_argument
    add("--encoding", type=_encoding, default="utf-8", metavar="E", help="default: utf-8")
    add("--format", type=str.lower, metavar="F", help="jsonl, csv, ...; default: by extension")
    for role in _FIELD_ROLES:
        add(f"--{role}-field", metavar="F", help=_FIELD_HELP.get(role))
    add("--date-order", choices=["dmy", "mdy"], help="how to read 01/02/2024")
    add("--timezone", type=_zone, default="UTC", metavar="ZONE", help="of dates that state none")
    return group


def add_zone_flag(parser: argparse.ArgumentParser) -> None:
    described = "in which days are counted (default: the last run's)"
    parser.add_argument("--timezone", type=_zone, metavar="ZONE", help=described)


def read_options_from(args: argparse.Namespace) -> "ReadOptions":
    from ..formats.articles.files import FORMATS, format_named
    from ..formats.articles.raw import ReadOptions

    if args.format and not format_named(args.format):
        raise UsageError(f"--format must be one of {', '.join(FORMATS)}")
    return ReadOptions(
        encoding=args.encoding,
        format=args.format and format_named(args.format),
        fields={role: name for role in _FIELD_ROLES if (name := getattr(args, f"{role}_field"))},
        date_order=args.date_order,
        timezone=args.timezone,
    )


def _encoding(name: str) -> str:
    try:
        "".encode(name)
    except LookupError:
        raise argparse.ArgumentTypeError(f"{name!r} is not a text encoding") from None
    return codecs.lookup(name).name.removesuffix("-sig")


def _zone(name: str) -> str:
    try:
        return name if name == "UTC" else zoneinfo.ZoneInfo(name).key
    except (KeyError, ValueError, OSError):
        raise argparse.ArgumentTypeError(f"{name!r} is no zone like Asia/Ho_Chi_Minh") from None
