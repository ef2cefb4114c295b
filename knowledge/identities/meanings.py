"""Gives each name of one document its sense."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from functools import cached_property
from hashlib import sha256
from typing import NamedTuple

from ...text.language import lacks_diacritics
from ...text.records import FIELDS
from .. import references
from ..base import Item
from ..corrections import Correction, is_identity_id
from ..facts import Event, Post
from ..facts.events import ADVERSE_TYPES
from ..linking.candidates import NAME, candidates
from ..names import may_be_acronym, spelling_of, spells
from ..roles import Role
from .evidence import evidence_of_people
from .linked import BY_CORRECTION, Names
from .sense import (
    INTO,
    PRESS,
    End,
    Sense,
    is_passing_name,
    item_sense,
    may_lack_diacritics,
    named_sense,
)
from .variants import aliases_of, series_of

_SURE_SCORE = 0.7


class Series(NamedTuple):
    """What an edition of a competition or festival is part of."""

    sense: Sense
    name: str
    item: Item | None


class Meaning(NamedTuple):
    """What one mention of a name means."""

    label: str
    role: Role
    sense: Sense | None = None
    """None for an ordinary word, or if an editor dropped it."""
    item: Item | None = None
    """What a knowledge base says of it. An id that no base has gives an item with no name."""
    linked_by: str | None = None
    spelling: str = ""
    """As it is written, or as the full name is if it is short for one."""
    merged_into: str = ""
    """The name that an editor merged it into."""
    renamed: str = ""
    """The name that an editor gave to its identity."""
    series: Series | None = None


def meanings_of(
    names: Names, posts: Sequence[Post[int]], events: Sequence[Event[int]]
) -> list[Meaning | None]:
    """None for the values that patterns found."""
    return _Meanings(names).all(
        posts, {each.subject for each in events if each.type in ADVERSE_TYPES}
    )


class _Meanings:
    def __init__(self, names: Names) -> None:
        self._names, self._document = names, names.tagged.document

    def all(self, posts: Sequence[Post[int]], accused: Collection[int]) -> list[Meaning | None]:
        names = self._names
        senses = {
            index: self._sense(index) for index in names.indexes if not names.is_dropped(index)
        }
        people = defaultdict(list)
        for index, sense in senses.items():
            if sense.label == "PER" and not sense.scope:
                people[sense.kb_id or sense.key].append(index)
        items = [link.item if link else None for link in names.links]
        for person, found in evidence_of_people(
            names.tagged, people, posts, items, accused
        ).items():
            senses |= {index: senses[index]._replace(evidence=found) for index in people[person]}
        outer = [index for index in senses if names.tagged.mentions[index].parent is None]
        for pair in aliases_of(names.tagged, outer):
            own = [senses[index] for index in pair]
            if own[0] != own[1] and not any(each.bridge_end == End.MERGED for each in own):
                bridge = senses[pair[0]].bridge if own[0].bridge_end == End.ALIAS else ""
                bridge = bridge or f"{self._article}|{pair[0]}"
                for index in (index for index, sense in senses.items() if sense in own):
                    senses[index] = senses[index]._replace(
                        bridge=bridge, bridge_end=End.ALIAS.value
                    )
        return [
            self._meaning(index, senses.get(index)) if index in names.indexes else None
            for index in range(len(names.links))
        ]

    @cached_property
    def _article(self) -> str:
        """The scope of the names that mean somebody else in each article."""
        content = " ".join(getattr(self._document, field) or "" for field in FIELDS)
        return sha256(content.encode(errors="replace")).hexdigest()[:16]

    @cached_property
    def _lacks_diacritics(self) -> bool:
        document = self._document
        return lacks_diacritics(document.text or document.lead or document.title or "")

    def _sense(self, index: int) -> Sense:
        names = self._names
        verdict, link = names.verdict(index), names.links[index]
        if verdict.fate and verdict.fate.action == "split":
            return _split_sense(verdict.label, verdict.name, verdict.fate)
        if verdict.is_merged and is_identity_id(verdict.name):
            return Sense(verdict.label, "", INTO + verdict.name, scope=INTO + verdict.name)
        if link:
            sense = item_sense(link.item)
        elif names.is_press(index) and not verdict.is_merged:
            return named_sense(verdict.label, verdict.name, scope=PRESS)
        else:
            sense = named_sense(verdict.label, verdict.name)
            if is_passing_name(sense) and not names.is_target(index):
                return named_sense(verdict.label, verdict.name, scope=self._article)
            is_plain = may_lack_diacritics(sense) and self._lacks_diacritics
            is_unsure = names.tagged.mentions[names.full_name(index)].score < _SURE_SCORE
            if is_plain or is_unsure:
                sense = sense._replace(is_plain=is_plain, is_unsure=is_unsure)
        name, end = self._bridge(index, sense)
        if not end:
            return sense
        bridge = f"{'PER' if verdict.label == 'PER' else ''}|{spelling_of(verdict.label, name).key}"
        return sense._replace(bridge=bridge, bridge_end=end.value)

    def _bridge(self, index: int, sense: Sense) -> tuple[str, End | None]:
        names = self._names
        verdict, mention = names.verdict(index), names.given[index]
        # Merging a name into itself joins all its bearers.
        if verdict.is_merged or names.is_target(index):
            return verdict.name, End.MERGED if verdict.is_merged else End.TARGET
        if mention.refers_by == references.ACRONYM and names.full_name(index) != index:
            is_spelt = spells(mention.text, verdict.name)
            return mention.text, End.INITIALS if is_spelt else End.DEFINITION
        # Places and people share their names far too often.
        if sense.label in ("PER", "LOC") and not (
            sense.label == "LOC" and may_be_acronym(mention.text)
        ):
            return "", None
        if sense.kb_id:
            return mention.text, End.LINKED
        may_mean_more = may_be_acronym(mention.text) or candidates(names.bases, verdict.name)
        return mention.text, End.UNDEFINED if may_mean_more else None

    def _meaning(self, index: int, sense: Sense | None) -> Meaning:
        names = self._names
        verdict, link, role = names.verdict(index), names.links[index], names.roles[index]
        linked_by = BY_CORRECTION if verdict.used else link.linked_by if link else None
        if sense is None:
            return Meaning(verdict.label, role, linked_by=linked_by)
        is_short = names.given[index].refers_by == references.SHORT_NAME
        spelling = names.spelling(names.full_name(index) if is_short else index)
        return Meaning(
            label=sense.label,
            role=role,
            sense=sense,
            item=link.item if link else None,
            linked_by=linked_by,
            spelling=spelling,
            merged_into=verdict.name if verdict.is_merged and sense.key else "",
            renamed=names.renamed(index, sense.label, spelling),
            series=self._series(spelling) if sense.label == "MISC" and not link else None,
        )

    def _series(self, edition: str) -> Series | None:
        if not (name := series_of(edition)):
            return None
        known = candidates(self._names.bases, name)
        fitting = (each for each in known if each.rule == NAME and each.item.label == "MISC")
        if best := max(fitting, key=lambda each: each.merit, default=None):
            return Series(item_sense(best.item), best.item.name, best.item)
        return Series(named_sense("MISC", name), name, None)


def _split_sense(label: str, name: str, split: Correction) -> Sense:
    """Rows with the same `to` part the same identity from the rest."""
    scope = "split" if split.to else f"split|{split.doc_id}|{split.context.casefold()}"
    return named_sense(label, split.to or name, scope=scope)
