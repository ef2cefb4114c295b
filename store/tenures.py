"""Brings `tenures`, and the ids in `posts`, up to date.

Only the offices of the people whose claims have changed are worked out again.
"""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Mapping
from datetime import date
from itertools import groupby
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

from ..knowledge.facts.claims import Says
from ..knowledge.tenures import OfficeKey, Report, Tenure, seat_reports, tenures_of
from .arrow import among, strings, with_column
from .change import Change
from .derived import replace_rows, update_summaries
from .ids import digest
from .parts import part_key
from .sql import Queries, query

Seated = dict[OfficeKey, list[Report]]

_SUMMARY = """
SELECT own_claims.* EXCLUDE (place_id), person.identity_id, person.story_id,
    coalesce(place_id, if(is_national, NULL, organisation.identity_id)) AS owner_id,
    if(is_national, NULL, organisation.identity_id) AS organisation_id
FROM own_claims JOIN own_links person ON person.mention_id = person_mention_id
LEFT JOIN own_links organisation ON organisation.mention_id = organisation_mention_id
WHERE person.identity_id IS NOT NULL
"""
# A part that was resolved again has lost its posts' ids.
_TOUCHED = """
SELECT identity_id FROM (FROM new EXCEPT FROM outdated)
UNION SELECT identity_id FROM (FROM outdated EXCEPT FROM new)
UNION SELECT identity_id FROM new JOIN new_posts USING (post_id)
    WHERE tenure_id IS NULL AND coalesce(owner_id, home_id) IS NOT NULL
UNION SELECT identity_id FROM old SEMI JOIN identities
    ON identities.run_id = $1 AND identities.identity_id = old.organisation_id
UNION SELECT identity_id FROM old WHERE $2 OR list_contains($3, tenure_id)
UNION SELECT identity_id FROM _terms WHERE $2 OR list_contains($3, identity_id)
"""
_KEY = "identity_id, says, day, role, owner_id, home_id, is_national, is_single"
_NUMBERED = f"""
CREATE OR REPLACE TEMP TABLE numbered AS
SELECT *, dense_rank() OVER (ORDER BY {_KEY}) AS number
FROM _terms SEMI JOIN people USING (identity_id)
"""
_REPORTS = """
SELECT number, identity_id, says, coalesce(day, DATE '0001-01-01'), count(DISTINCT story_id),
    role, owner_id, home_id, is_national, is_single
FROM numbered GROUP BY ALL ORDER BY number
"""
# An office is named in the words that most of its reports use.
_FRESH = """
CREATE TEMP TABLE fresh AS
WITH sourced AS (
    SELECT tenure_id, office_id, title, story_id, published,
        coalesce(organisation_id, office_owner) AS organisation_id
    FROM numbered JOIN sources USING (number) JOIN worked USING (tenure_id)
), wordings AS (
    SELECT office_id, title, organisation_id, count(*) AS uses
    FROM sourced WHERE title IS NOT NULL GROUP BY ALL
), named AS (
    SELECT office_id, identities.identity_id AS organisation_id,
        concat_ws(', ', upper(title[1]) || title[2:], nullif(name, '')) AS office
    FROM wordings LEFT JOIN identities ON identities.identity_id = organisation_id
    QUALIFY 1 = row_number() OVER (
        PARTITION BY office_id ORDER BY name IS NULL, uses DESC, title, name
    )
), counted AS (
    SELECT tenure_id, min(published) AS first_seen, max(published) AS last_seen,
        count(DISTINCT story_id) AS story_count
    FROM sourced GROUP BY ALL
)
SELECT tenure_id, identity_id, office_id, office, organisation_id, status, started, ended,
    first_seen, last_seen, story_count
FROM worked JOIN counted USING (tenure_id) JOIN named USING (office_id);
CREATE TEMP TABLE replaced AS FROM old SEMI JOIN offices USING (office_id);
CREATE TEMP TABLE placed AS
SELECT part, post_id, tenure_id FROM numbered LEFT JOIN sources USING (number)
WHERE post_id IS NOT NULL AND number NOT IN (FROM elsewhere)
"""
_WORKED = pa.schema(
    {
        **dict.fromkeys("tenure_id identity_id office_id office_owner status".split(), pa.string()),
        **dict.fromkeys(["started", "ended"], pa.date32()),
    }
)


