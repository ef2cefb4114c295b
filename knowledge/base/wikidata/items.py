"""Gives each entity its label and kind, and makes it an item."""

import re
from collections.abc import Iterable, Iterator
from datetime import date
from functools import lru_cache
from math import sqrt

from ...names import is_acronym
from ..item import VIETNAM, Item
from ..kinds import kind_of_class, kind_of_person
from . import dump
from .classes import HUMAN, KIND_OF_CLASS, NEVER_NAMED, SILENT, Kind
from .dump import Entity
from .scratch import Scratch

# Further up, everything is a `region` or an `organization`.
_GENERATIONS = 3
_DAY = re.compile(r"\+(\d{4})-(\d\d)-(\d\d)")


def items_of(rows: Scratch) -> Iterator[Item]:
    """The people, places, organisations and events."""
    classes = _Classes(rows)
    for entity in rows.entities():
        if found := classes.label_and_kind(entity):
            yield _item(entity, *found)


class _Classes:
    def __init__(self, rows: Scratch) -> None:
        self._row = lru_cache(100_000)(rows.class_row)
        self._kind = lru_cache(100_000)(self._find_kind)

    def label_and_kind(self, entity: Entity) -> Kind | None:
        ids = tuple(entity.claims[dump.INSTANCE_OF])
        if HUMAN in ids:
            occupations = self._names(entity.claims.get(dump.OCCUPATION, []))
            return "PER", kind_of_person("; ".join([entity.description, *occupations]))
        if not any(self._row(qid) or qid in KIND_OF_CLASS for qid in ids):
            return kind_of_class([entity.description])
        return self._kind(ids)

    def _find_kind(self, ids: tuple[str, ...]) -> Kind | None:
        for _ in range(_GENERATIONS):
            known = [KIND_OF_CLASS[qid] for qid in ids if qid in KIND_OF_CLASS]
            others = [qid for qid in ids if qid not in {*KIND_OF_CLASS, *SILENT, *NEVER_NAMED}]
            if found := kind_of_class(self._names(others), known):
                return found
            rows = filter(None, map(self._row, others))
            ids = tuple(dict.fromkeys(qid for _, parents in rows for qid in parents.split()))
        return None

    def _names(self, ids: Iterable[str]) -> list[str]:
        return [name for name, _ in filter(None, map(self._row, ids))]


def _item(entity: Entity, label: str, kind: str | None) -> Item:
    def first(name: str) -> str | None:
        return next((each for each in entity.claims.get(name, ()) if each != entity.qid), None)

    country = first(dump.CITIZENSHIP if label == "PER" else dump.COUNTRY)
    own = [entity.name_vi, entity.name_en] if country == VIETNAM else [entity.name_en]
    name = next(filter(None, [*own, entity.name_vi]))
    others = [
        alias
        for alias in dict.fromkeys(entity.aliases)
        if alias not in (entity.name_en, entity.name_vi) and any(map(str.isalpha, alias))
    ]
    short = [alias for alias in others if _is_short(alias, label)]
    return Item(
        kb_id=entity.qid,
        label=label,
        name=name,
        kind=kind,
        name_vi=entity.name_vi,
        name_en=entity.name_en,
        aliases=tuple(alias for alias in others if alias not in short),
        short_names=tuple(short),
        demonyms=tuple(entity.claims.get(dump.DEMONYM, ()) if kind == "country" else ()),
        part_of=first(dump.LOCATED_IN) if label == "LOC" else None,
        successor_id=first(dump.REPLACED_BY),
        country=country,
        fame=_fame(entity.sitelinks, country),
        until=_day(first(dump.DISSOLVED)),
    )


def _is_short(alias: str, label: str) -> bool:
    is_one_word = " " not in alias
    return is_one_word and (
        label == "PER" or alias.islower() or (is_acronym(alias) and len(alias) < 4)
    )


def _fame(sitelinks: int, country: str | None) -> float:
    """From the number of wikis with a page on it. Few write about Vietnam, and our news does."""
    return round(min(9.9, 2.3 + 0.42 * sqrt(sitelinks) + (country == VIETNAM)), 1)


def _day(time: str | None) -> date | None:
    """A month or day of 00 is unknown, and 30 February is allowed."""
    if not (match := _DAY.match(time or "")) or not int(match[1]):
        return None
    year, month, day = map(int, match.groups())
    try:
        return date(year, month, day)
    except ValueError:
        return date(year, month if 0 < month <= 12 else 12, 28)
