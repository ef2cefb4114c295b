"""Reads whole articles with their names and quotations. Offsets are into the stored fields."""

from collections import defaultdict
from collections.abc import Collection
from dataclasses import dataclass
from datetime import datetime
from typing import Any, NamedTuple

from ..text.normalize import visible
from ..text.records import FIELDS
from .index import Index
from .literals import numbers
from .places import Place, read_places

_HEADLINE_CHARACTERS = 90


@dataclass(frozen=True, slots=True)
class Source:
    """The article in which something was found."""

    doc_key: str
    doc_id: str
    headline: str
    published: datetime | None
    lang: str
    url: str | None


class Name(NamedTuple):
    field: str
    start: int
    end: int
    mention_id: str
    label: str
    identity: int | None
    """The hash of the identity that it now stands for. None for a value, such as a date."""
    role: str | None
    counted: bool


class Stretch(NamedTuple):
    field: str
    start: int
    end: int
    speaker_mention_id: str | None = None


@dataclass(frozen=True, slots=True)
class Article:
    source: Source
    fields: dict[str, str]
    names: list[Name]
    """In the order of reading, and a name before those inside it."""
    sentences: list[Stretch]
    quotes: list[Stretch]


_COLUMNS = {
    "documents": ["doc_id", "url", *FIELDS],
    "sentences": ["field", "start_char", "end_char"],
    "quotes": ["field", "start_char", "end_char", "speaker_mention_id"],
    "mentions": ["field", "start_char", "end_char", "mention_id", "label"],
    "links": ["mention_id", "label", "identity_id", "role", "counted"],
}


def article_by_key(index: Index, doc_key: str) -> Article | None:
    docs = [doc for (doc,) in index.run("SELECT doc FROM articles WHERE doc_key = ?", [doc_key])]
    return next(iter(read_articles(index, docs).values()), None)


def read_articles(
    index: Index, docs: Collection[int], *, without_names: Collection[int] = ()
) -> dict[int, Article]:
    """The articles of `without_names` are read too, and more quickly."""
    named, docs = set(docs), {*docs, *without_names}
    among = f"WHERE doc IN ({numbers(docs)})"
    heads = {
        doc: head
        for doc, *head in index.run(f"SELECT doc, doc_key, published, lang FROM articles {among}")
    }
    wanted = defaultdict(list)
    for doc, table, first, last in index.run(f"FROM places {among} ORDER BY doc"):
        if doc in named or table not in ("mentions", "links"):
            wanted[table, doc >> 32].append(Place(heads[doc][0], first, last))
    rows: dict[str, dict[str, list[Any]]] = defaultdict(lambda: defaultdict(list))
    identity_ids = set()
    for table, doc_key, row in read_places(index.snapshot, wanted, _COLUMNS):
        rows[doc_key][table].append(row)
        if table == "links":
            identity_ids.add(row[2])
    hashes = index.hashes([*identity_ids - {None}])
    return {
        doc: _article(doc_key, index.moment(published), lang, rows[doc_key], hashes)
        for doc, (doc_key, published, lang) in heads.items()
    }


def _article(
    doc_key: str,
    published: datetime | None,
    lang: str,
    rows: dict[str, list[Any]],
    hashes: dict[str, int],
) -> Article:
    doc_id, url, *texts = rows["documents"][0]
    fields = {field: text for field, text in zip(FIELDS, texts, strict=True) if text}
    links = {mention_id: link for mention_id, *link in rows["links"]}
    names = []
    for field, start, end, mention_id, tagged_as in rows["mentions"]:
        label, identity_id, role, counted = links.get(mention_id, (tagged_as, None, None, False))
        is_dropped = mention_id in links and not identity_id
        if not is_dropped:
            identity = hashes.get(identity_id)
            names.append(Name(field, start, end, mention_id, label, identity, role, counted))
    sentences, quotes = (
        sorted((Stretch(*row) for row in rows[table]), key=_place)
        for table in ("sentences", "quotes")
    )
    headline = visible(fields.get("title", "")) or _opening(fields, sentences) or doc_id
    source = Source(doc_key, doc_id, headline, published, lang, url)
    return Article(source, fields, sorted(names, key=_place), sentences, quotes)


def _place(each: Name | Stretch) -> tuple[int, int, int]:
    return FIELDS.index(each.field), each.start, -each.end


def _opening(fields: dict[str, str], sentences: list[Stretch]) -> str:
    text = "".join(visible(fields[each.field][each.start : each.end]) for each in sentences[:1])
    if len(text) <= _HEADLINE_CHARACTERS:
        return text
    return text[:_HEADLINE_CHARACTERS].rsplit(" ", 1)[0] + "…"
