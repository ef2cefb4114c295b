"""Reads a corrections file: CSV, TSV or Excel, as a spreadsheet saves it."""

import re
import unicodedata
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

from ...formats.articles.dates import AmbiguousDate, parse_date
from ...formats.articles.fields import as_text, field_key, is_storable
from ...formats.articles.raw import Record
from ...formats.sheets import AS_UTF8, read_sheet, unguarded
from ...text.errors import UsageError, describe
from ...text.normalize import visible
from ...text.tags import canonical_label
from ..names import spelling_of
from .rules import ACTIONS, FACT_ACTIONS, Correction, Corrections, is_identity_id

COLUMNS = Correction._fields
NO_HEADER = "no header row has the columns action,name,label,to"
_NEEDS_TO = {
    "merge": "the name to merge it into",
    "relabel": "the right label",
    "rename": "the name to show",
    "link": "an id of a knowledge base",
    "end": "the last day",
}
_WIKIDATA = re.compile(r"(?:https?://(?:www\.)?wikidata\.org/(?:wiki|entity)/)?[Qq](\d+)")


def read_corrections(path: Path | None) -> Corrections:
    if path is None:
        return Corrections()
    lines: dict[Correction, int] = {}
    for line, cells, error, _ in _records(path):
        try:
            if cells is None:
                raise ValueError(error)
            if row := as_correction(cells):
                lines.pop(row, None)
                lines[row] = line
        except ValueError as fault:
            raise UsageError(f"corrections {path}:{line}: {fault}") from None
    if row := _circular(list(lines)):
        raise UsageError(
            f"corrections {path}:{lines[row]}: other rows merge {row.to!r} back into "
            f"{row.name!r}; take one of them out"
        )
    return Corrections(list(lines), list(lines.values()))


def _records(path: Path) -> Iterator[Record]:
    try:
        yield from read_sheet(path, ["action"], NO_HEADER)
    except Exception as error:  # the decoder and the parser have their own types
        raise UsageError(f"corrections {path}: {describe(error)}") from error


def as_correction(cells: Mapping[str, Any]) -> Correction | None:
    """None for a row that holds only a remark."""
    given = {field_key(column): as_text(cell) or "" for column, cell in cells.items()}
    if "name" not in given:
        raise ValueError(f"there is no column `name` among {', '.join(cells)}")
    values = [unguarded(given.get(field_key(column), "")) for column in COLUMNS]
    if not is_storable("".join(values)):
        raise ValueError(f"not UTF-8 text{AS_UTF8}")
    action, name, label, to, doc_id, context = values
    action, name, to = re.sub("[ _]", "-", _plain(action).lower()), visible(name), visible(to)
    if action.startswith("#") or not (action or name):
        return None
    if action not in ACTIONS:
        raise ValueError(f"the action is {action!r}, and must be one of {', '.join(ACTIONS)}")
    if not name:
        raise ValueError("the row has no name")
    if action in _NEEDS_TO and not to:
        raise ValueError(f"{action} needs {_NEEDS_TO[action]} in the column `to`")
    name, to = (each.lower() if is_identity_id(each.lower()) else each for each in (name, to))
    if action == "relabel":
        to = _label(to)
        if not re.fullmatch(r"[A-Z][A-Z0-9_\-]*", to):
            raise ValueError(f"{to!r} is no label; relabel needs one such as ORG in `to`")
    elif action == "end":
        if not is_identity_id(name):
            raise ValueError("end needs a tenure_id or an identity_id in `name`")
        to = _day(to)
    elif action in FACT_ACTIONS and not (doc_id or context):
        raise ValueError(
            f"{action} needs the article's `doc_id`, or some of its words in `context`"
        )
    elif action == "link" and (item := _WIKIDATA.fullmatch(to)):
        to = f"Q{item[1]}"
    return Correction(action, name, _label(label), to, doc_id, visible(context))


def _day(written: str) -> str:
    try:
        return parse_date(written, keeps_zone=True).date().isoformat()
    except ValueError as error:
        fault = "could be two days" if isinstance(error, AmbiguousDate) else "is no day"
        raise ValueError(f"{written!r} {fault}; write it as 2026-04-07") from None


def _plain(word: str) -> str:
    return unicodedata.normalize("NFKC", visible(word)).rstrip(".")


def _label(label: str) -> str:
    return canonical_label(_plain(label).upper())


def _circular(rows: Sequence[Correction]) -> Correction | None:
    """A merge that leads back to its own name. Merging a name into itself joins its namesakes."""
    merges = {
        (row.label, spelling_of(row.label, row.name).key): row
        for row in rows
        if row.action == "merge" and not row.is_narrowed
    }
    sound: set[Correction] = set()
    for row in merges.values():
        path: list[Correction] = []
        step: Correction | None = row
        while step and step not in sound and step not in path:
            path.append(step)
            step = merges.get((step.label, spelling_of(step.label, step.to).key))
        if step in path[:-1]:
            return path[-1]
        sound.update(path)
    return None
