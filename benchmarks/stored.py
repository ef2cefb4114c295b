"""Fills an output folder with made-up mentions, far faster than tagging could."""

from itertools import cycle, islice
from pathlib import Path
from string import ascii_lowercase
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from nerbeam.knowledge.corrections.rules import name_hash
from nerbeam.knowledge.facts.events import EVENT_TYPES
from nerbeam.knowledge.identities.sense import named_sense
from nerbeam.knowledge.stories import SIGNATURE_BYTES
from nerbeam.store import ids
from nerbeam.store.folder import open_for_writing
from nerbeam.store.identities.rows import sense_columns, short_hash
from nerbeam.store.parts import PART_BYTES, PartAppender
from nerbeam.store.schemas import FACT_TABLES, SCHEMAS
from nerbeam.store.settling import settle
from nerbeam.store.storage import Storage
from nerbeam.transforms.resolving import choose_resolving

_SENTENCE_END = " có mặt. "
_FIRST_DAY = np.datetime64("2024-01-01", "us")
_DAYS_PER_PART = 14
_PER_PART = 200_000
_SHARDS_PER_PART = 100
_NAMES = 1_200_000
_ROLES = ("person", "speaker", "subject")
_SHAPES = [
    *[("PER", "Nguyễn Văn Ơn{}")] * 6,
    *[("PER", "Orla Venn{}")] * 3,
    *[("ORG", "Công ty Sao Mai{}")] * 4,
    *[("LOC", "Hòa Bình{}")] * 3,
    ("LOC", "xã Hòa Bình{}"),
    ("LOC", "Hoa Binh{}"),
    ("LOC", "TP. Sơn Tây{}"),
    ("MISC", "Cúp Vàng{}"),
]


def _table(name: str, size: int, /, **columns: Any) -> pa.Table:
    def filler(field: pa.Field) -> pa.Array:
        value = None if field.nullable else {pa.string(): "", pa.bool_(): False}.get(field.type, 0)
        return pa.repeat(pa.scalar(value, field.type), size)

    schema = SCHEMAS[name]
    arrays = [columns[each.name] if each.name in columns else filler(each) for each in schema]
    return pa.table(arrays, names=schema.names).cast(schema)


