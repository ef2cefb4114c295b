"""Offices and events, each with a sentence that states it."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from datetime import date, datetime
from typing import Any

from ..text.normalize import visible
from .articles import read_articles
from .index import Index
from .news import Selection
from .paging import Page, Window
from .passages import Passage, sentence_around
from .search import Identity, identities_by_hash

LATEST_STATEMENT = "max((coalesce(published, '-infinity'), doc, mention_id))"


@dataclass(frozen=True, slots=True)
class Term:
    """A row of `tenures`."""

    tenure_id: str
    person: Identity
    office_id: str
    office: str
    organisation: Identity | None
    status: str
    started: date | None
    ended: date | None
    first_seen: datetime | None
    last_seen: datetime | None
    stories: int
    evidence: Passage | None
    evidence_title: str
    """The title as that sentence has it."""

    @property
    def day(self) -> date | None:
        return self.started or (self.first_seen.date() if self.first_seen else None)


@dataclass(frozen=True, slots=True)
class Happening:
    """The statements that give one subject, type, object and day."""

    type: str
    subject: Identity
    object: Identity | None
    day: date | None
    is_dated: bool
    """Whether the text gives the day. Otherwise it is that of the latest report."""
    is_news: bool
    stories: int
    evidence: Passage


@dataclass(frozen=True, slots=True, kw_only=True)
class TermFilter:
    identity: Identity | None = None
    """The holder or the organisation."""
    office_id: str | None = None
    office_words: str | None = None
    """Its name has these, with or without diacritics."""
    status: str | None = None
    on: date | None = None


@dataclass(frozen=True, slots=True, kw_only=True)
class EventFilter:
    identities: Sequence[Identity] | None = None
    """The subject or the object is one of them."""
    types: Sequence[str] = ()
    selection: Selection = field(default_factory=Selection)


def terms(index: Index, wanted: TermFilter, window: Window) -> Page[Term]:
    """The present ones first. Then those in most stories, or in one office the latest."""
    family = index.family(wanted.identity.identity_id) if wanted.identity else None
    whose = f"identity IN ({family}) OR organisation IN ({family})" if family else "true"
    rows = index.rows(
        f"""SELECT *, count(*) OVER () AS total FROM terms
        WHERE ({whose}) AND office_id = coalesce($1, office_id) AND status = coalesce($2, status)
            AND ($3::DATE IS NULL OR coalesce(started, first_seen::DATE) <= $3 AND (
                status = 'current' OR $3 < coalesce(ended, last_seen::DATE + 1)
            ))
            AND ($4::TEXT IS NULL OR contains(fold(office), fold($4)))
        ORDER BY status, {"" if wanted.office_id else "story_count DESC,"}
            ended DESC NULLS LAST, coalesce(started, first_seen::DATE) DESC NULLS LAST,
            tenure_id {window.as_sql()}""",
        [wanted.office_id, wanted.status, wanted.on, wanted.office_words],
    )
    # A report of the change says more than a passing use of the title.
    stated = index.run(
        """SELECT tenure_id,
            max((change NOTNULL, coalesce(published, '-infinity'), doc, mention_id, title))
        FROM held JOIN articles USING (doc) WHERE tenure_id IN (SELECT unnest(?::TEXT[]))
        GROUP BY ALL""",
        [[row["tenure_id"] for row in rows]],
    )
    places = {tenure_id: best[2:4] for tenure_id, best in stated}
    titles = {tenure_id: visible(best[4]) for tenure_id, best in stated}
    passages = passages_at(index, places.values())
    known = identities_by_hash(index, _hashes(rows, "identity", "organisation"))
    found = [
        Term(
            *(row["tenure_id"], known[row["identity"]], row["office_id"], row["office"]),
            *(known.get(row["organisation"]), row["status"], row["started"], row["ended"]),
            *(index.moment(row["first_seen"]), index.moment(row["last_seen"]), row["story_count"]),
            passages.get(places.get(row["tenure_id"], ())),
            titles.get(row["tenure_id"], ""),
        )
        for row in rows
        if row["identity"] in known
    ]
    return Page(found, rows[0]["total"] if rows else 0, window)


def happenings(index: Index, wanted: EventFilter, window: Window) -> Page[Happening]:
    """The latest first. The period is compared with the day of the event, or else of its report."""
    family = ", ".join(index.family(each.identity_id) for each in wanted.identities or ()) or "NULL"
    whose = f"identity IN ({family}) OR object IN ({family})"
    chosen, parameters = wanted.selection.as_sql("coalesce(happened, published::DATE)")
    rows = index.rows(
        f"""WITH stated AS (
            SELECT *, coalesce(happened, if(is_news, published::DATE, NULL)) AS day
            FROM happenings JOIN articles USING (doc)
            WHERE ({"true" if wanted.identities is None else whose}) AND {chosen}
                AND (len(?::TEXT[]) = 0 OR list_contains(?::TEXT[], type))
        )
        SELECT identity, type, any_value(object ORDER BY published DESC, doc) AS object,
            coalesce(day, max(published)::DATE) AS shown_day, count(happened) > 0 AS is_dated,
            day NOTNULL AS is_news, count(DISTINCT story) AS stories,
            {LATEST_STATEMENT} AS latest, count(*) OVER () AS total
        FROM stated
        GROUP BY identity, type, day, if(type IN ('met', 'signed', 'acquired'), object, NULL)
        ORDER BY shown_day DESC NULLS LAST, stories DESC, latest, type {window.as_sql()}""",
        [*parameters, [*wanted.types], [*wanted.types]],
    )
    passages = passages_at(index, (row["latest"][1:] for row in rows))
    known = identities_by_hash(index, _hashes(rows, "identity", "object"))
    found = [
        Happening(
            *(row["type"], known[row["identity"]], known.get(row["object"]), row["shown_day"]),
            *(row["is_dated"], row["is_news"], row["stories"], passages[row["latest"][1:]]),
        )
        for row in rows
        if row["identity"] in known
    ]
    return Page(found, rows[0]["total"] if rows else 0, window)


def passages_at(index: Index, places: Iterable[Any]) -> dict[Any, Passage]:
    """For each `doc` and `mention_id`, the sentence."""
    wanted = set(places)
    read = read_articles(index, {doc for doc, _ in wanted})
    return {
        (doc, name.mention_id): sentence_around(article, name, [])
        for doc, article in read.items()
        for name in article.names
        if (doc, name.mention_id) in wanted
    }


def _hashes(rows: Iterable[dict[str, Any]], *columns: str) -> set[int]:
    return {row[column] for row in rows for column in columns} - {None}
