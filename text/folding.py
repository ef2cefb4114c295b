"""Many texts as one string of bytes to search: in lower case, with no diacritics or punctuation."""

import unicodedata
from collections.abc import Iterator, Sequence
from functools import cache

import numpy as np
from numpy.typing import NDArray

from .normalize import strip_diacritics

_DROPPED, _BREAK, _SPACE = 0, 1, ord(" ")
_CODES = 0x10000


class Folded:
    """A letter of another script becomes one of 128 bytes, so a match there must be checked."""

    def __init__(self, texts: Sequence[str]) -> None:
        joined = "".join(f" {text} \0" for text in texts).encode("utf-32-le", "replace")
        folded = _table().take(np.frombuffer(joined, "<u4"), mode="clip")
        self._starts = np.cumsum([0, *(len(text) + 3 for text in texts)])
        kept = np.flatnonzero(folded) if folded.min(initial=1) == _DROPPED else None
        folded = folded if kept is None else folded[kept]
        is_new = np.ones(len(folded), bool)
        is_new[1:] = (folded[1:] != _SPACE) | (folded[:-1] != _SPACE)
        self._kept, self._is_new = kept, is_new
        self.content = folded[is_new].tobytes()

    def places(self, ranges: Sequence[tuple[int, int]]) -> Iterator[list[int]]:
        """For each range of `content` that a space follows, the text's number and its range."""
        if ranges:
            origins = np.flatnonzero(self._is_new)[np.array(ranges)]
            origins = origins if self._kept is None else self._kept[origins]
            rows = self._starts.searchsorted(origins[:, 0], "right") - 1
            yield from np.column_stack([rows, origins - self._starts[rows, None] - 1]).tolist()


def fold_word(word: str) -> bytes:
    return Folded([word]).content[:-1].strip()


@cache
def _table() -> NDArray[np.uint8]:
    def folded(character: str) -> int:
        if unicodedata.category(character) in ("Mn", "Cf"):
            return _DROPPED
        if not character.isalnum():
            return _BREAK if character == "\0" else _SPACE
        plain = ord((strip_diacritics(character.lower()) or character)[0])
        return plain if plain < 128 else 128 + plain % 128

    return np.array([*map(folded, map(chr, range(_CODES)))], np.uint8)
