"""Files on a local disk. Each is written under another name, and renamed once it is whole."""

import os
import shutil
import uuid
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import IO

from .paths import FileInfo, local_info, with_slashes

_OPEN = "/proc/self/fd"


class LocalDisk:
    def open(self, path: str) -> IO[bytes]:
        return open(path, "rb")

    def info(self, path: str) -> FileInfo | None:
        try:
            return local_info(path)
        except (FileNotFoundError, NotADirectoryError):
            return None

    @contextmanager
    def create(self, path: str) -> Iterator[IO[bytes]]:
        with _partial_beside(path) as partial:
            with _unnamed_until_whole(partial) as file:
                yield file
            self.move(partial, path)

    def write_if_absent(self, path: str, content: bytes) -> None:
        with _partial_beside(path) as partial:
            with _durable(partial) as file:
                file.write(content)
            try:
                os.link(partial, path)
            except OSError:  # the name is taken, or this file system has no hard links
                if os.path.exists(path):
                    raise FileExistsError(path) from None
                os.replace(partial, path)
            _sync_folder_of(path)

    def copy(self, source: str, target: str) -> None:
        """A hard link where the file system has them, so that the copy takes no room."""
        if os.path.exists(target) and os.path.samefile(source, target):
            return
        with _partial_beside(source) as partial:
            try:
                os.link(source, partial)
            except OSError:
                with open(source, "rb") as original, self.create(target) as file:
                    shutil.copyfileobj(original, file)
            else:
                self.move(partial, target)

    def move(self, source: str, target: str) -> None:
        os.makedirs(os.path.dirname(target) or ".", exist_ok=True)
        os.replace(source, target)
        _sync_folder_of(target)

    def delete(self, paths: Sequence[str]) -> None:
        for path in paths:
            with suppress(FileNotFoundError):
                os.unlink(path)

    def files(self, folder: str, enter: Callable[[str], bool]) -> list[FileInfo]:
        def fail(error: OSError) -> None:
            if not isinstance(error, FileNotFoundError):
                raise error

        found: list[FileInfo] = []
        seen = {os.path.realpath(folder)}
        for parent, folders, names in os.walk(folder, onerror=fail, followlinks=True):
            entered = []
            # Real folders come before links to them, and none is entered twice.
            for name in sorted(
                folders, key=lambda name: (os.path.islink(f"{parent}/{name}"), name)
            ):
                path = with_slashes(os.path.join(parent, name))
                if enter(path) and (real := os.path.realpath(path)) not in seen:
                    seen.add(real)
                    entered.append(name)
            folders[:] = entered
            found += filter(None, (self.info(os.path.join(parent, name)) for name in names))
        return found


@contextmanager
def _partial_beside(path: str) -> Iterator[str]:
    folder = os.path.dirname(path) or "."
    os.makedirs(folder, exist_ok=True)
    partial = f"{folder}/.{uuid.uuid4().hex}.partial"
    try:
        yield partial
    finally:
        with suppress(FileNotFoundError):
            os.unlink(partial)


@contextmanager
def _unnamed_until_whole(path: str) -> Iterator[IO[bytes]]:
    """So that a killed export leaves no text behind, where the system has nameless files."""
    try:
        flags = os.O_TMPFILE | os.O_WRONLY
        descriptor = os.open(os.path.dirname(path), flags, 0o666) if os.path.isdir(_OPEN) else None
    except (AttributeError, OSError):
        descriptor = None
    with _durable(path if descriptor is None else descriptor) as file:
        yield file
        if descriptor is not None:
            file.flush()
            # Python follows the link only if it is given a folder's descriptor too.
            os.link(f"{_OPEN}/{descriptor}", path, src_dir_fd=descriptor, follow_symlinks=True)


@contextmanager
def _durable(path: str | int) -> Iterator[IO[bytes]]:
    with open(path, "wb") as file:
        yield file
        file.flush()
        os.fsync(file.fileno())


def _sync_folder_of(path: str) -> None:
    """Makes a new name survive a power cut."""
    if os.name == "posix":
        descriptor = os.open(os.path.dirname(path) or ".", os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)
