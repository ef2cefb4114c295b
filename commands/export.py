"""Send the tables, or their changes, to a knowledge base."""

import argparse
from collections.abc import Iterable
from importlib.util import find_spec
from typing import TYPE_CHECKING

from ..text.errors import UsageError

if TYPE_CHECKING:
    from ..store.export.changes import Changes

TAKES_BEAM_FLAGS = True


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("folder", metavar="DIR", help="an output folder of `nerbeam run`")
    add(
        "--to",
        required=True,
        metavar="TARGET",
        help="postgresql://..., or a file: .jsonl, .nt, .ftm.jsonl or .graphml",
    )
    add("--since", metavar="RUN_ID", help="only what changed after this run")
    add("--schema", default="nerbeam", help="in PostgreSQL (default: nerbeam)")
    add(
        "--tables",
        nargs="+",
        action="extend",
        default=[],
        metavar="NAME",
        help="only these tables, in JSON Lines or N-Triples (default: all)",
    )
    add("--with-text", action="store_true", help="also sentences, and documents' text and metadata")


def execute(args: argparse.Namespace) -> int:
    from ..pipeline.beam_options import parse_beam_flags
    from ..pipeline.running.history import check_since
    from ..store.export.changes import Changes
    from ..store.snapshot import Snapshot, read_whole
    from ..store.storage import Storage

    names = _table_names(args.tables, args.to)

    def export(snapshot: Snapshot) -> str:
        check_since(snapshot, args.since)
        changes = Changes(snapshot, args.since, names, args.with_text)
        _send(changes, args.to, args.schema)
        return changes.until

    until = read_whole(Storage(parse_beam_flags(args.beam_flags).flags), args.folder, export)
    print(f"Exported up to run {until}" if until else "No run has finished yet")
    return 0


def _table_names(asked: Iterable[str], target: str) -> list[str]:
    """A database keeps one position for all its tables, so it gets them all."""
    from ..store.export.tables import TABLES

    names = set(" ".join(asked).lower().replace(",", " ").split())
    if unknown := names - {"all", *TABLES}:
        hint = "give --with-text" if "sentences" in unknown else f"choose from {', '.join(TABLES)}"
        raise UsageError(f"--tables cannot export {min(unknown)!r}; {hint}")
    is_whole = not names or "all" in names or _is_database(target)
    return [name for name in TABLES if is_whole or name in names]


def _is_database(target: str) -> bool:
    return target.startswith(("postgresql://", "postgres://"))


def _send(changes: "Changes", target: str, schema: str) -> None:
    from ..store.export.ftm import ftm_lines
    from ..store.export.graphml import graphml_lines
    from ..store.export.jsonl import json_lines
    from ..store.export.tables import TABLES
    from ..store.export.triples import sparql_deletes, triples
    from ..store.storage import absolute

    def write(path: str, lines: Iterable[str]) -> None:
        with changes.snapshot.storage.create(absolute(path)) as file:
            file.writelines(f"{line}\n".encode() for line in lines)

    stem, _, extension = target.rpartition(".")
    if _is_database(target):
        if not find_spec("psycopg"):
            raise UsageError("install nerbeam's `postgres` extra to export to PostgreSQL")
        from ..store.export.postgres import export_to_postgres

        export_to_postgres(changes, target, schema)
    elif target.lower().endswith((".ftm.jsonl", ".ftm.json", ".ftm", ".graphml")):
        if changes.since or changes.with_text or len(changes.names) < len(TABLES):
            raise UsageError("a graph is exported whole, without --since, --tables or --with-text")
        write(
            target,
            (graphml_lines if extension.lower() == "graphml" else ftm_lines)(changes.snapshot),
        )
    elif extension.lower() in ("jsonl", "ndjson"):
        write(target, json_lines(changes))
    elif extension.lower() == "nt":
        if changes.with_text:
            raise UsageError("--with-text is for PostgreSQL and JSON Lines")
        if changes.since:
            write(f"{stem}.delete.ru", sparql_deletes(changes))
        write(target, triples(changes))
    else:
        raise UsageError(
            "--to takes a postgresql:// URL, or a .jsonl, .nt, .ftm.jsonl or .graphml file"
        )
