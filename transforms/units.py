"""A wave's work units as a staged file, so that a cluster's job does not hold every path."""

import json
from collections.abc import Sequence
from functools import lru_cache
from hashlib import sha256
from typing import Any, NamedTuple

import msgspec

from ..store.staging import Staging
from .scanning import ScanUnit
from .shards import PartUnit, WorkUnit

_KINDS = {kind.__name__: kind for kind in (WorkUnit, PartUnit, ScanUnit)}


class UnitList(NamedTuple):
    staging: Staging
    path: str
    kind: str


def stage_units(units: Sequence[WorkUnit | PartUnit | ScanUnit], staging: Staging) -> UnitList:
    content = json.dumps(units).encode()
    # Under the last unit's key, it is cleared with that unit's files.
    path = f"{staging.folder}/{units[-1].key}-units-{sha256(content).hexdigest()[:16]}"
    staging.storage.write(path, content)
    return UnitList(staging, path, type(units[0]).__name__)


def staged_unit(number: int, listed: UnitList) -> Any:
    return msgspec.convert(_read(listed)[number], _KINDS[listed.kind])


@lru_cache(maxsize=1)
def _read(listed: UnitList) -> Any:
    return json.loads(listed.staging.storage.read(listed.path))
