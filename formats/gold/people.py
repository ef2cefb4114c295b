"""Gold for identities: which mentions, across articles, are of one person."""

from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from ...text.records import Document
from .statements import Range, Record, document_of, first_keys, items_of, range_in, read_records


class GoldPerson(NamedTuple):
    name: Range
    person: str
    """Any text that is the same for all of one person's articles."""
    is_accused: bool


@dataclass(frozen=True, slots=True, kw_only=True)
class PeopleGold:
    document: Document
    people: list[GoldPerson]


def has_people(path: Path) -> bool:
    return {"text", "people"} <= first_keys(path)


def read_people(path: Path) -> list[PeopleGold]:
    return read_records(path, _gold)


def _gold(record: Record, name: str) -> PeopleGold:
    document = document_of(record, name)
    people = [
        GoldPerson(_name_in(document.text, item["name"]), _person(item), _is_accused(item))
        for item in items_of(record, "people")
    ]
    return PeopleGold(document=document, people=people)


def _name_in(text: str, name: object) -> Range:
    """A range, or the name itself, which stands for its first occurrence."""
    if not isinstance(name, str):
        return range_in(text, name)
    if not name or name not in text:
        raise ValueError(f"the name {name!r} is not in the text")
    return text.index(name), text.index(name) + len(name)


def _person(item: Record) -> str:
    # pandas writes whole numbers as `21.0`.
    if not (person := str(item["person"] or "").strip().removesuffix(".0")) and item["person"] != 0:
        raise ValueError("`person` is empty")
    return person or "0"


def _is_accused(item: Record) -> bool:
    stated = item.get("accused")
    if stated not in (None, True, False):
        raise ValueError(f"`accused` is {stated!r}, and must be true or false")
    return bool(stated)
