"""What the folder knows about each input file."""

from collections.abc import Mapping
from typing import NamedTuple

import pyarrow as pa

from .folder import Change, Snapshot
from .schemas import SCHEMAS

_KEY = "_sources/all"


class SourceState(NamedTuple):
    source: str
    size: int
    stamp: int
    digest: str
    config_id: str
    whole: bool = False
    """Whether its rows come from a read that reached the file's end."""
    retry: bool = False
    """Whether the next run reads it again even if it is unchanged."""
    first_part: int = 1
    last_part: int = 0

    @property
    def parts(self) -> range:
        return range(self.first_part, self.last_part + 1)


def read_sources(snapshot: Snapshot) -> dict[str, SourceState]:
    columns = [column.to_pylist() for column in snapshot.read(_KEY).columns]
    return dict(zip(columns[0], map(SourceState, *columns), strict=True))


def write_sources(change: Change, sources: Mapping[str, SourceState]) -> None:
    columns = list(zip(*sources.values(), strict=True)) or [()] * len(SourceState._fields)
    change.put(_KEY, pa.table([*map(list, columns)], schema=SCHEMAS["_sources"]))
