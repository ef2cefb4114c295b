"""Items while they are gathered from several sources."""

import gzip
import json
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from datetime import date
from pathlib import Path
from typing import Any

from nerbeam.knowledge.names import loose_key

Row = dict[str, Any]


@dataclass(slots=True)
class Draft:
    kb_id: str
    label: str
    name_en: str | None = None
    name_vi: str | None = None
    kind: str | None = None
    aliases: list[str] = field(default_factory=list)
    """As the sources give them, to be weighed at the end."""
    sure_names: list[str] = field(default_factory=list)
    short_names: list[str] = field(default_factory=list)
    demonyms: list[str] = field(default_factory=list)
    part_of: str | None = None
    successor_id: str | None = None
    country: str | None = None
    fame: float = 0.0
    since: date | None = None
    until: date | None = None
    about: str = ""
    """Its classes and description, which often name its country."""

    def names(self) -> list[str]:
        names = [self.name_en, self.name_vi, *self.sure_names, *self.aliases]
        return [*dict.fromkeys(filter(None, names))]

    def raise_fame(self, fame: float) -> None:
        self.fame = max(self.fame, fame)


class Drafts:
    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self.by_id: dict[str, Draft] = {}
        self.countries: dict[str, str] = {}
        """The id for each country's code, name and demonym."""
        self.left_out: dict[str, str] = {}
        """The id for each name of a row that no step took. A list may still ask for it."""

    def __iter__(self) -> Iterator[Draft]:
        return iter(list(self.by_id.values()))

    def rows(self, source: str) -> list[Row]:
        """A source's rows, but for those whose Wikidata id is missing."""
        path = self._folder / f"{source}.jsonl"
        packed = path.with_suffix(".jsonl.gz")
        content = gzip.decompress(packed.read_bytes()) if packed.exists() else path.read_bytes()
        return [row for row in map(json.loads, content.splitlines()) if row.get("qid", True)]

    def add(self, kb_id: str, label: str, kind: str | None, names: Iterable[str | None]) -> Draft:
        """The item with this id, new or not. The first name is the English one, if it has none."""
        draft = self.by_id.setdefault(kb_id, Draft(kb_id, label))
        draft.label, draft.kind = label, kind or draft.kind
        given = [name.strip() for name in names if name and name != kb_id]
        draft.name_en = draft.name_en or next(iter(given), None)
        draft.aliases += given
        return draft

    def leave_out(self, kb_id: str, names: Iterable[str]) -> None:
        for name in names:
            self.left_out.setdefault(name, kb_id)

    def by_name(self, label: str | None = None) -> defaultdict[str, list[Draft]]:
        """The items under the `loose_key` of each name, the best known first."""
        found: defaultdict[str, list[Draft]] = defaultdict(list)
        for draft in sorted(self, key=lambda draft: -draft.fame):
            if label in (None, draft.label):
                for key in dict.fromkeys(map(loose_key, draft.names())):
                    found[key].append(draft)
        return found
