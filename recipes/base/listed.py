"""The lists written for this base: names that the news uses often and the other sources lack.

No list holds a Wikidata id. A row takes the id of the item that has its English name, and
otherwise gets an id of our own. `as` names that item where the sources call it something else,
after `*` if the other steps may leave it out, and is `-` where the item of that name is another
thing. An alias after `~` is a short name. Renaming a row with an id of ours changes that id.
"""

import csv
import re
from collections.abc import Iterator
from datetime import date
from pathlib import Path

from nerbeam.knowledge.base.item import OWN_ID_PREFIX, VIETNAM
from nerbeam.knowledge.names import folded, loose_key
from nerbeam.text.normalize import strip_diacritics

from .drafts import Draft, Drafts

_FOLDER = Path(__file__).parent / "lists"
_LABELS = {"places": "LOC", "organisations": "ORG", "people": "PER", "things": "MISC"}
# The sources file these under one of the countries that they span, or under that of their seat.
_OF_NO_COUNTRY = ("region", "water", "land", "international body")


def add_demonyms(drafts: Drafts) -> None:
    places = drafts.by_name("LOC")
    for row in _rows("demonyms"):
        place = places[loose_key(row["place"])][0]
        words = row["demonyms"].split("|")
        plurals = [f"{word}s" for word in words if word.endswith(("an", "i")) and word.isascii()]
        place.demonyms += words + plurals
        if place.kind == "country":
            drafts.countries[words[0]] = place.kb_id
    for name in ("England", "Scotland", "Wales", "English", "Scottish", "Welsh", "London"):
        drafts.countries[name] = drafts.countries["GB"]


def add_lists(drafts: Drafts) -> None:
    known = drafts.by_name()
    listed: dict[str, Draft] = {}
    for file, label in _LABELS.items():
        for row in _rows(file):
            country = drafts.countries[row["country"]] if row["country"] else None
            if row["as"].startswith("*"):
                name = row["as"][1:]
                kb_id = drafts.left_out.get(name) or known[loose_key(name)][0].kb_id
            else:
                same = _same_item(row, label, country, known)
                kb_id = same.kb_id if same else _own_id(row)
            draft = drafts.add(kb_id, label, row["kind"], [])
            if draft.about == _FOLDER.name:
                raise ValueError(f"{file}.csv: two rows are for {draft.kb_id}, {draft.name_en}")
            _apply(row, draft, country)
            listed[row["name_en"]] = draft
            if holder := row.get("part_of"):
                draft.part_of = (listed.get(holder) or known[loose_key(holder)][0]).kb_id
    for file in _LABELS:
        for row in _rows(file):
            if successor := row.get("successor"):
                listed[row["name_en"]].successor_id = listed[successor].kb_id


def _rows(file: str) -> Iterator[dict[str, str]]:
    with (_FOLDER / f"{file}.csv").open(encoding="utf-8", newline="") as stream:
        yield from csv.DictReader(stream)


def _same_item(
    row: dict[str, str], label: str, country: str | None, known: dict[str, list[Draft]]
) -> Draft | None:
    name = row["as"] or row["name_en"]
    if name == "-":
        return None
    for each in (name, *([] if row["as"] or country != VIETNAM else [row["name_vi"]])):
        fitting = [
            draft
            for draft in known.get(loose_key(each), [])
            if (draft.label == label or (row["as"] and draft.label != "PER"))
            and _bare(each) in map(_bare, draft.names())
            and (not country or draft.country in (None, country))
            and (row["as"] or _is_of_kind(draft, row["kind"]))
        ]
        # What is called so outright comes before what has it as an alias.
        fitting.sort(key=lambda draft: (draft.label != label, draft.name_en != each))
        if each and fitting:
            return fitting[0]
    if row["as"]:
        raise ValueError(f"no source has {name!r}")
    return None


def _bare(name: str) -> str:
    return strip_diacritics(name).casefold().replace(" ", "").replace("-", "").replace(".", "")


def _is_of_kind(draft: Draft, kind: str) -> bool:
    """Whether a match by name alone can be trusted. Clubs, bands and wards borrow names."""
    kinds = (draft.kind or "", kind)
    is_borrowed = any(each.endswith(("team", "band", "ward")) for each in kinds)
    return not kind or not is_borrowed or draft.kind == kind


def _own_id(row: dict[str, str]) -> str:
    name = row["name_vi"] if row["country"] == "VN" and row["name_vi"] else row["name_en"]
    return OWN_ID_PREFIX + "-".join(re.findall(r"[a-z0-9]+", strip_diacritics(name).lower()))


def _apply(row: dict[str, str], draft: Draft, country: str | None) -> None:
    draft.aliases += filter(None, (draft.name_en, draft.name_vi))
    draft.name_en = row["name_en"]
    draft.name_vi = row["name_vi"] or (row["name_en"] if country == VIETNAM else draft.name_vi)
    names = [*filter(None, row["aliases"].split("|"))]
    short = [name[1:] for name in names if name.startswith("~")]
    sure = [row["name_en"], row["name_vi"], *(name for name in names if name[0] != "~")]
    shortened = set(map(folded, short))
    draft.sure_names = [
        name for name in (*sure, *draft.sure_names) if name and folded(name) not in shortened
    ]
    draft.short_names += short
    if not country and row["kind"] in _OF_NO_COUNTRY:
        draft.country = draft.part_of = None
    draft.country, draft.about = country or draft.country, _FOLDER.name
    draft.fame = float(row["fame"] or draft.fame)
    if row["kind"] == "agency":
        draft.part_of = country
    draft.since, draft.until = (
        date.fromisoformat(row[column]) if row.get(column) else getattr(draft, column)
        for column in ("since", "until")
    )
