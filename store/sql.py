"""DuckDB over a snapshot's files, within a share of the machine's memory."""

import glob
import shutil
import tempfile
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import duckdb
import pyarrow as pa

from .schemas import PART_TABLES, SCHEMAS
from .snapshot import Snapshot
from .storage import is_remote

_BATCH_ROWS = 50_000
_BY_PART = (*PART_TABLES, "_settled_documents")
# Of the machine's memory. Beyond this, DuckDB spills to disk. The rest is for the model.
_MEMORY_SHARE = 0.25
_SETTINGS: dict[str, Any] = {
    "autoinstall_known_extensions": False,
    "enable_external_file_cache": False,
}


class Queries:
    def __init__(self, snapshot: Snapshot, scratch: str) -> None:
        self._snapshot = snapshot
        self._scratch = Path(scratch)
        self.connection = duckdb.connect(config=_SETTINGS | {"temp_directory": f"{scratch}/spill"})
        self.connection.execute("SET enable_progress_bar = false; SET TimeZone = 'UTC'")
        # DuckDB's own limit is four fifths of what the machine or container has.
        [(limit,)] = self.run("SELECT parse_formatted_bytes(current_setting('memory_limit'))")
        self.run(f"SET memory_limit = '{int(limit / 0.8 * _MEMORY_SHARE)}B'")

    def view(
        self, name: str, table: str, keys: Iterable[str] | None = None, *, with_part: bool = True
    ) -> None:
        """Name a table, or some of its files, as it is now. The rows of parts get `part`."""
        snapshot = self._snapshot
        keys = snapshot.keys(table) if keys is None else keys
        paths = [self._local(snapshot.path(key)) for key in keys if key in snapshot.manifest.files]
        empty = SCHEMAS[table].empty_table().append_column("filename", pa.array([], pa.string()))
        self.connection.register(f"{table}_schema", empty)
        # The empty table supplies the columns that older files lack.
        rows = f'FROM "{table}_schema"'
        if paths:
            listed = ", ".join("'" + glob.escape(path).replace("'", "''") + "'" for path in paths)
            options = "filename = true, hive_partitioning = false"
            rows += f" UNION ALL BY NAME FROM read_parquet([{listed}], {options})"
        part = r", try_cast(regexp_extract(filename, 'part(\d+)[^/\\]*$', 1) AS INTEGER) AS part"
        columns = f"* EXCLUDE (filename){part if with_part and table in _BY_PART else ''}"
        self.run(f'CREATE OR REPLACE TEMP VIEW "{name}" AS SELECT {columns} FROM ({rows})')

    def register(self, name: str, **columns: Any) -> None:
        self.connection.register(name, pa.table(columns))

    def run(self, statement: str, parameters: Sequence[Any] = ()) -> list[tuple[Any, ...]]:
        return self.connection.execute(statement, parameters).fetchall()

    def table(self, query: str, parameters: Sequence[Any] = ()) -> pa.Table:
        return self.connection.sql(query, params=parameters or None).to_arrow_table()

    def batches(self, query: str, parameters: Sequence[Any] = ()) -> Iterator[pa.Table]:
        """A large result, bit by bit. No other query may run until the last has been taken."""
        for batch in self.connection.sql(query, params=parameters or None).to_arrow_reader(
            _BATCH_ROWS
        ):
            yield pa.Table.from_batches([batch])

    def _local(self, path: str) -> str:
        """DuckDB would need an extension and credentials of its own for an object store."""
        if not is_remote(path):
            return path
        copy = self._scratch / path.rpartition("/")[2]
        if not copy.exists():
            with self._snapshot.storage.open(path) as remote, copy.open("wb") as file:
                shutil.copyfileobj(remote, file)
        return str(copy)


@contextmanager
def query(snapshot: Snapshot) -> Iterator[Queries]:
    with tempfile.TemporaryDirectory(prefix="nerbeam-") as scratch:
        queries = Queries(snapshot, scratch)
        try:
            yield queries
        finally:
            queries.connection.close()
            # Arrow would keep what the results took, and the next step's peak would add to it.
            pa.default_memory_pool().release_unused()
