"""The rows from which identities and stories are worked out, for one resolved document."""

import json
from collections import Counter
from collections.abc import Sequence
from functools import lru_cache
from typing import Any

from ...knowledge.base import Item
from ...knowledge.identities.evidence import Evidence
from ...knowledge.identities.meanings import Meaning
from ...knowledge.identities.sense import Sense, is_partial, item_sense
from ...knowledge.names import person_to_show
from ...knowledge.resolve import Resolution
from ...knowledge.tagged import TaggedDocument
from .. import ids
from .ids import first_id, item_id

Row = dict[str, Any]

# An identity shows the name of the highest rank that any article gives it, and then the commonest.
_BARE_ID, _PARTIAL, _MERGED_INTO, _WRITTEN, LISTED, _RENAMED = range(6)


def hidden_rows(
    doc_key: str, tagged: TaggedDocument, resolution: Resolution, *, rows_hash: int
) -> dict[str, list[Row]]:
    """`rows_hash` stands for all that an export sends of the document, but for its ids."""
    senses = _sense_rows(doc_key, tagged, resolution)
    summary = {
        "doc_key": doc_key,
        "doc": _number(doc_key),
        "published": tagged.document.published,
        "signature": resolution.signature,
        "story_id": own_story_id(doc_key),
        "corrections": [row.key for row in resolution.corrections],
        "senses_hash": short_hash(
            resolution.signature, tagged.document.published, *map(_settled, senses)
        ),
        "rows_hash": rows_hash,
        "names": resolution.correctable,
    }
    return {"_senses": senses, "_resolved": [summary]}


def own_story_id(doc_key: str) -> str:
    return ids.digest("story", doc_key)


def read_sense(stored: str) -> Sense:
    """Of an earlier format, only the name is known."""
    *fields, evidence = json.loads(stored)
    if len(evidence) != len(Evidence._fields):
        return Sense._make([*fields[:7], False, "", "", Evidence()])
    own = (tuple(each) if isinstance(each, list) else each for each in evidence)
    return Sense._make([*fields, Evidence._make(own)])


def _settled(row: Row) -> tuple[int | None, ...]:
    return row.get("name_id"), row["spelling_id"], row["mention_count"]


def is_counted(tagged: TaggedDocument, index: int, meaning: Meaning) -> bool:
    return bool(meaning.sense) and meaning.role == "body" and tagged.mentions[index].parent is None


def _sense_rows(doc_key: str, tagged: TaggedDocument, resolution: Resolution) -> list[Row]:
    """A row for each spelling of each sense, and for each item that the linked ones point to."""
    counts: Counter[tuple[str, Sense, str]] = Counter()
    firsts: dict[tuple[str, Sense, str], Meaning] = {}
    for index, meaning in enumerate(resolution.meanings):
        if meaning and meaning.sense:
            key = tagged.mentions[index].label, meaning.sense, meaning.spelling
            counts[key] += is_counted(tagged, index, meaning)
            firsts.setdefault(key, meaning)
    document = {"doc_key": doc_key, "doc": _number(doc_key)}
    rows = []
    for (label, sense, spelling), meaning in firsts.items():
        written = {
            "name_id": _name_id(label, spelling),
            "mention_count": counts[label, sense, spelling],
        }
        series = meaning.series and first_id(meaning.series.sense)
        described = _spelling_columns(
            sense, meaning.item, *_shown(meaning, sense), spelling, series
        )
        rows.append(described | document | written)
    for each in dict.fromkeys(filter(None, (each.series for each in firsts.values()))):
        rank = LISTED if each.item else _PARTIAL
        described = _spelling_columns(each.sense, each.item, each.name, rank, None)
        rows.append(described | document | {"mention_count": 0})
    for item in resolution.related:
        shown = (item.name, LISTED) if item.name else (item.kb_id, _BARE_ID)
        described = _spelling_columns(item_sense(item), item, *shown, None)
        rows.append(described | document | {"mention_count": 0})
    return rows


@lru_cache(maxsize=20_000)
def _spelling_columns(
    sense: Sense,
    item: Item | None,
    shown: str,
    rank: int,
    spelling: str | None,
    series: str | None = None,
) -> Row:
    own = sense_columns(sense)
    described = _item_columns(item) | {"shown": shown, "rank": rank, "spelling": spelling}
    if series:
        described["part_of"] = series
    return own | described | {"spelling_id": short_hash(own["sense_id"], *described.values())}


def _shown(meaning: Meaning, sense: Sense) -> tuple[str, int]:
    names: Sequence[tuple[int, str]] = [
        (_RENAMED, meaning.renamed),
        (LISTED, meaning.item.name if meaning.item else ""),
        (_MERGED_INTO, meaning.merged_into),
    ]
    for rank, name in names:
        if name:
            return name, rank
    written = person_to_show(meaning.spelling) if sense.label == "PER" else meaning.spelling
    return written, _PARTIAL if is_partial(sense) else _WRITTEN


@lru_cache(maxsize=20_000)
def sense_columns(sense: Sense) -> Row:
    stored = json.dumps(sense, ensure_ascii=False, separators=(",", ":"))
    return {
        "sense_id": short_hash(stored),
        "block_id": short_hash(sense.block),
        "bridge_id": short_hash(sense.bridge) if sense.bridge else None,
        "sense": stored,
        "identity_id": first_id(sense),
        "label": sense.label,
        "own_joined_by": sense.joined_by,
    }


def _item_columns(item: Item | None) -> Row:
    if item is None:
        return {}
    return {
        "kb_id": item.kb_id,
        "name_vi": item.name_vi,
        "name_en": item.name_en,
        "part_of": item_id(item.part_of) if item.part_of else None,
        "successor_id": item_id(item.successor_id) if item.successor_id else None,
    }


@lru_cache(maxsize=20_000)
def _name_id(label: str, spelling: str) -> int:
    return short_hash(label, spelling)


def short_hash(*parts: object) -> int:
    return _number(ids.digest(*parts))


def _number(hex_digits: str) -> int:
    """Whole numbers are far quicker than text to join by."""
    return int(hex_digits[:16], 16) >> 1
