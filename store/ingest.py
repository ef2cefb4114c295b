"""Commits what workers have staged: finished sources replace their old rows."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

import pyarrow as pa
import pyarrow.compute as pc

from . import parts
from .arrow import among, look_up, only, strings, with_column, without
from .change import Change
from .duplicates import keep_latest
from .identities.settling import resend_part
from .parts import PartAppender, note_failures, note_resolved, part_key, remove_sources
from .schemas import DAMAGED_FILE, RECORD_TABLES, RESOLVE_TABLES, SCHEMAS
from .sources import SourceState
from .staging import Receipt, ShardRange, Staging
from .takedown import keep_out
from .tally import Tally


class Ingested(NamedTuple):
    sources: dict[str, SourceState]
    """The new state of every source that the commit affects."""
    parts: set[int]
    """The parts that got rows."""
    tally: Tally


def ingest(
    change: Change,
    staging: Staging,
    staged: Sequence[ShardRange],
    arriving: Sequence[SourceState],
    known: Mapping[str, SourceState],
    *,
    resolve_id: str,
    latest_only: bool,
) -> Ingested:
    """Move the staged rows of the `arriving` sources, given in order of arrival, into parts."""
    receipts = [*map(staging.receipt, staged)]
    tally = sum((receipt.tally for receipt in receipts), Tally())
    # What was read of a file that changed meanwhile is of no one version, so none of it counts.
    unsteady = set(tally.unsteady)
    arriving = [state for state in arriving if state.source not in unsteady]
    damaged = {source: why for source, why in tally.damaged.items() if source not in unsteady}
    tally = replace(tally, damaged=damaged)
    earlier = [known[state.source] for state in arriving if state.source in known]
    # A file that was once read whole keeps those rows while it is damaged.
    kept = {state.source for state in earlier if state.whole and state.source in tally.damaged}
    old_records = _remove_old_rows(change, earlier, kept)
    arrivals = _Arrivals(change, arriving, old_records)

    parts_of = defaultdict(set, {source: set(known[source].parts) for source in kept})
    doc_ids = list(old_records["doc_id"].chunks)
    new_parts = set()
    with PartAppender(change, resolve_id) as appender:
        for shards, receipt in zip(staged, receipts, strict=True):
            rows = _StagedRows(staging, shards, receipt, unsteady=unsteady, kept=kept)
            records = arrivals.stamp(rows.whole("_records"))
            sources = {*records["source"].to_pylist(), *rows.whole("rejects")["source"].to_pylist()}
            if sources:
                part = _add_part(change, appender, rows, records)
                new_parts.add(part)
                if receipt.tally.unresolved:
                    note_failures(change, part, failed=True)
                for source in sources:
                    parts_of[source].add(part)
                doc_ids += records["doc_id"].chunks
    keep_out(change, sorted(new_parts))

    to_retry = {*tally.damaged, *tally.short_of_memory}
    states = {
        state.source: state._replace(
            whole=state.source in kept or state.source not in tally.damaged,
            retry=state.source in to_retry,
            first_part=min(parts_of[state.source], default=1),
            last_part=max(parts_of[state.source], default=0),
        )
        for state in arriving
    }
    if latest_only:
        for source in keep_latest(change, pa.chunked_array(doc_ids, pa.string())):
            states[source] = (states.get(source) or known[source])._replace(retry=True)
    return Ingested(states, new_parts, tally)


def ingest_resolved(
    change: Change,
    staging: Staging,
    staged: Sequence[ShardRange],
    part: int,
    resolve_id: str,
    doc_keys: Sequence[str] | None = None,
) -> Tally:
    """Replace a part's rows of the resolve pass: those of these documents, or all."""
    if part in change.manifest.unsettled_parts:
        resend_part(change, part)
    receipts = [*map(staging.receipt, staged)]
    for table in RESOLVE_TABLES:
        key = part_key(table, part)
        own = [
            shards for shards, each in zip(staged, receipts, strict=True) if table in each.tables
        ]
        fresh = (rows for shards in own for rows in staging.batches(shards, table))
        if doc_keys is not None:
            _replace_documents(change, table, part, strings(doc_keys), _joined(table, fresh))
        elif len(own) == 1:
            change.adopt(key, staging.path(own[0], table))
        elif not own:
            change.drop(key)
        else:
            with change.writer(key) as writer:
                for rows in fresh:
                    writer.write(rows)
    tally = sum((receipt.tally for receipt in receipts), Tally())
    note_resolved(change, part, resolve_id)
    note_failures(change, part, failed=bool(tally.unresolved))
    return tally


def _replace_documents(
    change: Change, table: str, part: int, doc_keys: pa.Array, fresh: pa.Table
) -> None:
    key = part_key(table, part)
    old = change.read(key)
    if only(old, "doc_key", doc_keys).equals(fresh):
        return
    rows = pa.concat_tables([without(old, "doc_key", doc_keys), fresh])
    order = change.read(part_key("documents", part), ["doc_key"])["doc_key"]
    change.put(key, rows.take(pc.sort_indices(pc.index_in(rows["doc_key"], order))))


