"""A sense that comes back, as when a correction is undone, brings its id back."""

from ..change import Change
from ..sql import Queries
from .ids import NAME_DIGITS

_FORMER = "_former_ids/all"
# Outweighs the id that the identity's other spellings had in the meantime.
_RETURNING = 10**12

# An id is taken from nobody who holds it, and goes only to a name that may carry it.
_CLAIM = f"""
INSERT INTO claims
SELECT sense_id, identity_id, {_RETURNING} + articles
FROM _former_ids
JOIN (SELECT sense_id, sum(uses) AS articles FROM written GROUP BY ALL) USING (sense_id)
WHERE left(identity_id, {NAME_DIGITS}) IN (
    SELECT left(identity_id, {NAME_DIGITS}) FROM written WHERE kb_id IS NULL
) AND identity_id NOT IN (
    SELECT coalesce(settled_id, identity_id) FROM published SEMI JOIN written USING (sense_id)
)
"""
_GONE = """
SELECT DISTINCT sense_id, coalesce(grouped_id, settled_id, identity_id) AS identity_id
FROM published ANTI JOIN written USING (sense_id) WHERE kb_id IS NULL
"""


def claim_former_ids(change: Change, sql: Queries) -> None:
    """Adds to `claims`, and remembers the ids of the senses that have now gone."""
    sql.view("_former_ids", "_former_ids")
    gone = sql.table(_GONE)
    [(returned,)] = sql.run("SELECT count(*) FROM _former_ids SEMI JOIN written USING (sense_id)")
    if returned:
        sql.run(_CLAIM)
    if returned or gone:
        with change.writer(_FORMER) as writer:
            for rows in sql.batches("FROM _former_ids ANTI JOIN written USING (sense_id)"):
                writer.write(rows)
            writer.write(gone)
