"""What the names that are already linked say about an article."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from functools import cached_property, lru_cache

from ...text.language import lacks_diacritics
from ...text.records import Document
from ..base import Bases, Item
from ..base.item import VIETNAM
from ..base.offices import ID_PREFIX
from ..topics import TEAM_SPORTS, opening_of, subject_of

_DEEPEST = 6
_BRIEF_CHARS = 500


def holders(bases: Bases, item: Item) -> tuple[Item, ...]:
    """What the item is part of, from the nearest outwards."""
    return _outwards(bases, _holder_id(item))


def _holder_id(item: Item) -> str | None:
    return item.part_of or (item.country if item.country != item.kb_id else None)


@lru_cache(maxsize=50_000)
def _outwards(bases: Bases, kb_id: str | None) -> tuple[Item, ...]:
    found: list[Item] = []
    while kb_id and len(found) < _DEEPEST and (holder := bases.item(kb_id)):
        found.append(holder)
        kb_id = _holder_id(holder)
    return tuple(found)


class Context:
    def __init__(self, document: Document, bases: Bases) -> None:
        self.document = document
        self.bases = bases
        self.day = document.published and document.published.date()
        # For each id, the names that are it or lie within it. A name is no evidence for itself.
        self._named: defaultdict[str, set[str]] = defaultdict(set)
        self._implied: defaultdict[str, set[str]] = defaultdict(set)
        self._items: dict[str, Item] = {}
        self._places: dict[str, Item] = {}
        self._countries: Counter[str] = Counter()
        self._provinces: set[str] = set()
        self._team_sports: Counter[str] = Counter()

    def add(self, name: str, item: Item) -> None:
        if name in self._named[item.kb_id]:
            return
        self._named[item.kb_id].add(name)
        self._items[item.kb_id] = item
        for each in (item, *holders(self.bases, item)):
            self._implied[each.kb_id].add(name)
            if each.label == "LOC":
                self._places[each.kb_id] = each
            if each.successor_id:
                self._implied[each.successor_id].add(name)
            if each.kind == "country" and item.kind not in ("outlet", "company"):
                self._countries[each.kb_id] += 1
            elif each.kind == "province":
                self._provinces.add(each.kb_id)
        sport = "football" if item.kind == "footballer" else sport_of_team(item)
        # `Đội tuyển Lào` is taken for the footballers, so in a long text it proves nothing.
        if sport in TEAM_SPORTS and (self.is_brief or not is_national(item)):
            self._team_sports[sport] += 1

    def names(self, kb_id: str, *, besides: str) -> bool:
        """Whether another name of the article is this item."""
        return _has_other(self._named.get(kb_id), besides)

    def implies(self, kb_id: str, *, besides: str) -> bool:
        """Whether another name of the article is this item, lies within it, or became it."""
        return _has_other(self._implied.get(kb_id), besides)

    def items(self) -> Iterator[Item]:
        return iter(self._items.values())

    def places(self) -> list[Item]:
        """The places that the article names, and those that hold what it names."""
        return list(self._places.values())

    def has_sibling(self, region: Item) -> bool:
        """Whether another region of the same country comes up, as `Texas` does beside `Georgia`."""
        return bool(region.country) and any(
            (each.kind, each.country) == ("region", region.country) and each.kb_id != region.kb_id
            for each in self._places.values()
        )

    def has_provinces(self) -> bool:
        return bool(self._provinces)

    def is_set_in(self, country: str, *, besides: str) -> bool | None:
        """Whether the country comes up in the article, or None if no country does."""
        if self.implies(country, besides=besides):
            return True
        if self._countries.keys() - {country}:
            return False
        return True if country == VIETNAM and self.document.lang == "vi" else None

    @property
    def sport(self) -> str | None:
        """The sport that the article names, or else the one that its teams and players play."""
        if self._stated_sport or not self._team_sports or self.topic not in (None, "sport"):
            return self._stated_sport
        sport, count = self._team_sports.most_common(1)[0]
        return sport if count > 1 or self.is_brief else None

    @property
    def topic(self) -> str | None:
        return subject_of(self._text).topic

    @property
    def is_brief(self) -> bool:
        """Whether it is a headline, which may be about a sport without naming it."""
        return len(self._text) < _BRIEF_CHARS

    @cached_property
    def has_accents(self) -> bool:
        return self.document.lang == "vi" and not lacks_diacritics(self._text)

    @cached_property
    def _stated_sport(self) -> str | None:
        return subject_of(self._text).sport

    @cached_property
    def _text(self) -> str:
        return opening_of(self.document)


def sport_of_team(item: Item) -> str | None:
    """`football` for a `football team`, and `team` for a team of no stated sport."""
    return item.kind.split()[0] if item.kind and item.is_team else None


def is_national(team: Item) -> bool:
    return team.is_team and (team.kb_id.startswith(ID_PREFIX) or "national" in (team.name_en or ""))


def _has_other(names: set[str] | None, name: str) -> bool:
    return bool(names) and names != {name}
