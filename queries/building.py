"""Writes the index: who is named in which article, as whole numbers in a DuckDB file.

Joining the tables by their text ids takes many seconds on a large archive. It is done once for each
part, and again only when a commit replaces one of the part's files.
"""

from pathlib import Path

import duckdb

from ..store.ids import digest
from ..store.parts import part_key, part_numbers
from ..store.snapshot import Snapshot
from ..store.sql import Queries, query
from ..text.records import FIELDS
from .literals import numbers, quoted

# The tables from which an article is read. The index knows where its rows are in each.
_ARTICLE_TABLES = ("documents", "sentences", "mentions", "links", "quotes")
_SOURCES = (*_ARTICLE_TABLES, "posts", "events", "stories")

# `identity` and `story` are hashes of ids. `doc` is a part's number, then a row's.
# A `sentence` is its field's number, its start and its end. Times are in the reader's zone.
_PART_TABLES = {
    "articles": """doc BIGINT, doc_key TEXT, story UBIGINT, published TIMESTAMP, lang TEXT,
        run_id TEXT""",
    "places": "doc BIGINT, kind TEXT, first_row INTEGER, last_row INTEGER",
    "appearances": """doc BIGINT, identity UBIGINT, mentions INTEGER, joined_by TEXT,
        sentence INTEGER[3]""",
    "held": """doc BIGINT, identity UBIGINT, organisation UBIGINT, title TEXT, status TEXT,
        mention_id TEXT, tenure_id TEXT, change TEXT""",
    "happenings": """doc BIGINT, identity UBIGINT, object UBIGINT, type TEXT, happened DATE,
        is_news BOOLEAN, mention_id TEXT, sentence INTEGER[3]""",
    "said": "doc BIGINT, identity UBIGINT, field TEXT, start_char INTEGER, words UBIGINT",
}
_FOLD = "CREATE MACRO fold(name) AS replace(strip_accents(lower(name)), 'đ', 'd')"
_NUMBERED_ROWS = " UNION ALL ".join(
    f"SELECT '{table}' AS kind, doc_key, row_number() OVER () - 1 AS place FROM {table}"
    for table in _ARTICLE_TABLES
)
_ADD_PART = f"""
CREATE OR REPLACE TEMP TABLE numbered AS
SELECT (part::BIGINT << 32) + row_number() OVER () AS doc, doc_key, published, lang, run_id
FROM documents;

CREATE OR REPLACE TEMP TABLE named AS
SELECT doc, mention, hash(identity_id) AS identity, counted, joined_by, field, first, last
FROM (SELECT hash(mention_id) AS mention, identity_id, counted, joined_by FROM links)
JOIN (
    SELECT hash(mention_id) AS mention, doc_key, hash(doc_key, field, sentence_index) AS place
    FROM mentions
) USING (mention) JOIN (
    SELECT hash(doc_key, field, sentence_index) AS place, start_char AS first, end_char AS last,
        list_position({list(FIELDS)}, field) - 1 AS field
    FROM sentences
) USING (place) JOIN numbered USING (doc_key) WHERE identity_id NOTNULL;

INSERT INTO articles
SELECT doc, doc_key, hash(coalesce(story_id, doc_key)),
    if(year(published) BETWEEN 2 AND 9998, published::TIMESTAMP, NULL), lang, run_id
FROM numbered LEFT JOIN (
    SELECT doc_key, any_value(story_id) AS story_id
    FROM (SELECT doc_key, story_id FROM stories UNION SELECT doc_key, story_id FROM links)
    GROUP BY doc_key
) USING (doc_key) ORDER BY doc;

INSERT INTO places
SELECT doc, kind, min(place),
    if(count(*) > max(place) - min(place), max(place), error('the rows of a document lie apart'))
FROM ({_NUMBERED_ROWS}) JOIN numbered USING (doc_key) GROUP BY doc, kind ORDER BY doc;

INSERT INTO appearances
SELECT doc, identity, mentions, joined_by, [field, first, last] FROM (
    SELECT doc, identity, count_if(counted) AS mentions, min(joined_by) AS joined_by,
        arg_min(COLUMNS('^(field|first|last)$'), ((NOT counted)::INT * 4 + (field = 0)::INT * 3
            + field)::BIGINT << 32 | first)
    FROM named GROUP BY ALL
) ORDER BY doc;

INSERT INTO held
SELECT person.doc, person.identity, body.identity, title, status, person_mention_id, tenure_id,
    change
FROM posts JOIN named person ON person.mention = hash(person_mention_id)
LEFT JOIN named body ON body.mention = hash(organisation_mention_id);

INSERT INTO happenings
SELECT subject.doc, subject.identity, object.identity, type, happened, is_news, subject_mention_id,
    [subject.field, subject.first, subject.last]
FROM events JOIN named subject ON subject.mention = hash(subject_mention_id)
LEFT JOIN named object ON object.mention = hash(object_mention_id);

INSERT INTO said
SELECT doc, identity, quotes.field, start_char, hash(text)
FROM quotes JOIN named ON mention = hash(speaker_mention_id);
"""
# For the search, `words` has a space before each word, and `letters` has a line for each name.
_NAMES = r"""
CREATE TABLE names AS
WITH living AS (
    SELECT hash(identity_id) AS identity, identity_id, label, name, name_vi, name_en, aliases,
        kb_id, part_of, successor_id, mention_count, story_count,
        fold(concat_ws(chr(10), name, name_vi, name_en, array_to_string(aliases, chr(10))))
            AS folded
    FROM identities WHERE merged_into ISNULL AND name <> ''
)
SELECT * EXCLUDE (folded), ' ' || regexp_replace(folded, '[^\pL\pN]+', ' ', 'g') AS words,
    chr(10) || regexp_replace(concat_ws(chr(10), folded, lower(kb_id)), '[^\pL\pN\n]+', '', 'g')
        || chr(10) AS letters
FROM living;

CREATE TABLE heirs AS
SELECT hash(identity_id) AS identity, hash(merged_into) AS heir
FROM identities WHERE merged_into NOTNULL;

CREATE TABLE terms AS
SELECT tenure_id, hash(identity_id) AS identity, office_id, office,
    if(organisation_id IS NULL, NULL, hash(organisation_id)) AS organisation, status, started,
    ended, first_seen::TIMESTAMP AS first_seen, last_seen::TIMESTAMP AS last_seen, story_count
FROM tenures
"""
# DuckDB's hashes may differ between its versions.
_RECIPE = digest(duckdb.__version__, _PART_TABLES, _FOLD, _ADD_PART, _NAMES)
# In the table `versions`, this stands for the tables that are of no one part.
_NO_PART = 0


