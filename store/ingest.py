"""One wave's commit: finished sources replace their old rows."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field

import pyarrow as pa
import pyarrow.compute as pc

from .arrow import among, look_up, only, strings, with_column
from .duplicates import keep_latest
from .folder import Change
from .parts import PartAppender, part_key, remove_sources, rewrite
from .schemas import DAMAGED_FILE, SCHEMAS
from .sources import SourceState
from .staging import ShardName, Staging, Tally
from .takedown import keep_out


@dataclass(kw_only=True)
class Ingested:
    sources: dict[str, SourceState]
    """The new state of every source that the commit affects."""
    damaged: dict[str, str] = field(default_factory=dict)
    tally: Tally = field(default_factory=Tally)


def ingest(
    change: Change,
    staging: Staging,
    shards: Sequence[ShardName],
    arriving: Sequence[SourceState],
    known: Mapping[str, SourceState],
    *,
    latest_only: bool,
) -> Ingested:
    """Move the staged shards of the `arriving` sources, given in order of arrival, into parts."""
    result = Ingested(sources={state.source: state for state in arriving})
    earlier = [known[state.source] for state in arriving if state.source in known]
    # A file that was once read whole keeps those rows while it is damaged.
    kept: set[str] = set()
    if once_whole := {state.source for state in earlier if state.whole}:
        for name in shards:
            kept |= once_whole.intersection(_damage(staging.read(name)[0]))
    old_records = _remove_old_rows(change, earlier, kept)

    names = strings(result.sources)
    arrivals = pa.array(range(change.manifest.arrivals, change.manifest.arrivals + len(names)))
    change.note(arrivals=change.manifest.arrivals + len(names))
    parts: dict[str, list[int]] = {name: list(known[name].parts) for name in kept}
    old_versions = _version(old_records)
    doc_ids = list(old_records["doc_id"].chunks)
    with PartAppender(change) as appender:
        for name in shards:
            tables, tally = staging.read(name)
            result.tally += tally
            result.damaged |= _damage(tables)
            tables = dict(_stamped(_leave_out(tables, kept), change.manifest.run_id))
            records = tables["_records"]
            # A record that is unchanged keeps its place in time, however often its file is redone.
            arrival = pc.coalesce(
                look_up(_version(records), old_versions, old_records["arrival"]),
                look_up(records["source"], names, arrivals),
            )
            part = appender.append(tables | {"_records": with_column(records, "arrival", arrival)})
            for source in {
                *records["source"].to_pylist(),
                *tables["rejects"]["source"].to_pylist(),
            }:
                parts.setdefault(source, []).append(part)
            if latest_only:
                doc_ids += records["doc_id"].chunks

    keep_out(change, sorted({part for numbers in parts.values() for part in numbers}))
    for source, state in result.sources.items():
        result.sources[source] = state._replace(
            whole=source in kept or source not in result.damaged,
            retry=source in result.damaged,
            first_part=min(parts.get(source, [1]), default=1),
            last_part=max(parts.get(source, [0]), default=0),
        )
    if latest_only:
        for source in keep_latest(change, pa.chunked_array(doc_ids, pa.string())):
            state = result.sources.get(source) or known[source]
            result.sources[source] = state._replace(retry=True)
    return result


def _version(records: pa.Table) -> pa.ChunkedArray:
    """What stays the same when only other lines of a record's file are edited."""
    columns = (records[name] for name in ("content_hash", "source", "doc_id"))
    return pc.binary_join_element_wise(*columns, "\n")


def _damage(tables: Mapping[str, pa.Table]) -> dict[str, str]:
    rejects = only(tables["rejects"], "stage", strings([DAMAGED_FILE]))
    return dict(zip(rejects["source"].to_pylist(), rejects["reason"].to_pylist(), strict=True))


def _remove_old_rows(change: Change, earlier: Sequence[SourceState], kept: set[str]) -> pa.Table:
    """Returns the records that went. Of a kept source, only the last report of damage goes."""
    replaced = [state for state in earlier if state.source not in kept]
    names = strings(state.source for state in replaced)
    parts = sorted({part for state in replaced for part in state.parts})
    records = [remove_sources(change, part, names) for part in parts]
    for part in {part for state in earlier if state.source in kept for part in state.parts}:
        rewrite(
            change,
            part_key("rejects", part),
            lambda rows: rows.filter(pc.invert(_of_sources(rows, kept, damage=True))),
        )
    return pa.concat_tables(records or [SCHEMAS["_records"].empty_table()])


def _of_sources(rejects: pa.Table, sources: set[str], *, damage: bool) -> pa.ChunkedArray:
    """Which rejects are these sources' reports of damage, or else their other rejects."""
    is_damage = pc.equal(rejects["stage"], DAMAGED_FILE)
    return pc.and_(among(rejects, "source", strings(sources)), pc.equal(is_damage, damage))


def _leave_out(tables: dict[str, pa.Table], sources: set[str]) -> dict[str, pa.Table]:
    """The shard without these sources' rows, but for their reports of damage."""
    if not sources:
        return tables
    keys = only(tables["_records"], "source", strings(sources))["doc_key"]
    return {
        name: rows.filter(
            pc.invert(
                _of_sources(rows, sources, damage=False)
                if name == "rejects"
                else among(rows, "doc_key", keys)
            )
        )
        for name, rows in tables.items()
    }


def _stamped(tables: Mapping[str, pa.Table], run_id: str) -> Iterator[tuple[str, pa.Table]]:
    for name, rows in tables.items():
        yield name, with_column(rows, "run_id", run_id) if "run_id" in rows.column_names else rows
