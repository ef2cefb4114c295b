"""Tells the bearers of a block's names apart. The order of the articles plays no part.

Senses are taken in order of date, a few at a time. The two dossiers that are likeliest to be one
person's are joined, until no two are likely. Only so many stay open, which keeps the cost linear.
"""

from collections.abc import Collection, Mapping, Sequence
from functools import lru_cache
from math import log10

from ...text.normalize import strip_diacritics
from ..languages import entries, read_lists
from ..names import GENERATIONS, with_final_i
from ..rarity import rarity
from .dossier import Comparison, Dossier, compare
from .group import Group
from .sense import Sense

_AT_ONCE = 16
_MOST_OPEN = 48
# A pair that is at least this likely, in log odds, is put to the editor.
_PROBABLE = -1.5
# What is left of a name's rarity where its two forms differ.
_NICKNAME_RARITY = 5.0
_MIDDLE_NAME_COST = 1.5
# Of the articles about all whom a short name may mean.
_CLEAR_SHARE = 0.75
# In log odds, over a rival that cannot be the same person.
_CLEAR_LEAD = 1.0
_NICKNAMES = {
    frozenset([name, short])
    for name, listed in read_lists("en", "names")["nicknames"].items()
    for short in entries(listed)
}

Name = tuple[str, bool, bool]
"""A sense's `key`, `is_vietnamese` and `is_plain`."""


class Bearer(Dossier):
    """A dossier, with what decides whether it may join another at all."""

    names: set[Name]
    kb_id: str
    sides: set[tuple[int, int]]
    """For each pair of identities that an editor keeps apart, its number and this one's side."""
    reasons: dict[Sense, str]

    @classmethod
    def start(cls, sense: Sense, articles: int, sides: Collection[tuple[int, int]]) -> "Bearer":
        own = cls(**vars(Dossier.of(sense, articles)))
        own.names = {(sense.key, sense.is_vietnamese, sense.is_plain)}
        own.kb_id, own.sides, own.reasons = sense.kb_id, set(sides), {}
        return own

    def join(self, other: "Bearer", reason: str | None) -> None:
        for each in (self, other) if reason else ():
            if len(each.senses) == 1 and not each.kb_id:
                each.reasons[each.senses[0]] = reason or ""
        self.absorb(other)
        self.names |= other.names
        self.sides |= other.sides
        self.reasons |= other.reasons


Pair = tuple[Bearer, Bearer]


def group_people(
    articles: Mapping[Sense, int], sides: Mapping[Sense, Collection[tuple[int, int]]]
) -> list[Group]:
    """The people of one block, given the number of articles that have each sense."""
    items: dict[str, Bearer] = {}
    full: list[Bearer] = []
    short: list[Bearer] = []
    for sense in sorted(articles, key=lambda each: (each.evidence.day or 0, repr(each))):
        own = Bearer.start(sense, articles[sense], sides.get(sense, ()))
        if not sense.kb_id:
            (short if _is_short(sense) else full).append(own)
        elif items.setdefault(sense.kb_id, own) is not own:
            items[sense.kb_id].join(own, None)
    # Full names go first, so that a short one is weighed against all that it may stand for.
    clusters = _Clusters(list(items.values()))
    for waiting in (full, short):
        for start in range(0, len(waiting), _AT_ONCE):
            clusters.add(waiting[start : start + _AT_ONCE])
    return clusters.groups()


def _is_short(sense: Sense) -> bool:
    return _full_words(sense.key) < (3 if sense.is_vietnamese else 2)


def _full_words(key: str) -> int:
    return sum(len(word) > 1 for word in key.split())


