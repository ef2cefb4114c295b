"""Applies changes to PostgreSQL, in one transaction. Values travel only as data, never as SQL."""

import json
import logging
import re
from dataclasses import replace
from typing import Any, NamedTuple

import psycopg
import pyarrow as pa
from psycopg.sql import SQL, Identifier

from ...text.errors import NerbeamError, UsageError
from ..schemas import RESOLVE_TABLES
from .changes import Changes
from .tables import TABLES, WITH_TEXT, Exported

# The version of the database's layout, which is not that of the output folder.
FORMAT_VERSION = 3
_VERSION_1_TABLES = ("documents", "mentions", "entities")
_STATE = "nerbeam_export"
_TYPES = {
    pa.string(): "text",
    pa.bool_(): "boolean",
    pa.int32(): "integer",
    pa.int64(): "bigint",
    pa.float64(): "double precision",
    pa.timestamp("us", "UTC"): "timestamptz",
    pa.date32(): "date",
    pa.list_(pa.string()): "text[]",
}
_INDEXED = frozenset(
    """doc_key entity_id canonical_id merged_into identity_id person_mention_id speaker_mention_id
    subject_mention_id office_id""".split()
)
_LACKS_IDENTITY = """SELECT FROM pg_class
WHERE oid = %s::regclass AND relreplident = 'd' AND pg_has_role(relowner, 'USAGE')"""
_NOT_IN_JSONB = re.compile(r"(\\\\)|\\u0000|[\ud800-\udfff]")

_log = logging.getLogger(__name__)

Cursor = psycopg.Cursor[Any]


class _State(NamedTuple):
    format_version: int = FORMAT_VERSION
    folder_id: str = ""
    run_id: str = ""
    """How far the database has got."""
    tables: list[str] | None = None
    """Those that nerbeam made. Layout version 1 does not list its three."""
    with_text: bool | None = False


def export_to_postgres(changes: Changes, url: str, schema: str) -> None:
    try:
        with psycopg.connect(url, client_encoding="utf8") as connection:
            cursor = connection.cursor()
            cursor.execute("SELECT pg_advisory_xact_lock(hashtext(%s))", [f"{_STATE} {schema}"])
            present = _enter_schema(cursor, schema)
            state = _read_state(cursor) if _STATE in present else _State(tables=[])
            ours = [*_VERSION_1_TABLES] if state.tables is None else state.tables
            changes = _without_gap(state, changes)
            changes = _make_tables(cursor, changes, schema, ours, theirs=present - {*ours})
            if state.format_version < FORMAT_VERSION:
                changes = _widen_tables(cursor, changes)
            if changes.with_text and not state.with_text:
                changes = replace(changes, whole={*changes.whole, *WITH_TEXT})
            ours = [*dict.fromkeys([*ours, *changes.tables])]
            _apply(cursor, changes, ours)
            folder_id = changes.snapshot.manifest.folder_id
            reached = _State(FORMAT_VERSION, folder_id, changes.until, ours, changes.with_text)
            _write_state(cursor, reached, is_current=state.tables is not None and _STATE in present)
    except psycopg.Error as error:
        # The URL is not repeated, since it may hold a password.
        cause = " ".join(str(error).replace(url, "the URL").split())
        raise NerbeamError(f"PostgreSQL is unchanged: {cause}") from error


def _enter_schema(cursor: Cursor, schema: str) -> set[str]:
    """Returns the names of the tables and views that are there."""
    # Asked first, since even IF NOT EXISTS needs the right to create schemas.
    if not cursor.execute("SELECT FROM pg_namespace WHERE nspname = %s", [schema]).rowcount:
        cursor.execute(SQL("CREATE SCHEMA {}").format(Identifier(schema)))
    cursor.execute(SQL("SET LOCAL search_path TO {}").format(Identifier(schema)))
    cursor.execute(
        "SELECT relname FROM pg_class JOIN pg_namespace own ON own.oid = relnamespace "
        "WHERE nspname = %s",
        [schema],
    )
    return {name for (name,) in cursor}


def _read_state(cursor: Cursor) -> _State:
    row = cursor.execute(f"SELECT * FROM {_STATE}").fetchone()
    if row and row[0] > FORMAT_VERSION:
        raise UsageError("the database was loaded by a newer nerbeam; upgrade to update it")
    return _State(*row or ())


def _write_state(cursor: Cursor, state: _State, *, is_current: bool) -> None:
    if not is_current:
        columns = "format_version integer, folder_id text, run_id text"
        cursor.execute(f"CREATE TABLE IF NOT EXISTS {_STATE} ({columns})")
        _add_columns(cursor, _STATE, ["tables text[]", "with_text boolean"])
    # A publication of all tables forbids deletes from one that has no key.
    if cursor.execute(_LACKS_IDENTITY, [_STATE]).rowcount:
        cursor.execute(f"ALTER TABLE {_STATE} REPLICA IDENTITY FULL")
    cursor.execute(f"DELETE FROM {_STATE}")
    cursor.execute(f"INSERT INTO {_STATE} VALUES (%s, %s, %s, %s, %s)", state)


