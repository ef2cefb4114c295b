"""What every reader shares: its options, its limits and the raw record that it yields."""

import codecs
import io
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import IO, Any, NamedTuple

from ...text.errors import NerbeamError

MAX_DOCUMENT_CHARS = 2_000_000
MAX_RECORD_CHARS = 16_000_000
MAX_JSON_DEPTH = 64
MAX_SKIPPED_CHARS = 500_000_000
# A spreadsheet may save a million empty rows.
MAX_BLANK_LINES = 1_100_000
EXCERPT_CHARS = 200

TOO_LONG = f"the record is longer than {MAX_RECORD_CHARS:,} characters"
_MARKS = {
    codecs.BOM_UTF8: "utf-8-sig",
    codecs.BOM_UTF32_LE: "utf-32",
    codecs.BOM_UTF32_BE: "utf-32",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
}


@dataclass(frozen=True, kw_only=True)
class ReadOptions:
    encoding: str = "utf-8"
    format: str | None = None
    """Overrides what the files' extensions say."""
    fields: dict[str, str] = field(default_factory=dict)
    """The user's own field name for a role, such as `text`, `lead` or `id`."""
    date_order: str | None = None
    timezone: str = "UTC"


class Record(NamedTuple):
    """A record's fields, or why it is refused. A refused article may keep its id's field."""

    position: int
    fields: dict[str, Any] | None = None
    error: str | None = None
    excerpt: str | None = None
    """The whole of a refused record, as the file has it."""


class DamagedFile(NerbeamError):
    """The rest of the file cannot be read."""


def marked_encoding(opening: bytes) -> str | None:
    """The encoding that a byte-order mark states."""
    return next((name for mark, name in _MARKS.items() if opening.startswith(mark)), None)


def peek(stream: IO[bytes], size: int) -> tuple[bytes, IO[bytes]]:
    """A stream's first bytes, and a stream that still opens with them."""
    replay = _Replay(stream, size)
    return replay.opening, io.BufferedReader(replay, 1 << 16)


class _Replay(io.RawIOBase):
    def __init__(self, stream: IO[bytes], size: int) -> None:
        # `read1` gives what a cut compressed file holds before it raises.
        self._read = getattr(stream, "read1", stream.read)
        self._error: Exception | None = None
        self.opening = b""
        try:
            while len(self.opening) < size and (more := self._read(size - len(self.opening))):
                self.opening += more
        except Exception as error:  # each decompressor has its own types
            self._error = error

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        data, self.opening = self.opening[: len(buffer)], self.opening[len(buffer) :]
        if not data and self._error:
            raise self._error
        data = data or self._read(len(buffer))
        buffer[: len(data)] = data
        return len(data)


def open_text(stream: IO[bytes], options: ReadOptions, *, newline: str | None) -> IO[str]:
    """Decode a stream. Bad bytes become lone surrogates, so only their record is refused."""
    opening, stream = peek(stream, 4)
    encoding = marked_encoding(opening) or options.encoding
    return io.TextIOWrapper(stream, encoding, errors="surrogateescape", newline=newline)


def bounded_lines(text: IO[str]) -> Iterator[str]:
    """The lines. One over the limit is cut just past it, and its rest is skipped."""
    blank = 0
    while line := text.readline(MAX_RECORD_CHARS + 1):
        if (blank := blank + 1 if line.isspace() else 0) > MAX_BLANK_LINES:
            raise DamagedFile(f"over {MAX_BLANK_LINES:,} lines in a row are blank")
        yield line
        skipped = 0
        while len(line) > MAX_RECORD_CHARS and not line.endswith(("\n", "\r")):
            line = text.readline(MAX_RECORD_CHARS + 1)
            skipped += len(line)
            if skipped > MAX_SKIPPED_CHARS:
                raise DamagedFile(f"a line goes on for over {MAX_SKIPPED_CHARS:,} characters")
