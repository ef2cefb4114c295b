"""Reads a few documents' rows from the parts, and decodes only the row groups that hold them."""

from collections.abc import Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import Any, NamedTuple

import pyarrow.parquet as pq

from ..store.parts import part_key
from ..store.snapshot import Snapshot

_FILES_AT_ONCE = 2
# Rows before the wanted ones must be decoded too. That is quickest a few at a time.
_BATCHES_IN_A_GROUP = 64

# A table, a `doc_key`, and the values of the wanted columns.
Row = tuple[str, str, list[Any]]


class Place(NamedTuple):
    """A run of one document's rows in a file."""

    doc_key: str
    first_row: int
    last_row: int


def read_places(
    snapshot: Snapshot,
    wanted: Mapping[tuple[str, int], Sequence[Place]],
    columns: Mapping[str, Sequence[str]],
) -> list[Row]:
    """`wanted` is by table and part."""

    def read(key: tuple[str, int]) -> list[Row]:
        table, part = key
        with snapshot.storage.open(snapshot.path(part_key(table, part))) as stream:
            file = pq.ParquetFile(stream, pre_buffer=False)
            return [(table, *row) for row in _rows(file, wanted[key], columns[table])]

    with ThreadPoolExecutor(_FILES_AT_ONCE) as pool:
        return [row for rows in pool.map(read, wanted) for row in rows]


def _rows(
    file: pq.ParquetFile, places: Sequence[Place], columns: Sequence[str]
) -> Iterator[tuple[str, list[Any]]]:
    end = 0
    for group in range(file.num_row_groups):
        start, end = end, end + file.metadata.row_group(group).num_rows
        inside = [each for each in places if each.first_row < end and each.last_row >= start]
        if not inside:
            continue
        size = (end - start) // _BATCHES_IN_A_GROUP + 1
        for batch in file.iter_batches(size, [group], columns, use_threads=False):
            for doc_key, first, last in inside:
                if first < start + len(batch) and last >= start:
                    own = batch[max(0, first - start) : last + 1 - start].to_pydict()
                    rows = zip(*map(own.get, columns), strict=True)
                    yield from ((doc_key, [*row]) for row in rows)
            start += len(batch)
            if all(each.last_row < start for each in inside):
                break
