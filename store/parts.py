"""Adds rows to parts, and takes documents out of them."""

from collections.abc import Iterable, Mapping
from contextlib import ExitStack
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

from .arrow import among, only, strings, with_column, without
from .change import Change
from .parquet import TableWriter
from .schemas import DOCUMENT_TABLES, DUPLICATE, RECORD_TABLES, SCHEMAS
from .snapshot import Snapshot

# Sizes in memory, over all tables. Rows from workers that come to less than `SMALL_PART_BYTES` are
# merged, and a last part that is as small is extended, so that small nights add no files.
PART_BYTES = 128 << 20
SMALL_PART_BYTES = 16 << 20


def part_key(table: str, part: int) -> str:
    return f"{table}/part{part:06d}"


def part_numbers(snapshot: Snapshot) -> range:
    return range(1, snapshot.manifest.last_part + 1)


def note_resolved(change: Change, part: int, resolve_id: str) -> None:
    change.note(resolve_ids=change.manifest.resolve_ids | {str(part): resolve_id})


def note_failures(change: Change, part: int, *, failed: bool) -> None:
    others = set(change.manifest.failed_parts) - {part}
    change.note(failed_parts=sorted({*others, part} if failed else others))


class PartAppender(ExitStack):
    """Merges rows into the last part, and starts new parts as they fill."""

    def __init__(self, change: Change, resolve_id: str) -> None:
        super().__init__()
        self._change = change
        self._resolve_id = resolve_id
        self._writers: dict[str, TableWriter] = {}

    def append(self, tables: Mapping[str, Iterable[pa.Table]], size: int) -> int:
        """Write some documents' rows, and return the number of their part."""
        change = self._change
        manifest = change.manifest
        if manifest.resolve_ids.get(
            str(manifest.last_part)
        ) != self._resolve_id or manifest.last_part_bytes >= (
            PART_BYTES if self._writers else SMALL_PART_BYTES
        ):
            self.start_part(0)
        for table, batches in tables.items():
            if table not in self._writers:
                key = part_key(table, change.manifest.last_part)
                self._writers[table] = self.enter_context(change.writer(key))
                for rows in change.batches(key):
                    self._writers[table].write(rows)
            for rows in batches:
                self._writers[table].write(rows)
        change.note(last_part_bytes=change.manifest.last_part_bytes + size)
        return change.manifest.last_part

    def start_part(self, size: int) -> int:
        self.close()
        self._writers = {}
        part = self._change.manifest.last_part + 1
        self._change.note(last_part=part, last_part_bytes=size)
        note_resolved(self._change, part, self._resolve_id)
        return part


def remove_sources(change: Change, part: int, sources: pa.Array) -> pa.Table:
    """Take every row of these sources out of a part, and return their records."""
    records = only(change.read(part_key("_records", part)), "source", sources)
    _remove_documents(change, part, records)
    for table in RECORD_TABLES:
        change.rewrite(part_key(table, part), lambda rows: without(rows, "source", sources))
    return records


def turn_into_rejects(change: Change, part: int, reasons: Mapping[str, str], stage: str) -> None:
    """Replace documents, given by `doc_key`, with rejects that hold none of their text."""
    keys = strings(reasons)
    all_records = change.read(part_key("_records", part))
    records = only(all_records, "doc_key", keys)
    _remove_documents(change, part, records)
    if stage == DUPLICATE:  # a replaced version is remembered, in case its successor goes
        replaced = pc.or_(all_records["replaced"], among(all_records, "doc_key", keys))
        change.put(part_key("_records", part), with_column(all_records, "replaced", replaced))
    else:
        change.put(part_key("_records", part), without(all_records, "doc_key", keys))
    stated: dict[str, Any] = {"stage": stage, "run_id": change.manifest.run_id}
    rows = [
        record | stated | {"reason": reasons[record["doc_key"]]}
        for record in records.to_pylist()
        if not record["replaced"]
    ]
    rejects = pa.Table.from_pylist(rows, SCHEMAS["rejects"])
    change.rewrite(part_key("rejects", part), lambda rows: rows, rejects)


def _remove_documents(change: Change, part: int, records: pa.Table) -> None:
    keys = records.filter(pc.invert(records["replaced"]))["doc_key"].combine_chunks()
    if not len(keys):
        return
    for table in DOCUMENT_TABLES:
        change.rewrite(part_key(table, part), lambda rows: without(rows, "doc_key", keys))
    # An export of changes reads these to know what to delete.
    removed = pa.table({"doc_key": keys, "run_id": [change.manifest.run_id] * len(keys)})
    change.append("_removed", removed)
