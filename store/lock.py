"""One writer at a time, with no lock that outlives a crash."""

import logging
import os
import random
import tempfile
import threading
import time
import uuid
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress

from filelock import FileLock, Timeout

from ..text.errors import NerbeamError, describe
from .manifest import taken_over
from .storage import FileInfo, Storage, is_remote

_log = logging.getLogger(__name__)

LEASE_SECONDS = 120
_RENEW_SECONDS = 20
WRITER = "_lock"
# A watcher holds this throughout, and the writer's lock only while it has work.
WATCHER = "_watcher"
_RETRY_SECONDS = 0.2


class FolderBusy(NerbeamError):
    def __init__(self, root: str) -> None:
        super().__init__(f"another nerbeam is writing to {root}; let it end")


@contextmanager
def writer_lock(storage: Storage, root: str, *, waits: bool) -> Iterator[Callable[[], None]]:
    """With `waits`, it takes turns with a watcher. Any other writer may go on for hours."""
    with ExitStack() as held:
        while True:
            try:
                check = held.enter_context(hold(storage, root, WRITER))
                break
            except FolderBusy:
                if not (waits and is_watched(storage, root)):
                    raise
                time.sleep(_RETRY_SECONDS * (1 + random.random()))
        yield check


def is_watched(storage: Storage, root: str) -> bool:
    if not (is_remote(root) or os.path.exists(os.path.join(root, WATCHER))):
        return False
    try:
        with hold(storage, root, WATCHER):
            return False
    except FolderBusy:
        return True


@contextmanager
def hold(storage: Storage, root: str, name: str) -> Iterator[Callable[[], None]]:
    """Hold a lock, and yield a check that raises if it was taken over meanwhile."""
    if is_remote(root):
        with _lease(storage, root, name) as check:
            yield check
        return
    os.makedirs(root, exist_ok=True)
    lock = FileLock(os.path.join(root, name))  # the system frees it when its holder dies
    try:
        lock.acquire(timeout=0)
    except Timeout:
        raise FolderBusy(root) from None
    try:
        yield lambda: None
    finally:
        lock.release()


@contextmanager
def _lease(storage: Storage, root: str, name: str) -> Iterator[Callable[[], None]]:
    """Each contender writes a lease and then lists them all, so two never both go on."""
    folder = f"{root}/_leases" if name == WRITER else f"{root}/{name}"
    own = f"{folder}/{uuid.uuid4().hex}"
    ended, lost = threading.Event(), threading.Event()

    def check() -> None:
        if lost.is_set() or own not in (each.path for each in storage.files(folder)):
            lost.set()
            raise taken_over(root)

    def renew() -> None:
        while not ended.wait(_RENEW_SECONDS) and not lost.is_set():
            try:
                check()
                storage.write(own, b"held")
            except Exception as error:  # the next commit's own check decides
                _log.warning("the lease on %s was not renewed: %s", root, describe(error))

    renewer = threading.Thread(target=renew, daemon=True)
    with FileLock(_witness(own)):
        storage.write(own, b"held")
        try:
            leases = {each.path: each for each in storage.files(folder)}
            now = leases.pop(own).modified  # the store's clock, which all contenders share
            if any(_is_alive(lease, now) for lease in leases.values()):
                raise FolderBusy(root)
            storage.delete(list(leases))
            renewer.start()
            yield check
        finally:
            ended.set()
            if renewer.is_alive():
                renewer.join()
            storage.delete([own])
    with suppress(FileNotFoundError):
        os.unlink(_witness(own))


def _witness(lease: str) -> str:
    """A local file that the lease's holder keeps locked: on its machine, a crash shows at once."""
    return os.path.join(tempfile.gettempdir(), f"nerbeam-{lease.rpartition('/')[2]}.lock")


def _is_alive(lease: FileInfo, now: float) -> bool:
    if os.path.exists(_witness(lease.path)):
        with suppress(Timeout, PermissionError), FileLock(_witness(lease.path), timeout=0):
            return False
    return now - lease.modified < LEASE_SECONDS
