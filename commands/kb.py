"""Make a base for --kb from Wikidata's JSON dump."""

import argparse
from pathlib import Path

from ..text.errors import UsageError
from .flags import positive_int


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("dump", metavar="WIKIDATA_DUMP", help="plain or compressed, or - for standard input")
    add("--output", required=True, type=Path, metavar="FILE", help="a .csv, .tsv or .parquet file")
    add(
        "--min-sitelinks",
        type=int,
        default=0,
        metavar="N",
        help="keep only items with a page in this many wikis (default: 0)",
    )
    add("--workers", type=positive_int, metavar="N", help="processes (default: one for each core)")


def execute(args: argparse.Namespace) -> int:
    from ..knowledge.base.wikidata.convert import convert_dump
    from ..models.cores import usable_cores

    if args.min_sitelinks < 0:
        raise UsageError("--min-sitelinks cannot be negative")
    workers = args.workers or usable_cores()
    written, read = convert_dump(args.dump, args.output, args.min_sitelinks, workers)
    print(f"Wrote {written:,} of {read:,} items to {args.output}")
    return 0
