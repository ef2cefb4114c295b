"""Which stored documents must be resolved again.

A `resolve_id` is `RULES:CORRECTIONS`. Other rules or bases outdate a whole part. Other corrections
outdate only the documents that hold a name whose rows have changed.
"""

from collections.abc import Mapping

import pyarrow as pa
import pyarrow.compute as pc

from .arrow import without
from .change import Change
from .parts import part_key, part_numbers
from .snapshot import Snapshot

CorrectedNames = Mapping[str, str]
"""For the hash of each name that a correction has, a digest of its rows."""


def outdated_parts(snapshot: Snapshot, resolve_id: str) -> list[int]:
    """Those that were resolved with other settings, or never, or on which a rule failed."""
    done, failed = snapshot.manifest.resolve_ids, snapshot.manifest.failed_parts
    return [
        part
        for part in part_numbers(snapshot)
        if done.get(str(part)) != resolve_id or part in failed
    ]


def outdated_documents(
    snapshot: Snapshot, part: int, resolve_id: str, corrected: CorrectedNames
) -> list[str] | None:
    """Their keys, or None for all of the part's."""
    manifest = snapshot.manifest
    if part_key("documents", part) not in manifest.files:
        return []
    rules, _, corrections = manifest.resolve_ids.get(str(part), "").partition(":")
    before = manifest.corrected_names.get(corrections, None if corrections else {})
    if rules != resolve_id.partition(":")[0] or before is None:
        return None
    changed = [
        int(name) for name in {*before, *corrected} if before.get(name) != corrected.get(name)
    ]
    names = snapshot.read(part_key("_resolved", part), ["names"])["names"].combine_chunks()
    is_changed = pc.is_in(pc.list_flatten(names), pa.array(changed, pa.int64()))
    rows = pc.unique(pc.list_parent_indices(names).filter(is_changed))
    if not len(rows) and part not in manifest.failed_parts:
        return []
    resolved = snapshot.read(part_key("_resolved", part), ["doc_key"])["doc_key"]
    stored = snapshot.read(part_key("documents", part), ["doc_key"])
    failed = without(stored, "doc_key", resolved)["doc_key"]
    return [*resolved.take(rows).to_pylist(), *failed.to_pylist()]


def note_corrections(change: Change, resolve_id: str, corrected: CorrectedNames) -> None:
    """Remember them for as long as some part was resolved with them."""
    manifest = change.manifest
    in_use = {each.partition(":")[2] for each in manifest.resolve_ids.values()}
    kept = {digest: names for digest, names in manifest.corrected_names.items() if digest in in_use}
    own = {resolve_id.partition(":")[2]: dict(corrected)} if corrected else {}
    change.note(corrected_names=kept | own)
