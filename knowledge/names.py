"""The one normaliser of names. Each key drops more than the one before it.

| key | `TP. Mỹ Tho` | equal for |
| --- | --- | --- |
| `spelling_of().key` | `thành phố mỹ tho` | other titles, abbreviations or legal forms |
| `folded` | `thành phố mĩ tho` | `y` and `i`, and names with or without `and` |
| `loose_key` | `thanhphomitho` | other accents and spaces |
"""

import re
from functools import lru_cache
from typing import NamedTuple

from ..text.language import is_vietnamese_syllable
from ..text.normalize import name_key, strip_diacritics, visible
from .languages import any_of, classes, words

UNITS = classes("names", "units")
"""The rank of each word that stands before a place's name."""
SEXES = {word: sex for word, sex in classes("names", "address").items() if sex.endswith("male")}
GENERATIONS = frozenset(words("names", "people", "generations"))
MINOR_WORDS = frozenset(map(strip_diacritics, words("names", "minor")))

_ABBREVIATIONS = classes("names", "abbreviations")
_ABBREVIATION = re.compile(rf"(?<!\S){any_of(_ABBREVIATIONS)}(?!\S)")
_OPENINGS = classes("names", "openings")
_CONJUNCTIONS = frozenset(words("names", "minor", "conjunctions"))
_WORD = re.compile(r"\w+|\+")
# `Mỹ` and `Mĩ`, `Quy` and `Qui`.
_FINAL_Y = re.compile(r"(?<!\S)(?:[hklmst]|qu)[yýỳỷỹỵ](?!\S)")
_Y_TO_I = str.maketrans("yýỳỷỹỵøłßı", "iíìỉĩịolsi")
_INITIALS = re.compile(r"\b(\w) (?=\w\b)")
_ACRONYM = re.compile(r"(?=(?:.*[A-ZĐƯ]){2})[A-ZĐƯ][\w&.\-]{1,11}")

_ALSO_NAMES = words("names", "people", "also_names")
_TITLES = {*words("names", "address"), *words("names", "people", "titles")} - {*_ALSO_NAMES}
_ADDRESS = re.compile(
    rf"(?:(?:(?i:{any_of(_TITLES - {'lord', 'lady'})})|{any_of(_ALSO_NAMES)}"
    rf"|(?i:{any_of(_ALSO_NAMES)})(?=(?: \w+){{3}}))(?:\. ?| ))+(?=\w)"
)
# Scraped pages run a byline into the line below it.
_RUN_ON = re.compile(r"(?<=\w)(?:Theo|Ảnh|Tổng hợp)\b.*")
_PUNCTUATION = re.compile(r"""[\s.,\-–—"()]+""")
_POSSESSIVE = re.compile(r"'s?$")
_OPENING_FORM, _FOLLOWING_FORM, _CLOSING_FORM = (
    any_of(words("names", "legal_forms", each)) for each in ("opening", "following", "closing")
)
_LEGAL_FORM = re.compile(rf"^{_OPENING_FORM}(?: {_FOLLOWING_FORM})* |(?: {_CLOSING_FORM})+$")
# A province's office goes without `tỉnh`. A provincial capital has its province's name, and
# offices of its own, so only the cities that are no province's lose `thành phố`.
_NEEDLESS = re.compile(
    r"^the |^trường (?=đại học |cao đẳng |thpt |thcs )|(?<= )tỉnh (?=\w+ \w)"
    r"|(?<= )thành phố (?=hà nội|hải phòng|đà nẵng|cần thơ)|(?<=^ngân hàng )thương mại cổ phần "
)


class Spelling(NamedTuple):
    key: str
    block: str
    """Equal for all keys that may turn out to name one thing. Only those are compared."""
    is_vietnamese: bool


