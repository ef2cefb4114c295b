"""Puts the settled identity and story ids into the parts' links, where they differ."""

from collections.abc import Collection
from typing import NamedTuple

import pyarrow as pa
import pyarrow.compute as pc

from ..arrow import with_column
from ..change import Change
from ..parts import part_key
from ..snapshot import Snapshot
from ..sql import Queries, query
from .spellings import view_spellings

SETTLED_TABLES = ("links", "stories")
_ROWS_AT_ONCE = 5000
_PARTS_AT_ONCE = 16
_SETTLED = """SELECT DISTINCT sense_id, coalesce(settled_id, identity_id) AS identity_id,
    coalesce(joined_by, own_joined_by) AS joined_by
FROM _spellings WHERE sense_id IN (SELECT sense_id FROM own_links)"""


class SettledIds(NamedTuple):
    senses: pa.Table
    """`identity_id` and `joined_by` by `sense_id`."""
    documents: pa.Table
    """`story_id` by `doc_key`."""

    def applied_to(self, links: pa.Table) -> pa.Table:
        """Also for the rows of `stories`."""
        for known, key in zip(self, ("sense_id", "doc_key"), strict=True):
            if key not in links.column_names:
                continue
            at = pc.index_in(links[key], known[key])
            for column in set(known.column_names) - {key}:
                settled = pc.if_else(at.is_valid(), known[column].take(at), links[column])
                links = with_column(links, column, settled)
        return links


def read_settled_ids(snapshot: Snapshot) -> SettledIds:
    """For the parts that are not settled."""
    with query(snapshot) as sql:
        view_spellings(sql)
        senses = _settled_senses(sql, snapshot.manifest.unsettled_parts)
    return SettledIds(senses, snapshot.read("_settled_documents", ["doc_key", "story_id"]))


def _settled_senses(sql: Queries, parts: Collection[int]) -> pa.Table:
    sql.view("own_links", "links", [part_key("links", part) for part in parts])
    return sql.table(_SETTLED)


def update_links(change: Change, sql: Queries, changed_parts: Collection[int]) -> None:
    """Also makes the table `relinked`, of the documents in which some name has another id."""
    sql.run(
        """CREATE TEMP TABLE reassigned AS
        SELECT sense_id, assigned.identity_id FROM published JOIN assigned USING (sense_id)
        WHERE coalesce(settled_id, published.identity_id) <> assigned.identity_id
            OR published.joined_by IS DISTINCT FROM assigned.joined_by"""
    )
    sql.run(
        """CREATE TEMP TABLE relinked AS
        SELECT doc, part FROM _senses SEMI JOIN reassigned USING (sense_id)
        UNION SELECT doc, part FROM moved"""
    )
    others = "SELECT part FROM new_stories UNION SELECT part FROM relinked"
    parts = sorted({*changed_parts, *(part for (part,) in sql.run(others))})
    for number, part in enumerate(parts):
        if number % _PARTS_AT_ONCE == 0:
            senses = _settled_senses(sql, parts[number : number + _PARTS_AT_ONCE])
        documents = sql.table(f"SELECT doc_key, story_id FROM documents WHERE part = {part:d}")
        for table in SETTLED_TABLES:
            rows = change.read(part_key(table, part))
            settled = SettledIds(senses, documents).applied_to(rows)
            if not settled.equals(rows):
                # In small row groups, so that one article's links are quick to read.
                with change.writer(part_key(table, part)) as writer:
                    for start in range(0, len(settled), _ROWS_AT_ONCE):
                        writer.write(settled.slice(start, _ROWS_AT_ONCE))
