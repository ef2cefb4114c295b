"""Fills an output folder with made-up mentions, far faster than tagging could."""

from pathlib import Path
from string import ascii_lowercase
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from nerbeam.store import ids
from nerbeam.store.entities import rebuild_entities
from nerbeam.store.folder import open_for_writing
from nerbeam.store.parts import PartAppender
from nerbeam.store.schemas import PART_TABLES, SCHEMAS
from nerbeam.store.storage import Storage

_PER_DOCUMENT = 25
_PER_PART = 200_000
_NAMES = 1_200_000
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


def _table(name: str, size: int, **columns: Any) -> pa.Table:
    def filler(field: pa.Field) -> pa.Array:
        value = None if field.nullable else {pa.string(): "", pa.bool_(): False}.get(field.type, 0)
        return pa.repeat(pa.scalar(value, field.type), size)

    schema = SCHEMAS[name]
    return pa.table([columns.get(each.name, filler(each)) for each in schema], schema=schema)


def fill_folder(output: Path, mentions: int) -> tuple[int, int]:
    """Names follow Zipf's law. Returns the counts of mentions and entities."""
    rng = np.random.default_rng(0)
    named = [
        (label, shape.format(number) + ("" if variant >= 15 else ascii_lowercase[variant]))
        for number in range(_NAMES // len(_SHAPES))
        for variant, (label, shape) in enumerate(_SHAPES)
    ]
    labels, texts = (pa.array(column) for column in zip(*named, strict=True))
    entity_ids = pa.array(ids.digest("entity", label, text.lower()) for label, text in named)
    count = _PER_PART // _PER_DOCUMENT
    with open_for_writing(Storage(), str(output)) as folder:
        with folder.commit(ids.new_run_id()) as change:
            for part in range(mentions // _PER_PART):
                keys = pa.array(ids.digest(part, number) for number in range(count))
                chosen = (_NAMES ** rng.random(_PER_PART)).astype(int) - 1
                tables = {name: SCHEMAS[name].empty_table() for name in PART_TABLES}
                plain = pa.array(rng.random(count) < 0.3)
                tables["documents"] = _table("documents", count, doc_key=keys)
                tables["_records"] = _table(
                    "_records", count, doc_key=keys, doc_id=keys, print_hash=keys, plain=plain
                )
                tables["mentions"] = _table(
                    "mentions",
                    _PER_PART,
                    doc_key=pc.take(keys, np.arange(_PER_PART) // _PER_DOCUMENT),
                    entity_id=entity_ids.take(chosen),
                    label=labels.take(chosen),
                    text=texts.take(chosen),
                )
                with PartAppender(change) as appender:
                    appender.append(tables)
            rebuild_entities(change)
        stored = sum(map(len, folder.scan("mentions", ["label"])))
        return stored, len(folder.read("entities", ["label"]))
