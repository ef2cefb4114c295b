"""Hashes input files, and finds where large ones can be cut, so that a run can be planned."""

import hashlib
import json
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import IO, NamedTuple

from ..formats.articles.files import can_cut, decompressed, kind_of
from ..formats.articles.raw import ReadOptions
from ..store.staging import Staging
from ..store.storage import Storage, is_remote

UNREADABLE = "unreadable"
_BLOCK_BYTES = 1 << 20
_OPENING_BYTES = 1 << 16
# Text shrinks far less than this, so a file that goes on beyond it is not worth the time.
_MOST_EXPANSION = 200


class ScanRequest(NamedTuple):
    path: str
    size: int
    range_bytes: int | None = None
    """Set for a file that is to be cut into ranges of about this size."""
    known: tuple[int, str] | None = None
    """Its size and digest when it was last read, in case it has only grown since."""


class ScanUnit(NamedTuple):
    key: str
    requests: tuple[ScanRequest, ...]


class Range(NamedTuple):
    start: int
    size: int
    lines_before: int
    digest: str | None


class Scan(NamedTuple):
    digest: str
    size: int
    ranges: list[Range]
    content: str | None = None
    """The digest of the decompressed bytes of a compressed file that is whole."""
    is_appended: bool = False
    """Whether the ranges start where the known bytes end."""


def short_digest(hasher: "hashlib._Hash") -> str:
    return hasher.hexdigest()[:32]


def scan_files(requests: Sequence[ScanRequest], storage: Storage) -> list[Scan | None]:
    """None for a file that has gone."""
    if not any(is_remote(request.path) for request in requests):
        return [_scan(request, storage) for request in requests]
    with ThreadPoolExecutor(8) as pool:
        return list(pool.map(lambda request: _scan(request, storage), requests))


def stage_scans(unit: ScanUnit, staging: Staging) -> str:
    scans = scan_files(unit.requests, staging.storage)
    staging.storage.write(f"{staging.folder}/{unit.key}-scans", json.dumps(scans).encode())
    return unit.key


def staged_scans(unit: ScanUnit, staging: Staging) -> list[Scan | None]:
    stated = json.loads(staging.storage.read(f"{staging.folder}/{unit.key}-scans"))
    scans = (each and Scan(*each) for each in stated)
    return [scan and scan._replace(ranges=[Range(*own) for own in scan.ranges]) for scan in scans]


def _scan(request: ScanRequest, storage: Storage) -> Scan | None:
    try:
        with storage.open(request.path) as stream:
            if request.range_bytes and can_cut(stream.read(_OPENING_BYTES)):
                stream.seek(0)
                if request.known and (
                    grown := _scan_lines(stream, request.range_bytes, *request.known)
                ):
                    return grown
                stream.seek(0)
                return _scan_lines(stream, request.range_bytes)
            stream.seek(0)
            digest, size = _hash(stream)
            content = None
            if kind_of(request.path, ReadOptions()).compression:
                stream.seek(0)
                content = _content_digest(request.path, stream, size)
            return Scan(digest, size, [Range(0, size, 0, digest)], content)
    except FileNotFoundError:
        return None
    except Exception:  # reading it again, a worker reports the cause as a reject
        return Scan(UNREADABLE, request.size, [Range(0, request.size, 0, None)])


def _hash(stream: IO[bytes], most_bytes: float = float("inf")) -> tuple[str, int]:
    hasher, size = hashlib.sha256(), 0
    while size <= most_bytes and (block := stream.read(_BLOCK_BYTES)):
        hasher.update(block)
        size += len(block)
    return short_digest(hasher), size


def _content_digest(path: str, stream: IO[bytes], stored_bytes: int) -> str | None:
    most = _MOST_EXPANSION * max(stored_bytes, _BLOCK_BYTES)
    try:
        digest, size = _hash(decompressed(path, stream), most)
    except Exception:  # each decompressor has its own types
        return None
    return digest if size <= most else None


def _scan_lines(stream: IO[bytes], step: int, known_size: int = 0, known: str = "") -> Scan | None:
    """Every range starts at the start of a line. None if the known lines have changed."""
    whole, own = hashlib.sha256(), hashlib.sha256()
    ranges = []
    start = size = lines_before = lines = 0
    previous = b""
    while block := stream.read(min(step, known_size - size) if size < known_size else step):
        if 0 < known_size == size and (previous != b"\n" or short_digest(whole) != known):
            return None
        if previous == b"\n":
            ranges.append(Range(start, size - start, lines_before, short_digest(own)))
            start, lines_before, own = size, lines, hashlib.sha256()
        block += stream.readline(
            min(step, known_size - size - len(block)) if size < known_size else step
        )
        # The reader ends a line at \n, \r or \r\n.
        lines += block.count(b"\n") + block.count(b"\r")
        lines -= block.count(b"\r\n") + (previous + block[:1] == b"\r\n")
        previous = block[-1:]
        whole.update(block)
        own.update(block)
        size += len(block)
    ranges.append(Range(start, size - start, lines_before, short_digest(own)))
    new = [each for each in ranges if each.start >= known_size]
    return Scan(short_digest(whole), size, new, is_appended=bool(known_size)) if new else None
