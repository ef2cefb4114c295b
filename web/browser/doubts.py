"""The latest run's suggested corrections, each with the identities that it is about."""

import csv
import io
from collections import defaultdict
from contextlib import suppress
from typing import NamedTuple

from ...pipeline.running.editing import SUGGESTIONS
from ...queries.index import Index
from ...queries.search import Identity, identities_named

COLUMNS = ("action", "name", "label", "to")


class Doubt(NamedTuple):
    name: str
    label: str
    to: str
    stories: int
    why: str
    row: str
    """As a line of a corrections file."""
    identities: list[Identity]
    targets: list[Identity]


def doubts_by_action(index: Index) -> dict[str, list[Doubt]]:
    rows = _latest_rows(index)
    named = identities_named(index, [row[side] for row in rows for side in ("name", "to")])
    doubts = defaultdict(list)
    for row in rows:
        action, name, label, to = (row[column] for column in COLUMNS)
        line = io.StringIO()
        csv.writer(line, lineterminator="").writerow([action, name, label, to])
        own, targets = ([i for i in named.get(each, []) if i.label == label] for each in (name, to))
        stories = int(row["stories"])
        doubts[action].append(
            Doubt(name, label, to, stories, row["why"], line.getvalue(), own, targets)
        )
    return doubts


def _latest_rows(index: Index) -> list[dict[str, str]]:
    """A takedown deletes these files, and until it has, they may name what was forgotten."""
    snapshot = index.snapshot
    files = snapshot.storage.files(f"{snapshot.root}/runs")
    paths = [file.path for file in files if file.path.endswith(f"/{SUGGESTIONS}")]
    if not paths or snapshot.manifest.reports_stale:
        return []
    # An editor may have saved the file from a spreadsheet, in another shape.
    with suppress(FileNotFoundError, UnicodeDecodeError, csv.Error):
        rows = csv.DictReader(io.StringIO(snapshot.storage.read(max(paths)).decode("utf-8-sig")))
        return [
            row
            for row in rows
            if all(row.get(column) is not None for column in (*COLUMNS, "stories", "why"))
            and row["stories"].isdecimal()
        ]
    return []
