"""Files on other machines, and those in any of Beam's file systems."""

import shutil
import tempfile
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import IO, Any, cast

from ...text.errors import UsageError
from .paths import FileInfo, remote_info


class RemoteStore(ABC):
    @abstractmethod
    def open(self, path: str) -> IO[bytes]: ...

    @abstractmethod
    def info(self, path: str) -> FileInfo | None: ...

    @abstractmethod
    def _upload(self, content: IO[bytes], path: str) -> None: ...

    @abstractmethod
    def copy(self, source: str, target: str) -> None: ...

    @abstractmethod
    def delete(self, paths: Sequence[str]) -> None: ...

    @abstractmethod
    def match(self, pattern: str) -> list[FileInfo]: ...

    def files(self, folder: str, enter: Callable[[str], bool]) -> list[FileInfo]:
        return self.match(f"{folder}/**")

    @contextmanager
    def create(self, path: str) -> Iterator[IO[bytes]]:
        # Beam's writers publish what they hold even after an exception, so they come last.
        with tempfile.TemporaryFile() as spool:
            yield spool
            spool.seek(0)
            self._upload(spool, path)

    def write_if_absent(self, path: str, content: bytes) -> None:
        """With no conditional write, this only looks first."""
        if self.info(path):
            raise FileExistsError(path)
        with self.create(path) as file:
            file.write(content)

    def move(self, source: str, target: str) -> None:
        self.copy(source, target)
        self.delete([source])

    def erase_old_versions(self, folder: str) -> str | None:
        return None

    def _check_own(self, path: str, content: bytes) -> None:
        """A client sends a write again if the answer was lost, so it may meet its own file."""
        with self.open(path) as file:
            if file.read() != content:
                raise FileExistsError(path)


class BeamStore(RemoteStore):
    def __init__(self, scheme: str, beam_flags: Sequence[str]) -> None:
        from apache_beam.io.filesystems import FileSystems
        from apache_beam.options.pipeline_options import PipelineOptions

        try:
            system = type(FileSystems.get_filesystem(f"{scheme}://"))
        except ValueError as error:
            raise UsageError(f"Beam has no file system for {scheme}:// installed") from error
        self._system: Any = system(PipelineOptions(list(beam_flags)))

    def open(self, path: str) -> IO[bytes]:
        if not self._system.exists(path):
            raise FileNotFoundError(2, "No such file", path)
        return cast(IO[bytes], self._system.open(path, compression_type="uncompressed"))

    def info(self, path: str) -> FileInfo | None:
        if not self._system.exists(path):
            return None
        found = self._system.metadata(path)
        return remote_info(path, found.size_in_bytes, found.last_updated_in_seconds)

    def _upload(self, content: IO[bytes], path: str) -> None:
        with self._system.create(path, compression_type="uncompressed") as remote:
            shutil.copyfileobj(content, remote, 8 << 20)

    def copy(self, source: str, target: str) -> None:
        self._system.copy([source], [target])

    def delete(self, paths: Sequence[str]) -> None:
        self._system.delete(list(paths))

    def match(self, pattern: str) -> list[FileInfo]:
        return [
            remote_info(each.path, each.size_in_bytes, each.last_updated_in_seconds)
            for each in self._system.match([pattern])[0].metadata_list
            if not each.path.endswith("/")
        ]
