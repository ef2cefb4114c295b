"""`nerbeam.open`: an output folder as of one commit, for Arrow and DuckDB."""

import os
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, closing
from functools import cached_property
from typing import Any, Self

import pyarrow as pa

from .schemas import PUBLIC_TABLES
from .snapshot import open_for_reading
from .sql import query
from .storage import Storage
from .views import VIEWS

_IN_USE: set[ExitStack] = set()


class OpenFolder(Mapping[str, pa.Table]):
    """The tables by name. Runs may commit meanwhile; these stay as they were until `close`."""

    def __init__(self, path: str) -> None:
        self._resources = ExitStack()
        self._snapshot = self._resources.enter_context(closing(open_for_reading(Storage(), path)))

    def __getitem__(self, table: str) -> pa.Table:
        if table not in PUBLIC_TABLES:
            raise KeyError(f"no table {table!r}; there are {', '.join(PUBLIC_TABLES)}")
        return self._snapshot.read(table)

    def __contains__(self, table: object) -> bool:
        return table in PUBLIC_TABLES

    def __iter__(self) -> Iterator[str]:
        return iter(PUBLIC_TABLES)

    def __len__(self) -> int:
        return len(PUBLIC_TABLES)

    @cached_property
    def duckdb(self) -> Any:
        """A connection with a view of each table, and the documented views."""
        queries = self._resources.enter_context(query(self._snapshot))
        queries.run("RESET memory_limit")  # the limit is for the driver
        for table in PUBLIC_TABLES:
            queries.view(table, table, with_part=False)
        for name, select in VIEWS.items():
            queries.run(f"CREATE TEMP VIEW {name} AS {select}")
        # The connection must keep its files, also once this object is no longer referred to.
        _IN_USE.add(self._resources)
        return queries.connection

    def close(self) -> None:
        self._resources.close()
        _IN_USE.discard(self._resources)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def __repr__(self) -> str:
        return f"<nerbeam folder {self._snapshot.root}: {', '.join(self)}>"


def open_folder(path: str | os.PathLike[str]) -> OpenFolder:
    """One snapshot of an output folder: `folder["mentions"]` in Arrow, or `folder.duckdb`."""
    return OpenFolder(os.fspath(path))
