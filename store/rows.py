"""Tagged documents as rows of the tag pass's tables, and back."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

import pyarrow as pa

from ..knowledge.tagged import SentenceRange, TaggedDocument
from ..text.records import Article, Document, Mention, Reject, Sentence
from . import ids
from .prints import identifying_text, print_of
from .records import KnownRecords, Sighting, link_hashes
from .schemas import SCHEMAS, TAG_TABLES

Row = dict[str, Any]

_MENTION_FIELDS = [
    name for name in Mention.__dataclass_fields__ if name not in ("parent", "entity_id", "link")
]
# The columns that the resolve pass reads.
TAGGED_COLUMNS = {
    "documents": ["doc_key", *Document.__dataclass_fields__],
    "sentences": ["doc_key", *SentenceRange._fields],
    "mentions": ["doc_key", "mention_id", "parent_id", "entity_id", *_MENTION_FIELDS],
}


class StoredDocument(NamedTuple):
    doc_key: str
    tagged: TaggedDocument
    mention_ids: list[str]
    entity_ids: list[str]


def tag_tables(
    articles: Sequence[Article],
    rejects: Sequence[Reject],
    *,
    config_id: str,
    run_id: str,
    words: bool,
    sightings: Sequence[Sighting] = (),
    known: KnownRecords | None = None,
) -> dict[str, pa.Table]:
    """The commit fills in `arrival`."""
    rows: dict[str, list[Row]] = {name: [] for name in TAG_TABLES}
    for article in articles:
        document = article.document
        links = link_hashes(document)
        key = (known or KnownRecords()).doc_key(document, links["record_hash"] or 0)
        text_hash = ids.digest(document.text)
        row = {
            **vars_of(document),
            **print_of(identifying_text(document))._asdict(),
            **links,
            "doc_key": key,
            "run_id": run_id,
            "config_id": config_id,
            "text_hash": text_hash,
            "content_hash": ids.digest(document.title or "", text_hash),
            "arrival": 0,
            "replaced": False,
        }
        for table in ("documents", "_records", "_prints"):
            rows[table].append(row)
        rows["sentences"] += [_sentence_row(key, each, words) for each in article.sentences]
        rows["mentions"] += _mention_rows(row, article.mentions)
    rows["_sightings"] = [each._asdict() for each in sightings]
    for reject in rejects:
        rows["rejects"].append(vars_of(reject) | {"run_id": run_id})
        if reject.text and reject.position is not None:
            rows["_prints"].append(vars_of(reject) | print_of(reject.text)._asdict())
    return as_tables(rows)


def as_tables(rows: Mapping[str, list[Row]]) -> dict[str, pa.Table]:
    """Each table takes the columns that it has."""
    return {name: pa.Table.from_pylist(own, SCHEMAS[name]) for name, own in rows.items()}


def stored_documents(tables: Mapping[str, pa.Table]) -> Iterator[StoredDocument]:
    """The documents of these rows, which must have `TAGGED_COLUMNS`."""
    sentences, mentions = defaultdict(list), defaultdict(list)
    columns = tables["sentences"].select(TAGGED_COLUMNS["sentences"]).to_pydict().values()
    for key, *place in zip(*columns, strict=True):
        sentences[key].append(SentenceRange(*place))
    for row in tables["mentions"].select(TAGGED_COLUMNS["mentions"]).to_pylist():
        mentions[row["doc_key"]].append(row)
    for row in tables["documents"].select(TAGGED_COLUMNS["documents"]).to_pylist():
        key = row.pop("doc_key")
        own = mentions[key]
        yield StoredDocument(
            key,
            TaggedDocument(Document(**row), sentences[key], _mentions(own)),
            [each["mention_id"] for each in own],
            [each["entity_id"] for each in own],
        )


def entity_id_of(mention: Mention) -> str:
    """Equal values are one entity, however they are written."""
    return ids.entity_id(mention.label, mention.value or mention.text)


def vars_of(record: Any) -> Row:
    return {name: getattr(record, name) for name in record.__dataclass_fields__}


def _sentence_row(doc_key: str, sentence: Sentence, words: bool) -> Row:
    starts, ends = sentence.starts, sentence.ends
    if heads := sentence.word_heads:
        starts = [sentence.starts[head] for head in heads]
        ends = [sentence.ends[head - 1] for head in [*heads[1:], 0]]
    return {
        "doc_key": doc_key,
        "field": sentence.field,
        "sentence_index": sentence.index,
        "start_char": starts[0],
        "end_char": ends[-1],
        "word_starts": starts if words else None,
        "word_ends": ends if words else None,
    }


def _mention_rows(document: Row, mentions: Sequence[Mention]) -> Iterator[Row]:
    shared = {name: document[name] for name in ("doc_key", "doc_id", "lang", "published", "run_id")}
    mention_ids = [
        ids.mention_id(document["doc_key"], each.field, each.start_char, each.end_char, each.label)
        for each in mentions
    ]
    entity_ids = [*map(entity_id_of, mentions)]
    for mention, mention_id, entity_id in zip(mentions, mention_ids, entity_ids, strict=True):
        yield {
            **shared,
            **vars_of(mention),
            "mention_id": mention_id,
            "parent_id": None if mention.parent is None else mention_ids[mention.parent],
            "entity_id": entity_id,
            "refers_to": None if mention.refers_to is None else entity_ids[mention.refers_to],
        }


def _mentions(rows: Sequence[Row]) -> list[Mention]:
    """A stored reference names an entity, so it is taken to mean that name's first mention."""
    by_id = {row["mention_id"]: index for index, row in enumerate(rows)}
    first: dict[str, int] = {}
    for index, row in enumerate(rows):
        if row["parent_id"] is None:
            first.setdefault(row["entity_id"], index)
    mentions = []
    for row in rows:
        stated = {name: row[name] for name in _MENTION_FIELDS}
        stated.update(parent=by_id.get(row["parent_id"]), refers_to=first.get(row["refers_to"]))
        mentions.append(Mention(**stated))
    return mentions
