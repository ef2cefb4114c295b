"""Changes a folder's corrections file by one row, and resolves what that touches."""

from collections.abc import Callable
from contextlib import suppress

from ...knowledge.corrections import Correction, Corrections, read_corrections
from ...knowledge.corrections.editing import with_row, without_line
from ...store.folder import open_for_writing
from ...store.snapshot import Snapshot
from ...store.storage import Storage
from ...store.storage.copies import local_copy
from ...text.errors import UsageError
from ..beam_options import BeamChoice
from .executors import Executor
from .resolver import resolve_again
from .settings import ResolveSettings

FOLDERS_OWN = "corrections.csv"


def stored_corrections(snapshot: Snapshot) -> Corrections:
    path = snapshot.manifest.corrections
    with suppress(FileNotFoundError):
        if path and snapshot.storage.info(path):
            return read_corrections(local_copy(snapshot.storage, path))
    return Corrections()


def add_correction(storage: Storage, root: str, row: Correction) -> None:
    def edit(path: str, content: bytes, present: Corrections) -> bytes:
        return content if row in present.lines else with_row(path, content, row)

    _apply(storage, root, edit)


def remove_correction(storage: Storage, root: str, key: str) -> None:
    def edit(path: str, content: bytes, present: Corrections) -> bytes:
        lines = [line for row, line in present.lines.items() if row.key == key]
        return without_line(path, content, lines[0]) if lines else content

    _apply(storage, root, edit)


def _apply(storage: Storage, root: str, edit: Callable[[str, bytes, Corrections], bytes]) -> None:
    """Under the folder's lock, so that no run sees the file change. A refused row is taken back."""
    with open_for_writing(storage, root, create=False, waits=True) as folder:
        path = folder.manifest.corrections or f"{folder.root}/{FOLDERS_OWN}"
        if not (is_there := storage.info(path)) and folder.manifest.corrections:
            raise UsageError(f"the folder's corrections file, {path}, is missing")
        before = storage.read(path) if is_there else b""
        present = read_corrections(local_copy(storage, path) if is_there else None)
        storage.rewrite(path, edit(path, before, present))
        beam = BeamChoice(flags=storage.beam_flags)
        settings = ResolveSettings(
            output=root, beam=beam, workers=None, wave_units=1, bases=None, corrections=path
        )
        try:
            resolve_again(folder, settings, Executor(beam))
        except UsageError:
            storage.rewrite(path, before)
            raise
