"""An output folder and its commit protocol.

A change writes new files to `_data/`, where no file is ever altered. Writing the next numbered
manifest to `_commits/` commits them. They are then linked into the table folders; after a crash,
the next writer does that.
"""

import signal
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from ..text.errors import UsageError
from .change import Change
from .lock import writer_lock
from .manifest import Manifest, list_manifests, read_manifest, write_manifest
from .migration import migrate, outdated_tables
from .publishing import publish, repair
from .retention import remove_old_files
from .schemas import FORMAT_VERSION, PUBLIC_TABLES
from .snapshot import Snapshot, with_pending_files
from .storage import Storage, absolute


class Folder(Snapshot):
    """An output folder whose lock is held."""

    def __init__(self, storage: Storage, root: str, check_lock: Callable[[], None]) -> None:
        manifest = Manifest()
        if manifests := list_manifests(storage, root):
            manifest = read_manifest(storage, manifests[max(manifests)].path)
        super().__init__(storage, root, with_pending_files(storage, root, manifest))
        self._check_lock = check_lock

    @contextmanager
    def commit(self, run_id: str) -> Iterator[Change]:
        """Commit the block's change, unless it raises."""
        change = Change(self, run_id)
        yield change
        before, after = self.manifest, change.sealed()
        self._check_lock()
        with _uninterrupted():
            write_manifest(self.storage, self.root, after)
            self.manifest = after
            if before.format_version < FORMAT_VERSION:
                repair(self.storage, self.root, after)
            else:
                publish(self.storage, self.root, before, after)
            remove_old_files(self.storage, self.root, after)


@contextmanager
def open_for_writing(
    storage: Storage, root: str, *, create: bool = True, waits: bool = False
) -> Iterator[Folder]:
    """Lock an output folder, finish any commit that a crash cut short, and migrate an old one."""
    root = absolute(root)
    if not list_manifests(storage, root):
        if not create:
            raise UsageError(f"{root} is not a nerbeam output folder")
        for table in PUBLIC_TABLES:
            if storage.files(f"{root}/{table}") and not list_manifests(storage, root):
                raise UsageError(f"{root}/{table} holds other files; choose another --output")
    with writer_lock(storage, root, waits=waits) as check_lock:
        folder = Folder(storage, root, check_lock)
        outdated = outdated_tables(folder)
        if folder.manifest.number and folder.manifest.format_version == FORMAT_VERSION:
            repair(storage, root, folder.manifest)
            remove_old_files(storage, root, folder.manifest)
        if outdated:
            with folder.commit(folder.manifest.run_id) as change:
                migrate(change, outdated)
        yield folder


@contextmanager
def _uninterrupted() -> Iterator[None]:
    """Ctrl-C and SIGTERM wait until the block ends, so that they never split a commit."""
    if threading.current_thread() is not threading.main_thread():
        yield
        return
    received: list[int] = []
    handlers = {
        number: signal.signal(number, lambda number, _: received.append(number))
        for number in (signal.SIGINT, signal.SIGTERM)
    }
    try:
        yield
    finally:
        for number, handler in handlers.items():
            signal.signal(number, handler)
        if received:
            signal.raise_signal(received[0])
