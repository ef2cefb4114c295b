"""Where workers leave their shards for the driver to commit.

A shard's name is fixed by its work, so a retry changes nothing and a later run can use it.
"""

import json
import re
from collections import defaultdict
from collections.abc import Collection, Mapping
from dataclasses import asdict, dataclass, field
from typing import NamedTuple

import pyarrow as pa

from .schemas import PART_TABLES
from .storage import Storage

_NAME = re.compile(r"(\w+)-(\d+)-(\d+)-(more|last)\.arrow")


@dataclass(kw_only=True)
class Tally:
    """What the stages measured; tallies add up."""

    seconds: dict[str, float] = field(default_factory=dict)
    tokens: int = 0
    unread_dates: int = 0
    date_warning: str | None = None

    def __add__(self, other: "Tally") -> "Tally":
        return Tally(
            seconds={
                stage: self.seconds.get(stage, 0) + other.seconds.get(stage, 0)
                for stage in self.seconds | other.seconds
            },
            tokens=self.tokens + other.tokens,
            unread_dates=self.unread_dates + other.unread_dates,
            date_warning=self.date_warning or other.date_warning,
        )


class ShardName(NamedTuple):
    unit: str
    number: int
    bytes_read: int
    """How far into the unit's input this shard ends."""
    last: bool


@dataclass(frozen=True)
class Staging:
    storage: Storage
    root: str

    def write(self, name: ShardName, tables: Mapping[str, pa.Table], tally: Tally) -> None:
        """One file holds the tally and every table, as each call to an object store is slow."""
        options = pa.ipc.IpcWriteOptions(compression="lz4", use_threads=False)
        with self.storage.create(self._path(name)) as file:
            file.write(json.dumps(asdict(tally)).encode() + b"\n")
            for table in map(tables.__getitem__, PART_TABLES):
                with pa.ipc.new_stream(file, table.schema, options=options) as stream:
                    stream.write_table(table)

    def read(self, name: ShardName) -> tuple[dict[str, pa.Table], Tally]:
        with self.storage.open(self._path(name)) as file:
            tally = Tally(**json.loads(file.readline()))
            content = pa.BufferReader(file.read())
        return {table: pa.ipc.open_stream(content).read_all() for table in PART_TABLES}, tally

    def survey(self) -> dict[str, list[ShardName]]:
        """Each unit's shards, from its first up to any gap."""
        found: dict[str, dict[int, ShardName]] = defaultdict(dict)
        for file in self.storage.files(f"{self.root}/_staging"):
            if match := _NAME.fullmatch(file.path.rpartition("/")[2]):
                name = ShardName(match[1], int(match[2]), int(match[3]), match[4] == "last")
                found[name.unit][name.number] = name
        shards: dict[str, list[ShardName]] = {}
        for unit, numbered in found.items():
            run = shards[unit] = []
            while len(run) in numbered and not (run and run[-1].last):
                run.append(numbered[len(run)])
        return shards

    def clear(self, units: Collection[str] | None = None) -> None:
        """Delete the shards of these units, or everything."""
        paths = [file.path for file in self.storage.files(f"{self.root}/_staging")]
        if units is not None:
            paths = [path for path in paths if path.rpartition("/")[2].partition("-")[0] in units]
        self.storage.delete(paths)

    def _path(self, name: ShardName) -> str:
        ending = "last" if name.last else "more"
        return f"{self.root}/_staging/{name.unit}-{name.number}-{name.bytes_read}-{ending}.arrow"
