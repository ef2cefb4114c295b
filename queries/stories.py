"""The stories that name an identity, each by one of its sentences."""

from collections.abc import Sequence
from typing import NamedTuple

from .articles import Article, read_articles
from .index import Index
from .literals import numbers
from .news import Ranked, Selection
from .paging import Page, Window
from .passages import Passage, sentence_around, sentence_of
from .search import Identity

LATEST_FIRST = "published DESC NULLS LAST, doc DESC"
_LEADS = 3
_LEAD_CANDIDATES = 12


class Narrowing(NamedTuple):
    beside: Identity | None = None
    tenure_id: str | None = None
    title: str | None = None
    event: str | None = None
    """A type, of which the identity is the subject."""
    joined_by: str | None = None


def stories_of(
    index: Index, identity: Identity, selection: Selection, only: Narrowing, window: Window
) -> Page[Passage]:
    family = gather(index, identity, selection)
    facts = {
        "held WHERE tenure_id = ?": only.tenure_id,
        "held WHERE lower(title) = lower(?)": only.title,
        "happenings WHERE type = ?": only.event,
        "appearances WHERE joined_by = ?": only.joined_by,
    }
    for test, value in facts.items():
        if value:
            stating = f"SELECT doc FROM {test} AND identity IN ({family})"
            index.run(f"DELETE FROM own WHERE doc NOT IN ({stating})", [value])
    if not any(facts.values()):
        index.run("DELETE FROM own WHERE mentions = 0")
    if only.beside:
        index.run(
            f"""DELETE FROM own WHERE doc NOT IN (SELECT doc FROM appearances
            WHERE mentions > 0 AND identity IN ({index.family(only.beside.identity_id)}))"""
        )
    ((count,),) = index.run("SELECT count(DISTINCT story) FROM own")
    named = [each for each in (identity, only.beside) if each]
    return Page(latest_passages(index, named, window), count, window)


def lead_stories(
    index: Index, candidates: Sequence[Ranked], selection: Selection
) -> list[tuple[Ranked, Passage]]:
    """The first few, each with its latest sentence. One in the same story as another is skipped."""
    leads: dict[int, Ranked] = {}
    taken: set[int] = set()
    for each in candidates[:_LEAD_CANDIDATES]:
        (own,) = _hashes(index, [each.identity])
        if len(leads) == _LEADS or own in taken:
            continue
        gather(index, each.identity, selection)
        for doc in _latest(index, Window(1)):
            rows = index.run("SELECT identity FROM appearances WHERE doc = ?", [doc])
            named = {identity for (identity,) in rows}
            if named.isdisjoint(_hashes(index, [lead.identity for lead in leads.values()])):
                leads[doc] = each
                taken |= named
    read = read_articles(index, leads)
    return [
        (each, _evidence(read[doc], _hashes(index, [each.identity]))) for doc, each in leads.items()
    ]


def example_passages(index: Index, identities: Sequence[Identity]) -> dict[str, Passage]:
    """By id, a sentence from the article that says most about each."""
    hashes = dict(zip(_hashes(index, identities), identities, strict=True))
    docs = dict(
        index.run(
            f"""SELECT identity, arg_max(doc, (mentions, doc)) FROM appearances
            WHERE identity IN ({numbers(hashes)}) GROUP BY ALL"""
        )
    )
    read = read_articles(index, docs.values())
    return {hashes[own].identity_id: _evidence(read[doc], [own]) for own, doc in docs.items()}


def gather(index: Index, identity: Identity, selection: Selection) -> str:
    """Make the table `own`, of the articles that name an identity. Gives its `Index.family`."""
    family, (chosen, parameters) = index.family(identity.identity_id), selection.as_sql()
    index.run(
        f"""CREATE OR REPLACE TEMP TABLE own AS
        SELECT doc, story, published, mentions, joined_by FROM articles JOIN (
            SELECT doc, sum(mentions)::INTEGER AS mentions, min(joined_by) AS joined_by
            FROM appearances WHERE identity IN ({family}) GROUP BY doc
        ) USING (doc) WHERE {chosen}""",
        parameters,
    )
    return family


def latest_passages(index: Index, named: Sequence[Identity], window: Window) -> list[Passage]:
    """Of the stories in `own`."""
    docs = _latest(index, window)
    read, wanted = read_articles(index, docs), _hashes(index, named)
    return [_evidence(read[doc], wanted) for doc in docs]


def _hashes(index: Index, identities: Sequence[Identity]) -> list[int]:
    hashes = index.hashes([each.identity_id for each in identities])
    return [hashes[each.identity_id] for each in identities]


def _latest(index: Index, window: Window) -> list[int]:
    """An article of each story. Those with the name only in a byline, or the like, come last."""
    order = f"mentions = 0, {LATEST_FIRST}"
    rows = index.run(
        f"""WITH stories AS (
            SELECT story FROM own GROUP BY story
            ORDER BY max(mentions) = 0, max(published) DESC NULLS LAST, story {window.as_sql()}
        )
        SELECT doc FROM own SEMI JOIN stories USING (story)
        QUALIFY row_number() OVER (PARTITION BY story ORDER BY {order}) = 1 ORDER BY {order}"""
    )
    return [doc for (doc,) in rows]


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
