"""`_spellings` sums `_senses` over the archive: a row for each spelling of each sense.

It is two files, so that a night need not rewrite it all. A block in `recent` supersedes the same
block in `all`.
"""

from ..change import Change
from ..parts import part_key
from ..sql import Queries

_ALL, _RECENT = "_spellings/all", "_spellings/recent"
_MOST_RECENT_SHARE = 0.3


def view_spellings(sql: Queries) -> None:
    sql.view("older_spellings", "_spellings", [_ALL])
    sql.view("recent_spellings", "_spellings", [_RECENT])
    sql.run(
        """CREATE OR REPLACE TEMP VIEW _spellings AS
        FROM older_spellings ANTI JOIN recent_spellings USING (block_id)
        UNION ALL FROM recent_spellings"""
    )


def gather_spellings(sql: Queries) -> None:
    """Make `touched`, `written`, `published`, `moved` and `claims`, from `changed`."""
    parts = [part for (part,) in sql.run("SELECT DISTINCT part FROM changed")]
    for view, table in (("now_senses", "_senses"), ("old_senses", "_settled_senses")):
        sql.view(view, table, [part_key(table, part) for part in parts])
    for statement in _GATHERING:
        sql.run(statement)


_GATHERING = [
    """CREATE TEMP TABLE delta AS
    SELECT spelling_id, sum(sign) AS uses, sum(sign * mention_count) AS mention_count,
        max(xor(doc, coalesce(name_id, 0))) FILTER (sign > 0) AS example
    FROM (
        SELECT doc, name_id, spelling_id, mention_count, 1 AS sign FROM now_senses
        UNION ALL SELECT doc, name_id, spelling_id, mention_count, -1 FROM old_senses
    ) SEMI JOIN changed USING (doc) GROUP BY ALL""",
    # One document's row describes a spelling as well as any other's.
    """CREATE TEMP TABLE arrived AS
    SELECT * EXCLUDE (doc_key, doc, name_id, mention_count, part)
    FROM now_senses now SEMI JOIN delta
    ON now.spelling_id = delta.spelling_id AND xor(doc, coalesce(name_id, 0)) = example""",
    """CREATE TEMP TABLE bridges AS
    SELECT block_id, bridge_id FROM _spellings WHERE bridge_id IS NOT NULL
    UNION SELECT block_id, bridge_id FROM arrived WHERE bridge_id IS NOT NULL""",
    # Identities that an editor merged are counted together, so their blocks are redone together.
    """CREATE TEMP TABLE edited AS
    SELECT block_id, (hash(coalesce(target_id, own_id)) >> 1)::BIGINT AS bridge_id, own_id FROM (
        SELECT block_id, coalesce(grouped_id, settled_id, identity_id) AS own_id FROM _spellings
        UNION ALL SELECT block_id, identity_id FROM arrived
    ) LEFT JOIN merges ON merged_id = own_id
    WHERE own_id IN (SELECT unnest([merged_id, target_id]) FROM merges UNION FROM edited_ids)
    GROUP BY ALL""",
    """CREATE TEMP TABLE touched AS
    WITH RECURSIVE ties AS (FROM bridges UNION SELECT block_id, bridge_id FROM edited),
    reached AS (
        (SELECT block_id FROM arrived
         UNION SELECT block_id FROM edited WHERE own_id IN (FROM edited_ids)
         UNION SELECT block_id FROM _spellings SEMI JOIN delta USING (spelling_id))
        UNION SELECT far.block_id
        FROM reached JOIN ties near USING (block_id) JOIN ties far USING (bridge_id)
    )
    FROM reached""",
    "CREATE TEMP TABLE published AS FROM _spellings SEMI JOIN touched USING (block_id)",
    """CREATE TEMP TABLE written AS
    SELECT known.* EXCLUDE (settled_id, grouped_id, joined_by, probable_id, odds) REPLACE (
        (coalesce(known.uses, 0) + coalesce(delta.uses, 0))::BIGINT AS uses,
        (coalesce(known.mention_count, 0) + coalesce(delta.mention_count, 0))::BIGINT
            AS mention_count
    )
    FROM (
        FROM published UNION ALL BY NAME FROM arrived ANTI JOIN published USING (spelling_id)
    ) known LEFT JOIN delta USING (spelling_id)
    WHERE coalesce(known.uses, 0) + coalesce(delta.uses, 0) > 0""",
    # A name that has gained another sense, by a correction or a new base, brings its id along.
    """CREATE TEMP TABLE moved AS
    SELECT doc, now.part, now.sense_id, now.identity_id AS first_id,
        coalesce(grouped_id, settled_id, published.identity_id) AS identity_id
    FROM old_senses SEMI JOIN changed USING (doc) JOIN published USING (spelling_id)
    JOIN now_senses now USING (doc, name_id) WHERE now.sense_id <> published.sense_id""",
    """CREATE TEMP TABLE claims AS
    SELECT sense_id, identity_id, sum(uses)::BIGINT AS articles FROM (
        SELECT sense_id, coalesce(grouped_id, settled_id, identity_id) AS identity_id, uses
        FROM published
        UNION ALL SELECT sense_id, identity_id, 1 FROM moved
    ) GROUP BY ALL""",
    "DROP TABLE delta; DROP TABLE arrived",
]


def record_spellings(change: Change, sql: Queries) -> None:
    [(touched, older, recent, gone)] = sql.run(
        """SELECT (SELECT count(*) FROM touched), (SELECT count(*) FROM older_spellings),
        (SELECT count(*) FROM recent_spellings) + (SELECT count(*) FROM written),
        (SELECT count(*) FROM published ANTI JOIN written USING (spelling_id))"""
    )
    if not touched:
        return
    # A spelling that has gone may have been taken down, and must leave both files.
    is_whole = gone or recent > _MOST_RECENT_SHARE * older
    rows = f"""
        FROM {"_spellings" if is_whole else "recent_spellings"} ANTI JOIN touched USING (block_id)
        UNION ALL BY NAME
        SELECT written.*, nullif(assigned.identity_id, written.identity_id) AS settled_id,
            nullif(grouped_id, assigned.identity_id) AS grouped_id, joined_by, probable_id, odds
        FROM written JOIN assigned USING (sense_id)"""
    with change.writer(_ALL if is_whole else _RECENT) as writer:
        for batch in sql.batches(rows):
            writer.write(batch)
    if is_whole:
        change.drop(_RECENT)
    view_spellings(sql)
