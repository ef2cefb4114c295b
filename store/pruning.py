"""Articles that no input file holds any more. They stay, unless `--prune` deletes them."""

from collections.abc import Collection

import pyarrow as pa
import pyarrow.compute as pc

from .arrow import among, only, strings, without
from .change import Change
from .parts import forget_reading, remove_documents
from .snapshot import Snapshot
from .sources import SourceState
from .versions import Record, by_part, find_records

_CHAINS = pa.schema({"own": pa.int64(), "last": pa.int64()})


def absent_records(snapshot: Snapshot, sources: Collection[str]) -> list[Record]:
    """The records of these sources that no source holds, in this version or an earlier one."""
    columns = ["source", "record_hash", "replaced_by"]
    own = [only(rows, "source", strings(sources)) for rows in snapshot.scan("_records", columns)]
    if not any(own):
        return []
    wanted = pa.concat_tables(own)["record_hash"].drop_null()
    successors: dict[int, int] = {}
    for rows in snapshot.scan("_records", columns[1:]):
        replaced = rows.filter(rows["replaced_by"].is_valid()).to_pydict()
        successors |= dict(zip(*replaced.values(), strict=True))
    asked = pa.chunked_array([*wanted.chunks, pa.array(list(successors), pa.int64())])
    sighted = pa.chunked_array(
        [
            only(rows, "record_hash", asked)["record_hash"].combine_chunks()
            for rows in snapshot.scan("_sightings", ["record_hash"])
        ],
        pa.int64(),
    )

    def last(own: int) -> int:
        path = {own}
        while own in successors and successors[own] not in path:
            path.add(own := successors[own])
        return own

    unsighted = wanted.filter(pc.invert(pc.is_in(wanted, sighted))).to_pylist()
    seen = only(pa.table({"own": sighted}), "own", pa.array(list(successors), pa.int64()))
    held = {*map(last, seen["own"].to_pylist())}
    ends = pa.table({"own": unsighted, "last": [*map(last, unsighted)]}, _CHAINS)
    gone = without(
        ends.filter(pc.invert(among(ends, "last", sighted))), "last", pa.array(held, "int64")
    )
    found = find_records(snapshot, record_hash=gone["own"].combine_chunks())
    return [each for each in found if each["source"] in sources]


def prune(change: Change, sources: Collection[str], vanished: Collection[SourceState]) -> int:
    """Delete what has left these sources, or went with the files that have `vanished`."""
    for part in {part for state in vanished for part in state.parts}:
        forget_reading(change, part, strings(state.source for state in vanished))
    absent = absent_records(change, {*sources, *(state.source for state in vanished)})
    for part, keys in by_part(absent).items():
        remove_documents(change, part, keys)
    return sum(not each["replaced"] for each in absent)
