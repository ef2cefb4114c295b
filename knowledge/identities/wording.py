"""An article's wording around a person: its weightiest words and word pairs, by TF-IDF.

The weights are shipped, and not counted in the archive, so the order of nights does not matter.
"""

import re
from base64 import b64decode, b64encode
from collections.abc import Collection, Sequence
from functools import cache
from zlib import crc32

import numpy as np
from numpy.typing import NDArray

from ...text.normalize import normalize, tones_early
from ...text.records import FIELDS, Document, Mention
from ..languages import LANGUAGES, data_file

WEIGHTS_FILE = "word_weights.npy"
# The shipped weight of a term that is too rare to be listed.
RAREST = 255
_TERMS = 64
_READ_CHARS = 12_000
_NEAR_CHARS = 60
_NEAR_WEIGHT = 2.5
_WORD = re.compile(r"[^\W\d_]+|\d+")
_PAIR_FACTOR = np.uint32(0x9E3779B1)

Hashes = NDArray[np.uint32]
Vector = dict[int, float]


def terms_of(words: Sequence[str]) -> Hashes:
    """The hash of each word, and then of each pair. The lowest byte is left free for a weight."""
    singles = np.fromiter(map(crc32, map(str.encode, words)), np.uint32, len(words))
    hashes: Hashes = np.concatenate([singles, singles[:-1] * _PAIR_FACTOR + singles[1:]]) >> 8
    return hashes


def words_of(text: str) -> list[str]:
    return _WORD.findall(tones_early(normalize(text).text.lower()))


class Wording:
    """One article's terms, from which each of its people gets a vector."""

    def __init__(self, document: Document) -> None:
        self._document = document
        read = "\n".join((getattr(document, field) or "")[:_READ_CHARS] for field in FIELDS)
        self._terms = terms_of(words_of(read))
        self._listed = _listed(document.lang or "")

    def around(self, mentions: Collection[Mention]) -> str:
        """Packed as text. The name itself is left out, since every namesake has it."""
        passages = (
            getattr(self._document, each.field)[
                max(0, each.start_char - _NEAR_CHARS) : each.end_char + _NEAR_CHARS
            ]
            for each in mentions
        )
        near = terms_of(words_of("\n".join(passages)))
        terms, places = np.unique(np.concatenate([self._terms, near]), return_inverse=True)
        weights = 1 + np.log(np.bincount(places))
        weights[places[len(self._terms) :]] *= _NEAR_WEIGHT
        weights *= self._rarity(terms)
        own = terms_of(words_of(" ".join({each.text: None for each in mentions})))
        weights[np.isin(terms, own, kind="sort")] = 0
        best = np.argsort(-weights, kind="stable")[:_TERMS]
        best = best[weights[best] > 0]
        if not len(best):
            return ""
        levels = np.ceil(255 * weights[best] / weights[best[0]]).astype(np.uint32)
        return b64encode((terms[best] << 8 | levels).astype("<u4").tobytes()).decode()

    def _rarity(self, terms: Hashes) -> NDArray[np.uint32]:
        found = self._listed[np.searchsorted(self._listed, terms << 8) % len(self._listed)]
        return np.where(found >> 8 == terms, found & 0xFF, RAREST)


def unpacked(wording: str) -> Vector:
    """Of length 1."""
    packed = np.frombuffer(b64decode(wording), "<u4")
    weights = (packed & 0xFF).astype(float)
    weights /= np.linalg.norm(weights) or 1
    return dict(zip((packed >> 8).tolist(), weights.tolist(), strict=True))


def dot(one: Vector, other: Vector) -> float:
    return sum(one[term] * other[term] for term in sorted(one.keys() & other.keys()))


@cache
def _listed(lang: str) -> Hashes:
    """In order, each term's hash with its weight in the lowest byte."""
    listed: Hashes = np.load(data_file(lang if lang in LANGUAGES else "en", WEIGHTS_FILE))
    return listed
