"""Hashes by which a text is known again: as a reprint, or after it has been forgotten."""

import hashlib
import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple
from zlib import crc32

import numpy as np

from ..text.normalize import compose
from ..text.records import FIELDS, Document
from . import ids

# Many articles say only `Watch the video.`, so a text shorter than this is known by its title too.
STUB_CHARS = 200
_OPENING_WORDS = 6
_SKETCH_SIZE = 40
_FEWEST_PAIRS = 6
_PAIR_FACTOR = np.uint32(0x9E3779B1)
_WORD = re.compile(r"\w+")
_JSON_ESCAPE = re.compile(r"\\(?:u([0-9a-fA-F]{4})|[nrt])")


class Print(NamedTuple):
    """None of these depends on spacing, letter case, the style of quotes or Unicode form."""

    print_hash: str
    lines: list[int]
    chars: int
    sketch: list[int]
    """The least hashes of its word pairs, in order. The last entry stands for its numbers."""


def identifying_text(document: Document) -> str:
    if len(document.text) >= STUB_CHARS:
        return document.text
    return "\n".join(filter(None, (getattr(document, name) for name in FIELDS)))


def opening_text(document: Document) -> str:
    """What a reject of this document quotes."""
    return next(filter(None, (getattr(document, name) for name in reversed(FIELDS))), "")


def print_of(text: str) -> Print:
    lines = [" ".join(line.split()) for line in compose(text).casefold().splitlines()]
    whole = " ".join(filter(None, lines))
    hashes = [short_hash(line) for line in lines if line]
    return Print(ids.digest(whole), hashes, len(whole), _sketch(_WORD.findall(whole)))


def _sketch(words: list[str]) -> list[int]:
    singles = np.fromiter(
        map(crc32, (word.encode(errors="replace") for word in words)), np.uint32, len(words)
    )
    pairs = np.unique((singles[:-1] * _PAIR_FACTOR + singles[1:]) * _PAIR_FACTOR >> 8)
    # Short reports from one template differ only in their numbers.
    is_short = len(pairs) < _SKETCH_SIZE
    numbers = " ".join(word for word in words if word.isdigit()) if is_short else ""
    return [*pairs[:_SKETCH_SIZE].tolist(), -1 - (crc32(numbers.encode(errors="replace")) >> 8)]


def are_near(one: Sequence[int], other: Sequence[int]) -> bool:
    """Whether two sketches are of texts that differ in a word, or in a tenth of their words."""
    (*mine, my_numbers), (*theirs, their_numbers) = one, other
    if min(len(mine), len(theirs)) < _FEWEST_PAIRS or my_numbers != their_numbers:
        return False
    cut = (each[-1] for each in (mine, theirs) if len(each) == _SKETCH_SIZE)
    bound = min(cut, default=1 << 24)
    a, b = ({own for own in each if own <= bound} for each in (mine, theirs))
    return max(len(a - b), len(b - a)) <= max(2, len(a) // 8)


def opening_hash(text: str) -> int | None:
    """Stands for the first few words."""
    words = _words(text[:STUB_CHARS])[:_OPENING_WORDS]
    return short_hash(" ".join(words)) if words else None


def passage_hashes(excerpt: str) -> Iterator[int]:
    """The `opening_hash` of every text that may start somewhere in this excerpt."""
    words = _words(excerpt)
    for start in range(len(words)):
        for end in range(start + 1, min(start + _OPENING_WORDS, len(words)) + 1):
            yield short_hash(" ".join(words[start:end]))


def short_hash(text: str) -> int:
    digest = hashlib.blake2b(text.encode("utf-8", "surrogatepass"), digest_size=8).digest()
    return int.from_bytes(digest, "big", signed=True)


def _words(text: str) -> list[str]:
    """The excerpt of a broken record is raw JSON, with its escapes."""
    unescaped = _JSON_ESCAPE.sub(lambda match: chr(int(match[1] or "20", 16)), text)
    return _WORD.findall(compose(unescaped).casefold())
