"""The identities that have a listed name, and the stories to show of each."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date

import pyarrow as pa

from ...knowledge.facts.events import ADVERSE_TYPES
from ...knowledge.listed import LEGAL_FORM, Spelling
from ..index import Index

_SPELLINGS = pa.schema(
    {"query": pa.int32(), "rank": pa.int32(), "letters": pa.string(), "is_personal": pa.bool_()}
)
_CANDIDATES = r"""
WITH spelt AS (
    SELECT identity, label, unnest([name, name_vi, name_en] || aliases) AS spelling
    FROM names WHERE mention_count > 0 OR kb_id IS NULL
), worded AS (
    SELECT *, trim(regexp_replace(fold(spelling), '[^\pL\pN]+', ' ', 'g')) AS words
    FROM spelt WHERE spelling NOTNULL
), keyed AS (
    SELECT identity, label, spelling, replace(
        if(label = 'PER', words, regexp_replace(words, ?, '', 'g')), ' ', ''
    ) AS letters FROM worded
)
SELECT query, rank, identity, spelling FROM keyed JOIN spellings USING (letters)
WHERE label = 'PER' OR NOT is_personal ORDER BY query, rank, identity
"""
# Of a story's articles, one with an event stands for it, and else the latest.
_FINDINGS = f"""
WITH stated AS (
    SELECT doc, identity, string_agg(DISTINCT type, '; ' ORDER BY type) AS event,
        bool_or(type IN {ADVERSE_TYPES}) AS is_adverse,
        arg_max(sentence, (type IN {ADVERSE_TYPES}, is_news)) AS sentence
    FROM happenings SEMI JOIN matched USING (identity) GROUP BY ALL
), seen AS (
    SELECT identity, story, max((
        coalesce(is_adverse, false), event NOTNULL, coalesce(published, '-infinity'), doc
    )) AS best
    FROM appearances SEMI JOIN matched USING (identity) JOIN articles USING (doc)
    LEFT JOIN stated USING (doc, identity) WHERE run_id > $1 GROUP BY ALL
), chosen AS (
    SELECT identity, count(*) AS stories, unnest(list_distinct(
        coalesce(list(best[4]) FILTER (best[1]), [])
        || coalesce(arg_max(best[4], best, $2) FILTER (NOT best[1]), [])
    )) AS doc FROM seen GROUP BY identity
)
SELECT query, match, doc, doc_key, published::DATE, coalesce(stated.sentence, appearances.sentence),
    name, label, identity_id, event, stories
FROM chosen JOIN matched USING (identity) JOIN names USING (identity) JOIN articles USING (doc)
JOIN appearances USING (doc, identity) LEFT JOIN stated USING (doc, identity)
ORDER BY query, rank, stories DESC, identity_id, published DESC NULLS LAST, doc
"""


@dataclass(slots=True)
class Finding:
    query: int
    match: str
    doc: int
    doc_key: str
    published: date | None
    place: Sequence[int]
    """The field's number, and the sentence's start and end."""
    name: str
    label: str | None = None
    identity_id: str | None = None
    event: str | None = None
    stories: int = 0
    sentence: str | None = None
    """This and the following are filled in when the texts are read."""
    doc_id: str | None = None
    headline: str | None = None
    url: str | None = None


def match_identities(index: Index, table: str, spellings: Sequence[Sequence[Spelling]]) -> None:
    """Make a table of each `query`'s number, an `identity` that has its name, and the `match`."""
    rows = [
        (query, rank, "".join(each.words), each.is_personal)
        for query, own in enumerate(spellings)
        for rank, each in enumerate(own)
    ]
    index.connection.register("spellings", _table(rows, _SPELLINGS))
    best: dict[tuple[int, int], tuple[int, str]] = {}
    for query, rank, identity, written in index.run(_CANDIDATES, [LEGAL_FORM]) if rows else ():
        if (spelling := spellings[query][rank]).agrees_with(written):
            best.setdefault((query, identity), (rank, spelling.match))
    columns = {"query": "int32", "identity": "uint64", "rank": "int32", "match": "string"}
    found = [(*key, *value) for key, value in best.items()]
    index.connection.register(table, _table(found, pa.schema(columns)))


def find_named(index: Index, since: str | None, most: int) -> list[Finding]:
    return [Finding(*row) for row in index.run(_FINDINGS, [since or "", most])]


def _table(rows: Sequence[tuple[object, ...]], schema: pa.Schema) -> pa.Table:
    return pa.table([*map(list, zip(*rows, strict=True))], schema) if rows else schema.empty_table()
