"""A document's names, corrected and linked."""

from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache
from itertools import product

from ...text.normalize import visible
from ...text.records import Mention
from .. import references
from ..base import Bases, Item
from ..corrections import Corrections, Verdict, is_identity_id, name_hash
from ..linking import Link, link_document
from ..roles import Role
from ..tagged import TaggedDocument
from .variants import is_ordinary

BY_CORRECTION = "correction"

_visible = lru_cache(maxsize=50_000)(visible)


class Names:
    def __init__(
        self, tagged: TaggedDocument, roles: Sequence[Role], bases: Bases, corrections: Corrections
    ) -> None:
        self.given, self.roles, self.bases = tagged.mentions, roles, bases
        self._corrections, self._rows = corrections, corrections.within(tagged.document)
        self._verdicts = {
            index: self._rows.verdict(
                mention.label, mention.text, is_short=mention.refers_by == references.SHORT_NAME
            )
            for index, mention in enumerate(tagged.mentions)
            if mention.origin != "pattern"
        }
        self.indexes = self._verdicts.keys()
        """Of the mentions that are names, and no values."""
        self.used = {row for verdict in self._verdicts.values() for row in verdict.used}
        """The corrections that held for some name."""
        self._full = {index: self._full_name(index) for index in self._verdicts}
        corrected = replace(tagged, mentions=[*map(self._corrected, range(len(roles)))])
        self.links = self._linked(corrected)
        self.tagged = replace(
            corrected, mentions=[*map(_as_linked, corrected.mentions, self.links)]
        )
        """With the labels that linking or an editor gave."""
        self._has_capitals = not (tagged.document.text or tagged.document.title or "").islower()

    def verdict(self, index: int) -> Verdict:
        return self._verdicts[self._full[index]]

    def full_name(self, index: int) -> int:
        """The mention whose meaning this one shares."""
        return self._full[index]

    def spelling(self, index: int) -> str:
        return _visible(self.given[index].text)

    def is_dropped(self, index: int) -> bool:
        """By an editor, or because it is an ordinary word."""
        if index not in self._full:
            return False
        if self.verdict(index).used or self.links[index]:
            return self._action(index) == "drop"
        return is_ordinary(self.given[self._full[index]], has_capitals=self._has_capitals)

    def denies(self, action: str, index: int | None, what: str) -> bool:
        """Whether an editor dropped a fact of this mention. `what` is its type, title or words."""
        if index is None or index not in self._full or not self._corrections.rows:
            return False
        link, full = self.links[index], self.given[self._full[index]]
        labels = [self.verdict(index).label, self.given[index].label]
        names = [self.given[index].text, full.text, *([link.item.name] if link else [])]
        rows = {row for name in names for row in self._rows.denying(action, labels, name, what)}
        self.used |= rows
        return bool(rows)

    def is_press(self, index: int) -> bool:
        role = self.roles[index]
        return role == "byline" or (role == "credit" and self.verdict(index).label == "PER")

    def is_target(self, index: int) -> bool:
        """Whether an editor merged other names into this one."""
        return self._corrections.is_target(*self.verdict(index)[:2])

    def renamed(self, index: int, label: str, spelling: str) -> str:
        """The name that an editor gave to the identity, if any."""
        if not self._corrections.rows:
            return ""
        verdict, link = self.verdict(index), self.links[index]
        labels = [label, verdict.label, self.given[index].label]
        renamed = verdict.fate.to if verdict.fate and verdict.fate.action == "split" else ""
        for name in dict.fromkeys([verdict.name, spelling, link.item.name if link else ""]):
            if name and (row := self._rows.renaming(labels, name)):
                self.used.add(row)
                renamed = row.to
        return renamed

    def correctable(self) -> list[int]:
        """The `name_hash` of each name under which a correction is looked for."""
        pairs: set[tuple[str, str]] = set()
        for index, own in self._verdicts.items():
            mention, link = self.given[index], self.links[index]
            names = [mention.text, *(row.to for row in own.used if row.action == "merge")]
            labels = [mention.label, own.label]
            if link:
                names.append(link.item.name)
                labels.append(link.item.label)
            pairs.update(product(labels, names))
        return sorted({name_hash(*pair) for pair in pairs})

    def _full_name(self, index: int) -> int:
        """A correction may part a short name from its full one, and an author is no subject."""
        full = self.given[index].refers_to
        if full is None or full not in self._verdicts:
            return index
        own, other = self._verdicts[index], self._verdicts[full]
        is_signature = self.roles[full] in ("byline", "credit") and self.roles[index] == "body"
        is_parted = bool(own.used) and not own.agrees_with(other)
        return index if is_parted or (is_signature and own.label == "PER") else full

    def _action(self, index: int) -> str:
        fate = self.verdict(index).fate
        return fate.action if fate else ""

    def _corrected(self, index: int) -> Mention:
        mention = self.given[index]
        if index not in self._full:
            return mention
        if mention.refers_to not in (None, self._full[index]):
            mention = replace(mention, refers_to=None, refers_by=None)
        verdict = self.verdict(index)
        if verdict.label != mention.label or verdict.is_merged:
            mention = replace(mention, label=verdict.label, kb_id=None)
        return mention

    def _linked(self, corrected: TaggedDocument) -> list[Link | None]:
        """The linker sees a merged name as its target."""
        mentions = list(corrected.mentions)
        for index, verdict in self._verdicts.items():
            if verdict.is_merged and self._full[index] == index:
                mentions[index] = replace(mentions[index], text=verdict.name)
        skip = {
            index
            for index in self._full
            if self._action(index)
            or self.is_press(index)
            or is_identity_id(self.verdict(index).name)
        }
        links = link_document(replace(corrected, mentions=mentions), self.bases, skip)
        for index in self._full:
            verdict, link = self.verdict(index), links[index]
            is_relabelled = bool(verdict.used) and verdict.used[0].action == "relabel"
            if verdict.fate and verdict.fate.action == "link":
                links[index] = Link(self._item(verdict.fate.to, verdict.label), BY_CORRECTION)
            elif index in skip or (link and is_relabelled and link.item.label != verdict.label):
                links[index] = None
            elif link and link.item.kb_id == mentions[index].kb_id:
                # An id that no base has must be the same item under each of its spellings.
                links[index] = link._replace(item=self._item(link.item.kb_id, link.item.label))
        for index, full in self._full.items():
            # An acronym keeps a link of its own, unless an editor linked its full name.
            own, other = links[index], links[full]
            follows = other and (not own or other.linked_by == BY_CORRECTION)
            if follows or mentions[index].refers_by == references.SHORT_NAME:
                links[index] = links[full]
        return links

    def _item(self, kb_id: str, label: str) -> Item:
        return self.bases.item(kb_id) or Item(kb_id=kb_id, label=label, name="")


def _as_linked(mention: Mention, link: Link | None) -> Mention:
    """A nationality is no place, and a country that stands for its team is no speaker."""
    if not link or link.linked_by == "demonym" or (link.item.is_team and mention.label == "LOC"):
        return mention
    return mention if link.item.label == mention.label else replace(mention, label=link.item.label)
