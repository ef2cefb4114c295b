"""All that the archive says of one identity, with the passages that say it."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date, datetime
from typing import Any

from ..text.normalize import visible
from .articles import Article, read_articles
from .index import Index
from .news import Ranked, Selection
from .passages import Passage, quotation, sentence_around, sentence_of
from .search import Identity, identities_by_hash, identity_by_id

# Neighbours are counted in this many of the latest articles, which bounds the time that it takes.
RECENT_ARTICLES = 2000
PAGE_SIZE = 15
_POSTS = 6
_NEIGHBOURS = 12
_QUOTES = 5
_SENTENCES = 6
_LEADS = 3
_LEAD_CANDIDATES = 12
_LATEST_FIRST = "published DESC NULLS LAST, doc DESC"
_QUOTE_ORDER = f"{_LATEST_FIRST}, field, start_char"


@dataclass(frozen=True, slots=True)
class Post:
    person: Identity
    title: str
    organisation: Identity | None
    status: str
    """As the latest article has it."""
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
    posts: list[Post]
    """Those that a person holds, or that people hold in an organisation."""
    neighbours: list[Ranked]
    neighbours_are_recent: bool
    """Whether they were counted in only the latest `RECENT_ARTICLES`."""
    quotes: list[Passage]
    sentences: list[Passage]


def profile(index: Index, identity: Identity) -> Profile:
    family = index.family(identity.identity_id)
    _gather(index, family, Selection())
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
    posts, neighbours = _posts(index, family), _neighbours(index, family)
    quotes = index.run(
        f"""WITH latest AS (
            FROM said JOIN own USING (doc) WHERE identity IN ({family}) ORDER BY {_QUOTE_ORDER}
            LIMIT {RECENT_ARTICLES}
        )
        SELECT doc, field, start_char FROM latest
        QUALIFY row_number() OVER (PARTITION BY words ORDER BY {_QUOTE_ORDER}) = 1
        ORDER BY {_QUOTE_ORDER} LIMIT {_QUOTES}"""
    )
    latest = _latest(index, _SENTENCES)
    read = read_articles(
        index,
        {*latest, *(each["doc"] for each in posts)},
        without_names=[doc for doc, *_ in quotes],
    )
    others = [each[side] for each in posts for side in ("person", "organisation") if each[side]]
    known = identities_by_hash(index, {*others, *neighbours})
    own = _hashes(index, identity)
    return Profile(
        identity=identity,
        part_of=identity_by_id(index, identity.part_of) if identity.part_of else None,
        successor=identity_by_id(index, identity.successor_id) if identity.successor_id else None,
        mention_count=mentions,
        story_count=stories,
        first_seen=first_seen,
        last_seen=last_seen,
        undated_stories=undated,
        weeks=weeks,
        posts=[_post(each, known, read[each["doc"]]) for each in posts if each["person"] in known],
        neighbours=[
            Ranked(known[each], count) for each, count in neighbours.items() if each in known
        ],
        neighbours_are_recent=articles > RECENT_ARTICLES,
        quotes=[
            quotation(read[doc], each)
            for doc, *place in quotes
            for each in read[doc].quotes
            if [each.field, each.start] == place
        ],
        sentences=[_evidence(read[doc], own) for doc in latest],
    )


def stories_of(
    index: Index, identity: Identity, selection: Selection, *, beside: Identity | None, page: int
) -> tuple[int, list[Passage]]:
    """How many stories name an identity, and a sentence from each on one page, the latest first."""
    _gather(index, index.family(identity.identity_id), selection)
    index.run("DELETE FROM own WHERE mentions = 0")
    if beside:
        index.run(
            f"""DELETE FROM own WHERE doc NOT IN (SELECT doc FROM appearances
            WHERE mentions > 0 AND identity IN ({index.family(beside.identity_id)}))"""
        )
    ((count,),) = index.run("SELECT count(DISTINCT story) FROM own")
    docs = _latest(index, PAGE_SIZE, min(count, (page - 1) * PAGE_SIZE))
    read, wanted = read_articles(index, docs), _hashes(index, identity, beside)
    return count, [_evidence(read[doc], wanted) for doc in docs]


def lead_stories(
    index: Index, candidates: Sequence[Ranked], selection: Selection
) -> list[tuple[Ranked, Passage]]:
    """The first few, each with its latest sentence. One in the same story as another is skipped."""
    leads: dict[int, Ranked] = {}
    taken: set[int] = set()
    for each in candidates[:_LEAD_CANDIDATES]:
        (own,) = _hashes(index, each.identity)
        if len(leads) == _LEADS or own in taken:
            continue
        _gather(index, index.family(each.identity.identity_id), selection)
        for doc in _latest(index, 1):
            rows = index.run("SELECT identity FROM appearances WHERE doc = ?", [doc])
            named = {identity for (identity,) in rows}
            if named.isdisjoint(_hashes(index, *(lead.identity for lead in leads.values()))):
                leads[doc] = each
                taken |= named
    read = read_articles(index, leads)
    return [
        (each, _evidence(read[doc], _hashes(index, each.identity))) for doc, each in leads.items()
    ]


def usual_posts(index: Index, people: Sequence[Identity]) -> dict[str, str]:
    """By id, each one's commonest post, to tell namesakes apart."""
    rows = index.run(
        """WITH people AS (SELECT unnest(?::TEXT[]) AS identity_id)
        SELECT identity_id, title, organisation
        FROM held JOIN people ON identity = hash(identity_id)
        GROUP BY identity_id, title, organisation QUALIFY row_number() OVER (
            PARTITION BY identity_id ORDER BY count(*) DESC, organisation, title DESC
        ) = 1""",
        [[each.identity_id for each in people]],
    )
    bodies = identities_by_hash(index, [body for *_, body in rows if body])
    names = {key: body.name for key, body in bodies.items()}
    return {
        identity_id: ", ".join(filter(None, [visible(title), names.get(body)]))
        for identity_id, title, body in rows
    }