def _without_gap(state: _State, changes: Changes) -> Changes:
    """The database knows how far it has got, so a night whose export failed is made up for."""
    if not state.folder_id or changes.since is None:
        return replace(changes, since=None)
    if state.folder_id != changes.snapshot.manifest.folder_id or state.run_id > changes.until:
        raise UsageError(
            "the database was loaded from another output folder, or a later state of this one; "
            "leave --since out to replace its rows, or choose another --schema"
        )
    # Text that is there must be kept up, or its sentences would fall behind their documents.
    with_text = changes.with_text or bool(state.with_text)
    return replace(changes, since=min(changes.since, state.run_id) or None, with_text=with_text)


def _make_tables(
    cursor: Cursor, changes: Changes, schema: str, ours: list[str], *, theirs: set[str]
) -> Changes:
    """A table that is new to the database gets all its rows, also in a delta."""
    for name in sorted(theirs.intersection(changes.tables)):
        if not ours or name not in TABLES:
            raise UsageError(f"the table {schema}.{name} is not ours; choose another --schema")
        # It was made beside the first three, before nerbeam had a table of that name.
        _log.warning("warning: the table %s.%s is not ours, so ours is left out", schema, name)
    changes = replace(changes, names=[name for name in changes.names if name not in theirs])
    new = [name for name in changes.tables if name not in ours]
    for name in new:
        table = changes.tables[name]
        columns = ", ".join(_declared(table))
        cursor.execute(f"CREATE TABLE {name} ({columns}, PRIMARY KEY ({', '.join(table.key)}))")
        for column in _INDEXED.intersection(table.schema.names) - {*table.key}:
            cursor.execute(f"CREATE INDEX ON {name} ({column})")
    if "sentences" in new:
        _add_columns(cursor, "documents", _declared(WITH_TEXT["documents"]))
    return replace(changes, whole=new)


def _widen_tables(cursor: Cursor, changes: Changes) -> Changes:
    """An earlier layout lacks some columns, which only sending every row fills."""
    for name, table in changes.tables.items():
        _add_columns(cursor, name, _declared(table))
    return replace(changes, whole={*changes.whole, *RESOLVE_TABLES})


def _declared(table: Exported) -> list[str]:
    return [
        f'"{each.name}" {"jsonb" if each.name == "metadata" else _TYPES[each.type]}'
        for each in table.schema
    ]


def _add_columns(cursor: Cursor, table: str, columns: list[str]) -> None:
    added = ", ".join(f"ADD COLUMN IF NOT EXISTS {column}" for column in columns)
    cursor.execute(f"ALTER TABLE {table} {added}")


def _apply(cursor: Cursor, changes: Changes, ours: list[str]) -> None:
    _, removed = changes.deleted("documents")
    for name in ours:
        if changes.since is None:
            cursor.execute(f"DELETE FROM {name}")  # unlike TRUNCATE, it blocks no reader
        elif name != "identities":
            column, values = changes.deleted(name)
            values = [*values, *removed] if column == "doc_key" else values
            cursor.execute(f"DELETE FROM {name} WHERE {column} = ANY(%s)", [values])
    for name, table in changes.tables.items():
        columns = [f'"{column}"' for column in table.schema.names]
        listed = ", ".join(columns)
        cursor.execute(f"CREATE TEMPORARY TABLE arriving AS SELECT {listed} FROM {name} LIMIT 0")
        with cursor.copy("COPY arriving FROM STDIN") as copy:
            for row in changes.upserted(name):
                if row.get("metadata"):
                    row["metadata"] = _as_jsonb(row["metadata"])
                copy.write_row([*map(_storable, row.values())])
        updates = ", ".join(f"{column} = excluded.{column}" for column in columns)
        cursor.execute(
            f"INSERT INTO {name} ({listed}) SELECT * FROM arriving "
            f"ON CONFLICT ({', '.join(table.key)}) DO UPDATE SET {updates}"
        )
        cursor.execute("DROP TABLE arriving")


def _storable(value: Any) -> Any:
    """PostgreSQL's text cannot hold U+0000."""
    return value.replace("\0", "\ufffd") if isinstance(value, str) else value


def _as_jsonb(metadata: str) -> str:
    """jsonb takes neither NaN, nor U+0000, nor half of a surrogate pair."""
    text = json.dumps(json.loads(metadata, parse_constant=lambda _: None), ensure_ascii=False)
    return _NOT_IN_JSONB.sub(lambda match: match[1] or "\ufffd", text)
