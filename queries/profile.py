"""All that the archive says of one identity, with the passages that say it."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date, datetime

from ..text.normalize import visible
from .articles import read_articles
from .career import (
    LATEST_STATEMENT,
    EventFilter,
    Happening,
    Term,
    TermFilter,
    happenings,
    passages_at,
    terms,
)
from .index import Index
from .literals import numbers
from .news import Ranked, Selection
from .paging import Page, Window
from .passages import Passage, quotation
from .search import Identity, identities_by_hash, identity_by_id
from .stories import LATEST_FIRST, gather, latest_passages

# Neighbours are chosen in this many of the latest articles, which bounds the time that it takes.
RECENT_ARTICLES = 2000
_FACTS, _NEIGHBOURS, _QUOTES, _SENTENCES, _NAMESAKES = map(Window, (6, 12, 5, 6, 8))
_QUOTE_ORDER = f"{LATEST_FIRST}, field, start_char"


@dataclass(frozen=True, slots=True)
class Post:
    person: Identity
    title: str
    organisation: Identity | None
    status: str
    """As its tenure has it, or else the latest article."""
    stories: int
    evidence: Passage


@dataclass(frozen=True, slots=True)
class Profile:
    identity: Identity
    part_of: Identity | None
    successor: Identity | None
    mention_count: int
    story_count: int
    first_seen: datetime | None
    last_seen: datetime | None
    undated_stories: int
    weeks: dict[date, int]
    """Stories by the week's Monday, in order. Weeks without any are left out."""
    terms: Page[Term]
    """Those of a person, or those in an organisation. So are the posts."""
    posts: Page[Post]
    events: Page[Happening]
    joined_by: dict[str, int]
    """How many articles each kind of evidence joined."""
    namesakes: Page[Identity]
    neighbours: Page[Ranked]
    neighbours_are_recent: bool
    """Whether they were chosen in only the latest `RECENT_ARTICLES`."""
    quotes: Page[Passage]
    sentences: list[Passage]


def profile(index: Index, identity: Identity, *, every_post: bool = True) -> Profile:
    """Without `every_post`, those that belong to a tenure are left to it."""
    family = gather(index, identity, Selection())
    ((articles, mentions, stories, first_seen, last_seen),) = index.run(
        """SELECT count(*), coalesce(sum(mentions), 0), count(DISTINCT story), min(published),
        max(published) FROM own WHERE mentions > 0"""
    )
    weeks = dict(
        index.run(
            """SELECT date_trunc('week', published)::DATE AS week, count(DISTINCT story) FROM own
            WHERE mentions > 0 GROUP BY ALL ORDER BY week"""
        )
    )
    undated = weeks.pop(None, 0)
    joined_by = index.run(
        "SELECT joined_by, count(*) FROM own WHERE joined_by NOTNULL GROUP BY 1 ORDER BY 2 DESC, 1"
    )
    return Profile(
        identity=identity,
        part_of=identity_by_id(index, identity.part_of) if identity.part_of else None,
        successor=identity_by_id(index, identity.successor_id) if identity.successor_id else None,
        mention_count=mentions,
        story_count=stories,
        first_seen=index.moment(first_seen),
        last_seen=index.moment(last_seen),
        undated_stories=undated,
        weeks=weeks,
        terms=terms(index, TermFilter(identity=identity), _FACTS),
        posts=posts_of(index, identity, _FACTS, every_post=every_post),
        events=happenings(index, EventFilter(identities=[identity]), _FACTS),
        joined_by=dict(joined_by),
        namesakes=namesakes_of(index, identity, _NAMESAKES),
        neighbours=_neighbours(index, family, _NEIGHBOURS),
        neighbours_are_recent=articles > RECENT_ARTICLES,
        quotes=quotes_of(index, identity, _QUOTES),
        sentences=latest_passages(index, [identity], _SENTENCES),
    )


def namesakes_of(index: Index, identity: Identity, window: Window) -> Page[Identity]:
    rows = index.run(
        f"""SELECT identity, count(*) OVER () FROM names
        WHERE name = $1 AND label = $2 AND identity_id <> $3
        ORDER BY story_count DESC, identity_id {window.as_sql()}""",
        [identity.name, identity.label, identity.identity_id],
    )
    known = identities_by_hash(index, [own for own, _ in rows])
    return Page([known[own] for own, _ in rows], rows[0][1] if rows else 0, window)


def quotes_of(index: Index, identity: Identity, window: Window) -> Page[Passage]:
    """Each different quotation once, the latest first."""
    rows = index.run(
        f"""WITH latest AS (
            SELECT unnest(max({{
                'published': coalesce(published, '-infinity'), 'doc': doc, 'field': field,
                'start_char': start_char
            }})) FROM said JOIN articles USING (doc)
            WHERE identity IN ({index.family(identity.identity_id)}) GROUP BY words
        )
        SELECT doc, field, start_char, count(*) OVER () FROM latest
        ORDER BY {_QUOTE_ORDER} {window.as_sql()}"""
    )
    read = read_articles(index, (), without_names=[doc for doc, *_ in rows])
    found = [
        quotation(read[doc], each)
        for doc, field, start, _ in rows
        for each in read[doc].quotes
        if (each.field, each.start) == (field, start)
    ]
    return Page(found, rows[0][3] if rows else 0, window)


