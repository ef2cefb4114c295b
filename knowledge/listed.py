"""The ways in which the news may write a name that a compliance list has."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from ..text.language import is_vietnamese_syllable
from ..text.normalize import name_key, strip_diacritics, visible
from .languages import any_of, classes, words

_WORD = re.compile(r"[^\W_]+")
_ALIAS = re.compile(r"[()]|\b(?:a[./]?k[./]?a|f[./]?k[./]?a|alias|tức)\b\.?", re.IGNORECASE)
# Within a name, words are parted by no more than this.
_NAME_GAP = re.compile(r"[\s\-–&'’]*|\. ?")


def plain_words(name: str) -> list[str]:
    return _WORD.findall(strip_diacritics(name_key(name)))


def _forms(name: str) -> str:
    listed = words("names", "legal_forms", name)
    short = (key for key, full in classes("names", "abbreviations").items() if full in listed)
    return any_of(" ".join(plain_words(each)) for each in (*listed, *short)).replace("\\ ", " ")


# For words without diacritics. DuckDB runs it too.
LEGAL_FORM = f"^the |^{_forms('opening')}(?: {_forms('following')})* |(?: {_forms('closing')})+$"
_TITLES = {*words("names", "address", langs=["en"])}


class Spelling(NamedTuple):
    words: tuple[str, ...]
    """In lower case, without diacritics."""
    match: str
    marked: frozenset[str] = frozenset()
    """The words that were typed with diacritics, if any was."""
    is_personal: bool = False
    """Whether only a person's name may be written so."""

    @property
    def is_distinctive(self) -> bool:
        """A single syllable would be found in every text."""
        first, *others = self.words
        return bool(others) or (len(first) > 2 and not is_vietnamese_syllable(first))

    def agrees_with(self, written: str) -> bool:
        """`Hùng` is not `Hưng`, though `Hung` may be either."""
        key = name_key(written) if self.marked else ""
        return key == strip_diacritics(key) or self.marked <= {*_WORD.findall(key)}

    def is_written_as(self, text: str) -> bool:
        """Whether a stretch of an article with these letters is this name, and no common phrase."""
        text = visible(text)
        found = _WORD.findall(text)
        capitals = sum(not word[0].islower() for word in found)
        if capitals < len(found) / (1 if self.is_personal or len(found) < 3 else 2):
            return False
        # In `Đức Thiêm phó giám đốc`, the name has ended before `phó`.
        if len(found) == 3 and found[-1].islower():
            return False
        gaps = zip(found, _WORD.split(text)[1:], strict=True)
        # A full stop belongs to an initial or an abbreviation, and otherwise ends a sentence.
        is_whole = all(
            _NAME_GAP.fullmatch(gap) and (gap != ". " or len(word) < 3) for word, gap in gaps
        )
        return is_whole and tuple(plain_words(text)) == self.words and self.agrees_with(text)


def spellings_of(typed: str) -> list[Spelling]:
    """The closest first."""
    found: dict[tuple[str, ...], Spelling] = {}
    for name in _ALIAS.split(visible(typed)):
        marked = frozenset(_WORD.findall(name_key(name)))
        for own, match, is_personal in _variants(name):
            kept = {word for word in marked if strip_diacritics(word) in {*own} - {word}}
            if own:
                found.setdefault(
                    tuple(own), Spelling(tuple(own), match, frozenset(kept), is_personal)
                )
    return list(found.values())


def _variants(name: str) -> Iterator[tuple[list[str], str, bool]]:
    whole = plain_words(name)
    bare = re.sub(LEGAL_FORM, "", " ".join(whole)).split()
    yield whole, "name", False
    if "&" in name or {"and", "va"} & {*bare}:
        joined = re.sub(LEGAL_FORM, "", " ".join(plain_words(name.replace("&", " and ")))).split()
        for word in ([], ["and"], ["va"]):
            yield (
                [w for own in joined for w in (word if own in ("and", "va") else [own])],
                "name",
                False,
            )
    # `CO` may close a firm's name, or be a person's.
    if bare != whole:
        yield bare, "name without legal form", False
    before, comma, after = name.partition(",")
    own = [word for word in whole if word not in _TITLES] if len(whole) > 2 else whole
    if not 2 <= len(own) <= 6 or (bare != whole and whole[-1] != "co"):
        return
    yield own, "name", True
    is_vietnamese = all(map(is_vietnamese_syllable, own))
    if comma and plain_words(before) and plain_words(after):
        surname, given = plain_words(before), plain_words(after)
        orders = [given + surname, surname + given[::-1], surname + given[1:] + given[:1]]
    else:
        surname, given = own[-1:], own[:-1]
        orders = [surname + given, own[1:] + own[:1], own[::-1], surname + given[1:] + given[:1]]
    for order in orders if is_vietnamese else orders[: 1 if comma else 2]:
        yield order, "name in another order", True
    if len(given) > 1 and not is_vietnamese:
        yield given[:1] + surname, "name without middle name", True
