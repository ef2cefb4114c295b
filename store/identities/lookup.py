"""Finds the identities that a correction is about, and the pairs that were nearly joined."""

from collections import defaultdict
from collections.abc import Collection
from typing import NamedTuple

from ...knowledge.corrections import is_identity_id
from ...knowledge.identities.sense import End, named_sense
from ...knowledge.identities.suggestions import Identity, Probable
from ...knowledge.names import spelling_of
from ..parts import part_key
from ..snapshot import Snapshot
from ..sql import Queries, query
from .rows import read_sense, sense_columns
from .spellings import view_spellings

_IDENTITY = ", ".join(f"own.{name}" for name in Identity._fields)
_BEARERS = f"""
SELECT DISTINCT sense, spelling, {_IDENTITY}
FROM _spellings
JOIN identities own ON own.identity_id = coalesce(settled_id, _spellings.identity_id)
WHERE list_contains($1, block_id) OR list_contains($2, lower(spelling))
    OR list_contains($2, own.identity_id)
ORDER BY story_count DESC, own.identity_id
"""
_SENSES = """
SELECT DISTINCT coalesce(settled_id, identity_id) AS own_id, sense FROM _spellings
WHERE own_id IN (SELECT unnest(?::TEXT[]))
"""
_PROBABLE = """
CREATE TEMP TABLE probable AS
SELECT coalesce(settled_id, _spellings.identity_id) AS own_id, probable_id, max(odds) AS odds,
    any_value(other.story_count) AS stories
FROM _spellings JOIN identities other ON other.identity_id = probable_id
WHERE other.name <> '' AND own_id <> probable_id AND NOT list_contains($2, own_id || probable_id)
GROUP BY ALL ORDER BY max(odds) + ln(1 + stories) DESC, own_id LIMIT $1
"""
_EXAMPLES = """
CREATE TEMP TABLE examples AS
SELECT own_id, max({'part': part, 'doc_key': doc_key}) AS example
FROM _senses JOIN (
    SELECT DISTINCT sense_id, coalesce(settled_id, identity_id) AS own_id FROM _spellings
    WHERE own_id IN (SELECT unnest([own_id, probable_id]) FROM probable)
) USING (sense_id) GROUP BY ALL
"""
# The longest sentence says the most.
_SENTENCES = """
WITH wanted AS (SELECT own_id AS identity_id, example.doc_key FROM examples)
SELECT identity_id, arg_max(substr(
    CASE field WHEN 'title' THEN title WHEN 'lead' THEN lead ELSE documents.text END,
    sentences.start_char + 1, sentences.end_char - sentences.start_char
), (sentences.end_char - sentences.start_char, field, sentence_index))
FROM links SEMI JOIN wanted USING (identity_id, doc_key)
JOIN (SELECT mention_id, field, sentence_index FROM mentions) USING (mention_id)
JOIN sentences USING (doc_key, field, sentence_index) JOIN documents USING (doc_key)
GROUP BY ALL
"""


class Bearer(NamedTuple):
    identity: Identity
    is_merged: bool
    """Whether it has the name only because an editor merged another into it."""


def bearers_of(snapshot: Snapshot, names: Collection[str]) -> dict[str, list[Bearer]]:
    """For each name or `identity_id`, the identities that have it, those in most stories first."""
    if not names:
        return {}
    blocks = [sense_columns(named_sense("PER", name))["block_id"] for name in names]
    with query(snapshot) as sql:
        view_spellings(sql)
        sql.view("identities", "identities")
        stored = sql.run(_BEARERS, [blocks, [name.lower() for name in names]])
    found: dict[tuple[str, str], dict[str, Bearer]] = defaultdict(dict)
    for text, spelling, *columns in stored:
        sense, identity = read_sense(text), Identity._make(columns)
        bearer = Bearer(identity, sense.bridge_end == End.MERGED)
        keys = [
            ("", identity.identity_id),
            ("", (spelling or "").lower()),
            (sense.label, sense.key),
        ]
        for key in keys[: 1 if sense.scope else None]:
            if not (bearer.is_merged and identity.identity_id in found[key]):
                found[key][identity.identity_id] = bearer

    def having(name: str) -> list[Bearer]:
        by_key = {} if is_identity_id(name) else found["PER", spelling_of("PER", name).key]
        return list((by_key | found["", name.lower()]).values())

    return {name: having(name) for name in names}


def years_of_birth(snapshot: Snapshot, identity_ids: Collection[str]) -> dict[str, set[int]]:
    """Those that articles state, or that follow from an age."""
    years: dict[str, set[int]] = defaultdict(set)
    if identity_ids:
        with query(snapshot) as sql:
            view_spellings(sql)
            for own, sense in sql.run(_SENSES, [list(identity_ids)]):
                years[own].update(filter(None, [read_sense(sense).evidence.born]))
    return years


def probable_matches(snapshot: Snapshot, most: int, declined: Collection[str]) -> list[Probable]:
    """`declined` has pairs of ids, each joined into one text."""
    with query(snapshot) as sql:
        view_spellings(sql)
        sql.view("identities", "identities")
        if sql.run(_PROBABLE, [most, ["", *declined]]) == [(0,)]:
            return []
        pairs = sql.run("SELECT own_id, probable_id FROM probable ORDER BY odds DESC, own_id")
        wanted = "identity_id IN (SELECT unnest([own_id, probable_id]) FROM probable)"
        rows = sql.run(f"SELECT {_IDENTITY} FROM identities own WHERE {wanted}")
        identities = {each.identity_id: each for each in map(Identity._make, rows)}
        sentences = _sentences(sql)
    return [
        Probable(
            identities[one], identities[other], sentences.get(one, ""), sentences.get(other, "")
        )
        for one, other in pairs
    ]


def _sentences(sql: Queries) -> dict[str, str]:
    sql.view("_senses", "_senses")
    sql.run(_EXAMPLES)
    parts = [part for (part,) in sql.run("SELECT DISTINCT example.part FROM examples")]
    for table in ("links", "mentions", "sentences", "documents"):
        sql.view(table, table, [part_key(table, part) for part in parts], with_part=False)
    return dict(sql.run(_SENTENCES))
