"""Files on a local disk or in an object store. A file appears whole or not at all."""

import os
import threading
from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass
from functools import cache
from typing import IO

from ...text.errors import UsageError
from .local import LocalDisk
from .paths import NO_STAMP, FileInfo, absolute, is_remote, local_info
from .remote import BeamStore, RemoteStore

__all__ = ["NO_STAMP", "FileInfo", "Storage", "absolute", "is_remote", "local_info"]

_CONNECTING = threading.Lock()


@dataclass(frozen=True)
class Storage:
    """Carries Beam's flags itself, since some runners give their workers no options."""

    beam_flags: tuple[str, ...] = ()

    def open(self, path: str) -> IO[bytes]:
        return self._home(path).open(path)

    def info(self, path: str) -> FileInfo | None:
        """None if there is no such file."""
        return self._home(path).info(path)

    def read(self, path: str) -> bytes:
        with self.open(path) as file:
            return file.read()

    def write(self, path: str, content: bytes) -> None:
        with self.create(path) as file:
            file.write(content)

    def rewrite(self, path: str, content: bytes) -> None:
        """For a user's own file, which keeps its permissions and any link to it."""
        if is_remote(path) or not os.path.exists(path):
            self.write(path, content)
            return
        mode = os.stat(path).st_mode
        self.write(os.path.realpath(path), content)
        os.chmod(path, mode)

    def create(self, path: str) -> AbstractContextManager[IO[bytes]]:
        return self._home(path).create(path)

    def write_if_absent(self, path: str, content: bytes) -> None:
        """Raises FileExistsError if somebody else wrote the file first."""
        self._home(path).write_if_absent(path, content)

    def copy(self, source: str, target: str) -> None:
        """Replaces the target in one step."""
        self._home(source).copy(source, target)

    def move(self, source: str, target: str) -> None:
        self._home(source).move(source, target)

    def delete(self, paths: Sequence[str]) -> None:
        """Delete files, of which some may be gone already."""
        if paths:
            self._home(paths[0]).delete(paths)

    def match(self, pattern: str) -> list[FileInfo]:
        """The remote files that match one of Beam's patterns."""
        return self._store(pattern).match(pattern)

    def files(self, folder: str, enter: Callable[[str], bool] = lambda _: True) -> list[FileInfo]:
        """Every file under a folder, if it exists. `enter` prunes local subfolders."""
        return self._home(folder).files(folder, enter)

    def erase_old_versions(self, folder: str) -> str | None:
        """Delete what a bucket has kept of replaced files. Says so if it keeps some regardless."""
        return self._store(folder).erase_old_versions(folder) if is_remote(folder) else None

    def _home(self, path: str) -> LocalDisk | RemoteStore:
        return self._store(path) if is_remote(path) else LocalDisk()

    def _store(self, url: str) -> RemoteStore:
        with _CONNECTING:
            return _connect(url.partition(":")[0], self.beam_flags)


@cache
def _connect(scheme: str, beam_flags: tuple[str, ...]) -> RemoteStore:
    try:
        if scheme == "s3":
            from .s3 import S3Store

            return S3Store(beam_flags)
        if scheme == "gs":
            from .gcs import GcsStore

            return GcsStore(beam_flags)
    except ImportError as error:
        extra = "aws" if scheme == "s3" else "gcp"
        raise UsageError(f"install nerbeam's `{extra}` extra to use {scheme}:// paths") from error
    return BeamStore(scheme, beam_flags)