def _hashes(index: Index, *identities: Identity | None) -> list[int]:
    ids = [each.identity_id for each in identities if each]
    hashes = index.hashes(ids)
    return [hashes[each] for each in ids]


def _gather(index: Index, family: str, selection: Selection) -> None:
    """Make the table `own`, of the articles that name an identity."""
    chosen, parameters = selection.as_sql()
    index.run(
        f"""CREATE OR REPLACE TEMP TABLE own AS
        SELECT doc, story, published, mentions FROM articles JOIN (
            SELECT doc, sum(mentions)::INTEGER AS mentions FROM appearances
            WHERE identity IN ({family}) GROUP BY doc
        ) USING (doc) WHERE {chosen}""",
        parameters,
    )


def _latest(index: Index, count: int, skipped: int = 0) -> list[int]:
    """An article of each story. Those with the name only in a byline, or the like, come last."""
    order = f"mentions = 0, {_LATEST_FIRST}"
    rows = index.run(
        f"""WITH stories AS (
            SELECT story FROM own GROUP BY story ORDER BY max(mentions) = 0,
                max(published) DESC NULLS LAST, story LIMIT {count:d} OFFSET {skipped:d}
        )
        SELECT doc FROM own SEMI JOIN stories USING (story)
        QUALIFY row_number() OVER (PARTITION BY story ORDER BY {order}) = 1 ORDER BY {order}"""
    )
    return [doc for (doc,) in rows]


def _neighbours(index: Index, family: str) -> dict[int, int]:
    rows = index.run(
        f"""WITH recent AS (
            SELECT doc, story FROM own WHERE mentions > 0
            ORDER BY {_LATEST_FIRST} LIMIT {RECENT_ARTICLES}
        )
        SELECT coalesce(heir, identity) AS other, count(DISTINCT story) AS stories
        FROM appearances JOIN recent USING (doc) LEFT JOIN heirs USING (identity)
        WHERE mentions > 0 AND other NOT IN ({family}) GROUP BY other
        ORDER BY stories DESC, sum(mentions) DESC, other LIMIT {_NEIGHBOURS}"""
    )
    return dict(rows)


def _posts(index: Index, family: str) -> list[dict[str, Any]]:
    """The posts that most stories state, each with its latest statement."""
    return index.rows(
        f"""WITH stated AS (
            SELECT coalesce(person.heir, held.identity) AS person,
                coalesce(body.heir, held.organisation) AS organisation,
                doc, story, published, title, held.rowid AS statement
            FROM held JOIN own USING (doc)
            LEFT JOIN heirs person ON person.identity = held.identity
            LEFT JOIN heirs body ON body.identity = held.organisation
            WHERE held.identity IN ({family}) OR held.organisation IN ({family})
        ), commonest AS (
            SELECT person, organisation, count(DISTINCT story) AS stories,
                max((coalesce(published, '-infinity'), doc, statement)) AS latest
            FROM stated GROUP BY person, organisation, lower(title)
            ORDER BY stories DESC, latest DESC LIMIT {_POSTS}
        )
        SELECT person, commonest.organisation, stories, doc, title, status, mention_id
        FROM commonest JOIN held ON held.rowid = latest[3] ORDER BY stories DESC, latest DESC"""
    )


def _post(row: dict[str, Any], known: dict[int, Identity], article: Article) -> Post:
    person = next(name for name in article.names if name.mention_id == row["mention_id"])
    bodies = [
        name for name in article.names if name.identity and name.identity == row["organisation"]
    ]
    return Post(
        person=known[row["person"]],
        title=visible(row["title"]),
        organisation=known.get(row["organisation"]),
        status=row["status"],
        stories=row["stories"],
        evidence=sentence_around(article, person, bodies),
    )


def _evidence(article: Article, wanted: Sequence[int]) -> Passage:
    """The first sentence with all the names, or else with the first. The title is shown anyway."""
    names = [name for name in article.names if name.identity in wanted]
    own = [name for name in names if name.identity == wanted[0]]
    own.sort(key=lambda name: (not name.counted, name.field == "title"))
    others = {
        sentence_of(article, name) for name in names[:200] if name.identity != own[0].identity
    }
    shared = (name for name in own[:200] if others and sentence_of(article, name) in others)
    return sentence_around(article, next(shared, own[0]), names)