class _StagedRows:
    """A worker's files, without the rows that must not be committed."""

    def __init__(
        self,
        staging: Staging,
        shards: ShardRange,
        receipt: Receipt,
        *,
        unsteady: set[str],
        kept: set[str],
    ) -> None:
        self.staging, self.shards, self.receipt = staging, shards, receipt
        self._kept = kept
        self._sources = strings(unsteady | kept)
        self._doc_keys = strings([])
        self.is_filtered = False
        if unsteady or kept:
            records, rejects = (
                only(_joined(table, self._raw(table)), "source", self._sources)
                for table in ("_records", "rejects")
            )
            self._doc_keys = records["doc_key"]
            self.is_filtered = bool(records.num_rows or rejects.num_rows)

    def batches(self, table: str) -> Iterator[pa.Table]:
        for rows in self._raw(table):
            if not self.is_filtered:
                yield rows
            elif table == "rejects":
                is_wanted = pc.invert(among(rows, "source", self._sources))
                yield rows.filter(pc.or_(is_wanted, _is_damage_of(rows, self._kept)))
            elif table in RECORD_TABLES:
                yield without(rows, "source", self._sources)
            else:
                yield without(rows, "doc_key", self._doc_keys)

    def whole(self, table: str) -> pa.Table:
        return _joined(table, self.batches(table))

    def _raw(self, table: str) -> Iterator[pa.Table]:
        if table in self.receipt.tables:
            yield from self.staging.batches(self.shards, table)


def _joined(table: str, batches: Iterator[pa.Table]) -> pa.Table:
    return pa.concat_tables([SCHEMAS[table].empty_table(), *batches])


def _add_part(change: Change, appender: PartAppender, rows: _StagedRows, records: pa.Table) -> int:
    """Large files become a part as they are. Small ones are merged."""
    receipt, run_id = rows.receipt, change.manifest.run_id
    tables = [table for table in receipt.tables if table != "_records"]
    if receipt.size >= parts.SMALL_PART_BYTES and receipt.run_id == run_id and not rows.is_filtered:
        part = appender.start_part(receipt.size)
        for table in tables:
            change.adopt(part_key(table, part), rows.staging.path(rows.shards, table))
        change.put(part_key("_records", part), records)
        return part

    def of_this_run(table: str) -> Iterator[pa.Table]:
        """An interrupted run may have staged the rows, and deltas go by the run that commits."""
        for batch in rows.batches(table):
            yield with_column(batch, "run_id", run_id) if "run_id" in batch.column_names else batch

    batches = {table: of_this_run(table) for table in tables}
    return appender.append({**batches, "_records": [records]}, receipt.size)


class _Arrivals:
    """Numbers records by when they came, which decides between undated versions of an article."""

    def __init__(self, change: Change, arriving: Sequence[SourceState], old: pa.Table) -> None:
        first = change.manifest.arrivals
        change.note(arrivals=first + len(arriving))
        self._of_source = {state.source: number for number, state in enumerate(arriving, first)}
        self._old_versions, self._old_arrivals = _version(old), old["arrival"]

    def stamp(self, records: pa.Table) -> pa.Table:
        """A record that is unchanged keeps its number, however often its file is read."""
        new = pa.array(map(self._of_source.get, records["source"].to_pylist()), pa.int64())
        old = look_up(_version(records), self._old_versions, self._old_arrivals)
        return with_column(records, "arrival", pc.coalesce(old, new))


def _version(records: pa.Table) -> pa.ChunkedArray:
    """What stays the same when only other lines of a record's file are edited."""
    columns = (records[name] for name in ("content_hash", "source", "doc_id"))
    return pc.binary_join_element_wise(*columns, "\n")


def _remove_old_rows(change: Change, earlier: Sequence[SourceState], kept: set[str]) -> pa.Table:
    """Delete the old rows of the sources that were read again, and return their records.

    A source that is now damaged keeps its rows, and loses only its previous damage report.
    """
    replaced = [state for state in earlier if state.source not in kept]
    names = strings(state.source for state in replaced)
    numbers = sorted({part for state in replaced for part in state.parts})
    records = [remove_sources(change, part, names) for part in numbers]
    for part in {part for state in earlier if state.source in kept for part in state.parts}:
        change.rewrite(
            part_key("rejects", part),
            lambda rows: rows.filter(pc.invert(_is_damage_of(rows, kept))),
        )
    return _joined("_records", iter(records))


def _is_damage_of(rejects: pa.Table, sources: set[str]) -> pa.ChunkedArray:
    is_damage = pc.equal(rejects["stage"], DAMAGED_FILE)
    return pc.and_(among(rejects, "source", strings(sources)), is_damage)
