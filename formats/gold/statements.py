"""What the gold for posts and the gold for quotations share: JSON Lines, and ranges of a text."""

import gzip
import json
import zlib
from collections.abc import Callable
from datetime import datetime
from pathlib import Path
from typing import IO, Any, TypeVar

from ...text.errors import UsageError
from ...text.language import language_code
from ...text.records import Document
from . import decode_gold
from .document import GoldError
from .json_gold import json_records

Range = tuple[int, int]
Record = dict[str, Any]
Gold = TypeVar("Gold")

_SUFFIXES = (".json", ".jsonl", ".ndjson")
_FIRST_RECORD_BYTES = 1 << 22
_DAMAGED = (OSError, EOFError, zlib.error)


def first_keys(path: Path) -> set[str]:
    """The fields of the first record, in lower case; none if the file is not JSON."""
    if not path.name.lower().removesuffix(".gz").endswith(_SUFFIXES):
        return set()
    try:
        with _open(path) as file:
            head = file.read(_FIRST_RECORD_BYTES).decode("utf-8-sig", "replace")
        record, _ = json.JSONDecoder().raw_decode(head.lstrip(" \t\r\n["))
    except (*_DAMAGED, ValueError, RecursionError):
        return set()  # The reader of names says what is wrong with it.
    return {key.lower() for key in record} if isinstance(record, dict) else set()


def read_records(path: Path, convert: Callable[[Record, str], Gold]) -> list[Gold]:
    """`convert` gets each record, and a name for it."""
    try:
        with _open(path) as file:
            content = decode_gold(path, file.read())
    except _DAMAGED as error:
        raise UsageError(f"{path}: cannot be read: {error}") from error
    converted = []
    for line, record in json_records(path, content):
        try:
            converted.append(convert(record, f"{path}:{line}"))
        except KeyError as error:
            raise GoldError(path, line, f"the field {error} is missing") from error
        except (TypeError, ValueError, AttributeError, IndexError) as error:
            raise GoldError(path, line, str(error)) from error
    return converted


def document_of(record: Record, default_id: str) -> Document:
    if not isinstance(record["text"], str):
        raise ValueError("the text is not a string")
    own_id = record.get("id")
    return Document(
        text=record["text"],
        doc_id=default_id if own_id is None else str(own_id),
        lang=language_code(record.get("lang") or ""),
        published=datetime.fromisoformat(day) if (day := record.get("published")) else None,
    )


def items_of(record: Record, name: str) -> list[Record]:
    """The objects of a list, with their fields in lower case."""
    items = record[name] or []
    if not isinstance(items, list) or not all(isinstance(item, dict) for item in items):
        raise ValueError(f"{name} is not a list of objects")
    return [{key.lower(): value for key, value in item.items()} for item in items]


def range_in(text: str, value: object) -> Range:
    match value:
        # pandas writes whole numbers as `21.0`.
        case [int(start) | float(start), int(end) | float(end)] if (
            0 <= start < end <= len(text) and start % 1 == end % 1 == 0
        ):
            return int(start), int(end)
    raise ValueError(f"{json.dumps(value)} is not a [start, end] within {len(text)} characters")


def optional_range_in(text: str, value: object) -> Range | None:
    return None if value is None else range_in(text, value)


def _open(path: Path) -> IO[bytes] | gzip.GzipFile:
    return gzip.open(path) if path.suffix.lower() == ".gz" else path.open("rb")
