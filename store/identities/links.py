"""Puts the settled identity and story ids into the parts' links, where they differ."""

from collections.abc import Collection
from typing import NamedTuple

import pyarrow as pa
import pyarrow.compute as pc

from ..arrow import look_up, with_column
from ..change import Change
from ..parts import part_key
from ..snapshot import Snapshot
from ..sql import Queries, query
from .spellings import view_spellings

_ROWS_AT_ONCE = 5000
# Most senses keep the id that they came with, and are not listed.
_UNUSUAL_IDS = "SELECT sense_id, settled_id AS identity_id FROM _spellings WHERE settled_id NOTNULL"


class SettledIds(NamedTuple):
    senses: pa.Table
    """`identity_id` by `sense_id`."""
    documents: pa.Table
    """`story_id` by `doc_key`."""

    def applied_to(self, links: pa.Table) -> pa.Table:
        for known, key, column in zip(
            self, ("sense_id", "doc_key"), ("identity_id", "story_id"), strict=True
        ):
            settled = look_up(links[key], known[key], known[column])
            links = with_column(links, column, pc.coalesce(settled, links[column]))
        return links


def read_settled_ids(snapshot: Snapshot) -> SettledIds:
    with query(snapshot) as sql:
        view_spellings(sql)
        senses = sql.table(_UNUSUAL_IDS)
    return SettledIds(senses, snapshot.read("_settled_documents", ["doc_key", "story_id"]))


def update_links(change: Change, sql: Queries, changed_parts: Collection[int]) -> None:
    """Also makes the table `relinked`, of the documents in which some name has another id."""
    sql.run(
        """CREATE TEMP TABLE reassigned AS
        SELECT sense_id, assigned.identity_id FROM published JOIN assigned USING (sense_id)
        WHERE coalesce(settled_id, published.identity_id) <> assigned.identity_id"""
    )
    sql.run(
        """CREATE TEMP TABLE relinked AS
        SELECT doc, part FROM _senses SEMI JOIN reassigned USING (sense_id)
        UNION SELECT doc, part FROM moved JOIN assigned USING (sense_id)
        WHERE moved.identity_id <> assigned.identity_id OR first_id <> assigned.identity_id"""
    )
    others = "SELECT part FROM new_stories UNION SELECT part FROM relinked"
    senses = sql.table(f"{_UNUSUAL_IDS} UNION FROM reassigned")
    for part in sorted({*changed_parts, *(part for (part,) in sql.run(others))}):
        documents = sql.table(f"SELECT doc_key, story_id FROM documents WHERE part = {part:d}")
        links = change.read(part_key("links", part))
        settled = SettledIds(senses, documents).applied_to(links)
        if not settled.equals(links):
            # In small row groups, so that one article's links are quick to read.
            with change.writer(part_key("links", part)) as writer:
                for start in range(0, len(settled), _ROWS_AT_ONCE):
                    writer.write(settled.slice(start, _ROWS_AT_ONCE))
