"""Rewrites the rows of `identities` that the touched senses have, or had."""

import pyarrow as pa
import pyarrow.compute as pc

from ..arrow import among
from ..change import Change
from ..schemas import SCHEMAS
from ..sql import Queries
from .rows import LISTED

IDENTITIES = "identities/all"
_MAX_ALIASES = 20
_UNCOMPARED = ("identity_id", "run_id", "first_run_id")
_COMPARED = [name for name in SCHEMAS["identities"].names if name not in _UNCOMPARED]

_COUNTS = """
CREATE TEMP TABLE counts AS
WITH seen AS (
    SELECT identity, story_id, min(published) AS first_seen, max(published) AS last_seen
    FROM (SELECT sense_id, doc FROM _senses WHERE mention_count > 0)
    JOIN assigned USING (sense_id) JOIN documents USING (doc) GROUP BY ALL
)
SELECT identity, count(*) AS story_count, min(first_seen) AS first_seen, max(last_seen) AS last_seen
FROM seen GROUP BY ALL
"""
# What a base says holds only for its own item, and not for what an editor merged that into.
_NAMED = f"""
CREATE TEMP TABLE named AS
WITH shown AS (
    SELECT identity, shown, written.identity_id = assigned.identity_id AS is_own,
        if(rank = {LISTED} AND NOT is_own OR grouped_id <> assigned.identity_id, 0, rank)
            AS place,
        sum(uses) AS articles, sum(mention_count) AS mention_count
    FROM written JOIN assigned USING (sense_id) GROUP BY ALL
)
SELECT identity, sum(mention_count)::BIGINT AS mention_count,
    min(printf('%d%012d%s', 9 - place, 999999999999 - articles::BIGINT, shown))[14:] AS name
FROM shown GROUP BY ALL
"""
_LIVING = f"""
CREATE TEMP TABLE living AS
WITH labelled AS (
    SELECT identity, first(label ORDER BY articles DESC, label) AS commonest FROM (
        SELECT identity, label, sum(uses) AS articles
        FROM written JOIN assigned USING (sense_id) GROUP BY ALL
    ) GROUP BY ALL
), described AS (
    SELECT identity, any_value(assigned.identity_id) AS identity_id,
        coalesce(
            min(label) FILTER (kb_id IS NOT NULL AND written.identity_id = assigned.identity_id),
            any_value(commonest)
        ) AS label,
        min(COLUMNS('^(kb_id|name_vi|name_en|part_of|successor_id)$'))
            FILTER (written.identity_id = assigned.identity_id OR kb_id IS NULL)
    FROM written JOIN assigned USING (sense_id) JOIN labelled USING (identity) GROUP BY identity
), others AS (
    SELECT identity, spelling, sum(uses) AS articles
    FROM written JOIN assigned USING (sense_id) JOIN named USING (identity)
    WHERE spelling <> name GROUP BY ALL
), aliased AS (
    SELECT identity, list(spelling ORDER BY articles DESC, spelling)[:{_MAX_ALIASES}] AS aliases
    FROM others GROUP BY ALL
)
SELECT * EXCLUDE (identity) REPLACE (
    coalesce(aliases, []) AS aliases, coalesce(story_count, 0) AS story_count
)
FROM described JOIN named USING (identity)
LEFT JOIN counts USING (identity) LEFT JOIN aliased USING (identity)
"""
# An id that no sense has any more points to where most of its articles' names went, if they did.
_RETIRED = """
CREATE TEMP TABLE retired AS
WITH heirs AS (
    SELECT claims.identity_id, assigned.identity_id AS heir, sum(articles) AS articles
    FROM claims ANTI JOIN assigned USING (identity_id) LEFT JOIN assigned USING (sense_id)
    GROUP BY ALL
)
SELECT identity_id, first(heir ORDER BY heir IS NULL, articles DESC, heir) AS heir
FROM heirs GROUP BY ALL
"""
# A row without senses keeps no name, which may have come from an article that was taken down.
_ROWS = f"""
WITH emptied AS (
    SELECT old.identity_id, label, '' AS name, []::VARCHAR[] AS aliases, 0 AS mention_count,
        0 AS story_count,
        if(own.identity_id IS NULL, coalesce(next.heir, merged_into), own.heir) AS merged_into
    FROM old ANTI JOIN living USING (identity_id)
    LEFT JOIN retired own ON own.identity_id = old.identity_id
    LEFT JOIN retired next ON next.identity_id = old.merged_into
), now AS (FROM living UNION ALL BY NAME FROM emptied)
SELECT now.*, if(
    {" AND ".join(f"now.{name} IS NOT DISTINCT FROM old.{name}" for name in _COMPARED)},
    old.run_id, $1
) AS run_id, coalesce(old.first_run_id, old.run_id, $1) AS first_run_id
FROM now LEFT JOIN old USING (identity_id)
"""


def update_identities(change: Change, sql: Queries) -> None:
    for statement in (_COUNTS, _NAMED, _LIVING, _RETIRED):
        sql.run(statement)
    for table in ("counts", "named", "written", "published"):
        sql.run(f"DROP TABLE {table}")
    retired = sql.table("SELECT identity_id FROM retired")["identity_id"]
    redone = sql.table("SELECT identity_id FROM living UNION ALL SELECT identity_id FROM retired")
    if not redone.num_rows:
        return
    with change.writer(IDENTITIES) as writer:
        old = [SCHEMAS["identities"].empty_table()]
        stored = change.read(IDENTITIES, ["identity_id", "merged_into"])
        is_redone = pc.or_(
            among(stored, "identity_id", redone["identity_id"]),
            among(stored, "merged_into", retired),
        )
        del stored
        for rows in change.batches(IDENTITIES):
            chosen, is_redone = is_redone[: len(rows)], is_redone[len(rows) :]
            old.append(rows.filter(chosen))
            writer.write(rows.filter(pc.invert(chosen)))
        sql.connection.register("old", pa.concat_tables(old))
        for rows in sql.batches(_ROWS, [change.manifest.run_id]):
            writer.write(rows)
    sql.connection.unregister("old")
    sql.run("DROP TABLE living")
