"""The `entities` table: a row for each name, counted across the archive.

A name's canonical entity is the commonest name of the identity that it mostly means. Only the
names whose counts have changed are redone, with those that share an identity with them.
"""

import pyarrow as pa

from ..knowledge.identities.relations import how_related
from ..text.normalize import visible
from .arrow import strings
from .change import Change
from .derived import replace_rows, update_summaries
from .sql import Queries, query

_MAX_ALIASES = 20
_ENTITIES_AT_ONCE = 100_000

# Every copy of a text is a reprint, but the one with the least key, whichever arrived first.
_REPRINTS = """
CREATE TEMP TABLE reprints AS
SELECT doc_key, part
FROM records JOIN (
    SELECT print_hash, min(doc_key) AS original
    FROM records WHERE NOT replaced GROUP BY print_hash HAVING count(*) > 1
) USING (print_hash)
WHERE NOT replaced AND doc_key <> original
"""
# A row for each spelling and meaning of each entity. Reprints add their dates, but no counts.
# A document counts at its first mention of the entity, so that rows can be added up.
_COUNT = """
SELECT entity_id, label, text, kb_id, identity_id,
       count(*) FILTER (counted) AS mention_count,
       count(*) FILTER (counted AND is_first) AS document_count,
       min(published) AS first_seen, max(published) AS last_seen
FROM (
    SELECT own_mentions.*, identity_id,
           doc_key NOT IN (SELECT doc_key FROM reprints) AS counted,
           row_number() OVER (PARTITION BY doc_key, entity_id ORDER BY field DESC, start_char) = 1
               AS is_first
    FROM own_mentions LEFT JOIN (SELECT mention_id, identity_id FROM own_links) USING (mention_id)
    WHERE origin <> 'pattern'
)
GROUP BY ALL
"""
_CHANGED = """
CREATE TEMP TABLE changed AS
SELECT entity_id FROM (FROM new EXCEPT ALL FROM outdated)
UNION SELECT entity_id FROM (FROM outdated EXCEPT ALL FROM new)
"""
_ALL = "CREATE TEMP TABLE changed AS SELECT entity_id FROM _names UNION SELECT entity_id FROM old"
_CANONICAL = [
    """CREATE TEMP TABLE touched AS
    SELECT DISTINCT identity_id FROM (FROM _names UNION ALL FROM outdated)
    SEMI JOIN changed USING (entity_id)""",
    """CREATE TEMP TABLE own_names AS FROM _names WHERE entity_id IN (
        SELECT entity_id FROM _names SEMI JOIN touched USING (identity_id) UNION FROM changed
    )""",
    # A name that several share, with no majority among them, means none.
    """CREATE TEMP TABLE meant AS
    SELECT entity_id, sum(uses) AS uses, max(bytes) AS bytes,
        if(2 * max(uses) > sum(uses), arg_max(identity_id, uses), NULL) AS identity_id
    FROM (
        SELECT entity_id, identity_id, sum(mention_count) AS uses, max(strlen(text)) AS bytes
        FROM own_names GROUP BY ALL
    ) GROUP BY entity_id""",
    # Of names that are as common, the fullest is the canonical one.
    """CREATE TEMP TABLE canonical AS
    SELECT entity_id, first(entity_id) OVER (
        PARTITION BY coalesce(identity_id, entity_id) ORDER BY uses DESC, bytes DESC, entity_id
    ) AS canonical_id
    FROM meant WHERE entity_id IN (FROM changed) OR identity_id IN (FROM touched)""",
    "CREATE TEMP TABLE counted AS FROM old LIMIT 0",
]
# A name in a reprint's own headline is not counted, yet it was seen.
_ENTITIES = f"""
INSERT INTO counted BY NAME
SELECT * EXCLUDE (texts), texts[1] AS name, texts[2:{1 + _MAX_ALIASES}] AS aliases
FROM (
    SELECT entity_id, label,
           list_transform(list_sort(list((-mention_count, text))), lambda pair: pair[2]) AS texts,
           CASE WHEN min(least_kb_id) = max(greatest_kb_id) THEN min(least_kb_id) END AS kb_id,
           greatest(sum(mention_count), 1)::BIGINT AS mention_count,
           greatest(sum(document_count), 1)::BIGINT AS document_count,
           min(first_seen) AS first_seen, max(last_seen) AS last_seen
    FROM (
        SELECT entity_id, label, coalesce(shown, text) AS text,
            sum(mention_count) AS mention_count, sum(document_count) AS document_count,
            min(first_seen) AS first_seen, max(last_seen) AS last_seen,
            min(kb_id) AS least_kb_id, max(kb_id) AS greatest_kb_id
        FROM own_names LEFT JOIN respelt USING (text)
        WHERE entity_id >= ? AND entity_id < ? GROUP BY ALL
    ) GROUP BY ALL
) JOIN canonical USING (entity_id)
"""
_MERGED = """
SELECT own.entity_id, own.label, own.name, head.name, own.kb_id = head.kb_id
FROM counted own JOIN counted head ON head.entity_id = own.canonical_id
WHERE own.entity_id <> own.canonical_id
"""
_FRESH = f"""
CREATE TEMP TABLE fresh AS
SELECT counted.* REPLACE (
    rule AS merge_rule, (aliases || coalesce(others, []))[:{_MAX_ALIASES}] AS aliases
)
FROM counted LEFT JOIN rules USING (entity_id) LEFT JOIN (
    SELECT canonical_id AS entity_id, list(name ORDER BY mention_count DESC, name) AS others
    FROM counted WHERE entity_id <> canonical_id GROUP BY ALL
) USING (entity_id);
CREATE TEMP TABLE replaced AS
FROM old WHERE entity_id IN (FROM changed UNION SELECT entity_id FROM canonical)
"""


def update_entities(change: Change, *, everything: bool = False) -> None:
    """`everything` is for when the rules have changed."""
    with query(change) as sql:
        _count_parts(change, sql)
        sql.view("old", "entities")
        if sql.run(_ALL if everything else _CHANGED) == [(0,)]:
            return
        for statement in _CANONICAL:
            sql.run(statement)
        _count_entities(sql)
        rules = {entity_id: how_related(*pair) for entity_id, *pair in sql.run(_MERGED)}
        sql.register("rules", entity_id=strings(rules), rule=strings(rules.values()))
        sql.run(_FRESH)
        replace_rows(change, sql, "entities", "entity_id", "_entity_changes")


def _count_parts(change: Change, sql: Queries) -> None:
    sql.view("records", "_records")
    sql.run(_REPRINTS)
    listed = "SELECT part, md5(string_agg(doc_key ORDER BY doc_key)) FROM reprints GROUP BY 1"
    reprints = dict(sql.run(listed))

    def count() -> pa.Table:
        return sql.table(_COUNT)

    update_summaries(change, sql, "_names", ["mentions", "links"], count, reprints.get)


def _count_entities(sql: Queries) -> None:
    respelt = {
        text: shown
        for rows in sql.batches("SELECT DISTINCT text FROM own_names")
        for text in rows["text"].to_pylist()
        if (shown := visible(text)) != text
    }
    sql.register("respelt", text=strings(respelt), shown=strings(respelt.values()))
    # DuckDB cannot spill lists to disk, so ids are taken a range at a time.
    count = 1 + sql.run("SELECT count(*) FROM canonical")[0][0] // _ENTITIES_AT_ONCE
    bounds = ["", *(f"{step * 0x10000 // count:04x}" for step in range(1, count)), "g"]
    for index in range(count):
        sql.run(_ENTITIES, bounds[index : index + 2])
