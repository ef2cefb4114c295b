"""The latest run's suggested corrections, each with the identities that it is about."""

import csv
import io
from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from typing import NamedTuple

from ...formats.sheets import unguarded
from ...knowledge.corrections import Correction, is_identity_id
from ...pipeline.running.editing import SUGGESTIONS
from ...queries.index import Index
from ...queries.passages import Passage
from ...queries.profile import usual_posts
from ...queries.search import Identity, identities_named
from ...queries.stories import example_passages

_COLUMNS = ("action", "name", "label", "to")
_SHOWN_BEARERS = 3

Suggested = tuple[Correction, str]
"""A row, and why it is suggested."""


class Side(NamedTuple):
    name: str
    bearers: list[Identity]
    """Everybody whom the row would touch."""
    shown: list[tuple[Identity, str | None, Passage | None]]
    """The first few, each with a post and a sentence."""


class Doubt(NamedTuple):
    row: Correction
    why: str
    sides: list[Side]

    @property
    def refusal(self) -> Correction:
        to = self.row.to if self.row.action == "merge" else ""
        return self.row._replace(action="distinct", to=to)


def suggestions_by_kind(index: Index) -> dict[str, list[Suggested]]:
    """By action, except that the merges of two people's ids are `namesakes`."""
    found = defaultdict(list)
    for cells in _latest_rows(index):
        row = Correction(*(unguarded(cells[column]) for column in _COLUMNS))
        found["namesakes" if is_identity_id(row.name) else row.action].append((row, cells["why"]))
    return found


def as_doubts(index: Index, suggested: Sequence[Suggested]) -> list[Doubt]:
    named = identities_named(index, [name for row, _ in suggested for name in (row.name, row.to)])

    def bearers(row: Correction) -> dict[str, list[Identity]]:
        names = [row.name, row.to] if row.action == "merge" else [row.name]
        return {name: [e for e in named.get(name, []) if e.label == row.label] for name in names}

    sides = [bearers(row) for row, _ in suggested]
    shown = [each for own in sides for some in own.values() for each in some[:_SHOWN_BEARERS]]
    posts, passages = usual_posts(index, shown), example_passages(index, shown)

    def side(name: str, own: list[Identity]) -> Side:
        first = own[:_SHOWN_BEARERS]
        return Side(
            name, own, [(e, posts.get(e.identity_id), passages.get(e.identity_id)) for e in first]
        )

    return [
        Doubt(row, why, [side(*pair) for pair in own.items()])
        for (row, why), own in zip(suggested, sides, strict=True)
    ]


def _latest_rows(index: Index) -> list[dict[str, str]]:
    """A takedown writes these files anew, and until it has, they may name what was forgotten."""
    snapshot = index.snapshot
    files = snapshot.storage.files(f"{snapshot.root}/runs")
    paths = [file.path for file in files if file.path.endswith(f"/{SUGGESTIONS}")]
    if not paths or snapshot.manifest.reports_stale:
        return []
    # An editor may have saved the file from a spreadsheet, in another shape.
    with suppress(FileNotFoundError, UnicodeDecodeError, csv.Error):
        rows = csv.DictReader(io.StringIO(snapshot.storage.read(max(paths)).decode("utf-8-sig")))
        return [row for row in rows if all(row.get(c) is not None for c in (*_COLUMNS, "why"))]
    return []
