"""Adds rows to parts, and takes documents out of them."""

from collections.abc import Collection, Iterable, Mapping
from contextlib import ExitStack
from functools import reduce
from operator import and_
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

from .arrow import look_up, only, strings, with_column, without
from .change import Change
from .parquet import TableWriter
from .schemas import DOCUMENT_TABLES, DUPLICATE, SCHEMAS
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


def forget_reading(change: Change, part: int, sources: pa.Array) -> pa.Table:
    """Remove the sources' rejects and sightings, and give the sightings. Their documents stay."""
    is_own = pc.field("source").isin(sources)
    sightings = change.read(part_key("_sightings", part)).filter(is_own)
    for table, is_outdated in {
        "_sightings": is_own,
        "rejects": is_own & (pc.field("stage") != DUPLICATE),
        "_prints": is_own & pc.field("doc_key").is_null(),
    }.items():
        _remove_rows(change, part_key(table, part), is_outdated)
    return sightings


def remove_documents(change: Change, part: int, doc_keys: Collection[str]) -> None:
    """With their records. Those of replaced versions go too, and so do their rejects."""
    records = _take_out(change, part, doc_keys)
    _remove_rows(change, part_key("_records", part), pc.field("doc_key").isin(strings(doc_keys)))
    for record in records.filter(records["replaced"]).to_pylist():
        is_own = [pc.field(name) == record[name] for name in ("source", "position", "doc_id")]
        is_listed = reduce(and_, is_own, pc.field("stage") == DUPLICATE)
        _remove_rows(change, part_key("rejects", part), is_listed)


def turn_into_rejects(change: Change, part: int, reasons: Mapping[str, str], stage: str) -> None:
    """Replace documents, given by `doc_key`, with rejects that hold none of their text."""
    records = only(change.read(part_key("_records", part)), "doc_key", strings(reasons))
    remove_documents(change, part, reasons)
    _add_rejects(change, part, records, reasons, stage)


def supersede(
    change: Change, part: int, successors: Mapping[str, int], unlisted: Collection[str]
) -> None:
    """Each document gives way to the record of this hash. Its own is kept, so that it stays out.

    It becomes a reject, unless it is `unlisted` because its file no longer holds it.
    """
    gone = _take_out(change, part, successors)
    records = change.read(part_key("_records", part))
    by = look_up(records["doc_key"], strings(successors), pa.array(successors.values(), pa.int64()))
    records = with_column(records, "replaced", pc.or_(records["replaced"], by.is_valid()))
    records = with_column(records, "replaced_by", pc.coalesce(by, records["replaced_by"]))
    change.put(part_key("_records", part), records)
    reasons = dict.fromkeys(successors, "a later version of the article is stored")
    _add_rejects(change, part, without(gone, "doc_key", strings(unlisted)), reasons, DUPLICATE)


def _add_rejects(
    change: Change, part: int, records: pa.Table, reasons: Mapping[str, str], stage: str
) -> None:
    stated: dict[str, Any] = {"stage": stage, "run_id": change.manifest.run_id}
    rows = [each | stated | {"reason": reasons[each["doc_key"]]} for each in records.to_pylist()]
    if rows:
        rejects = pa.Table.from_pylist(rows, SCHEMAS["rejects"])
        change.rewrite(part_key("rejects", part), lambda old: old, rejects)


def _take_out(change: Change, part: int, doc_keys: Collection[str]) -> pa.Table:
    """Remove the documents' rows, but for their records, which it gives."""
    records = only(change.read(part_key("_records", part)), "doc_key", strings(doc_keys))
    keys = records.filter(pc.invert(records["replaced"]))["doc_key"].combine_chunks()
    for table in (*DOCUMENT_TABLES, "_prints") if len(keys) else ():
        change.rewrite(part_key(table, part), lambda rows: without(rows, "doc_key", keys))
    # An export of changes reads these to know what to delete.
    run_ids = pa.repeat(change.manifest.run_id, len(keys))
    change.append("_removed", pa.table({"doc_key": keys, "run_id": run_ids}))
    return records


def _remove_rows(change: Change, key: str, is_gone: pc.Expression) -> None:
    rows = change.read(key)
    if len(kept := rows.filter(~pc.coalesce(is_gone, False))) < len(rows):
        change.put(key, kept)
