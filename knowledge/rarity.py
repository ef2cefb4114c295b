"""How unlikely it is that two people share a name."""

import csv
from functools import cache, lru_cache
from math import log10

from ..text.normalize import strip_diacritics
from .languages import data_file, words
from .names import GENERATIONS

SYLLABLES_FILE = "name_syllables.csv"
PLACES = ("family", "middle", "given")
COMMON_SURNAMES = frozenset(words("names", "people", "common_surnames"))
# On the scale of `rarity`.
_FOREIGN_NAME, _FOREIGN_SURNAME, _COMMON_SURNAME = 3.0, 5.0, 2.0


@lru_cache(maxsize=50_000)
def rarity(key: str, *, is_vietnamese: bool) -> float:
    """One in ten to this power has the name: about 3 for `Nguyễn Văn Minh`, 7 for `Phạm Đức Ấn`."""
    parts = [word for word in key.split() if word not in GENERATIONS and len(word) > 1] or [key]
    if not is_vietnamese:
        surname = _COMMON_SURNAME if parts[-1] in COMMON_SURNAMES else _FOREIGN_SURNAME
        return surname + _FOREIGN_NAME * (len(parts) > 1)
    places = ["middle"] * (len(parts) - 1) + ["given"]
    if has_family_name(key):
        places[0] = "family"
    shares = _shares(key.isascii())
    return -sum(
        log10(shares.get(each, shares[each[0], ""])) for each in zip(places, parts, strict=True)
    )


def has_family_name(key: str) -> bool:
    """For a Vietnamese name. `Quang Hải` has none, and `Tô Lâm` has."""
    first, _, rest = key.partition(" ")
    shares = _shares(key.isascii())
    as_family, as_middle = (shares.get((place, first), 0) for place in PLACES[:2])
    return bool(rest) and as_family > 0 and (" " in rest or as_family > as_middle)


@cache
def _shares(is_plain: bool) -> dict[tuple[str, str], float]:
    """By place and syllable. The empty syllable stands for any that is not listed."""
    shares: dict[tuple[str, str], float] = {}
    with data_file("vi", SYLLABLES_FILE).open(encoding="utf-8", newline="") as file:
        for place, syllable, share in csv.reader(file):
            own = place, strip_diacritics(syllable) if is_plain else syllable
            shares[own] = shares.get(own, 0) + float(share)
    return shares


def is_given_name(syllable: str) -> bool:
    return bool(syllable) and ("given", syllable) in _shares(False)
