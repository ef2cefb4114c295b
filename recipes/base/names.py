"""Weighs each name: sure enough to link alone, a short name that needs support, or noise."""

import re
from collections import Counter
from collections.abc import Collection

from nerbeam.knowledge.base import Item
from nerbeam.knowledge.base.item import VIETNAM
from nerbeam.knowledge.names import folded, is_acronym, loose_key
from nerbeam.text.language import is_vietnamese_syllable

from .drafts import Draft, Drafts

_LATIN = re.compile(r"[\w'’.][\u0020-\u024f\u1e00-\u1eff’–]{1,69}")
_BRACKETS = re.compile(r" \(.*\)$")
_COMPASS = re.compile(r"(?:(?:north|south|east|west)(?:ern)? ?|central ?)+(?:region|province)?")
_COMMON_HEADS = frozenset(
    "united city town rovers wanderers county athletic albion congress senate parliament".split()
)
_FAMOUS = 6.0
_HOUSEHOLD_NAME = 7.5
_OBSCURE = 2.6
# Among the base's people, the bearers of one word of a name.
_COMMON_WORD = 12
# Among the base's people, the bearers of a given name times those of a surname.
_COMMON_NAME = 3000


def finished_items(drafts: Drafts, ordinary: Collection[str]) -> list[Item]:
    weigher = _Weigher(drafts, ordinary)
    named = [draft for draft in drafts if _LATIN.fullmatch(draft.name_en or draft.name_vi or "")]
    kept = {draft.kb_id for draft in named}
    return [weigher.item(draft, kept) for draft in sorted(named, key=lambda each: each.kb_id)]


class _Weigher:
    def __init__(self, drafts: Drafts, ordinary: Collection[str]) -> None:
        self._ordinary = ordinary
        self._place_names = {
            folded(name)
            for draft in drafts
            if draft.label == "LOC"
            for name in (draft.name_en, draft.name_vi, *draft.sure_names)
            if name
        }
        self._country_names = {
            folded(draft.name_en or "") for draft in drafts if draft.kind == "country"
        }
        people = [(draft.name_en or "?").split() for draft in drafts if draft.label == "PER"]
        self._given_names = Counter(words[0] for words in people)
        self._surnames = Counter(words[-1] for words in people)

    def item(self, draft: Draft, kept: Collection[str]) -> Item:
        name_en, name_vi = (
            name and _BRACKETS.sub("", name) for name in (draft.name_en, draft.name_vi)
        )
        name = (name_vi or name_en if draft.country == VIETNAM else name_en or name_vi) or ""
        own = [*filter(None, (name, name_en, name_vi))]
        loose = [_BRACKETS.sub("", alias) for alias in draft.aliases]
        own_keys = set(map(folded, own))
        loose = [
            each for each in loose if folded(each) not in own_keys and self._is_usable(draft, each)
        ]
        if draft.fame < _OBSCURE:
            loose = loose[:3]
        sure = set(map(folded, draft.sure_names))
        weak = [each for each in (*own, *loose) if self._is_weak(draft, each, each in own)]
        if draft.label == "PER" and self._goes_by(draft, surname := name.split()[-1]):
            weak.append(surname)
        short = _distinct([*draft.short_names, *weak], sure)
        aliases = _distinct([*draft.sure_names, *loose], {*map(folded, [*own, *short])})
        part_of, country = (
            each if each in kept and each != draft.kb_id else None
            for each in (draft.part_of, draft.country)
        )
        return Item(
            kb_id=draft.kb_id,
            label=draft.label,
            name=name,
            kind=draft.kind,
            name_vi=name_vi,
            name_en=name_en,
            aliases=aliases,
            short_names=short,
            demonyms=tuple(draft.demonyms),
            part_of=part_of or (country if draft.label == "LOC" else None),
            successor_id=draft.successor_id,
            country=country,
            fame=min(max(draft.fame, 0), 9.9),
            since=draft.since,
            until=draft.until,
        )

    def _is_usable(self, draft: Draft, alias: str) -> bool:
        if not _LATIN.fullmatch(alias) or alias.islower() or len(alias.replace(".", "")) < 3:
            return False
        if draft.kind != "country" and folded(alias) in self._country_names:
            return False
        if draft.label == "LOC":  # postal codes, and names that repeat `part_of`
            is_with_neighbour = alias.startswith(f"{draft.name_en}-")  # `Dallas-Fort Worth`
            return not is_acronym(alias) and "," not in alias and not is_with_neighbour
        if draft.label == "PER":
            is_known_so = " " in alias or alias == draft.name_en or self._goes_by(draft, alias)
            return "," not in alias and not is_acronym(alias) and is_known_so
        if is_acronym(alias):
            return draft.fame >= 2.5
        # A firm's other one-word names are mostly those of firms that it took over.
        words = folded(alias).split()
        is_borrowed = len(words) == 1 and alias.isascii() and _is_nickname(draft, words)
        return draft.kind != "company" or not is_borrowed or draft.country == VIETNAM

    def _goes_by(self, draft: Draft, word: str) -> bool:
        """Whether one word of a person's name may stand for it: `Yeltsin` may, `Davis` may not."""
        is_part = word in (draft.name_en or "").split() and not is_vietnamese_syllable(word.lower())
        bearers = self._surnames[word] + self._given_names[word]
        is_distinct = bearers < _COMMON_WORD or draft.fame >= _HOUSEHOLD_NAME
        return is_part and is_distinct and draft.fame >= 4.5 and draft.country != VIETNAM

    def _is_weak(self, draft: Draft, name: str, is_own: bool) -> bool:
        words = folded(name).split()
        if len(words) == 1 and is_acronym(name):
            return draft.fame < (3.5 if is_own or len(name) > 3 else 4.5)
        if len(words) == 1 and (words[0] in self._ordinary or is_vietnamese_syllable(words[0])):
            return not is_own or draft.fame < _FAMOUS
        if _COMPASS.fullmatch(" ".join(words)):
            return True
        if draft.label == "PER":
            first, last = name.split()[0], name.split()[-1]
            is_common = self._given_names[first] * self._surnames[last] >= _COMMON_NAME
            return len(words) == 1 or (len(words) == 2 and is_common and draft.fame < _FAMOUS)
        if draft.label == "ORG" and " ".join(words) in _COMMON_HEADS:
            return True
        if not is_own and not is_acronym(name) and name.isascii() and _is_nickname(draft, words):
            return True
        if folded(name) in self._place_names:
            return not is_own or draft.label != "LOC"
        # `Democratic Party` could be any country's.
        return (
            draft.label == "ORG"
            and all(word in self._ordinary for word in words)
            and len(words) < 4
        )


def _is_nickname(draft: Draft, words: list[str]) -> bool:
    """Whether the words have nothing of the item's own names in them, as `Big Apple` has not."""
    own = loose_key(f"{draft.name_en or ''} {draft.name_vi or ''}")
    return not any(loose_key(word)[:4] in own for word in words if len(word) > 2)


def _distinct(names: list[str], taken: Collection[str]) -> tuple[str, ...]:
    first: dict[str, str] = {}
    for name in names:
        first.setdefault(folded(name), name)
    return tuple(name for key, name in first.items() if key and key not in taken)
