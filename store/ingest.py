"""Commits what workers have staged: the new records of finished sources."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

import pyarrow as pa
import pyarrow.compute as pc

from . import parts
from .arrivals import Arrivals
from .arrow import among, only, strings, with_column, without
from .change import Change
from .identities.settling import resend_part
from .parts import (
    PartAppender,
    forget_reading,
    note_failures,
    note_resolved,
    part_key,
    remove_documents,
)
from .schemas import DAMAGED_FILE, RECORD_TABLES, RESOLVE_TABLES, SCHEMAS
from .sources import SourceState
from .staging import Receipt, ShardRange, Staging
from .takedown import keep_out
from .tally import Tally
from .versions import KEEP, Rereading, by_part, find_records, keep_latest


class Ingested(NamedTuple):
    sources: dict[str, SourceState]
    """The new state of every source that the commit affects."""
    parts: set[int]
    """The parts that got rows."""
    tally: Tally
    shrunk: Collection[str] = ()
    """The sources that have lost a record."""


def ingest(
    change: Change,
    staging: Staging,
    staged: Sequence[ShardRange],
    arriving: Sequence[SourceState],
    known: Mapping[str, SourceState],
    *,
    appended: Collection[str],
    resolve_id: str,
    on_duplicate: str,
) -> Ingested:
    """Move the staged rows of the `arriving` sources, given in order of arrival, into parts.

    Of the sources that were `appended` to, only the new lines were read.
    """
    receipts = [*map(staging.receipt, staged)]
    tally = sum((receipt.tally for receipt in receipts), Tally())
    # What was read of a file that changed meanwhile is of no one version, so none of it counts.
    unsteady = set(tally.unsteady)
    arriving = [state for state in arriving if state.source not in unsteady]
    damaged = {source: why for source, why in tally.damaged.items() if source not in unsteady}
    earlier = [known[state.source] for state in arriving if state.source in known]
    # A file that was once read whole keeps what was known of it while it is damaged.
    kept = {state.source for state in earlier if state.whole and state.source in damaged}
    shards = [
        _StagedRows(staging, *each, unsteady=unsteady, kept=kept)
        for each in zip(staged, receipts, strict=True)
    ]
    rereading = Rereading(
        _forget_readings(change, [each for each in earlier if each.source not in appended], kept),
        _joined("_sightings", (rows.whole("_sightings") for rows in shards)),
    )
    records = _joined("_records", (rows.whole("_records") for rows in shards))
    arrivals = Arrivals(change, arriving, records, by_source=on_duplicate == KEEP)
    _remove_reread_otherwise(change, arriving, known, rereading)

    parts_of: dict[str, set[int]] = defaultdict(set)
    for state in earlier:
        parts_of[state.source].update(state.parts if state.source in {*kept, *appended} else ())
    new_parts = set()
    with PartAppender(change, resolve_id) as appender:
        for rows in shards:
            rows.leave_out(arrivals.repeats)
            tables = (rows.whole(table)["source"].unique() for table in ("_sightings", "rejects"))
            if sources := {source for own in tables for source in own.to_pylist()}:
                part = _add_part(change, appender, rows, arrivals.stamp(rows.whole("_records")))
                new_parts.add(part)
                if rows.receipt.tally.unresolved:
                    note_failures(change, part, failed=True)
                for source in sources:
                    parts_of[source].add(part)
    new = without(records, "doc_key", arrivals.repeats)
    keep_out(change, sorted(new_parts), arrivals.first_timers)
    outcome = keep_latest(change, new, on_duplicate, rereading)

    to_retry = {*damaged, *tally.short_of_memory}
    states = {
        state.source: state._replace(
            whole=state.source in kept or state.source not in damaged,
            retry=state.source in to_retry,
            first_part=min(parts_of[state.source], default=1),
            last_part=max(parts_of[state.source], default=0),
        )
        for state in arriving
    }
    tally = replace(tally, damaged=damaged) + Tally(
        repeated=len(arrivals.repeats), **outcome._asdict()
    )
    return Ingested(states, new_parts, tally, set(rereading.left()["source"].unique().to_pylist()))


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
            records, *others = (
                only(_joined(table, self._raw(table)), "source", self._sources)
                for table in ("_records", "rejects", "_sightings")
            )
            self._doc_keys = records["doc_key"]
            self.is_filtered = any(others)

    def leave_out(self, doc_keys: pa.Array) -> None:
        if len(doc_keys) and len(own := only(self.whole("_records"), "doc_key", doc_keys)):
            self._doc_keys = strings([*self._doc_keys.to_pylist(), *own["doc_key"].to_pylist()])
            self.is_filtered = True

    def batches(self, table: str) -> Iterator[pa.Table]:
        for rows in self._raw(table):
            if not self.is_filtered:
                yield rows
            elif table == "rejects":
                is_wanted = pc.invert(among(rows, "source", self._sources))
                yield rows.filter(pc.or_(is_wanted, _is_damage_of(rows, self._kept)))
            else:
                rows = without(rows, "source", self._sources) if table in RECORD_TABLES else rows
                has_key = "doc_key" in rows.column_names
                yield without(rows, "doc_key", self._doc_keys) if has_key else rows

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


def _forget_readings(change: Change, earlier: Sequence[SourceState], kept: set[str]) -> pa.Table:
    """Remove the rejects and sightings of the sources that were read again, and give the latter.

    A source that is now damaged keeps them, and loses only its previous damage report.
    """
    replaced = [state for state in earlier if state.source not in kept]
    names = strings(state.source for state in replaced)
    numbers = sorted({part for state in replaced for part in state.parts})
    sightings = [forget_reading(change, part, names) for part in numbers]
    for part in {part for state in earlier if state.source in kept for part in state.parts}:
        change.rewrite(
            part_key("rejects", part),
            lambda rows: rows.filter(pc.invert(_is_damage_of(rows, kept))),
        )
    return _joined("_sightings", iter(sightings))


def _remove_reread_otherwise(
    change: Change,
    arriving: Sequence[SourceState],
    known: Mapping[str, SourceState],
    rereading: Rereading,
) -> None:
    """What an unchanged file no longer gives was read with other flags, and is no article."""
    same = {
        each.source
        for each in arriving
        if known.get(each.source, each._replace(digest="")).digest == each.digest
    }
    left = only(rereading.left(), "source", strings(same))["record_hash"].combine_chunks()
    misread = [each for each in find_records(change, record_hash=left) if each["source"] in same]
    for part, keys in by_part(misread).items():
        remove_documents(change, part, keys)


def _is_damage_of(rejects: pa.Table, sources: set[str]) -> pa.ChunkedArray:
    is_damage = pc.equal(rejects["stage"], DAMAGED_FILE)
    return pc.and_(among(rejects, "source", strings(sources)), is_damage)
