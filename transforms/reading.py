"""Reads a work unit into shards, and checks that it read the bytes that were planned."""

import hashlib
import io
from collections.abc import Iterator
from contextlib import suppress
from time import perf_counter
from typing import IO, Any, NamedTuple

from ..formats.articles.fields import Parsed, parse_document, storable
from ..formats.articles.files import read_file
from ..formats.articles.raw import ReadOptions
from ..store.records import KnownFile, KnownRecords, Sighting, load_known, record_hash
from ..store.schemas import DAMAGED_FILE
from ..store.staging import ShardRange
from ..store.storage import NO_STAMP, Storage, is_remote
from ..store.tally import Tally
from ..text.errors import describe
from ..text.records import Article, Reject
from .scanning import short_digest
from .shards import SHARD_CHARS, SHARD_RECORDS, Shard, Slice, WorkUnit, tagged_chars


class Unsteady(NamedTuple):
    """The source's file changed or moved between planning and reading."""

    source: str


class _SliceStream(io.RawIOBase):
    """A slice of a file as a file of its own, hashed as it is read. What is appended is unseen."""

    def __init__(self, file: IO[bytes], part: Slice) -> None:
        self._file = file
        self._part = part
        self._hasher = hashlib.sha256()
        self._hashed = self._position = 0
        self.skipped_ahead = False
        self.bytes_read = 0
        file.seek(part.start)

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return True

    def seek(self, offset: int, whence: int = 0) -> int:
        target = offset + (0, self._position, self._part.size)[whence]
        if target != self._position:
            self._file.seek(self._part.start + target)
            self._position = target
        return target

    def readinto(self, buffer: Any) -> int:
        data = self._file.read(max(0, min(self._part.size - self._position, len(buffer))))
        buffer[: len(data)] = data
        if self._position > self._hashed:
            self.skipped_ahead = True
        elif self._position + len(data) > self._hashed:
            self._hasher.update(data[self._hashed - self._position :])
            self._hashed = self._position + len(data)
        self._position += len(data)
        self.bytes_read += len(data)
        return len(data)

    def close(self) -> None:
        """Readers close what they have read, but the rest may still have to be hashed."""

    def digest(self) -> str:
        self.seek(self._hashed)
        while self.read(1 << 16):
            pass
        return short_digest(self._hasher)


def read_shards(
    unit: WorkUnit, storage: Storage, options: ReadOptions, known: KnownFile | None = None
) -> Iterator[Shard]:
    """The unit's shards. The last is marked, and comes even if it is empty.

    Stored records count towards its size too, so a shard is the same whatever is stored.
    """
    stored = load_known(known)
    batch: list[Parsed | Unsteady] = []
    number = chars = done = 0
    started = perf_counter()
    for part in unit.slices:
        for outcome, bytes_read in read_slice(part, storage, options):
            batch.append(outcome)
            if isinstance(outcome, Parsed):
                chars += _weight(outcome)
            if chars >= SHARD_CHARS or len(batch) >= SHARD_RECORDS:
                if number >= unit.staged_shards:
                    reached = done + min(bytes_read, part.size)
                    name = ShardRange(unit.key, number, number + 1, reached, False)
                    yield _shard(batch, name, started, stored)
                    batch = []
                else:  # it is staged already, but the driver must still hear of a change
                    batch = [each for each in batch if isinstance(each, Unsteady)]
                number, chars, started = number + 1, 0, perf_counter()
        done += part.size
    # A file that has since become unreadable must still end its unit, after the staged shards.
    number = max(number, unit.staged_shards)
    yield _shard(batch, ShardRange(unit.key, number, number + 1, done, True), started, stored)


def _weight(parsed: Parsed) -> int:
    """Metadata and the text of a reject are held in memory, but never tagged."""
    result = parsed.result
    if isinstance(result, Reject):
        return len(result.text or "") // 20
    return tagged_chars(result) + len(result.metadata or "") // 20


def _shard(
    batch: list[Parsed | Unsteady], name: ShardRange, started: float, stored: KnownRecords
) -> Shard:
    parsed = [each for each in batch if isinstance(each, Parsed)]
    rejects = [result for result, _ in parsed if isinstance(result, Reject)]
    read = [(each, warnings) for each, warnings in parsed if not isinstance(each, Reject)]
    sightings = [Sighting(each.source, each.position, record_hash(each)) for each, _ in read]
    new = [
        pair for pair, own in zip(read, sightings, strict=True) if not stored.has(own[0], own[2])
    ]
    tally = Tally(
        repeated=len(read) - len(new),
        dated={each.source: False for each, _ in new}
        | {each.source: True for each, _ in read if each.published},
        damaged={each.source: each.reason for each in rejects if each.stage == DAMAGED_FILE},
        unsteady=[each.source for each in batch if isinstance(each, Unsteady)],
    )
    for result, warnings in new:
        for warning in warnings:
            tally += Tally.warning(warning, result.source, result.position)
    return Shard(
        articles=[Article(result) for result, _ in new],
        sightings=sightings,
        rejects=rejects,
        tally=tally + Tally.since("read", started),
        name=name,
    )


def read_slice(
    part: Slice, storage: Storage, options: ReadOptions
) -> Iterator[tuple[Parsed | Unsteady, int]]:
    """Each record's outcome, with the bytes read so far. Damage ends the slice with a reject."""
    try:
        file = storage.open(part.path)
    except FileNotFoundError:
        yield Unsteady(part.source), part.size
        return
    except Exception as error:
        yield _damage(part, error), part.size
        return
    with file:
        raw = _SliceStream(file, part)
        try:
            for record in read_file(part.path, io.BufferedReader(raw, 1 << 16), options):
                placed = record._replace(position=record.position + part.lines_before)
                yield parse_document(placed, part.source, options), raw.bytes_read
        except (ImportError, MemoryError):
            raise
        except Exception as error:  # each decompressor and parser has its own types
            yield _damage(part, error), part.size
        if part.digest and not _is_as_planned(raw, part, storage):
            yield Unsteady(part.source), part.size


def _damage(part: Slice, error: Exception) -> Parsed:
    reason = storable(f"the file is damaged or unreadable: {describe(error)}")
    return Parsed(Reject(source=part.source, position=None, stage=DAMAGED_FILE, reason=reason))


def _is_as_planned(raw: _SliceStream, part: Slice, storage: Storage) -> bool:
    with suppress(Exception):  # a file that cannot be read now is left for another try
        # Zip and Parquet are read out of order, so their hash is not of the bytes that were used.
        if raw.skipped_ahead and part.stamp != NO_STAMP:
            now = storage.info(part.path)
            # Some of Beam's file systems give a time that depends on the caller's zone.
            if (is_same := now is not None and now.stamp == part.stamp) or not is_remote(part.path):
                return is_same
        return raw.digest() == part.digest
    return False
