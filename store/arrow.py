"""Small helpers over Arrow tables."""

from collections.abc import Iterable
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc


def strings(values: Iterable[str]) -> pa.Array:
    return pa.array(list(values), pa.string())


def among(table: pa.Table, column: str, values: pa.Array | pa.ChunkedArray) -> pa.ChunkedArray:
    """Whether each row's value is one of these; false for null."""
    return pc.is_in(table[column], values, skip_nulls=True)


def only(table: pa.Table, column: str, values: pa.Array | pa.ChunkedArray) -> pa.Table:
    return table.filter(among(table, column, values))


def without(table: pa.Table, column: str, values: pa.Array | pa.ChunkedArray) -> pa.Table:
    return table.filter(pc.invert(among(table, column, values)))


def with_column(table: pa.Table, column: str, values: Any) -> pa.Table:
    """The table with one column replaced, by an array or by one value throughout."""
    index = table.schema.get_field_index(column)
    field = table.schema.field(index)
    if not isinstance(values, pa.Array | pa.ChunkedArray):
        values = pa.repeat(pa.scalar(values, field.type), table.num_rows)
    return table.set_column(index, field, values)


def look_up(keys: Any, known: Any, values: Any) -> pa.ChunkedArray:
    """For each key, the value beside it in `known`, or null."""
    return pc.take(values, pc.index_in(keys, known))
