"""Brings `identities`, and the ids in `links`, up to date with the documents.

`_settled_documents`, `_settled_senses` and `_spellings` record what was last published. Only the
blocks of names in documents that differ from that record are grouped and counted again.

The steps share these temporary tables:

- `documents`: each document, with its story. `changed`: those that are new, altered or gone.
- `relinked`: the documents in which some name has another id.
- `touched`: the blocks to redo.
- `published` and `written`: the spellings in those blocks, as they were and as they are.
- `claims`: how many of each sense's articles had each id. `moved`: those that had another sense.
- `assigned`: the id that each touched sense now has.
"""

from ..arrow import strings, with_column
from ..change import Change
from ..parts import part_key, part_numbers
from ..schemas import SCHEMAS
from ..sql import Queries, query
from .assigning import assign_ids
from .edits import IdentityEdits
from .former import claim_former_ids
from .links import update_links
from .spellings import gather_spellings, record_spellings, view_spellings
from .stories import regroup_stories
from .table import update_identities


def settle_identities(change: Change, edits: IdentityEdits, *, everything: bool) -> None:
    parts = list(part_numbers(change)) if everything else change.manifest.unsettled_parts
    if not parts and edits.pairs == change.manifest.identity_edits:
        return
    with query(change) as sql:
        for table in ("_senses", "_settled_documents"):
            sql.view(table, table)
        view_spellings(sql)
        _compare_documents(change, sql, parts, everything)
        _register_edits(change, sql, edits)
        gather_spellings(sql)
        claim_former_ids(change, sql)
        assign_ids(sql, edits)
        record_spellings(change, sql)
        update_links(change, sql, parts)
        update_identities(change, sql)
        _record_documents(change, sql, parts)
    for part in parts:
        senses = change.read(part_key("_senses", part), SCHEMAS["_settled_senses"].names)
        change.put(part_key("_settled_senses", part), senses)


def resend_part(change: Change, part: int) -> None:
    """The part's rows are replaced before they were settled. An export may have sent them."""
    key = part_key("_settled_documents", part)
    change.rewrite(key, lambda rows: with_column(rows, "rows_hash", 0))


def _register_edits(change: Change, sql: Queries, edits: IdentityEdits) -> None:
    """Make `merges`, and `edited_ids` of the identities whose corrections have changed."""
    sql.view("identities", "identities")
    before = IdentityEdits(change.manifest.identity_edits)
    # One that an editor's merge retired is still grouped under its own id.
    retired = sql.run(
        """SELECT identity_id, merged_into FROM identities
        WHERE list_contains(?::VARCHAR[], identity_id) AND merged_into IS NOT NULL""",
        [sorted(edits.ids - before.targets({}).keys())],
    )
    targets = edits.targets(dict(retired))
    sql.register("merges", merged_id=strings(targets), target_id=strings(targets.values()))
    changed = {*map(tuple, edits.pairs)} ^ {*map(tuple, before.pairs)}
    sql.register("edited_ids", own_id=strings(own for _, *pair in changed for own in pair))
    change.note(identity_edits=edits.pairs)


def _compare_documents(change: Change, sql: Queries, parts: list[int], everything: bool) -> None:
    for view, table in (("now", "_resolved"), ("before", "_settled_documents")):
        sql.view(view, table, [part_key(table, part) for part in parts])
    sql.run("CREATE TEMP TABLE gone AS SELECT doc, part FROM before ANTI JOIN now USING (doc)")
    sql.run(
        """CREATE TEMP TABLE altered AS
        SELECT doc, now.part FROM now LEFT JOIN before USING (doc)
        WHERE ? OR before.senses_hash IS DISTINCT FROM now.senses_hash""",
        [everything],
    )
    regroup_stories(change, sql)
    for statement in _COMPARING:
        sql.run(statement)


_COMPARING = [
    """CREATE TEMP VIEW documents AS
    SELECT own.* REPLACE (coalesce(regrouped.story_id, own.story_id) AS story_id) FROM (
        SELECT doc, now.doc_key, now.part, now.published, before.story_id, now.senses_hash,
            now.rows_hash, before.run_id, before.rows_hash IS DISTINCT FROM now.rows_hash AS is_new
        FROM now LEFT JOIN before USING (doc)
        UNION ALL BY NAME
        FROM _settled_documents WHERE part NOT IN (SELECT part FROM before)
    ) own LEFT JOIN regrouped USING (doc)""",
    """CREATE TEMP TABLE new_stories AS
    SELECT doc, part FROM _settled_documents old JOIN regrouped USING (doc)
    WHERE old.story_id <> regrouped.story_id""",
    # A document that has moved to another part is read in both.
    """CREATE TEMP TABLE changed AS
    WITH docs AS (SELECT doc FROM altered UNION SELECT doc FROM new_stories)
    FROM gone UNION FROM new_stories
    UNION SELECT doc, part FROM now SEMI JOIN docs USING (doc)
    UNION SELECT doc, part FROM before SEMI JOIN docs USING (doc)""",
]


def _record_documents(change: Change, sql: Queries, parts: list[int]) -> None:
    """An export of changes sends the links and facts of those with a later run."""
    sql.run("CREATE TEMP TABLE resent AS FROM relinked UNION FROM new_stories")
    others = [part for (part,) in sql.run("SELECT DISTINCT part FROM resent")]
    listed = """SELECT * REPLACE (
            if(is_new OR doc IN (SELECT doc FROM resent), ?, run_id) AS run_id
        ) FROM documents WHERE part = ?"""
    for part in sorted({*parts, *others}):
        rows = sql.table(listed, [change.manifest.run_id, part])
        change.put(part_key("_settled_documents", part), rows)
