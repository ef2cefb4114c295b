"""Tagged documents as rows of the part tables. The commit fills in `run_id` and `arrival`."""

from collections.abc import Iterator, Sequence
from dataclasses import asdict
from typing import Any

import pyarrow as pa

from ..text.language import lacks_diacritics
from ..text.records import Article, Document, Mention, Reject, Sentence
from . import ids
from .schemas import PART_TABLES, SCHEMAS

Row = dict[str, Any]


def part_tables(
    articles: Sequence[Article], rejects: Sequence[Reject], *, config_id: str, words: bool
) -> dict[str, pa.Table]:
    rows: dict[str, list[Row]] = {name: [] for name in PART_TABLES}
    for article in articles:
        document = article.document
        key = ids.doc_key(document)
        shared = {"doc_key": key, "run_id": "", **_fields(document)}
        hashed = {"text_hash": ids.digest(document.text), "config_id": config_id}
        rows["documents"].append(shared | hashed)
        traits = {"print_hash": ids.print_hash(document), "plain": lacks_diacritics(document.text)}
        traits["content_hash"] = ids.digest(document.title or "", hashed["text_hash"])
        rows["_records"].append(shared | traits | {"arrival": 0, "replaced": False})
        rows["sentences"] += [_sentence_row(key, each, words) for each in article.sentences]
        rows["mentions"] += _mention_rows(shared, article.mentions)
    rows["rejects"] = [asdict(reject) | {"run_id": ""} for reject in rejects]
    return {name: pa.Table.from_pylist(rows[name], SCHEMAS[name]) for name in PART_TABLES}


def _fields(record: Document | Mention) -> Row:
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
    mention_ids = [
        ids.mention_id(document["doc_key"], each.field, each.start_char, each.end_char, each.label)
        for each in mentions
    ]
    # Equal values are one entity, however they are written.
    entity_ids = [ids.entity_id(each.label, each.value or each.text) for each in mentions]
    for mention, mention_id, entity_id in zip(mentions, mention_ids, entity_ids, strict=True):
        yield {
            **document,
            **_fields(mention),
            "mention_id": mention_id,
            "parent_id": None if mention.parent is None else mention_ids[mention.parent],
            "entity_id": entity_id,
            "refers_to": None if mention.refers_to is None else entity_ids[mention.refers_to],
        }