def neighbours_of(index: Index, identity: Identity, window: Window) -> Page[Ranked]:
    return _neighbours(index, gather(index, identity, Selection()), window)


def posts_of(
    index: Index, identity: Identity, window: Window, *, every_post: bool = True
) -> Page[Post]:
    """The posts that most stories state, each with its latest statement."""
    family = index.family(identity.identity_id)
    rows = index.rows(
        f"""WITH stated AS (
            SELECT coalesce(person.heir, held.identity) AS person,
                coalesce(body.heir, held.organisation) AS organisation, doc, story, published,
                title, mention_id, coalesce(terms.status, held.status) AS status,
                (coalesce(published, '-infinity'), doc) AS moment
            FROM held JOIN articles USING (doc) LEFT JOIN terms USING (tenure_id)
            LEFT JOIN heirs person ON person.identity = held.identity
            LEFT JOIN heirs body ON body.identity = held.organisation
            WHERE (held.identity IN ({family}) OR held.organisation IN ({family}))
                AND ({every_post} OR terms.status IS NULL)
        )
        SELECT person, organisation, count(DISTINCT story) AS stories,
            arg_max(title, moment) AS title, arg_max(status, moment) AS status,
            {LATEST_STATEMENT} AS latest, count(*) OVER () AS total
        FROM stated GROUP BY person, organisation, lower(stated.title)
        ORDER BY stories DESC, latest DESC, title {window.as_sql()}"""
    )
    passages = passages_at(index, (row["latest"][1:] for row in rows))
    named = {row[side] for row in rows for side in ("person", "organisation")} - {None}
    known = identities_by_hash(index, named)
    found = [
        Post(
            *(known[row["person"]], visible(row["title"]), known.get(row["organisation"])),
            *(row["status"], row["stories"], passages[row["latest"][1:]]),
        )
        for row in rows
        if row["person"] in known
    ]
    return Page(found, rows[0]["total"] if rows else 0, window)


def usual_posts(index: Index, people: Sequence[Identity]) -> dict[str, str]:
    """By id, each one's commonest post, to tell namesakes apart. A present one comes first."""
    rows = index.run(
        """WITH people AS (SELECT unnest(?::TEXT[]) AS identity_id), stated AS (
            SELECT identity_id, coalesce(office, title) AS title,
                if(office IS NULL, held.organisation, NULL) AS organisation, count(*) AS uses,
                arg_max(coalesce(terms.status, held.status), (published, doc)) AS status
            FROM held JOIN people ON held.identity = hash(identity_id) JOIN articles USING (doc)
            LEFT JOIN terms USING (tenure_id) GROUP BY 1, 2, 3
        )
        SELECT identity_id, title, organisation, status FROM stated QUALIFY row_number() OVER (
            PARTITION BY identity_id
            ORDER BY uses * if(status = 'former', 1, 4) DESC, organisation, title DESC
        ) = 1""",
        [[each.identity_id for each in people]],
    )
    bodies = identities_by_hash(index, [body for _, _, body, _ in rows if body])
    names = {key: body.name for key, body in bodies.items()}
    return {
        identity_id: ", ".join(filter(None, [visible(title), names.get(body)]))
        + " (former)" * (status == "former")
        for identity_id, title, body, status in rows
    }


def _neighbours(index: Index, family: str, window: Window) -> Page[Ranked]:
    """Those that are listed are counted in all the articles."""
    shared = """SELECT coalesce(heir, identity) AS other, count(DISTINCT story) AS stories,
        count(*) OVER () AS total
        FROM appearances JOIN ({}) own USING (doc) LEFT JOIN heirs USING (identity)
        WHERE mentions > 0 AND {} GROUP BY other ORDER BY stories DESC, sum(mentions) DESC, other"""
    counted = "SELECT doc, story FROM own WHERE mentions > 0"
    recent = f"{counted} ORDER BY {LATEST_FIRST} LIMIT {RECENT_ARTICLES}"
    rows = index.run(f"{shared.format(recent, f'other NOT IN ({family})')} {window.as_sql()}")
    total = rows[0][2] if rows else 0
    if index.run(f"SELECT count(*) > {RECENT_ARTICLES} FROM own") == [(True,)]:
        rows = index.run(shared.format(counted, f"identity IN ({numbers(r[0] for r in rows)})"))
    known = identities_by_hash(index, [row[0] for row in rows])
    return Page([Ranked(known[own], n) for own, n, _ in rows if own in known], total, window)
