"""Look a list of names up in an output folder, and write what the news says of each."""

import argparse
from dataclasses import astuple, fields
from pathlib import Path

from ..text.errors import UsageError
from .flags import GATE_FAILED, positive_int
from .reading_flags import add_zone_flag

TAKES_BEAM_FLAGS = True


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("folder", metavar="DIR", help="an output folder of `nerbeam run`")
    add("list", metavar="LIST", type=Path, help="CSV or Excel, with a column `name`")
    add("--output", required=True, metavar="HITS", help="a .csv or .xlsx file")
    add("--since", metavar="RUN_ID", help="only articles of later runs; exit 3 if any is a hit")
    add(
        "--stories",
        type=positive_int,
        default=20,
        metavar="N",
        help="the most for each bearer of a name, besides all the adverse ones (default: 20)",
    )
    add_zone_flag(parser)


def execute(args: argparse.Namespace) -> int:
    from ..formats.sheets import as_csv, as_workbook, is_workbook
    from ..formats.watchlist import read_watchlist
    from ..pipeline.beam_options import parse_beam_flags
    from ..pipeline.running.history import check_since
    from ..pipeline.running.summary import plural
    from ..queries.index import Index, ask
    from ..queries.screening import NO_MATCH, Hit, screen
    from ..store.storage import Storage, absolute

    if not args.output.lower().endswith((".csv", ".xlsx")):
        raise UsageError("--output takes a file that ends in .csv or .xlsx")
    if absolute(args.output) == absolute(str(args.list)):
        raise UsageError("--output would overwrite the list")
    listed, storage = read_watchlist(args.list), Storage(parse_beam_flags(args.beam_flags).flags)

    def question(index: Index) -> tuple[list[Hit], str]:
        check_since(index.snapshot, args.since)
        hits = screen(index, listed, since=args.since, most=args.stories)
        return hits, index.snapshot.manifest.settled_run_id

    hits, until = ask(storage, args.folder, question, args.timezone)
    rows = [tuple(each.name for each in fields(Hit)), *map(astuple, hits)]
    storage.write(
        absolute(args.output), (as_workbook if is_workbook(args.output) else as_csv)(rows)
    )
    found = {each.query for each in hits if each.match != NO_MATCH}
    adverse = {each.query for each in hits if each.is_adverse}
    print(
        f"{len(found):,} of {plural(len(listed), 'name')} found, {len(adverse):,} with an adverse "
        f"event: {args.output}\nScreened up to run {until}"
    )
    return GATE_FAILED if args.since and found else 0
