"""Screening: what the archive says of each name on a list."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date

from ...formats.watchlist import Listed
from ...knowledge.facts.events import ADVERSE_TYPES
from ...knowledge.listed import spellings_of
from ..index import Index
from .checks import checks_of
from .named import Finding, find_named, match_identities
from .texts import read_texts

NO_MATCH = "none"
STORIES_PER_HIT = 20


@dataclass(frozen=True, slots=True, kw_only=True)
class Hit:
    """One story about one bearer of a listed name, or the word that there is none."""

    query: str
    match: str
    name: str | None = None
    event: str | None = None
    published: date | None = None
    sentence: str | None = None
    check: str | None = None
    stories: int | None = None
    """How many this bearer has, of which only some may be listed."""
    label: str | None = None
    identity_id: str | None = None
    doc_id: str | None = None
    headline: str | None = None
    url: str | None = None
    doc_key: str | None = None

    @property
    def is_adverse(self) -> bool:
        return any(each in (self.event or "") for each in ADVERSE_TYPES)


def screen(
    index: Index, listed: Sequence[Listed], *, since: str | None = None, most: int = STORIES_PER_HIT
) -> list[Hit]:
    """Adverse stories first, then the others in the list's order, then the names with none.

    Each bearer has all the stories with an adverse event, and `most` others. With `since`, only
    the articles of later runs are read, and names with no hit are left out.
    """
    spellings = [spellings_of(each.name) for each in listed]
    match_identities(index, "matched", spellings)
    findings = find_named(index, since, most)
    findings += read_texts(index, findings, spellings, since, most)
    checks = checks_of(index, listed, findings)
    by_query: dict[int, list[Hit]] = defaultdict(list)
    for each in findings:
        by_query[each.query].append(_hit(listed[each.query], each, checks))
    hits = [hit for number in sorted(by_query) for hit in by_query[number]]
    without = [each for number, each in enumerate(listed) if number not in by_query and not since]
    return [
        *sorted(hits, key=lambda hit: not hit.is_adverse),
        *(Hit(query=each.name, match=NO_MATCH) for each in without),
    ]


def _hit(listed: Listed, found: Finding, checks: dict[tuple[int, str | None], str]) -> Hit:
    stated = {name: getattr(found, name) for name in Hit.__slots__ if hasattr(found, name)}
    stated.update(query=listed.name, check=checks.get((found.query, found.identity_id)))
    return Hit(**stated)
