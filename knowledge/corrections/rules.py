"""Finds the corrections that hold for a name in a document."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cached_property, lru_cache
from hashlib import sha256
from typing import NamedTuple
from zlib import crc32

from ...text.normalize import name_key
from ...text.records import FIELDS, Document
from ..names import spelling_of

FACT_ACTIONS = ("drop-event", "drop-post", "drop-speaker")
ACTIONS = ("merge", "split", "drop", "relabel", "rename", "link", "distinct", *FACT_ACTIONS, "end")
_FATES = ("merge", "split", "drop", "link")
_IDENTITY_ID = re.compile("[0-9a-f]{32}")
_KEYED_LABELS = ("PER", "LOC", "ORG")


class Correction(NamedTuple):
    action: str
    name: str
    label: str = ""
    """Empty for any label."""
    to: str = ""
    doc_id: str = ""
    context: str = ""

    @property
    def key(self) -> str:
        """Stays the same when the row moves in its file."""
        return sha256("\x1f".join(self).encode()).hexdigest()[:16]

    @property
    def is_narrowed(self) -> bool:
        return bool(self.doc_id or self.context)

    def __str__(self) -> str:
        return ",".join(self).rstrip(",")


Pins = tuple[tuple[str, Correction], ...]
"""The rows of names that stand for the rows of an `identity_id`, each after that row's key."""


def is_identity_id(name: str) -> bool:
    return bool(_IDENTITY_ID.fullmatch(name))


class Verdict(NamedTuple):
    """What a name is after the corrections."""

    label: str
    name: str
    """The name that it was merged into, or its own."""
    is_merged: bool = False
    fate: Correction | None = None
    """The `drop`, `split` or `link` that holds."""
    used: tuple[Correction, ...] = ()

    def agrees_with(self, other: "Verdict") -> bool:
        return (self.label, self.name, self.fate) == (other.label, other.name, other.fate)


class Corrections:
    def __init__(self, rows: Sequence[Correction] = (), lines: Sequence[int] = ()) -> None:
        self.rows = list(rows)
        self.pinned: dict[Correction, str] = {}
        """For each row that stands for a row of the file, that row's key."""
        self.lines = dict(zip(rows, lines, strict=False))
        """Where each row stands in its file."""
        self._by_name: dict[tuple[str, str], list[Correction]] = defaultdict(list)
        # Of rows that disagree, a narrowed one comes first, and then a later one.
        ranked = sorted(rows, key=lambda each: (bool(each.doc_id), bool(each.context)))
        for row in reversed(ranked):
            for label in _labels_of(row):
                self._by_name[_keyed(label, row.name)].append(row)
        self._targets = {
            _keyed(label, row.to)
            for row in rows
            if row.action == "merge"
            for label in _labels_of(row)
        }

    def with_pins(self, pins: Pins) -> "Corrections":
        if not pins:
            return self
        wider = Corrections([*self.rows, *(row for _, row in pins)])
        wider.lines, wider.pinned = self.lines, {row: key for key, row in pins}
        return wider

    @cached_property
    def digest(self) -> str:
        """Empty if there are no rows."""
        keys = " ".join(row.key for row in self.rows)
        return sha256(keys.encode()).hexdigest()[:32] if keys else ""

    @cached_property
    def by_name_hash(self) -> dict[str, str]:
        """For the `name_hash` of each name that a row has, a digest of those rows in order."""
        keys = defaultdict(list)
        for row in self.rows:
            names = [row.name, row.to] if row.action == "merge" else [row.name]
            for own in {name_hash(label, name) for label in _labels_of(row) for name in names}:
                keys[str(own)].append(row.key)
        return {own: sha256(" ".join(each).encode()).hexdigest()[:16] for own, each in keys.items()}

    def is_target(self, label: str, name: str) -> bool:
        """Whether other names are merged into this one."""
        return bool(self._targets) and _keyed(label, name) in self._targets

    def within(self, document: Document) -> "DocumentCorrections":
        return DocumentCorrections(self._by_name, document)


class DocumentCorrections:
    def __init__(self, by_name: dict[tuple[str, str], list[Correction]], document: Document):
        self._by_name = by_name
        self._document = document
        # A spreadsheet may save a whole number with a point.
        self._doc_ids = (
            "",
            document.doc_id,
            f"{document.doc_id}.0",
            document.doc_id.removesuffix(".0"),
        )
        self._phrases: dict[str, bool] = {}

    def verdict(self, label: str, name: str, *, is_short: bool = False) -> Verdict:
        """Relabel the name, and follow its merges to their end.

        A name `is_short` if the article gives it in full too. A row about `Harris` anywhere does
        not say who that article's `Harris` is, unless it is narrowed.
        """
        if not self._by_name:
            return Verdict(label, name)
        used: list[Correction] = []
        labels = [label]
        if relabel := next(self._rows(labels, name, ["relabel"]), None):
            used.append(relabel)
            labels.insert(0, relabel.to)
        is_merged = False
        while (fate := next(self._rows(labels, name, _FATES), None)) and fate not in used:
            if is_short and not (is_merged or fate.action == "drop" or fate.is_narrowed):
                break
            used.append(fate)
            if fate.action != "merge":
                return Verdict(labels[0], name, is_merged, fate, tuple(used))
            name, is_merged = fate.to, True
        return Verdict(labels[0], name, is_merged, None, tuple(used))

    def renaming(self, labels: Sequence[str], name: str) -> Correction | None:
        return next(self._rows(labels, name, ["rename"]), None)

    def denying(self, action: str, labels: Sequence[str], name: str, what: str) -> list[Correction]:
        """A row's `to` narrows it to the facts with those words."""
        rows = self._rows(labels, name, [action])
        return [row for row in rows if name_key(row.to) in name_key(what)]

    def _rows(
        self, labels: Sequence[str], name: str, actions: Sequence[str]
    ) -> Iterator[Correction]:
        for label in labels if self._by_name else ():
            for row in self._by_name.get(_keyed(label, name), ()):
                if (
                    row.action in actions
                    and row.label in ("", label)
                    and row.doc_id in self._doc_ids
                    and (not row.context or self._has_phrase(row.context))
                    # A split may part two spellings that have one key.
                    and (row.action != "split" or _is_split(row, name))
                ):
                    yield row

    def _has_phrase(self, phrase: str) -> bool:
        if phrase not in self._phrases:
            self._phrases[phrase] = name_key(phrase) in self._text
        return self._phrases[phrase]

    @cached_property
    def _text(self) -> str:
        return name_key(" ".join(getattr(self._document, field) or "" for field in FIELDS))


def _is_split(row: Correction, name: str) -> bool:
    return row.is_narrowed or name_key(row.name) == name_key(name)


def _keyed(label: str, name: str) -> tuple[str, str]:
    label = label if label in _KEYED_LABELS else ""
    return label, spelling_of(label, name).key


def _labels_of(row: Correction) -> list[str]:
    return [row.label] if row.label else [*_KEYED_LABELS, ""]


@lru_cache(maxsize=50_000)
def name_hash(label: str, name: str) -> int:
    return crc32(_keyed(label, name)[1].encode(errors="replace"))
