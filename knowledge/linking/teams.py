"""In sports news a country or a town often stands for its team."""

import re
from functools import lru_cache

from ..base import Item
from ..base.offices import offices
from ..topics import TEAM_SPORTS
from .candidates import DEMONYM, NAME, OFFICE, Candidate
from .context import Context, sport_of_team
from .weighing import Name

TEAM = "team"

_SIDES = re.compile(
    r"(?P<women>\bwomen's|(?:tuyển|bóng đá|bóng chuyền) nữ\b)|(?P<futsal>futsal)"
    r"|\bu\.?(?:(?P<under_23>2[23])|(?P<under_20>19|20)|(?P<under_17>1[67]))\b"
    r"|(?P<other>\bunder-\d\d|\bu\.?-?[12]\d\b|\bwomen|\bnữ\b|olympic)",
    re.IGNORECASE,
)


def is_team(name: Name, context: Context, *, is_also_body: bool) -> bool:
    """Whether a name that is tagged as a place is used for a team."""
    if name.label != "LOC" or name.cues.is_location or context.sport not in TEAM_SPORTS:
        return False
    return name.cues.plays or is_also_body


def may_be_team(name: Name, meanings: tuple[Candidate, ...], context: Context) -> bool:
    """English match reports seldom name a country but for its team. Vietnamese say `tuyển`."""
    if name.label != "LOC" or name.cues.is_location or context.document.lang != "en":
        return False
    return bool(country_among(meanings)) and context.sport in offices()


def meanings_in_sport(
    name: Name, meanings: tuple[Candidate, ...], context: Context
) -> tuple[Candidate, ...]:
    """The meanings that are left in an article on a team sport."""
    if name.label == "ORG" and (team := national_team(meanings, context)):
        return (team,)
    if (country := country_among(meanings)) and _is_home_nation(country, meanings):
        return (Candidate(country, country.fame),)
    if any(sport_of_team(each.item) == context.sport for each in meanings):
        # `Công an Hà Nội` is the club, not the police.
        return tuple(each for each in meanings if each.rule != OFFICE or each.item.is_team)
    return meanings


def national_team(meanings: tuple[Candidate, ...], context: Context) -> Candidate | None:
    country, sport = country_among(meanings), context.sport
    if not country or sport not in TEAM_SPORTS:
        return None
    # After `U23 Việt Nam`, `Việt Nam` is that team.
    named = [
        each for each in context.items() if sport_of_team(each) and each.part_of == country.kb_id
    ]
    if len(named) == 1:
        return Candidate(named[0], country.fame, TEAM)
    document = context.document
    side = _side(sport, f"{document.title or ''} {document.lead or ''} {document.text[:400]}")
    if side not in offices():
        return None
    return Candidate(context.bases.office(offices()[side], country), country.fame, TEAM)


@lru_cache(maxsize=8)
def _side(sport: str, opening: str) -> str:
    """The office of the national team that an article opens with, or "" if that is unclear."""
    sides = {match.lastgroup or "" for match in _SIDES.finditer(opening)}
    if not sides:
        return "" if sport == "volleyball" else sport
    side = sides.pop()
    if sides or side == "other":
        return ""
    if side == "women":
        return f"womens-{sport}"
    return side.replace("_", "-") if sport == "football" else ""


def country_among(meanings: tuple[Candidate, ...]) -> Item | None:
    """The country that fields a team under this name."""
    countries = (each for each in meanings if each.item.kind == "country" and each.rule != DEMONYM)
    best = max(
        countries, key=lambda each: (_is_home_nation(each.item, meanings), each.merit), default=None
    )
    return best and best.item


def _is_home_nation(country: Item, meanings: tuple[Candidate, ...]) -> bool:
    """`Anh` is both England and the United Kingdom, and in sport it is England."""
    return any(each.item.kb_id == country.part_of and each.rule == NAME for each in meanings)
