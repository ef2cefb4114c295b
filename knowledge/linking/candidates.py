"""What a name could mean, and how likely each meaning is before the article is read."""

import re
from collections.abc import Iterator
from functools import cache, lru_cache
from typing import NamedTuple

from ...text.language import is_vietnamese_syllable
from ..base import Bases, Item
from ..base.item import TRUSTED, VIETNAM
from ..base.offices import offices_by_head
from ..names import folded, is_acronym, loose_key
from .classifiers import translations, without_classifier

NAME, SHORT_FORM, DEMONYM, OFFICE = "name", "short_form", "demonym", "office"

_LONGEST_NAME = 160
_SHORT_NAME_COST = 2.5
_UNITS = ("thành phố ", "quận ", "huyện ", "thị xã ", "thị trấn ", "phường ", "xã ", "đặc khu ")
_POSSESSIVE = re.compile(r"\s?['’]s$")
_MIDDLE_INITIALS = re.compile(r"(?<=[a-z] )(?:[A-Z]\. ?)+(?=[A-Z]\w)")
_PEOPLE_OF = re.compile(r"(?:người|gốc|quốc tịch) (.+)", re.IGNORECASE)
# `The UK`, `Bình Dương (cũ)`.
_NEEDLESS = re.compile(r"^[Tt]he (?=[A-Z.]+$)| \(?(?:cũ|mới)\)?$")


class Candidate(NamedTuple):
    item: Item
    merit: float
    """The item's fame, plus what the name's length and spelling add to it or take from it."""
    rule: str = NAME
    lacks_accents: bool = False
    """Whether the name fits only if its accents were left out."""
    is_classified: bool = False
    """Whether a word of the name gives the item's kind, which counts for more than a label."""


@lru_cache(maxsize=50_000)
def candidates(bases: Bases, name: str, is_person: bool = False) -> tuple[Candidate, ...]:
    """The best way in which the name fits each item."""
    if len(name) > _LONGEST_NAME:
        return ()
    best: dict[str, Candidate] = {}
    for candidate in _readings(bases, _NEEDLESS.sub("", name), is_person):
        known = best.setdefault(candidate.item.kb_id, candidate)
        if candidate.merit > known.merit:
            best[candidate.item.kb_id] = candidate
    # A ward is called by its bare name only where its district is not.
    return tuple(
        each
        for each in best.values()
        if each.item.kind != "ward"
        or each.item.part_of not in best
        or each.merit > best[each.item.part_of or ""].merit
    )


def _readings(bases: Bases, name: str, is_person: bool) -> Iterator[Candidate]:
    whole = _plain(bases, name) or _plain(bases, _POSSESSIVE.sub("", name))
    yield from whole
    if any(each.rule == NAME and each.item.label == "PER" for each in whole):
        return
    if is_person and (bare := _MIDDLE_INITIALS.sub("", name)) != name:
        yield from _plain(bases, bare)
    is_known = any(each.rule == NAME and each.item.fame >= 5 for each in whole)
    if not is_known and not is_person:
        yield from _offices(bases, name)
        yield from _placed(bases, name)
    for rest, classifier in without_classifier(name):
        inner = candidates(bases, rest) if classifier.label == "ORG" else _plain(bases, rest)
        for each in inner:
            is_province_as_city = not whole and _is_province_as_city(name, each.item)
            if (classifier.fits(each.item) or is_province_as_city) and each.rule != DEMONYM:
                # The whole name of one thing counts for more than a part of another's.
                is_other_unit = whole and each.item.kind == "ward"
                bonus = -2 if is_other_unit else 0 if whole else classifier.bonus
                yield each._replace(merit=each.merit + bonus, is_classified=bonus > 0)
    for english in translations(name) if not whole and not is_person else ():
        for each in _plain(bases, english):
            if each.rule == NAME and each.item.label != "PER":
                yield each._replace(is_classified=True)
    if match := _PEOPLE_OF.fullmatch(name):
        for each in _plain(bases, match[1]):
            if each.rule == NAME and each.item.kind in ("country", "region", "province"):
                yield each._replace(rule=DEMONYM, merit=each.item.fame)


def _is_province_as_city(name: str, item: Item) -> bool:
    """Provinces become cities. `TP Đồng Nai` is the province, as no town in it has that name."""
    is_province = item.kind == "province" and item.country == VIETNAM
    return is_province and folded(name).startswith("thành phố ")


@lru_cache(maxsize=50_000)
def _plain(bases: Bases, name: str) -> tuple[Candidate, ...]:
    return tuple(filter(None, (_match(name, item) for item in bases.spelt_like(name))))


