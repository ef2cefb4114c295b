"""Bodies that every place has, such as its police. An office and a place make an item."""

import csv
import re
from functools import cache
from pathlib import Path
from typing import NamedTuple

from ..names import folded
from .item import VIETNAM, Item

OFFICES_FILE = Path(__file__).parent / "bundled" / "offices.csv"
ID_PREFIX = "office:"

_UNIT = re.compile(r"^(?:Thành phố|Quận|Huyện|Thị xã|Thị trấn|Phường|Xã) ")
_PLACE_KINDS = {
    "country": {"country"},
    "province": {"province"},
    "district": {"province", "district", "city"},
    "ward": {"province", "district", "city", "ward"},
    "any": {"country", "region", "province", "district", "city", "ward"},
}


class Office(NamedTuple):
    key: str
    kind: str
    reach: str
    """The smallest kind of place that has one; `country` is for countries alone."""
    name_vi: str
    names_en: tuple[str, ...]
    """Each name has `{}` where the place's goes. A base may list it under any of them."""
    heads: tuple[str, ...]
    """What it is called, without the place."""

    def exists_in(self, place: Item) -> bool:
        is_local = self.reach not in ("country", "any")
        return place.kind in _PLACE_KINDS[self.reach] and (not is_local or place.country == VIETNAM)

    def of(self, place: Item) -> Item:
        # `UBND huyện Gia Bình`, but `Sân bay Gia Bình`.
        called = _UNIT.sub(
            lambda unit: "" if self.kind == "site" else unit[0].lower(), place.name_vi or place.name
        )
        name_vi = self.name_vi.format(called)
        name_en = self.names_en[0].format(place.name_en or place.name)
        country = place.kb_id if place.kind == "country" else place.country
        return Item(
            kb_id=f"{ID_PREFIX}{self.key}:{place.kb_id}",
            label="LOC" if self.kind == "site" else "ORG",
            name=name_vi if country == VIETNAM else name_en,
            kind=self.kind,
            name_vi=name_vi,
            name_en=name_en,
            part_of=place.kb_id,
            country=country,
            fame=place.fame / 2,
        )


@cache
def offices() -> dict[str, Office]:
    with OFFICES_FILE.open(encoding="utf-8", newline="") as file:
        rows = list(csv.reader(file))[1:]
    return {
        key: Office(key, kind, reach, name_vi, tuple(names_en.split("|")), tuple(heads.split("|")))
        for key, kind, reach, name_vi, names_en, heads in rows
    }


@cache
def offices_by_head() -> dict[str, list[Office]]:
    """By the `folded` form of each head."""
    found: dict[str, list[Office]] = {}
    for office in offices().values():
        for head in dict.fromkeys(map(folded, office.heads)):
            found.setdefault(head, []).append(office)
    return found
