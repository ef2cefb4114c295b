"""Appends rows to parts, and takes documents out of them."""

from collections.abc import Callable, Mapping
from contextlib import ExitStack
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

from .arrow import among, only, strings, with_column, without
from .folder import Change, Snapshot, TableWriter
from .schemas import DUPLICATE, PART_TABLES, SCHEMAS

# In memory, over all tables. A small last part is extended, so that small commits add no files.
PART_BYTES = 128 << 20
_EXTENDED_BELOW_BYTES = 16 << 20


def part_key(table: str, part: int) -> str:
    return f"{table}/part{part:06d}"


def part_numbers(snapshot: Snapshot) -> range:
    return range(1, snapshot.manifest.last_part + 1)


class PartAppender(ExitStack):
    """Writes shards to the last part, opening new parts as they fill."""

    def __init__(self, change: Change) -> None:
        super().__init__()
        self._change = change
        self._writers: dict[str, TableWriter] = {}

    def append(self, tables: Mapping[str, pa.Table]) -> int:
        """Write one shard, and return the number of its part."""
        change = self._change
        if not self._writers or change.manifest.last_part_bytes >= PART_BYTES:
            self.close()
            part, size = change.manifest.last_part, change.manifest.last_part_bytes
            if not part or size >= min(_EXTENDED_BELOW_BYTES, PART_BYTES):
                change.note(last_part=part + 1, last_part_bytes=0)
            for table in PART_TABLES:
                key = part_key(table, change.manifest.last_part)
                self._writers[table] = self.enter_context(change.writer(key))
                for batch in change.batches(key):
                    self._writers[table].write(batch)
        for table in PART_TABLES:
            self._writers[table].write(tables[table])
        added = sum(table.nbytes for table in tables.values())
        change.note(last_part_bytes=change.manifest.last_part_bytes + added, entities_stale=True)
        return change.manifest.last_part


def rewrite(
    change: Change, key: str, edit: Callable[[pa.Table], pa.Table], extra: pa.Table | None = None
) -> None:
    with change.writer(key) as writer:
        for batch in change.batches(key):
            writer.write(edit(batch))
        if extra is not None:
            writer.write(extra)


def remove_sources(change: Change, part: int, sources: pa.Array) -> pa.Table:
    """Take every row of these sources out of a part, and return their records."""
    records = only(change.read(part_key("_records", part)), "source", sources)
    _remove_documents(change, part, records)
    for table in ("_records", "rejects"):
        rewrite(change, part_key(table, part), lambda rows: without(rows, "source", sources))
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
    rewrite(change, part_key("rejects", part), lambda rows: rows, rejects)


def _remove_documents(change: Change, part: int, records: pa.Table) -> None:
    keys = records.filter(pc.invert(records["replaced"]))["doc_key"].combine_chunks()
    if not len(keys):
        return
    for table in ("documents", "sentences", "mentions"):
        rewrite(change, part_key(table, part), lambda rows: without(rows, "doc_key", keys))
    # An export of changes reads these to know what to delete.
    removed = pa.table({"doc_key": keys, "run_id": [change.manifest.run_id] * len(keys)})
    month = f"_removed/{change.manifest.run_id[:6]}"
    rewrite(change, month, lambda rows: rows, removed)
    change.note(entities_stale=True)
