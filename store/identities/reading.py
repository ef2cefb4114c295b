"""What summaries, reports and suggestions read of the identities."""

from collections.abc import Collection, Sequence
from typing import Any, NamedTuple

import pyarrow as pa
import pyarrow.compute as pc

from ..parts import part_key
from ..snapshot import Snapshot
from ..sql import query

_LISTED = 20
_ORDER = [("story_count", "descending"), ("mention_count", "descending"), ("name", "ascending")]
_COLUMNS = ["identity_id", "label", "name", "aliases", "kb_id", "mention_count", "story_count"]


def top_identities(snapshot: Snapshot, count: int) -> list[dict[str, Any]]:
    """Those in the most stories of the whole archive."""
    kept: list[pa.Table] = []
    least = 1
    for rows in snapshot.scan("identities", _COLUMNS):
        both = pa.concat_tables([*kept, rows.filter(pc.greater_equal(rows["story_count"], least))])
        kept = [both.sort_by(_ORDER)[:count]]
        if len(kept[0]) == count:
            least = kept[0]["story_count"][-1].as_py()
    return [row for rows in kept for row in rows.to_pylist()]


class RunIdentities(NamedTuple):
    """The identities that count in the documents which a run tagged."""

    named: int = 0
    new: int = 0
    """Of those that this run published first."""
    top: Sequence[dict[str, Any]] = ()
    """Those in most of the run's stories."""
    top_new: Sequence[dict[str, Any]] = ()


def identities_of_run(snapshot: Snapshot, run_id: str, parts: Collection[int]) -> RunIdentities:
    if not parts:
        return RunIdentities()
    with query(snapshot) as sql:
        for table in ("documents", "links"):
            sql.view(table, table, [part_key(table, part) for part in parts])
        sql.view("identities", "identities")
        sql.run(
            """CREATE TEMP TABLE seen AS
            SELECT label, name, stories, mentions, first_run_id = $1 AS is_new FROM (
                SELECT identity_id, count(DISTINCT story_id) AS stories, count(*) AS mentions
                FROM links SEMI JOIN (FROM documents WHERE run_id = $1) USING (doc_key)
                WHERE counted GROUP BY ALL
            ) JOIN identities USING (identity_id) WHERE name <> ''""",
            [run_id],
        )
        [(count, new_count)] = sql.run("SELECT count(*), count(*) FILTER (is_new) FROM seen")
        order = f"ORDER BY stories DESC, mentions DESC, name LIMIT {_LISTED}"
        top = sql.table(f"FROM seen {order}").to_pylist()
        top_new = sql.table(f"FROM seen WHERE is_new {order}").to_pylist()
    return RunIdentities(count, new_count, top, top_new)


def corrections_in_use(snapshot: Snapshot) -> set[str]:
    """The keys of the corrections that hold for some name in the archive."""
    return {
        key
        for rows in snapshot.scan("_resolved", ["corrections"])
        for key in pc.unique(pc.list_flatten(rows["corrections"])).to_pylist()
    }