def update_tenures(
    change: Change, ends: Mapping[str, str], edited: Collection[str], *, everything: bool
) -> None:
    """`ends` are an editor's, by the id of a tenure or a person. `edited` have changed."""
    with query(change) as sql:
        update_summaries(change, sql, "_terms", ["_claims", "links"], lambda: sql.table(_SUMMARY))
        parts = [part for (part,) in sql.run("SELECT DISTINCT part FROM new")]
        sql.view("new_posts", "posts", [part_key("posts", part) for part in parts])
        sql.view("old", "tenures")
        sql.view("identities", "identities")
        parameters = [change.manifest.run_id, everything, ["", *edited]]
        if not (touched := {person for (person,) in sql.run(_TOUCHED, parameters)}):
            return
        offices, seated = _reach(sql, touched)
        _register(sql, offices, seated, ends)
        sql.run(_FRESH)
        replace_rows(change, sql, "tenures", "tenure_id", "_tenure_changes")
        for (part,) in sql.run("SELECT DISTINCT part FROM placed ORDER BY part"):
            _update_posts(change, part, sql.table("FROM placed WHERE part = ?", [part]))


def office_id(office: OfficeKey) -> str:
    return digest("office", office.role, office.owner)


def _reach(sql: Queries, people: set[str]) -> tuple[set[str], Seated]:
    """The offices that these people have or had, and the reports of all who held one of them."""
    offices = {*map(office_id, _seated(sql, people))}
    held = sql.run("SELECT DISTINCT office_id FROM old SEMI JOIN people USING (identity_id)")
    offices |= {own for (own,) in held}
    sql.register("offices", office_id=strings(offices))
    others = sql.run("SELECT DISTINCT identity_id FROM old SEMI JOIN offices USING (office_id)")
    return offices, _seated(sql, people | {person for (person,) in others})


def _seated(sql: Queries, people: Collection[str]) -> Seated:
    sql.register("people", identity_id=strings(people))
    sql.run(_NUMBERED)
    reports = (Report(n, person, Says(says), *rest) for n, person, says, *rest in sql.run(_REPORTS))
    seated: Seated = defaultdict(list)
    for _, own in groupby(reports, key=lambda each: each.person):
        for office, report in seat_reports(list(own)):
            seated[office].append(report)
    return seated


def _register(sql: Queries, offices: set[str], seated: Seated, ends: Mapping[str, str]) -> None:
    """Make `worked`, of the tenures, `sources`, of their reports, and `elsewhere`, of the rest."""
    worked, sources, elsewhere = [], [], []
    for office, reports in seated.items():
        if office_id(office) not in offices:
            elsewhere += [each.number for each in reports]
            continue
        for row, tenure in _rows(office, tenures_of(office, reports), ends):
            worked.append(row)
            sources += [(each.number, row["tenure_id"]) for each in tenure.reports]
    sql.connection.register("worked", pa.Table.from_pylist(worked, _WORKED))
    numbers = pa.array([number for number, _ in sources], pa.int64())
    sql.register("sources", number=numbers, tenure_id=strings(own for _, own in sources))
    sql.register("elsewhere", number=pa.array(elsewhere, pa.int64()))


def _rows(
    office: OfficeKey, tenures: list[Tenure], ends: Mapping[str, str]
) -> Iterator[tuple[dict[str, Any], Tenure]]:
    terms: Counter[str] = Counter()
    for each in tenures:
        terms[each.person] += 1
        tenure_id = digest("tenure", each.person, office_id(office), terms[each.person])
        stated = ends.get(tenure_id) or (ends.get(each.person) if each.is_current else None)
        row = {
            "tenure_id": tenure_id,
            "identity_id": each.person,
            "office_id": office_id(office),
            "office_owner": office.owner or None,
            "status": "current" if each.is_current and not stated else "former",
            "started": each.started,
            "ended": date.fromisoformat(stated) if stated else each.ended,
        }
        yield row, each


def _update_posts(change: Change, part: int, placed: pa.Table) -> None:
    posts = change.read(part_key("posts", part))
    at = pc.index_in(posts["post_id"], placed["post_id"])
    settled = pc.if_else(at.is_valid(), placed["tenure_id"].take(at), posts["tenure_id"])
    differs = pc.not_equal(settled.fill_null(""), posts["tenure_id"].fill_null(""))
    if not len(resent := posts["doc_key"].filter(differs).combine_chunks()):
        return
    change.put(part_key("posts", part), with_column(posts, "tenure_id", settled))

    # An export of changes sends the facts of the documents with a later run.
    def stamped(rows: pa.Table) -> pa.Table:
        run_ids = pc.if_else(among(rows, "doc_key", resent), change.manifest.run_id, rows["run_id"])
        return with_column(rows, "run_id", run_ids)

    change.rewrite(part_key("_settled_documents", part), stamped)
