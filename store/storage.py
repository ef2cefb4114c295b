"""Files on a local disk or in any of Beam's file systems. A file appears whole or not at all."""

import os
import re
import shutil
import tempfile
import time
import uuid
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from typing import IO, Any, NamedTuple, cast

from ..text.errors import UsageError

_URL = re.compile(r"[a-z][a-z0-9+.-]+://")
# A file written twice within its clock's step would keep its stamp, so a young one gets none.
_CLOCK_STEP_SECONDS = 2
NO_STAMP = -1


class FileInfo(NamedTuple):
    path: str
    size: int
    modified: float
    stamp: int
    """Differs whenever the file may have changed."""


def is_remote(path: str) -> bool:
    return bool(_URL.match(path))


def absolute(path: str) -> str:
    if is_remote(path):
        return path.rstrip("/")
    return os.path.abspath(os.path.expanduser(path))


def local_info(path: str) -> FileInfo:
    stat = os.stat(path)
    return _info(path, stat.st_size, stat.st_mtime, max(stat.st_mtime_ns, stat.st_ctime_ns))


def _info(path: str, size: int, modified: float, stamp: int) -> FileInfo:
    young = abs(time.time() - stamp / 1e9) < _CLOCK_STEP_SECONDS
    return FileInfo(path, size, modified, NO_STAMP if young else stamp)


@dataclass(frozen=True)
class Storage:
    """Carries Beam's flags itself, since some runners give their workers no options."""

    beam_flags: tuple[str, ...] = ()

    def open(self, path: str) -> IO[bytes]:
        if not is_remote(path):
            return open(path, "rb")
        return cast(IO[bytes], self._system(path).open(path, compression_type="uncompressed"))

    def read(self, path: str) -> bytes:
        with self.open(path) as file:
            return file.read()

    def write(self, path: str, content: bytes) -> None:
        with self.create(path) as file:
            file.write(content)

    @contextmanager
    def create(self, path: str) -> Iterator[IO[bytes]]:
        if is_remote(path):
            # Beam's writers publish what they hold even after an exception, so they come last.
            with tempfile.TemporaryFile() as spool:
                yield spool
                spool.seek(0)
                with self._system(path).create(path, compression_type="uncompressed") as remote:
                    shutil.copyfileobj(spool, remote, 8 << 20)
            return
        folder = os.path.dirname(path) or "."
        os.makedirs(folder, exist_ok=True)
        partial = os.path.join(folder, f".{uuid.uuid4().hex}.partial")
        try:
            with open(partial, "wb") as file:
                yield file
                file.flush()
                os.fsync(file.fileno())
            self.move(partial, path)
        finally:
            with suppress(FileNotFoundError):
                os.unlink(partial)

    def move(self, source: str, target: str) -> None:
        if is_remote(source):
            self._system(source).rename([source], [target])
            return
        folder = os.path.dirname(target) or "."
        os.makedirs(folder, exist_ok=True)
        os.replace(source, target)
        if os.name == "posix":  # so that the new name also survives a power cut
            descriptor = os.open(folder, os.O_RDONLY)
            try:
                os.fsync(descriptor)
            finally:
                os.close(descriptor)

    def delete(self, paths: Sequence[str]) -> None:
        """Delete files, of which some may be gone already."""
        if paths and is_remote(paths[0]):
            self._system(paths[0]).delete(list(paths))
            return
        for path in paths:
            with suppress(FileNotFoundError):
                os.unlink(path)

    def match(self, pattern: str) -> list[FileInfo]:
        """The remote files that match one of Beam's patterns."""
        found = self._system(pattern).match([pattern])[0].metadata_list
        return [
            _info(each.path, each.size_in_bytes, seconds, round(seconds * 1e9))
            for each in found
            if not each.path.endswith("/")
            for seconds in [each.last_updated_in_seconds]
        ]

    def files(self, folder: str, enter: Callable[[str], bool] = lambda _: True) -> list[FileInfo]:
        """Every file under a folder, if it exists. `enter` prunes local subfolders."""
        if is_remote(folder):
            return self.match(f"{folder}/**")

        def fail(error: OSError) -> None:
            if not isinstance(error, FileNotFoundError):
                raise error

        found = []
        seen = {os.path.realpath(folder)}
        for parent, folders, names in os.walk(folder, onerror=fail, followlinks=True):
            entered = []
            # Real folders come before links to them, and none is entered twice.
            for name in sorted(
                folders, key=lambda name: (os.path.islink(f"{parent}/{name}"), name)
            ):
                path = os.path.join(parent, name)
                if enter(path) and (real := os.path.realpath(path)) not in seen:
                    seen.add(real)
                    entered.append(name)
            folders[:] = entered
            for name in names:
                with suppress(FileNotFoundError):
                    found.append(local_info(os.path.join(parent, name)))
        return found

    def _system(self, path: str) -> Any:
        from apache_beam.io.filesystems import FileSystems
        from apache_beam.options.pipeline_options import PipelineOptions

        try:
            system = type(FileSystems.get_filesystem(path))
        except ValueError as error:
            raise UsageError(f"{path}: Beam has no file system for it installed") from error
        return system(PipelineOptions(list(self.beam_flags)))
