"""Assigns each touched sense its identity. Only blocks that pose a question reach Python."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import groupby
from typing import Any

import pyarrow as pa

from ...knowledge.identities.bridges import group_senses
from ...knowledge.identities.sense import Sense
from ..sql import Queries
from .edits import IdentityEdits
from .ids import NAME_DIGITS, choose_ids
from .rows import read_sense

_BATCH_ROWS = 10_000
_GROUPED = pa.schema(
    {
        "sense_id": pa.int64(),
        **dict.fromkeys(["grouped_id", "joined_by", "probable_id"], pa.string()),
        "odds": pa.float64(),
    }
)
# Blocks that bridges join are one problem, and any other block is a problem of its own.
_CONTESTED = f"""
WITH bridged AS (
    SELECT block_id FROM bridges SEMI JOIN (
        SELECT bridge_id FROM senses GROUP BY ALL HAVING count(*) > 1
    ) USING (bridge_id)
), held AS (
    SELECT sense_id, bool_or(
        claims.identity_id <> first_id
        AND left(claims.identity_id, {NAME_DIGITS}) = left(first_id, {NAME_DIGITS})
    ) AS is_namesake
    FROM claims JOIN senses USING (sense_id) GROUP BY ALL
), contested AS (
    SELECT block_id, if(block_id IN (FROM bridged), -1, block_id) AS problem
    FROM senses LEFT JOIN held USING (sense_id) GROUP BY ALL
    HAVING problem = -1 OR bool_or(is_namesake) OR (count(*) > 1 AND NOT bool_and(is_linked))
)
SELECT problem, sense_id, sense, first_id, senses.articles, claims.identity_id, claims.articles
FROM senses JOIN contested USING (block_id) LEFT JOIN claims USING (sense_id)
ORDER BY problem
"""
# An editor's merges of whole identities come last, so that taking one back restores both.
_ASSIGNED = """
CREATE TEMP TABLE assigned AS
SELECT *, min(sense_id) OVER (PARTITION BY identity_id) AS identity FROM (
    SELECT sense_id, coalesce(grouped_id, first_id) AS grouped_id,
        coalesce(target_id, grouped_id, first_id) AS identity_id,
        if(target_id IS NULL, joined_by, 'correction') AS joined_by, probable_id, odds
    FROM senses LEFT JOIN grouped USING (sense_id)
    LEFT JOIN merges ON merged_id = coalesce(grouped_id, first_id)
)
"""


def assign_ids(sql: Queries, edits: IdentityEdits) -> None:
    """Make the table `assigned`."""
    sql.run(
        """CREATE TEMP TABLE senses AS
        SELECT sense_id, any_value(COLUMNS('^(block_id|bridge_id|sense)$')),
            any_value(identity_id) AS first_id, count(kb_id) > 0 AS is_linked,
            sum(if(spelling IS NULL, 0, uses))::BIGINT AS articles
        FROM written GROUP BY sense_id"""
    )
    problems = groupby(_rows(sql, _CONTESTED), key=lambda row: row[0])
    found = [pa.Table.from_pylist([*_grouped(rows, edits)], _GROUPED) for _, rows in problems]
    sql.connection.register(
        "grouped", pa.concat_tables([_GROUPED.empty_table(), *found]).combine_chunks()
    )
    sql.run(_ASSIGNED)
    sql.run("DROP TABLE senses")


def _rows(sql: Queries, statement: str) -> Iterator[tuple[Any, ...]]:
    result = sql.connection.execute(statement)
    while rows := result.fetchmany(_BATCH_ROWS):
        yield from rows


def _grouped(rows: Iterator[tuple[Any, ...]], edits: IdentityEdits) -> Iterator[dict[str, Any]]:
    """The rows of `grouped` for the senses of one problem."""
    sense_ids: dict[Sense, int] = {}
    articles: dict[Sense, int] = {}
    first_ids: dict[Sense, str] = {}
    published: dict[Sense, Counter[str]] = defaultdict(Counter)
    for _, sense_id, stored, first_id, count, identity_id, claimed in rows:
        sense = read_sense(stored)
        sense_ids[sense], articles[sense], first_ids[sense] = sense_id, count, first_id
        if identity_id:
            published[sense][identity_id] += claimed
    groups = group_senses(articles, {own: edits.sides_of(had) for own, had in published.items()})
    chosen = choose_ids(groups, first_ids, published, edits.ids)
    ids = {sense: own for group, own in zip(groups, chosen, strict=True) for sense in group.senses}
    for group in groups:
        for sense in group.senses:
            row = {"sense_id": sense_ids[sense], "grouped_id": ids[sense]}
            if sense is group.head and group.probably and ids[group.probably[0]] != ids[sense]:
                row |= {"probable_id": ids[group.probably[0]], "odds": group.probably[1]}
            yield row | {"joined_by": group.reasons.get(sense)}
