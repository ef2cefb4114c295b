"""Plain text: the whole file is one document, unless a news database exported it."""

from collections.abc import Iterator
from typing import IO

from .nexis import is_export, read_export
from .raw import MAX_DOCUMENT_CHARS, ReadOptions, Record, open_text
from .roles import names_for


def read_plain(stream: IO[bytes], options: ReadOptions) -> Iterator[Record]:
    file = open_text(stream, options, newline="")
    text = file.read(MAX_DOCUMENT_CHARS + 1)
    if is_export(text):
        yield from read_export(text, file, options)
    else:
        yield Record(1, {names_for("text", options)[0]: text})