def index_name(snapshot: Snapshot) -> str:
    """Commits that leave the indexed files as they were have the same name."""
    return f"{_RECIPE}-{digest(_versions(snapshot))}.duckdb"


def build_index(snapshot: Snapshot, path: Path, earlier: Path | None, zone: str) -> None:
    """What has not changed is copied from the `earlier` index."""
    versions = _versions(snapshot)
    with query(snapshot) as sql:
        sql.run(f"SET memory_limit = '1500MB'; ATTACH {quoted(path)} AS built; USE built; BEGIN")
        sql.run("SET TimeZone = ?", [zone])
        sql.run(f"{_FOLD}; CREATE TABLE versions (part INTEGER, version TEXT)")
        sql.connection.executemany("INSERT INTO versions VALUES (?, ?)", versions.items())
        for table, columns in _PART_TABLES.items():
            sql.run(f"CREATE TABLE {table} ({columns})")
        copied = _copy_unchanged(sql, earlier) if earlier else set()
        for part in sorted(versions.keys() - copied):
            if part == _NO_PART:
                for table in ("identities", "tenures"):
                    sql.view(table, table)
                sql.run(_NAMES)
            else:
                for table in _SOURCES:
                    sql.view(table, table, [part_key(table, part)])
                sql.run(_ADD_PART)
        sql.run("CREATE INDEX names_by_identity ON names (identity)")
        sql.run("COMMIT; CHECKPOINT built")


def _versions(snapshot: Snapshot) -> dict[int, str]:
    """No file is ever altered, so its path stands for its content."""
    keys = {part: [part_key(table, part) for table in _SOURCES] for part in part_numbers(snapshot)}
    keys[_NO_PART] = [*snapshot.keys("identities"), *snapshot.keys("tenures")]
    return {part: digest(*map(snapshot.manifest.files.get, each)) for part, each in keys.items()}


def _copy_unchanged(sql: Queries, earlier: Path) -> set[int]:
    if not earlier.name.startswith(_RECIPE):
        return set()
    sql.run(f"ATTACH {quoted(earlier)} AS earlier (READ_ONLY)")
    parts = {part for part, _ in sql.run("FROM versions INTERSECT FROM earlier.versions")}
    for table in _PART_TABLES:
        sql.run(f"INSERT INTO {table} FROM earlier.{table} WHERE doc >> 32 IN ({numbers(parts)})")
    for table in ("names", "heirs", "terms") if _NO_PART in parts else ():
        sql.run(f"CREATE TABLE {table} AS FROM earlier.{table}")
    return parts
