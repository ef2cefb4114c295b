"""Brings a folder's files up to the tables that `schemas.py` declares, in one commit."""

import uuid

import pyarrow as pa
import pyarrow.parquet as pq

from ..text.errors import NerbeamError, UsageError
from ..text.records import Document
from .arrow import only
from .change import EMPTY, Change
from .parts import part_key, part_numbers
from .records import link_hashes
from .rows import as_tables
from .schemas import FORMAT_VERSION, PUBLIC_TABLES, RESOLVE_TABLES, SCHEMAS
from .snapshot import Snapshot

_ALL_SETTLED = "_settled_documents/all"


def outdated_tables(folder: Snapshot) -> list[str]:
    """The tables that are new, or that have gained a column."""
    stored = folder.manifest.columns
    for table, columns in (
        stored.items() if folder.manifest.format_version == FORMAT_VERSION else ()
    ):
        if table not in SCHEMAS or not set(columns) <= set(SCHEMAS[table].names):
            raise UsageError(f"{folder.root} was written by a newer nerbeam; upgrade to update it")
    return [table for table, schema in SCHEMAS.items() if stored.get(table) != schema.names]


def migrate(change: Change, tables: list[str]) -> None:
    """Old files are only read, so after a kill the folder is still whole in its old version.

    Plain readers take a table's columns from one of its files, so all of them are rewritten.
    """
    _drop_derived(change)
    for table in tables:
        try:
            for key in change.keys(table):
                change.rewrite(key, lambda rows: rows)
        except FileNotFoundError as error:
            raise NerbeamError(
                f"{error.filename} is missing; restore it, or start a new output folder"
            ) from error
        if table in PUBLIC_TABLES:  # so that readers find its schema while it has no rows
            change.put(f"{table}/{EMPTY}", SCHEMAS[table].empty_table())
    for part in part_numbers(change) if change.manifest.format_version < FORMAT_VERSION else ():
        _index_records(change, part)
    if set(tables) & set(RESOLVE_TABLES):
        change.note(resolve_ids={})
    change.note(
        format_version=FORMAT_VERSION,
        folder_id=change.manifest.folder_id or uuid.uuid4().hex,
        columns={table: schema.names for table, schema in SCHEMAS.items()},
    )


def _index_records(change: Change, part: int) -> None:
    """Before format version 3, the unit was the file, so each record is still in its source."""
    stated = {}
    for rows in change.batches(part_key("documents", part)):
        for row in rows.to_pylist():
            document = Document(**{name: row[name] for name in Document.__dataclass_fields__})
            stated[row["doc_key"]] = link_hashes(document) | {"config_id": row["config_id"]}
    records = change.read(part_key("_records", part)).to_pylist()
    records = [row | stated.get(row["doc_key"], {}) for row in records]
    live = [row for row in records if row["doc_key"] in stated]
    keys = {(row["source"], row["position"]): row["doc_key"] for row in live}
    prints = change.read(part_key("_prints", part)).to_pylist()
    prints = [row | {"doc_key": keys.get((row["source"], row["position"]))} for row in prints]
    for table, own in as_tables(
        {"_records": records, "_sightings": live, "_prints": prints}
    ).items():
        change.put(part_key(table, part), own)


def _drop_derived(change: Change) -> None:
    """What earlier formats kept in another shape is worked out again, or split by part."""
    if change.manifest.format_version == FORMAT_VERSION:
        return
    for key in [*change.keys("_merge_keys"), *change.keys("_names")]:
        change.drop(key)
    if change.keys("_settled_documents") != [_ALL_SETTLED]:
        return
    with change.storage.open(change.path(_ALL_SETTLED)) as stream:
        settled = pq.read_table(stream)
    settled = settled.append_column("published", pa.nulls(len(settled), pa.timestamp("us", "UTC")))
    change.drop(_ALL_SETTLED)
    for part in part_numbers(change):
        change.put(
            part_key("_settled_documents", part), only(settled, "part", pa.array([part], "int32"))
        )
