"""Gives each name of one document its sense."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property, lru_cache
from hashlib import sha256
from itertools import product
from typing import NamedTuple

from ...text.language import lacks_diacritics
from ...text.normalize import visible
from ...text.records import FIELDS, Mention
from .. import references
from ..base import Bases, Item
from ..corrections import Correction, Corrections, Verdict, name_hash
from ..facts import Post
from ..linking import Link, link_document
from ..names import may_be_acronym, spelling_of, spells
from ..roles import Role
from ..tagged import TaggedDocument
from .evidence import evidence_of_people
from .sense import (
    ACRONYM,
    DEFINITION,
    INITIALS,
    MERGED,
    TARGET,
    Sense,
    is_passing_name,
    item_sense,
    may_lack_diacritics,
    named_sense,
)

BY_CORRECTION = "correction"
# A reporter is not the footballer of the same name.
PRESS = "press"

_visible = lru_cache(maxsize=50_000)(visible)


class Meaning(NamedTuple):
    """What one mention of a name means."""

    label: str
    role: Role
    sense: Sense | None = None
    """None if an editor dropped it."""
    item: Item | None = None
    """What a knowledge base says of it. An id that no base has gives an item with no name."""
    linked_by: str | None = None
    spelling: str = ""
    """As it is written, or as the full name is if it is short for one."""
    merged_into: str = ""
    """The name that an editor merged it into."""
    renamed: str = ""
    """The name that an editor gave to its identity."""


class Names:
    """A document's names, corrected and linked."""

    def __init__(
        self, tagged: TaggedDocument, roles: Sequence[Role], bases: Bases, corrections: Corrections
    ) -> None:
        self._given, self._roles, self._corrections = tagged.mentions, roles, corrections
        self._rows = corrections.within(tagged.document)
        self._verdicts = {
            index: self._rows.verdict(
                mention.label, mention.text, is_short=mention.refers_by == references.SHORT_NAME
            )
            for index, mention in enumerate(tagged.mentions)
            if mention.origin != "pattern"
        }
        self.used = {row for verdict in self._verdicts.values() for row in verdict.used}
        """The corrections that held for some name."""
        self._full = {index: self._full_name(index) for index in self._verdicts}
        self.relabelled = replace(tagged, mentions=[*map(self._relabelled, range(len(roles)))])
        self._links = self._linked(bases)

    def is_dropped(self, index: int) -> bool:
        return index in self._full and self._action(index) == "drop"

    def correctable(self) -> list[int]:
        """The `name_hash` of each name under which a correction is looked for."""
        pairs: set[tuple[str, str]] = set()
        for index, own in self._verdicts.items():
            mention, link = self._given[index], self._links[index]
            names = [mention.text, *(row.to for row in own.used if row.action == "merge")]
            labels = [mention.label, own.label]
            if link:
                names.append(link.item.name)
                labels.append(link.item.label)
            pairs.update(product(labels, names))
        return sorted({name_hash(*pair) for pair in pairs})

    def meanings(self, posts: Sequence[Post[int]]) -> list[Meaning | None]:
        """None for the values that patterns found."""
        senses = {index: self._sense(index) for index in self._full if not self.is_dropped(index)}
        people = {
            index: sense.kb_id or sense.key
            for index, sense in senses.items()
            if sense.label == "PER" and not sense.scope
        }
        items = [link.item if link else None for link in self._links]
        evidence = evidence_of_people(self.relabelled, people, posts, items)
        for index, person in people.items():
            senses[index] = senses[index]._replace(evidence=evidence[person])
        return [
            self._meaning(index, senses.get(index)) if index in self._full else None
            for index in range(len(self._given))
        ]

    def _full_name(self, index: int) -> int:
        """The mention whose meaning this one shares, unless a correction parts them."""
        full = self._given[index].refers_to
        if full is None or full not in self._verdicts:
            return index
        own, other = self._verdicts[index], self._verdicts[full]
        is_signature = self._roles[full] in ("byline", "credit") and self._roles[index] == "body"
        is_parted = bool(own.used) and own[:2] + own[3:4] != other[:2] + other[3:4]
        return index if is_parted or (is_signature and own.label == "PER") else full

    def _verdict(self, index: int) -> Verdict:
        return self._verdicts[self._full[index]]

    def _action(self, index: int) -> str:
        fate = self._verdict(index).fate
        return fate.action if fate else ""

    def _relabelled(self, index: int) -> Mention:
        mention = self._given[index]
        if index not in self._full:
            return mention
        if mention.refers_to not in (None, self._full[index]):
            mention = replace(mention, refers_to=None, refers_by=None)
        verdict = self._verdict(index)
        if verdict.label != mention.label or verdict.is_merged:
            mention = replace(mention, label=verdict.label, kb_id=None)
        return mention

    def _linked(self, bases: Bases) -> list[Link | None]:
        """The linker sees a merged name as its target."""
        mentions = list(self.relabelled.mentions)
        for index, verdict in self._verdicts.items():
            if verdict.is_merged and self._full[index] == index:
                mentions[index] = replace(mentions[index], text=verdict.name)
        skip = {index for index in self._full if self._action(index) or self._is_press(index)}
        links = link_document(replace(self.relabelled, mentions=mentions), bases, skip)
        for index in self._full:
            verdict, link = self._verdict(index), links[index]
            is_relabelled = bool(verdict.used) and verdict.used[0].action == "relabel"
            if verdict.fate and verdict.fate.action == "link":
                links[index] = Link(_item(bases, verdict.fate.to, verdict.label), BY_CORRECTION)
            elif index in skip or (link and is_relabelled and link.item.label != verdict.label):
                links[index] = None
            elif link and link.item.kb_id == mentions[index].kb_id:
                # An id that no base has must be the same item under each of its spellings.
                links[index] = link._replace(item=_item(bases, link.item.kb_id, link.item.label))
        for index, full in self._full.items():
            # An acronym keeps a link of its own, unless an editor linked its full name.
            own, other = links[index], links[full]
            follows = other and (not own or other.linked_by == BY_CORRECTION)
            if follows or mentions[index].refers_by == references.SHORT_NAME:
                links[index] = links[full]
        return links

    def _is_press(self, index: int) -> bool:
        role = self._roles[index]
        return role == "byline" or (role == "credit" and self._verdict(index).label == "PER")

    @cached_property
    def _article(self) -> str:
        """The scope of the names that mean somebody else in each article."""
        content = " ".join(getattr(self.relabelled.document, field) or "" for field in FIELDS)
        return sha256(content.encode(errors="replace")).hexdigest()[:16]

    @cached_property
    def _lacks_diacritics(self) -> bool:
        document = self.relabelled.document
        return lacks_diacritics(document.text or document.lead or document.title or "")

    def _sense(self, index: int) -> Sense:
        verdict, link = self._verdict(index), self._links[index]
        if verdict.fate and verdict.fate.action == "split":
            return _split_sense(verdict.label, verdict.name, verdict.fate)
        if link:
            sense = item_sense(link.item)
        elif self._is_press(index) and not verdict.is_merged:
            return named_sense(verdict.label, verdict.name, scope=PRESS)
        else:
            sense = named_sense(verdict.label, verdict.name)
            if may_lack_diacritics(sense) and self._lacks_diacritics:
                sense = sense._replace(is_plain=True)
            is_target = self._corrections.is_target(verdict.label, verdict.name)
            if is_passing_name(sense) and not is_target:
                return named_sense(verdict.label, verdict.name, scope=self._article)
        name, end = self._bridge(index, is_linked=bool(link))
        if not end:
            return sense
        bridge = f"{verdict.label}|{spelling_of(verdict.label, name).key}"
        return sense._replace(bridge=bridge, bridge_end=end)

    def _bridge(self, index: int, *, is_linked: bool) -> tuple[str, str]:
        verdict, mention = self._verdict(index), self._given[index]
        if verdict.is_merged:
            return verdict.name, MERGED
        if self._corrections.is_target(verdict.label, verdict.name):
            return verdict.name, TARGET
        if mention.refers_by == references.ACRONYM and self._full[index] != index:
            is_spelt = spells(mention.text, verdict.name)
            return mention.text, INITIALS if is_spelt else DEFINITION
        is_acronym = verdict.label != "PER" and not is_linked and may_be_acronym(mention.text)
        return mention.text, ACRONYM if is_acronym else ""

    def _meaning(self, index: int, sense: Sense | None) -> Meaning:
        verdict, link, mention = self._verdict(index), self._links[index], self._given[index]
        if sense is None:
            return Meaning(verdict.label, self._roles[index], linked_by=BY_CORRECTION)
        is_short = mention.refers_by == references.SHORT_NAME
        spelling = _visible(self._given[self._full[index] if is_short else index].text)
        return Meaning(
            label=sense.label,
            role=self._roles[index],
            sense=sense,
            item=link.item if link else None,
            linked_by=BY_CORRECTION if verdict.used else link.linked_by if link else None,
            spelling=spelling,
            merged_into=verdict.name if verdict.is_merged else "",
            renamed=self._renamed(index, sense, spelling) if self._corrections.rows else "",
        )

    def _renamed(self, index: int, sense: Sense, spelling: str) -> str:
        verdict, link = self._verdict(index), self._links[index]
        labels = [sense.label, verdict.label, self._given[index].label]
        renamed = verdict.fate.to if verdict.fate and verdict.fate.action == "split" else ""
        for name in dict.fromkeys([verdict.name, spelling, link.item.name if link else ""]):
            if name and (row := self._rows.renaming(labels, name)):
                self.used.add(row)
                renamed = row.to
        return renamed


def _item(bases: Bases, kb_id: str, label: str) -> Item:
    return bases.item(kb_id) or Item(kb_id=kb_id, label=label, name="")


def _split_sense(label: str, name: str, split: Correction) -> Sense:
    """Rows with the same `to` part the same identity from the rest."""
    scope = "split" if split.to else f"split|{split.doc_id}|{split.context.casefold()}"
    return named_sense(label, split.to or name, scope=scope)
