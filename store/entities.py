"""Builds `entities/` from each part's counts, so that a night rereads only the parts it changed."""

import pyarrow as pa
import pyarrow.compute as pc

from ..text.normalize import normalize
from . import ids
from .arrow import among, look_up, strings, with_column
from .folder import Change
from .parts import part_key, part_numbers
from .schemas import SCHEMAS

ENTITIES = "entities/all"
_MAX_ALIASES = 20
_SUMS = [
    ("mention_count", "sum"),
    ("document_count", "sum"),
    ("first_seen", "min"),
    ("last_seen", "max"),
]


def rebuild_entities(change: Change) -> None:
    change.put(ENTITIES, _entities(_current_counts(change)))
    change.note(entities_stale=False)


def _current_counts(change: Change) -> pa.Table:
    """All parts' counts. Each file is named after what it was counted from."""
    prints = {
        part: change.read(part_key("_records", part), ["doc_key", "print_hash", "replaced"])
        for part in part_numbers(change)
    }
    reprints = _reprints(list(prints.values()))
    unused = set(change.keys("_names"))
    for part, records in prints.items():
        own = records["doc_key"].filter(among(records, "doc_key", reprints))
        mentions = part_key("mentions", part)
        basis = ids.digest(change.manifest.files[mentions], *sorted(own.to_pylist()))
        key = f"{part_key('_names', part)}-{basis}"
        if key not in unused:
            change.put(key, _count_names(change.read(mentions, _MENTION_COLUMNS), own))
        unused.discard(key)
    for key in unused:
        change.drop(key)
    return change.read("_names")


def _reprints(parts: list[pa.Table]) -> pa.Array:
    """Every copy of a text but the one with the least `doc_key`, whichever arrived first."""
    if not parts:
        return strings([])
    records = pa.concat_tables(parts)
    records = records.filter(pc.invert(records["replaced"]))
    originals = records.group_by("print_hash").aggregate([("doc_key", "min")])["doc_key_min"]
    keys = records["doc_key"].filter(pc.invert(among(records, "doc_key", originals)))
    return keys.combine_chunks()


_MENTION_COLUMNS = ["doc_key", "entity_id", "label", "text", "published"]


def _count_names(mentions: pa.Table, reprints: pa.ChunkedArray) -> pa.Table:
    """A row for each spelling of each entity. Reprints add their dates, but no counts."""
    spellings = pc.unique(mentions["text"])
    tidy = strings(" ".join(normalize(text).text.split()) for text in spellings.to_pylist())
    counted = pc.invert(among(mentions, "doc_key", reprints))
    pair = pc.binary_join_element_wise(mentions["doc_key"], mentions["entity_id"], "")
    first_in_document = pc.equal(pc.index_in(pair, pair), pa.arange(0, len(pair)))
    rows = pa.table(
        {
            "entity_id": mentions["entity_id"],
            "label": mentions["label"],
            "text": look_up(mentions["text"], spellings, tidy),
            "mention_count": counted.cast(pa.int64()),
            "document_count": pc.and_(counted, first_in_document).cast(pa.int64()),
            "first_seen": mentions["published"],
            "last_seen": mentions["published"],
        }
    )
    return _summed(rows, ["entity_id", "label", "text"]).select(SCHEMAS["_names"].names)


def _summed(rows: pa.Table, keys: list[str], *more: tuple[str, str]) -> pa.Table:
    """Groups and their members keep their order."""
    sums = [*_SUMS, *more]
    grouped = rows.group_by(keys, use_threads=False).aggregate(sums)
    return grouped.rename_columns({f"{column}_{how}": column for column, how in sums})


def _entities(counts: pa.Table) -> pa.Table:
    spellings = _summed(counts, ["entity_id", "label", "text"]).sort_by(
        [("entity_id", "ascending"), ("mention_count", "descending"), ("text", "ascending")]
    )
    rows = _summed(spellings, ["entity_id", "label"], ("text", "list")).sort_by("entity_id")
    # A name in a reprint's own headline is not counted, yet it was seen.
    for column in ("mention_count", "document_count"):
        rows = with_column(rows, column, pc.max_element_wise(rows[column], 1))
    columns = {
        **{name: rows[name] for name in rows.column_names},
        "canonical_id": rows["entity_id"],
        "name": pc.list_element(rows["text"], 0),
        "aliases": pc.list_slice(rows["text"], 1, 1 + _MAX_ALIASES),
        "kb_id": pa.nulls(rows.num_rows, pa.string()),
    }
    return pa.table({name: columns[name] for name in SCHEMAS["entities"].names})
