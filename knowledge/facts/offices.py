"""Which office a post is of, however its title is written."""

import re
from functools import lru_cache
from typing import NamedTuple

from ...text.normalize import name_key
from ..base import Item
from ..base.offices import ID_PREFIX
from ..languages import any_of, classes, words

_SYNONYMS = classes("phrases", "synonyms")
_NATIONAL = classes("offices", "national")
_OF_COUNTRY = _NATIONAL | classes("offices", "shared")
_HEADS = classes("offices", "heads")
_ENDING = re.compile(rf"(?: {any_of(words('offices', 'lists', 'endings'))}| \d+| [ivx]+)+$")
_NEEDLESS = re.compile(
    rf"(?<!\S){any_of(words('offices', 'lists', 'needless'))}(?: |$)|(?<=trưởng )bộ (?=\w)"
)
_AN_OFFICE = re.compile(rf"(?<!\S){any_of(words('phrases', 'kinds', 'office'))}(?!\S)")
_ELECT = re.compile(rf" {any_of(words('offices', 'lists', 'elect'))}\b")
_COLLEGIAL = re.compile(any_of(words("offices", "lists", "collegial")))
# The head of one of these is called that of its place: `Chủ tịch tỉnh`, `Bí thư Hà Nội`.
_BODIES_OF_PLACE = ("people-committee", "party-committee")


class Office(NamedTuple):
    role: str
    """The same for every wording of the title."""
    place: str | None = None
    """The `kb_id` of its country or province. Without one, it is the post's organisation's."""
    is_national: bool = False
    """Whether it is a country's, even if the post does not say whose."""
    is_single: bool = False
    """Whether it has one holder at a time."""


@lru_cache(maxsize=20_000)
def title_key(title: str) -> str:
    key = name_key(title).replace("-", " ").replace(".", "")
    return _SYNONYMS.get(key) or " ".join(_SYNONYMS.get(word, word) for word in key.split())


@lru_cache(maxsize=20_000)
def office_of(title: str, owner_name: str | None, owner: Item | None) -> Office | None:
    """None for a job, such as a striker's, and for an office that is not yet taken up."""
    role = _plain(title)
    if _ELECT.search(role):
        return None
    if not (_AN_OFFICE.search(name_key(title).replace("-", " ")) or role in _OF_COUNTRY):
        return None
    is_country = owner is not None and owner.kind == "country"
    if owner_name is None or is_country:
        # `Chủ tịch Trung Quốc` is its president.
        national = _OF_COUNTRY.get("president" if is_country and role == "chủ tịch" else role)
        if national:
            return _national(national, owner.kb_id if owner else None)
    elif national := _with_body(role, owner_name, owner):
        return _national(national, owner.country if owner else None)
    place = None
    if owner and owner.kb_id.startswith(ID_PREFIX):
        _, body, own = owner.kb_id.split(":", 2)
        is_other_head = role == "bí thư" and body == _BODIES_OF_PLACE[0]
        place = own if body in _BODIES_OF_PLACE and not is_other_head else None
    elif owner and owner.label == "LOC":
        place = owner.kb_id
    is_shared = role == "bí thư" and _COLLEGIAL.search(
        name_key((owner and owner.name_vi) or owner_name or "")
    )
    return Office(_HEADS.get(role, role), place, is_single=role in _HEADS and not is_shared)


def _national(role: str, country: str | None) -> Office:
    return Office(role, country, is_national=True, is_single=role in _NATIONAL.values())


def _with_body(role: str, name: str, owner: Item | None) -> str | None:
    """`Bộ trưởng` of `Bộ Quốc phòng Lào` is a defence minister."""
    for each in dict.fromkeys([name, owner.name_vi if owner else None]):
        found = _plain(f"{role} {each}").split() if each else []
        # A country's name may end it, if linking has shown which.
        for size in range(len(found), role.count(" ") + 1, -1) if owner else [len(found)]:
            if national := _OF_COUNTRY.get(" ".join(found[:size])):
                return national if size + 3 >= len(found) else None
    return None


def _plain(title: str) -> str:
    return _ENDING.sub("", _NEEDLESS.sub("", title_key(title)).strip())
