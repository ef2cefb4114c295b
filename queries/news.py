"""Who is in the news of a period, and who is in it more than before."""

from dataclasses import dataclass
from datetime import UTC, date, datetime, timedelta
from typing import Any

from .index import Index
from .search import Identity, identities_by_hash

_LISTED = 20
# A period is compared with this many periods of its length before it.
_EARLIER_PERIODS = 4
_LEAST_RISING_STORIES = 2
# A rising name exceeds its usual stories by this many standard deviations, as if by Poisson.
_LEAST_RISE = 1.5


@dataclass(frozen=True, slots=True)
class Selection:
    """Articles by language and by their days. Both days belong to the period."""

    first_day: date | None = None
    last_day: date | None = None
    lang: str | None = None

    def as_sql(self, day: str = "published::DATE") -> tuple[str, list[Any]]:
        """A condition on `articles`, and its parameters."""
        tests = {
            f"{day} >= ?": self.first_day,
            f"{day} <= ?": self.last_day,
            "lang = ?": self.lang,
        }
        stated = {test: value for test, value in tests.items() if value}
        return " AND ".join(stated) or "true", [*stated.values()]


@dataclass(frozen=True, slots=True)
class Extent:
    undated_articles: int
    first_day: date | None
    last_day: date | None
    """Dates in the future, which are mistakes, are left out."""
    languages: list[str]
    labels: list[str]


@dataclass(frozen=True, slots=True)
class Ranked:
    identity: Identity
    stories: int
    usual_stories: float = 0
    """What its earlier share of the stories would come to in this period."""


def extent(index: Index) -> Extent:
    ((undated, first, last, languages),) = index.run(
        """SELECT count(*) - count(published), min(published)::DATE,
            max(published::DATE) FILTER (published::DATE <= ?), coalesce(list(DISTINCT lang), [])
        FROM articles""",
        [datetime.now(UTC).date() + timedelta(1)],
    )
    labels = index.run("SELECT label FROM names GROUP BY ALL ORDER BY sum(story_count) DESC, label")
    return Extent(undated, first, last, sorted(languages), [label for (label,) in labels])


def count_stories(index: Index, selection: Selection) -> int:
    chosen, parameters = selection.as_sql()
    ((count,),) = index.run(
        f"SELECT count(DISTINCT story) FROM articles WHERE {chosen}", parameters
    )
    return int(count)


def most_named(index: Index, selection: Selection, label: str | None = None) -> list[Ranked]:
    counts, parameters = _stories(selection)
    if selection == Selection():
        counts = "SELECT identity, story_count AS stories FROM names WHERE story_count > 0"
    rows = index.run(
        f"""SELECT identity, stories, 0 FROM ({counts}) JOIN names USING (identity)
        WHERE label = coalesce(?, label)
        ORDER BY stories DESC, story_count DESC, name, identity LIMIT {_LISTED}""",
        [*parameters, label],
    )
    return _ranked(index, rows)


def earlier_period(selection: Selection, archive: Extent) -> Selection | None:
    """The days with which a period is compared, as far back as the archive goes."""
    first, last = selection.first_day, selection.last_day or archive.last_day
    if not (first and last and archive.first_day) or not archive.first_day < first <= last:
        return None
    start = first.toordinal() - _EARLIER_PERIODS * ((last - first).days + 1)
    start = max(archive.first_day.toordinal(), start)
    return Selection(date.fromordinal(start), first - timedelta(1), selection.lang)


def rising(
    index: Index, selection: Selection, earlier: Selection | None, label: str | None = None
) -> list[Ranked] | None:
    """By share of the stories, so that a busy week lifts nobody. None if nothing is earlier."""
    if not earlier or not (earlier_stories := count_stories(index, earlier)):
        return None
    (now, parameters), (before, others) = _stories(selection), _stories(earlier)
    rows = index.run(
        f"""SELECT identity, stories, usual FROM (
            SELECT identity, name, now.mentions, now.stories,
                coalesce(before.stories, 0) * ? AS usual,
                (now.stories - usual) / sqrt(usual + 1) AS rise
            FROM ({now}) now LEFT JOIN ({before}) before USING (identity)
            JOIN names USING (identity)
            WHERE now.stories >= {_LEAST_RISING_STORIES} AND label = coalesce(?, label)
        ) WHERE rise >= {_LEAST_RISE}
        ORDER BY rise DESC, mentions DESC, name, identity LIMIT {_LISTED}""",
        [count_stories(index, selection) / earlier_stories, *parameters, *others, label],
    )
    return _ranked(index, rows)


def _stories(selection: Selection) -> tuple[str, list[Any]]:
    chosen, parameters = selection.as_sql()
    query = f"""SELECT coalesce(heir, identity) AS identity, count(DISTINCT story) AS stories,
            sum(mentions) AS mentions
        FROM appearances JOIN articles USING (doc) LEFT JOIN heirs USING (identity)
        WHERE mentions > 0 AND {chosen} GROUP BY 1"""
    return query, parameters


def _ranked(index: Index, rows: list[tuple[Any, ...]]) -> list[Ranked]:
    identities = identities_by_hash(index, [row[0] for row in rows])
    return [Ranked(identities[identity], *counts) for identity, *counts in rows]