def fill_folder(output: Path, mentions: int, per_document: int = 25) -> dict[str, int]:
    """Names follow Zipf's law. Returns the numbers of mentions, entities and identities."""
    rng = np.random.default_rng(0)
    names, run_id = _names(), ids.new_run_id()
    with open_for_writing(Storage(), str(output)) as folder:
        with folder.commit(run_id) as change:
            with PartAppender(change, choose_resolving().resolve_id) as appender:
                for part in range(mentions // _PER_PART):
                    tables = _part(part, names, run_id, per_document, rng)
                    tables |= _statements(tables["mentions"])
                    appender.append(
                        {name: _shards(rows) for name, rows in tables.items()}, PART_BYTES
                    )
            settle(change)
        return {
            table: sum(map(len, folder.scan(table, ["label"])))
            for table in ("mentions", "entities", "identities")
        }


def _shards(rows: pa.Table) -> list[pa.Table]:
    """Row groups are as small as workers write them."""
    step = len(rows) // _SHARDS_PER_PART + 1
    return [rows.slice(start, step) for start in range(0, len(rows), step)]


def _statements(mentions: pa.Table) -> dict[str, pa.Table]:
    """Every tenth person holds a post in whatever is named next, is quoted, and has an event."""
    same = pc.equal(mentions["doc_key"][:-1], mentions["doc_key"][1:])
    at = pc.indices_nonzero(pc.and_(same, pc.equal(mentions["label"][:-1], "PER"))).to_numpy()[::10]
    people, count = mentions.take(at), len(at)
    columns = {
        **{name: people[name] for name in people.column_names},
        **dict.fromkeys([f"{role}_mention_id" for role in _ROLES], people["mention_id"]),
        **dict.fromkeys(["post_id", "quote_id", "event_id", "text"], people["mention_id"]),
        "organisation_mention_id": mentions["mention_id"].take(at + 1),
        "title": pa.repeat("giám đốc", count),
        "status": pa.repeat("current", count),
        "type": pa.array(islice(cycle(EVENT_TYPES), count)),
    }
    return {name: _table(name, count, **columns) for name in FACT_TABLES}


def _names() -> pa.Table:
    """Each name, with the columns that tagging and resolving would give it."""

    def described(label: str, text: str) -> dict[str, Any]:
        own = short_hash(label, text)
        return sense_columns(named_sense(label, text)) | {
            **dict.fromkeys(["text", "spelling", "shown"], text),
            **dict.fromkeys(["name_id", "spelling_id"], own),
            "entity_id": ids.digest("entity", label, text.lower()),
            "rank": 3,
            "name_hash": name_hash(label, text),
        }

    return pa.Table.from_pylist(
        [
            described(label, shape.format(number) + ascii_lowercase[variant] * (variant < 15))
            for number in range(_NAMES // len(_SHAPES))
            for variant, (label, shape) in enumerate(_SHAPES)
        ]
    )


def _part(
    part: int, names: pa.Table, run_id: str, per_document: int, rng: Any
) -> dict[str, pa.Table]:
    """Each sentence is one name and the same two words."""
    count = _PER_PART // per_document
    chosen = (_NAMES ** rng.random(_PER_PART)).astype(int) - 1
    named = names.take(chosen)
    widths = pc.utf8_length(named["text"]).to_numpy()
    ends = (widths + len(_SENTENCE_END)).reshape(count, -1).cumsum(1).ravel()
    starts = ends - widths - len(_SENTENCE_END)
    sentences = pc.binary_join_element_wise(named["text"], _SENTENCE_END, "").combine_chunks()
    bounds = np.arange(0, _PER_PART + 1, per_document, dtype=np.int32)
    keys = [ids.digest(part, number) for number in range(count)]
    days = part * _DAYS_PER_PART + rng.integers(_DAYS_PER_PART, size=count)
    documents = {
        **dict.fromkeys(["doc_key", "doc_id", "print_hash", "story_id"], pa.array(keys)),
        "doc": pa.array(int(key[:15], 16) for key in keys),
        "published": pa.array(_FIRST_DAY + days.astype("timedelta64[D]")),
        "lang": pa.repeat("vi", count),
        "source": pa.repeat(f"{part}.jsonl", count),
        "run_id": pa.repeat(run_id, count),
    }
    owners = np.arange(_PER_PART) // per_document
    mentions = {
        **{name: column.take(owners) for name, column in documents.items()},
        **{name: named[name] for name in named.column_names},
        "mention_id": pa.array(rng.bytes(16).hex() for _ in range(_PER_PART)),
        "field": pa.repeat("text", _PER_PART),
        "sentence_index": np.arange(_PER_PART) % per_document,
        "start_char": starts,
        "end_char": starts + widths,
        "role": pa.repeat("body", _PER_PART),
        "counted": pa.repeat(True, _PER_PART),
    }
    _, firsts, uses = np.unique(owners * _NAMES + chosen, return_index=True, return_counts=True)
    senses = {name: pc.take(column, firsts) for name, column in mentions.items()}
    signatures = [rng.bytes(SIGNATURE_BYTES) for _ in keys]
    hashes = {f"{name}_hash": rng.integers(1 << 62, size=count) for name in ("record", "id", "url")}
    text = pc.binary_join(pa.ListArray.from_arrays(bounds, sentences), "")
    return {
        "documents": _table("documents", count, **documents, text=text),
        "_records": _table("_records", count, **documents, **hashes),
        "_sightings": _table("_sightings", count, **hashes),
        "stories": _table("stories", count, **documents),
        "_resolved": _table(
            "_resolved",
            count,
            **documents,
            signature=signatures,
            corrections=[[]] * count,
            names=pa.ListArray.from_arrays(bounds, named["name_hash"].combine_chunks()),
        ),
        "sentences": _table("sentences", _PER_PART, **mentions | {"end_char": ends - 1}),
        "mentions": _table("mentions", _PER_PART, **mentions),
        "links": _table("links", _PER_PART, **mentions),
        "_senses": _table("_senses", len(uses), **senses, mention_count=uses),
    }