def _match(name: str, item: Item) -> Candidate | None:
    key, best = folded(name), None
    is_generic = key in offices_by_head() and item.fame < TRUSTED
    loose = loose_key(name)
    alike = [own for own in item.names() if loose_key(own) == loose]
    accented = [own for own in alike if not folded(own).isascii()]
    # `Thanh Hòa` must not reach `Thanh Hóa` by way of its English name, `Thanh Hoa`.
    is_vietnamese = item.country == VIETNAM and not key.isascii()
    for own in (accented if is_vietnamese else None) or alike:
        cost = _spelling_cost(name, own)
        if cost is None:
            continue
        if own in item.demonyms:
            rule, merit = DEMONYM, item.fame
        elif is_generic or folded(own) in map(folded, item.short_names):
            rule, merit = SHORT_FORM, item.fame - _SHORT_NAME_COST
        else:
            rule, merit = NAME, item.fame + _distinction(key, item)
        if best is None or merit - cost > best.merit:
            best = Candidate(item, merit - cost, rule, key.isascii() and not folded(own).isascii())
    return best


def _spelling_cost(name: str, own: str) -> float | None:
    """None if these are different names: `Thanh Hòa` is not `Thanh Hóa`, nor `Who` the `WHO`."""
    key, own_key = folded(name), folded(own)
    if key == own_key:
        cost = 0.0
    elif key.replace(" ", "") == own_key.replace(" ", ""):
        cost = 0.5
    elif is_acronym(own) or (len(key) < 6 and key.isascii() and own_key.isascii()):
        return None  # nor is `City` the bank `Citi`
    elif key.isascii() or own_key.isascii():
        if not key.isascii() and is_vietnamese_syllable(key):
            return None  # `Ngà` is ivory, and `Nga` is Russia
        cost = 0.3 if key.isascii() else 1.0 if len(key) > 6 else 3.0
    elif len(key) >= 14:
        cost = 1.5  # in a long name, one stray accent is a slip
    else:
        return None
    if is_acronym(own) and not name.isupper():
        is_word_like = len(key) > 3 and name[0].isupper() and " " not in key
        return cost + 1 if is_word_like else None
    if is_acronym(name) and not own.isupper() and len(key) <= 3:
        return cost + 2
    return cost


def _distinction(key: str, item: Item) -> float:
    """The longer a name, the less likely it is that something outside the base has it too."""
    words = key.split()
    is_unit = item.kind in ("ward", "district", "city") and item.country == VIETNAM
    if is_unit and key.startswith(_UNITS):
        return 3.0
    if all(map(is_vietnamese_syllable, words)):
        return 0.0 if item.label != "ORG" else min(2.5, max(0, len(words) - 2) * 0.8)
    return 2.5 if len(words) > 2 else 1.8 if len(words) == 2 else 0.8 if len(key) > 6 else 0.0


def _places(bases: Bases, name: str) -> Iterator[Candidate]:
    for each in _plain(bases, name):
        if each.item.label == "LOC":
            yield each
    for rest, classifier in without_classifier(name):
        if classifier.label == "LOC" and not _plain(bases, name):
            for each in _plain(bases, rest):
                if classifier.fits(each.item):
                    yield each._replace(merit=each.merit + classifier.bonus)


def _offices(bases: Bases, name: str) -> Iterator[Candidate]:
    """`UBND tỉnh Quảng Ninh`, `Department of Health of Hanoi` or `Russian Foreign Ministry`."""
    words, key = name.split(), folded(name)
    if not key.startswith(_head_edges()[0]) and not key.endswith(_head_edges()[1]):
        return
    for cut in range(1, len(words)):
        left, right = " ".join(words[:cut]), " ".join(words[cut:])
        readings = [(left, right.removeprefix("of "))]
        if right.isascii():
            readings.append((right, _POSSESSIVE.sub("", left)))
        for head, place_name in readings:
            for office in offices_by_head().get(folded(head), ()):
                for place in _places(bases, place_name):
                    if office.exists_in(place.item):
                        item = bases.office(office, place.item)
                        yield Candidate(item, place.merit + 0.5, OFFICE, place.lacks_accents)


@cache
def _head_edges() -> tuple[tuple[str, ...], tuple[str, ...]]:
    """What a name must start or end with to be an office's. Only English heads follow the place."""
    heads = offices_by_head()
    return tuple(f"{head} " for head in heads), tuple(
        f" {head}" for head in heads if head.isascii()
    )


def _placed(bases: Bases, name: str) -> Iterator[Candidate]:
    """A body's name with its country before or after it: `Bộ Y tế Việt Nam`, `US Treasury`."""
    words = name.split()
    for size in range(1, min(len(words), 3)):
        for rest, place_name in ((words[:-size], words[-size:]), (words[size:], words[:size])):
            if not place_name[0][0].isupper():
                continue
            places = _plain(bases, " ".join(place_name))
            countries = {each.item.kb_id for each in places if each.item.kind == "country"}
            for each in _plain(bases, " ".join(rest)) if countries else ():
                if each.item.country in countries and each.item.kind in ("agency", "party"):
                    yield each._replace(merit=each.item.fame + 1, rule=NAME)
