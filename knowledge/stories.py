"""Finds near-copies of an article, by MinHash. Those that are joined by near-copies are one story.

A signature has two halves. One samples the article's phrases. The other samples its names and
numbers, so that two days' reports from one template stay two stories.
"""

import re
from collections.abc import Sequence
from hashlib import shake_128
from itertools import filterfalse
from string import punctuation
from zlib import crc32

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from ..text.normalize import normalize
from ..text.records import Document
from .roles import Aside

_SAMPLES = 64
SIGNATURE_BYTES = 3 * _SAMPLES  # two bytes for each phrase, one for each name or number
_PHRASE_WORDS = 4
_STUB_CHARS = 200
_SAME_PHRASES = 0.7
_SAME_FACTS = 0.75
# Among articles that share a band, each is compared with this many neighbours.
_NEIGHBOURS = 8
_AT_ONCE = 4096
_FILTER_BITS = 24
# `Leeds shuts its pools - Harbour News`, as feeds write a title.
_OUTLET_SUFFIX = re.compile(r"(?<=.{20}) [-–—|] (?:[A-ZĐ][\w.']* ?){1,4}$")
_AS_SPACES = bytes.maketrans(punctuation.encode(), b" " * len(punctuation))
_FACTORS = np.frombuffer(shake_128(b"stories").digest(4 * _SAMPLES), "<u4") | np.uint32(1)


def signature(document: Document, asides: Sequence[Aside] = ()) -> bytes:
    """Bylines and credits are left out, and so is the title, which a reprint often changes."""
    pieces = []
    for field in ("lead", "text"):
        text, done = getattr(document, field) or "", 0
        for aside in asides:
            if aside.field == field:
                pieces.append(text[done : aside.start])
                done = aside.end
        pieces.append(text[done:])
    if sum(map(len, pieces)) < _STUB_CHARS:  # many articles say only `Watch the video.`
        pieces.insert(0, _OUTLET_SUFFIX.sub("", document.title or ""))
    words = _spaced(" ".join(normalize(piece).text for piece in pieces))
    sequence = _hashes(words.lower(), at_least=_PHRASE_WORDS)
    phrases = np.correlate(sequence, _FACTORS[:_PHRASE_WORDS])
    facts = _hashes(" ".join(filterfalse(str.islower, words.split())).lower(), at_least=1)
    return _samples(phrases).astype("<u2").tobytes() + _samples(facts).astype("u1").tobytes()


def _spaced(text: str) -> str:
    """With spaces for punctuation. This is far quicker on bytes than a search for words."""
    for mark in "\xa0–—…":
        text = text.replace(mark, " ")
    return text.encode(errors="replace").translate(_AS_SPACES).decode()


def _hashes(words: str, *, at_least: int) -> NDArray[np.uint32]:
    listed = words.encode().split()
    listed += [b""] * (at_least - len(listed))
    return np.fromiter(map(crc32, listed), np.uint32, len(listed))


def _samples(values: NDArray[np.uint32]) -> NDArray[np.uint32]:
    """The least value under each of the hash functions, with its high bits mixed into the low."""
    values = (values ^ (values >> 15)) * _FACTORS[-1]
    values ^= values >> 16
    least: NDArray[np.uint32] = np.multiply.outer(_FACTORS, values[:_AT_ONCE]).min(axis=1)
    for start in range(_AT_ONCE, len(values), _AT_ONCE):
        hashed = np.multiply.outer(_FACTORS, values[start : start + _AT_ONCE])
        least = np.minimum(least, hashed.min(axis=1))
    least ^= least >> 16
    return least


class BandFilter:
    """Picks out the signatures that share a band with those that were added, and a few others."""

    def __init__(self) -> None:
        self._seen = np.zeros(1 << _FILTER_BITS, np.bool_)
        self._is_empty = True

    def __bool__(self) -> bool:
        return not self._is_empty

    def add(self, signatures: NDArray[np.uint8]) -> None:
        self._seen[self._slots(signatures)] = True
        self._is_empty &= not len(signatures)

    def may_share(self, signatures: NDArray[np.uint8]) -> NDArray[np.bool_]:
        first, second = self._seen[self._slots(signatures)]
        return np.asarray((first & second).any(axis=1))

    @staticmethod
    def _slots(signatures: NDArray[np.uint8]) -> NDArray[np.uint64]:
        """Two for each band, from its two halves, which are hashes already."""
        bands = signatures[:, : 2 * _SAMPLES].view("<u8")
        halves: NDArray[np.uint64] = np.stack([bands, bands >> np.uint64(32)])
        return halves & np.uint64((1 << _FILTER_BITS) - 1)


def first_copies(signatures: NDArray[np.uint8]) -> NDArray[np.int64]:
    """For each row of signatures, the first row that is of the same story."""
    phrases = signatures[:, : 2 * _SAMPLES].view("<u2")
    facts = signatures[:, 2 * _SAMPLES :]
    bands = phrases.view("<u8")
    first = np.arange(len(signatures))
    for band in range(bands.shape[1]):
        group = bands[:, band].copy()
        rows = _repeated(group)
        # The next band and the facts bring the closest copies together in a large group.
        rows = rows[np.lexsort((facts[rows, band], bands[rows, band - 1], group[rows]))]
        for distance in range(1, _NEIGHBOURS + 1):
            left, right = rows[:-distance], rows[distance:]
            is_new = (group[left] == group[right]) & (first[left] != first[right])
            left, right = left[is_new], right[is_new]
            is_copy = ((phrases[left] == phrases[right]).mean(axis=1) >= _SAME_PHRASES) & (
                (facts[left] == facts[right]).mean(axis=1) >= _SAME_FACTS
            )
            first = _joined(first, left[is_copy], right[is_copy])
    return first


def _repeated(values: NDArray[np.uint64]) -> NDArray[np.int64]:
    """Where the values that occur twice or more are. Sorting values is far quicker than ranking."""
    ordered = np.sort(values)
    twice = ordered[1:][ordered[1:] == ordered[:-1]]
    return np.flatnonzero(pc.is_in(values, pa.array(twice)))


def _joined(
    first: NDArray[np.int64], left: NDArray[np.int64], right: NDArray[np.int64]
) -> NDArray[np.int64]:
    """Point the later story of each pair to the earlier one, until all pairs agree."""
    while (differs := first[left] != first[right]).any():
        ends = np.sort([first[left[differs]], first[right[differs]]], axis=0)
        np.minimum.at(first, ends[1], ends[0])
        while ((shorter := first[first]) != first).any():
            first = shorter
    return first