class _Clusters:
    def __init__(self, items: list[Bearer]) -> None:
        self._open = items
        self._closed: list[Bearer] = []
        self._pairs: dict[Pair, Comparison] = {}

    def add(self, arriving: Sequence[Bearer]) -> None:
        for own in arriving:
            self._compare(own)
            self._open.append(own)
        while likely := [pair for pair, found in self._pairs.items() if found.may_join]:
            pair = max(likely, key=lambda each: self._pairs[each].score)
            if torn := self._torn(pair, likely):
                for each in (pair, *torn):
                    self._pairs[each] = self._pairs[each]._replace(may_join=False)
                continue
            reason = self._pairs[pair].reason
            kept, other = sorted(pair, key=lambda each: (not each.kb_id, -len(each.senses)))
            self._remove(pair)
            kept.join(other, reason)
            self._compare(kept)
            self._open.append(kept)
        # Those who have been in the news once, and longest ago, make room.
        excess = max(0, len(self._open) - _MOST_OPEN)
        oldest = sorted(self._open, key=lambda each: (bool(each.kb_id), len(each.senses) > 1))
        self._closed += oldest[:excess]
        self._remove(oldest[:excess])

    def groups(self) -> list[Group]:
        groups = {each: _as_group(each) for each in (*self._closed, *self._open)}
        for pair, found in sorted(self._pairs.items(), key=lambda each: each[1].score):
            if found.score > _PROBABLE:
                larger, smaller = sorted(pair, key=lambda each: (not each.kb_id, -each.articles))
                groups[smaller].probably = groups[larger].head, found.score
        return list(groups.values())

    def _torn(self, best: Pair, likely: Sequence[Pair]) -> list[Pair]:
        """Pairs nearly as likely that rule this one out: `O. Venn` may be Orla or Olga."""
        least = self._pairs[best].score - _CLEAR_LEAD
        near = (pair for pair in likely if self._pairs[pair].score > least)
        return [
            pair
            for pair in near
            if len(ends := set(pair) ^ set(best)) == 2 and _shared_rarity(*ends) is None
        ]

    def _compare(self, own: Bearer) -> None:
        for other in self._open:
            if (of_name := _shared_rarity(own, other)) is None:
                continue
            for full, short in ((own, other), (other, own)):
                if _is_fuller(full, short):
                    of_name += _short_name_odds(full, short, [*self._open, own])
            self._pairs[other, own] = compare(other, own, of_name)

    def _remove(self, gone: Collection[Bearer]) -> None:
        if gone:
            self._open = [each for each in self._open if each not in gone]
            self._pairs = {
                pair: found
                for pair, found in self._pairs.items()
                if pair[0] not in gone and pair[1] not in gone
            }


def _short_name_odds(full: Bearer, short: Bearer, everyone: Sequence[Bearer]) -> float:
    """A surname is less likely each bearer's, the more there are.

    The news calls somebody by part of their name only if its readers know who is meant.
    """
    rivals = (each for each in everyone if _is_fuller(each, short))
    total = sum(each.articles for each in rivals if _shared_rarity(each, short) is not None)
    share = full.articles / total
    bonus = 1.0 if short.senses[0].is_vietnamese else 2.5
    return 2 * log10(share) + bonus * (share >= _CLEAR_SHARE)


def _is_fuller(other: Bearer, own: Bearer) -> bool:
    if not _is_short(own.senses[0]):
        return False
    longest, own_longest = (
        max(_full_words(name) for name, *_ in each.names) for each in (other, own)
    )
    return own_longest < min(longest, 3)


def _as_group(bearer: Bearer) -> Group:
    senses = sorted(bearer.senses, key=lambda each: (not each.kb_id, -each.key.count(" ")))
    return Group(senses, bearer.articles, bearer.reasons)


def _shared_rarity(one: Bearer, other: Bearer) -> float | None:
    """Of what their fullest names have in common; None if they cannot be one person."""
    are_parted = any((number, 1 - side) in other.sides for number, side in one.sides)
    if are_parted or (one.kb_id and other.kb_id):
        return None
    found = [
        _common_rarity(*sorted([mine, theirs])) for mine in one.names for theirs in other.names
    ]
    return None if None in found else max(each or 0.0 for each in found)


@lru_cache(maxsize=50_000)
def _common_rarity(one: Name, other: Name) -> float | None:
    """`C. Ronaldo` fits `Cristiano Ronaldo`, and `Quang Hải` fits `Nguyễn Quang Hải`."""
    is_vietnamese = one[1] and other[1]
    keys = [with_final_i(name[0]) for name in (one, other)]
    if one[2] or other[2] or not is_vietnamese:
        keys = [*map(strip_diacritics, keys)]
    short, long = sorted(
        (key.split() for key in keys), key=lambda words: (len(words), len("".join(words)))
    )
    own = rarity(" ".join(short), is_vietnamese=is_vietnamese)
    if short == long or is_vietnamese:
        return own if short == long or (len(short) == 2 and short == long[-2:]) else None
    generations = [[word for word in each[1:] if word in GENERATIONS] for each in (short, long)]
    short, long = ([word for word in each if word not in GENERATIONS] for each in (short, long))
    if short[-1:] != long[-1:] or (
        generations[0] != generations[1] and (len(short) > 1 or generations[0])
    ):
        return None
    if len(short) < 2 or len(long) < 2:
        return own
    if not all(_is_same_word(*pair) for pair in zip(short[1:-1], long[1:-1], strict=False)):
        return None
    if not _is_same_word(short[0], long[0]):
        return min(own, _NICKNAME_RARITY) if frozenset([short[0], long[0]]) in _NICKNAMES else None
    lacks_name = any(len(word) > 1 for word in long[len(short) - 1 : -1])
    return own - _MIDDLE_NAME_COST * lacks_name


def _is_same_word(one: str, other: str) -> bool:
    return one == other or one == other[0] or other == one[0]