@lru_cache(maxsize=50_000)
def spelling_of(label: str, name: str) -> Spelling:
    key = _KEYS.get(label, _bare_words)(visible(name)) or name_key(name)
    plain = strip_diacritics(key).split()
    is_vietnamese = all(len(word) == 1 or is_vietnamese_syllable(word) for word in plain)
    if label == "PER" and is_vietnamese:
        return Spelling(key, with_final_i(" ".join(plain[-2:])), True)
    if label == "PER":  # foreign names lose their accents at random: `Mbappé`, `Mbappe`
        surname = next((word for word in reversed(plain) if word not in GENERATIONS), plain[-1])
        return Spelling(" ".join(plain), surname, False)
    unit = split_unit(key) if label == "LOC" else None
    return Spelling(key, loose_key(unit[1] if unit else key) or key, is_vietnamese)


@lru_cache(maxsize=100_000)
def folded(name: str) -> str:
    found = _WORD.findall(name.lower() if name.isascii() else name_key(name))
    if len(found) > 1 and found[0] == "the":
        del found[0]
    spelt = with_final_i(spelt_out(" ".join(found))).split()
    return _INITIALS.sub(r"\1", " ".join(word for word in spelt if word not in _CONJUNCTIONS))


@lru_cache(maxsize=100_000)
def loose_key(name: str) -> str:
    """The index of a base is built on this."""
    key = folded(name).replace(" ", "")
    return (key if key.isascii() else strip_diacritics(key).translate(_Y_TO_I)).replace("y", "i")


def spelt_out(lower_words: str) -> str:
    return _ABBREVIATION.sub(lambda match: _ABBREVIATIONS[match[0]], lower_words)


def with_final_i(lower_words: str) -> str:
    return _FINAL_Y.sub(lambda match: match[0].translate(_Y_TO_I), lower_words)


def split_unit(key: str) -> tuple[str, str] | None:
    """`("tỉnh", "khánh hòa")` for `tỉnh khánh hòa`."""
    unit = next((each for each in UNITS if key.startswith(f"{each} ")), None)
    return (unit, key[len(unit) + 1 :]) if unit else None


def is_acronym(name: str) -> bool:
    return name.isupper() and len(name.replace(".", "")) <= 6 and " " not in name


def may_be_acronym(name: str) -> bool:
    """Also for those in mixed case, such as `VinFast` and `MoFA`."""
    return bool(_ACRONYM.fullmatch(name))


def spells(acronym: str, name: str) -> bool:
    """Whether the acronym's capitals are initials of the name's words, in order, and most."""
    letters = [letter.lower() for letter in strip_diacritics(acronym) if letter.isupper()]
    found = re.findall(r"\w+", strip_diacritics(name).lower())
    initials = iter(word[0] for word in found)
    major = sum(word not in MINOR_WORDS for word in found)
    return 2 * len(letters) > major and all(letter in initials for letter in letters)


def split_address(name: str) -> tuple[str, str]:
    """The titles that a tagger took in with a person's name, and the name itself."""
    end = address.end() if (address := _ADDRESS.match(name)) else 0
    return name[:end], _RUN_ON.sub("", name[end:])


def person_to_show(name: str) -> str:
    """Without a title, unless it is half of the name, as in `Dr Dre`."""
    address, bare = split_address(name)
    return bare if " " in bare else address + bare


def _bare_words(name: str) -> str:
    return _PUNCTUATION.sub(" ", _POSSESSIVE.sub("", name_key(name))).strip()


def _person(name: str) -> str:
    return _bare_words(split_address(name)[1])


def _place(name: str) -> str:
    first, space, rest = spelt_out(_bare_words(name)).removeprefix("the ").partition(" ")
    return (_OPENINGS.get(first, first) if rest else first) + space + rest


def _organisation(name: str) -> str:
    joined = _bare_words(name.replace("&", " và ")).replace(" and ", " và ")
    return _LEGAL_FORM.sub("", _NEEDLESS.sub("", spelt_out(joined))).removesuffix(" và")


_KEYS = {"PER": _person, "LOC": _place, "ORG": _organisation}
