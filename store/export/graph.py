"""What the exports of a whole graph read: living identities, and facts by their ids."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from ..schemas import PUBLIC_TABLES
from ..snapshot import Snapshot
from ..sql import Queries, query

_VIEWS = {
    "things": "FROM identities WHERE merged_into IS NULL AND name <> ''",
    "articles": """SELECT doc_key, doc_id, title, url, lang,
        if(year(published) BETWEEN 1583 AND 2100, published, NULL) AS published FROM documents""",
    "linked": """SELECT mention_id, doc_key, counted, identity_id, things.label, name
        FROM links JOIN things USING (identity_id)""",
    "named_in": """SELECT doc_key, identity_id, label, name, count(*) AS mentions
        FROM linked WHERE counted GROUP BY ALL""",
    "terms": """SELECT tenures.* REPLACE (body.identity_id AS organisation_id),
        body.label AS organisation_label
        FROM tenures SEMI JOIN things ON things.identity_id = tenures.identity_id
            AND things.label = 'PER'
        LEFT JOIN things body ON body.identity_id = organisation_id""",
    "offices": """SELECT office_id, min(office) AS office, min(organisation_id) AS organisation_id,
        arg_min(organisation_label, organisation_id) AS organisation_label
        FROM terms GROUP BY ALL""",
    "sources": """SELECT tenure_id, list(DISTINCT doc_key ORDER BY doc_key)[:20] AS doc_keys
        FROM posts WHERE tenure_id NOTNULL GROUP BY ALL""",
    "jobs": """SELECT person.identity_id, body.identity_id AS organisation_id,
        arg_max(posts.title, (published, post_id)) AS title,
        arg_max(status, (published, post_id)) AS status, max(published)::DATE AS last_seen,
        arg_max(posts.doc_key, (published, post_id)) AS doc_key
        FROM posts JOIN linked person ON person.mention_id = person_mention_id
        JOIN linked body ON body.mention_id = organisation_mention_id
        JOIN articles ON articles.doc_key = posts.doc_key
        WHERE tenure_id IS NULL AND person.label = 'PER' AND body.label = 'ORG'
        GROUP BY 1, 2, lower(posts.title)""",
    "happenings": """SELECT event_id, type, events.doc_key, published::DATE AS reported,
        coalesce(happened, if(is_news, published::DATE, NULL)) AS day,
        subject.identity_id AS subject_id, subject.name AS subject, subject.label AS subject_label,
        object.identity_id AS object_id, object.name AS object, object.label AS object_label
        FROM events JOIN linked subject ON subject.mention_id = subject_mention_id
        LEFT JOIN linked object ON object.mention_id = object_mention_id
        JOIN articles ON articles.doc_key = events.doc_key""",
}


class Graph:
    def __init__(self, sql: Queries) -> None:
        self._sql = sql

    def rows(self, source: str) -> Iterator[dict[str, Any]]:
        for batch in self._sql.batches(f"FROM {source}"):
            yield from batch.to_pylist()


@contextmanager
def open_graph(snapshot: Snapshot) -> Iterator[Graph]:
    with query(snapshot) as sql:
        for table in set(PUBLIC_TABLES) - {
            "sentences",
            "mentions",
            "entities",
            "rejects",
            "quotes",
        }:
            sql.view(table, table, with_part=False)
        for name, select in _VIEWS.items():
            sql.run(f"CREATE TEMP VIEW {name} AS {select}")
        yield Graph(sql)
