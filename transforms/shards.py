"""The elements that flow between stages, and the work units that they are read from."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from time import perf_counter
from typing import Any, NamedTuple

import pyarrow as pa

from ..formats.articles.fields import storable
from ..formats.articles.raw import EXCERPT_CHARS
from ..store.prints import identifying_text, opening_text
from ..store.records import Sighting
from ..store.staging import ShardRange
from ..store.tally import Tally
from ..text.errors import describe
from ..text.records import FIELDS, Article, Document, Reject

# A shard ends at either limit. They bound the memory of every stage.
SHARD_CHARS = 200_000
SHARD_RECORDS = 1000


class Slice(NamedTuple):
    """A file, or a range of whole lines in one."""

    source: str
    path: str
    size: int
    start: int = 0
    lines_before: int = 0
    digest: str | None = None
    """What the slice's bytes hashed to when the run was planned, if they could be read."""
    stamp: int = 0


class WorkUnit(NamedTuple):
    key: str
    slices: tuple[Slice, ...]
    staged_shards: int = 0
    """How many of its shards an interrupted run has already written."""


class PartUnit(NamedTuple):
    """A stored part to resolve."""

    key: str
    paths: dict[str, str]
    """By table."""
    size: int
    doc_keys: list[str] | None = None
    """None for all of its documents."""


@dataclass(frozen=True, kw_only=True)
class ShardRows:
    """A shard as rows, by table."""

    name: ShardRange
    tables: Mapping[str, pa.Table]
    tally: Tally


@dataclass(frozen=True, kw_only=True)
class Shard:
    """A bounded batch of documents that carries its own rejects."""

    articles: Sequence[Article]
    rejects: Sequence[Reject] = ()
    sightings: Sequence[Sighting] = ()
    """Of its articles, and of those that were read with them and are stored already."""
    tally: Tally = field(default_factory=Tally)
    name: ShardRange | None = None
    """Set when the shard was read from files."""
    carried: Any = None
    """The stages pass this on untouched, such as each element's timestamp."""

    def advanced(self, stage: str, articles: Sequence[Article], started: float) -> "Shard":
        return replace(self, articles=articles, tally=self.tally + Tally.since(stage, started))


def tagged_chars(document: Document) -> int:
    return sum(len(getattr(document, name) or "") for name in FIELDS)


def failed(article: Article, stage: str, reason: str) -> Article:
    document = article.document
    reject = Reject(
        source=document.source,
        position=document.position,
        doc_id=document.doc_id,
        stage=stage,
        reason=storable(reason),
        excerpt=storable(opening_text(document)[:EXCERPT_CHARS]),
        text=storable(identifying_text(document)),
    )
    return Article(document, error=reject)


def for_each_article(shard: Shard, stage: str, step: Callable[[Article], Article]) -> Shard:
    """Apply a step to each article that has no error; one that raises harms only itself."""

    def guarded(article: Article) -> Article:
        try:
            return article if article.error else step(article)
        except (ImportError, MemoryError, OSError):
            raise  # the machine's fault, not the document's
        except Exception as error:
            return failed(article, stage, describe(error))

    started = perf_counter()
    return shard.advanced(stage, [*map(guarded, shard.articles)], started)


def size_of(shard: Shard | ShardRows) -> int:
    if isinstance(shard, ShardRows):
        return sum(rows.nbytes for rows in shard.tables.values())
    return sum(len(article.document.text) for article in shard.articles)
