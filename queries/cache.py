"""Keeps a folder's index in the user's cache. It holds names and posts' titles, and no sentence."""

import logging
import shutil
from contextlib import AbstractContextManager, suppress
from pathlib import Path
from typing import Any

import duckdb

from ..store.ids import digest
from ..store.snapshot import Snapshot
from ..store.sql import Queries
from ..text.cache import cache_folder
from .building import build_index, index_name
from .literals import quoted

_UNFINISHED = "unfinished"
_PARTS_WORTH_A_NOTICE = 5

_log = logging.getLogger(__name__)


def attach_index(sql: Queries, snapshot: Snapshot, zone: str) -> None:
    """Open the index of this commit for reading, after building it if need be."""
    # A copy of a folder has its id too, and goes its own way.
    home = _home_of_copies(snapshot) / digest(snapshot.root, zone)
    path = home / index_name(snapshot)
    attach = f"ATTACH {quoted(path)} AS kept (READ_ONLY); USE kept"
    with suppress(duckdb.Error):
        sql.run(attach)
        return
    home.mkdir(mode=0o700, parents=True, exist_ok=True)
    with _locked(home):
        with suppress(duckdb.Error):  # another reader may have built it meanwhile
            sql.run(attach)
            return
        path.unlink(missing_ok=True)  # if it is there, it is damaged
        _replace_index(snapshot, path, zone)
        sql.run(attach)


def discard_index(snapshot: Snapshot) -> None:
    """For a takedown, since some names may have come from the forgotten article alone."""
    for home in _home_of_copies(snapshot).glob("*"):
        with _locked(home):
            _clear(home)


def _home_of_copies(snapshot: Snapshot) -> Path:
    return cache_folder() / "profiles" / digest(snapshot.manifest.folder_id)


def _locked(home: Path) -> AbstractContextManager[Any]:
    from filelock import FileLock  # slow to import, and most calls need no lock

    return FileLock(home / "lock")


def _replace_index(snapshot: Snapshot, path: Path, zone: str) -> None:
    if snapshot.manifest.last_part >= _PARTS_WORTH_A_NOTICE:
        _log.info("Indexing what is new in %s", snapshot.root)
    home = path.parent
    unfinished = home / _UNFINISHED / path.name
    shutil.rmtree(unfinished.parent, ignore_errors=True)  # a killed process may have left it
    unfinished.parent.mkdir()
    try:
        build_index(snapshot, unfinished, max(home.glob("*.duckdb"), default=None), zone)
        unfinished.rename(path)
    except duckdb.Error:  # the earlier index may be what is damaged
        _clear(home)
        raise
    _clear(home, keeping=path)


def _clear(home: Path, keeping: Path | None = None) -> None:
    shutil.rmtree(home / _UNFINISHED, ignore_errors=True)
    for path in set(home.glob("*.duckdb")) - {keeping}:
        with suppress(PermissionError):  # Windows cannot delete it while a server has it open
            path.unlink()
