"""What an article shows of its own names: aliases, editions, and words that are no name at all."""

import re
from collections.abc import Iterator, Sequence
from functools import cache, lru_cache
from itertools import pairwise

from ...text.language import is_vietnamese_syllable
from ...text.normalize import name_key
from ...text.records import Mention
from ..languages import any_of, words
from ..names import UNITS
from ..tagged import TaggedDocument, words_around

_CUE = any_of(words("names", "aliases"))
# An age may come first: `Lê Văn Mộc (35 tuổi, tức Mộc "gỗ")`.
_BEFORE_ALIAS = re.compile(
    rf""" ?[,(\-–]? ?(?:[^,()]{{1,14}}, )?(?:hay |or )?{_CUE}:? ["']?(?:\w+ )?"""
)
_IN_BRACKETS = re.compile(r""" ?\(["']?(?:\w+ )?""")
_LONGEST_GAP = 50
_EDITION = re.compile(
    r"(?:(?:19|20)\d\d(?:[-–/]\d\d)? (?P<after_year>\D+)"
    r"|(?P<before>\D.*?)(?: năm| mùa| lần thứ| season)? "
    r"(?:(?:19|20)\d\d(?: ?[-–/] ?\d{2,4})?|(?<=Games )\d\d))"
)


def aliases_of(tagged: TaggedDocument, outer: Sequence[int]) -> Iterator[tuple[int, int]]:
    """The mentions of each name that the article says is another name of one bearer."""
    for left, right in pairwise(outer):
        one, other = tagged.mentions[left], tagged.mentions[right]
        gap = other.start_char - one.end_char
        if (one.field, one.label) != (other.field, other.label) or not 0 < gap < _LONGEST_GAP:
            continue
        between = words_around(tagged, one, gap)[1]
        # A role is followed by its actor in brackets, so an alias there must share a word.
        shares_word = name_key(one.text).rpartition(" ")[2] in name_key(other.text).split()
        is_bracketed = one.label == "PER" and shares_word and _IN_BRACKETS.fullmatch(between)
        if is_bracketed or _BEFORE_ALIAS.fullmatch(between):
            yield left, right


@lru_cache(maxsize=20_000)
def series_of(name: str) -> str | None:
    """`World Cup` for `World Cup 2026`."""
    found = _EDITION.fullmatch(name)
    series = found and (found["after_year"] or found["before"]).strip(" -–")
    return series if series and len(series) > 2 else None


def is_ordinary(mention: Mention, *, has_capitals: bool) -> bool:
    """Whether what was tagged is an ordinary word, such as `trung`, `Đương kim` or `Rep`."""
    if mention.origin != "model":
        return False
    key = name_key(mention.text).rstrip(".")
    if not any(map(str.isalnum, key)) or key in UNITS:
        return True
    is_lower = mention.text.islower() and not any(each.isdigit() or each == "." for each in key)
    if is_lower and has_capitals:
        return mention.label != "MISC" or " " not in key
    # `Quyền` and `Pope` are also people's names.
    may_be_name = (
        mention.label == "PER" and " " not in key and (len(key) > 3 or is_vietnamese_syllable(key))
    )
    is_acronym = mention.text.isupper() and mention.label != "PER"
    return key in _listed_words() and not may_be_name and not is_acronym


@cache
def _listed_words() -> frozenset[str]:
    kinds = "office offices job honorific former adverb unit unnamed pronoun".split()
    return frozenset([*words("phrases", "kinds", *kinds), *words("names", "address")])
