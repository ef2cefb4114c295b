"""Builds `entities/` from the parts' counts, and notes which of its rows have changed."""

from collections.abc import Iterator

import pyarrow as pa
import pyarrow.compute as pc

from .arrow import among, look_up, only, strings, with_column, without
from .folder import Change
from .merges import Merge, find_merges
from .names import summed, total_counts, update_name_counts
from .schemas import SCHEMAS

ENTITIES = "entities/all"
_CHANGES = "_entity_changes/all"
_MAX_ALIASES = 20


def rebuild_entities(change: Change) -> None:
    update_name_counts(change)
    counts = total_counts(change.scan("_names"))
    acronyms = counts.filter(counts["defined_as"].is_valid())
    definitions = summed(acronyms, ["entity_id", "defined_as"])
    entities = _entities(counts)
    del counts
    entities = _merged(entities, find_merges(entities, definitions))
    _note_changes(change, entities)
    change.put(ENTITIES, entities)
    change.note(entities_stale=False, settled_run_id=change.manifest.run_id)


def _entities(counts: pa.Table) -> pa.Table:
    spellings = summed(counts, ["entity_id", "label", "text"]).sort_by(
        [("entity_id", "ascending"), ("mention_count", "descending"), ("text", "ascending")]
    )
    rows = summed(spellings, ["entity_id", "label"], ("text", "list")).sort_by("entity_id")
    # A name in a reprint's own headline is not counted, yet it was seen.
    for column in ("mention_count", "document_count"):
        rows = with_column(rows, column, pc.max_element_wise(rows[column], 1))
    linked = counts.filter(counts["kb_id"].is_valid()).group_by("entity_id")
    linked = linked.aggregate([("kb_id", "min"), ("kb_id", "max")])
    linked = linked.filter(pc.equal(linked["kb_id_min"], linked["kb_id_max"]))
    return pa.table(
        {
            **{name: rows[name] for name in rows.column_names if name != "text"},
            "name": pc.list_element(rows["text"], 0),
            "aliases": pc.list_slice(rows["text"], 1, 1 + _MAX_ALIASES),
            "kb_id": look_up(rows["entity_id"], linked["entity_id"], linked["kb_id_min"]),
        }
    )


def _merged(entities: pa.Table, merges: dict[str, Merge]) -> pa.Table:
    """With each member's `canonical_id`, and the members' names among the canonical's aliases."""
    own, members = entities["entity_id"], strings(merges)
    canonical = look_up(own, members, strings(each.canonical_id for each in merges.values()))
    rules = look_up(own, members, strings(each.rule for each in merges.values()))
    heads = only(entities, "entity_id", canonical.drop_null()).select(["entity_id", "aliases"])
    aliases = {row["entity_id"]: row["aliases"] for row in heads.to_pylist()}
    joined = only(entities, "entity_id", members).select(["entity_id", "name", "mention_count"])
    for row in joined.sort_by([("mention_count", "descending")]).to_pylist():
        aliases[merges[row["entity_id"]].canonical_id].append(row["name"])
    lists = pa.array([names[:_MAX_ALIASES] for names in aliases.values()], pa.list_(pa.string()))
    columns = {
        **{name: entities[name] for name in entities.column_names},
        "canonical_id": pc.coalesce(canonical, own),
        "merge_rule": rules,
        "aliases": pc.coalesce(look_up(own, strings(aliases), lists), entities["aliases"]),
    }
    return pa.table({name: columns[name] for name in SCHEMAS["entities"].names})


def _note_changes(change: Change, entities: pa.Table) -> None:
    """Keeps, for each entity that ever was, the last run that added, altered or removed it."""
    old = change.read(ENTITIES)
    same = pa.chunked_array(_unchanged_ids(old, entities), pa.string())
    ids = pa.chunked_array([*old["entity_id"].chunks, *entities["entity_id"].chunks], pa.string())
    changed = pc.unique(ids.filter(pc.invert(pc.is_in(ids, same))))
    with change.writer(_CHANGES) as writer:
        writer.write(without(change.read(_CHANGES), "entity_id", changed))
        run_ids = pa.repeat(change.manifest.run_id, len(changed))
        writer.write(pa.table({"entity_id": changed, "run_id": run_ids}))


def _unchanged_ids(old: pa.Table, new: pa.Table) -> Iterator[pa.Array]:
    # Both are sorted by id, so the rows that they share line up.
    old = only(old, "entity_id", new["entity_id"])
    shared = among(new, "entity_id", old["entity_id"])
    same = pa.repeat(True, len(old))
    for name in new.column_names:
        before, after = old[name], new[name].filter(shared)
        if name == "aliases":
            before, after = (pc.binary_join(side, "\n") for side in (before, after))
        both_null = pc.and_(before.is_null(), after.is_null())
        same = pc.and_(same, pc.coalesce(pc.equal(before, after), both_null))
    yield from old["entity_id"].filter(same).chunks
