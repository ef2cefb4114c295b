"""Keeps an index of the folder's latest commit open, while a writer goes on committing."""

import threading
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor, wait
from contextlib import closing
from typing import TypeVar

from ...queries.index import Index
from ...store.manifest import Manifest
from ...store.snapshot import Snapshot, open_for_reading, read_whole
from ...store.storage import Storage

Result = TypeVar("Result")

# If a new commit takes longer than this to index, pages come from the one before meanwhile.
_PATIENCE_SECONDS = 1.0


class Follower:
    def __init__(self, storage: Storage, root: str, zone: str | None = None) -> None:
        self.storage, self.root, self._zone = storage, root, zone
        self._index: Index | None = None
        self._index_lock, self._renewal_lock = threading.Lock(), threading.Lock()
        self._indexer = ThreadPoolExecutor(1)
        self._renewal: Future[None] | None = None
        self._open_latest()

    def read(self, question: Callable[[Index], Result]) -> Result:
        """Answer from one commit, and never from one that a takedown has overtaken."""
        while True:
            latest = self._latest()
            if not self._is_current(latest):
                self._await_renewal(latest)
            with self._index_lock:
                if not (index := self._index) or _is_overtaken(index, latest):
                    continue
                try:
                    return question(index)
                except OSError:
                    if not _is_overtaken(index, self._latest()):
                        raise

    def renew(self) -> Future[None]:
        """Start to take in the latest commit, unless that is under way."""
        with self._renewal_lock:
            if not self._renewal or self._renewal.done():
                self._renewal = self._indexer.submit(self._open_latest)
            return self._renewal

    def catch_up(self) -> None:
        """Wait until all that has been committed shows."""
        self._indexer.submit(self._open_latest).result()

    def close(self) -> None:
        self._indexer.shutdown()
        self._replace(None)

    def _await_renewal(self, latest: Manifest) -> None:
        """A page waits a moment for a renewal that it starts, and not for one that is under way."""
        index, under_way = self._index, self._renewal
        renewal = self.renew()
        is_new = renewal is not under_way
        may_go_on = index and not _is_overtaken(index, latest)
        if not may_go_on or (is_new and wait([renewal], _PATIENCE_SECONDS).done):
            renewal.result()

    def _latest(self) -> Manifest:
        with closing(open_for_reading(self.storage, self.root)) as snapshot:
            return snapshot.manifest

    def _is_current(self, latest: Manifest) -> bool:
        index = self._index
        return index is not None and index.snapshot.manifest == latest

    def _open_latest(self) -> None:
        def take_in(snapshot: Snapshot) -> None:
            if self._index and _is_overtaken(self._index, snapshot.manifest):
                self._replace(None)
            if not self._is_current(snapshot.manifest):
                self._replace(Index(snapshot, self._zone))

        read_whole(self.storage, self.root, take_in)

    def _replace(self, index: Index | None) -> None:
        with self._index_lock:
            if self._index:
                self._index.close()
            self._index = index


def _is_overtaken(index: Index, latest: Manifest) -> bool:
    """By a takedown, or by another folder in the same place."""
    own = index.snapshot.manifest
    return own.takedown_number < latest.takedown_number or own.folder_id != latest.folder_id
