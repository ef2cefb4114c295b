"""What S3 and Google Cloud Storage share. Both say which version a file is, so no clock counts."""

import re
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator

from .paths import FileInfo
from .remote import RemoteStore

_WILDCARD = re.compile(r"[*?\[]")


class BucketStore(RemoteStore, ABC):
    @abstractmethod
    def _listed(self, prefix: str) -> Iterator[FileInfo]: ...

    def files(self, folder: str, enter: Callable[[str], bool]) -> list[FileInfo]:
        return [each for each in self._listed(f"{folder}/") if not each.path.endswith("/")]

    def match(self, pattern: str) -> list[FileInfo]:
        from apache_beam.io.filesystem import FileSystem

        matches = re.compile(FileSystem.translate_pattern(pattern)).match
        found = self._listed(_WILDCARD.split(pattern)[0])
        return [each for each in found if matches(each.path) and not each.path.endswith("/")]


def bucket_and_key(url: str) -> tuple[str, str]:
    bucket, _, key = url.partition("://")[2].partition("/")
    return bucket, key
