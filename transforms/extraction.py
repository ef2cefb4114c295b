"""`nerbeam.extract`, and all that it shares with `ExtractEntities`. None of it needs Beam."""

import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import pyarrow as pa

from ..formats.articles.fields import parse_document
from ..formats.articles.raw import ReadOptions, Record
from ..knowledge.facts import Event, Post, Quote
from ..models.hardware import DEVICES, PRECISIONS
from ..models.loading import choose_gazetteer, choose_models
from ..models.tagger import Runtime
from ..store.storage import absolute
from ..text.highlight import highlighted
from ..text.language import language_code
from ..text.records import Article, Document, Mention, Reject
from ..text.tags import value_labels
from . import tagging
from .resolving import choose_resolving
from .settings import Resolving, Tagging
from .shards import SHARD_CHARS, SHARD_RECORDS, Shard, failed, tagged_chars
from .unstored import mentions_and_facts

PathName = str | os.PathLike[str]
_FRAME_ROWS = 1000


@dataclass(frozen=True, kw_only=True)
class Extraction:
    """One document's mentions and facts, or the reason why it has none."""

    document: Document
    mentions: Sequence[Mention] = ()
    error: str | None = None
    posts: Sequence[Post[Mention]] = ()
    quotes: Sequence[Quote[Mention]] = ()
    events: Sequence[Event[Mention]] = ()

    def _repr_html_(self) -> str:
        """How a notebook shows it."""
        return highlighted(self.document, self.mentions, self.error)


def extract(
    articles: Any,
    *,
    model: PathName | Mapping[str, PathName] | None = None,
    device: str = "auto",
    precision: str = "auto",
    min_score: float = 0.0,
    gazetteer: PathName | None = None,
    patterns: str = "",
    kb: PathName | Sequence[PathName] = (),
    corrections: PathName | None = None,
) -> Iterator[Extraction]:
    """One `Extraction` for each article, in order, as the iterator is read.

    `articles` is a string, a dict or a `Document`, an iterable of those, a DataFrame or an Arrow
    table. The other arguments are those of `nerbeam run`. The model stays loaded between calls.
    """
    settings = tagging_settings(model, device, precision, min_score, gazetteer, patterns)
    resolving = resolving_settings(kb, corrections, settings)
    return (
        as_extraction(article, resolving)
        for shard in _shards(map(as_article, _elements(articles)))
        for article in tagging.extract(shard, settings).articles
    )


def tagging_settings(
    model: PathName | Mapping[str, PathName] | None,
    device: str,
    precision: str,
    min_score: float,
    gazetteer: PathName | None,
    patterns: str,
) -> Tagging:
    if device not in DEVICES or precision not in PRECISIONS or not 0 <= min_score <= 1:
        raise ValueError(
            f"device must be one of {DEVICES}, precision one of {PRECISIONS}, "
            "and min_score from 0 to 1"
        )
    if isinstance(model, Mapping):
        choices = [f"{lang}={name}" for lang, name in model.items()]
    else:
        choices = [str(model)] if model else []
    return Tagging(
        models=choose_models(choices),
        runtime=Runtime(device=device, precision=precision),
        min_score=min_score,
        words=False,
        gazetteer=choose_gazetteer(str(gazetteer)) if gazetteer else None,
        patterns=value_labels(patterns),
    )


def resolving_settings(
    kb: PathName | Sequence[PathName], corrections: PathName | None, tagging: Tagging
) -> Resolving:
    bases = [kb] if isinstance(kb, str | os.PathLike) else kb
    return choose_resolving(
        [absolute(os.fspath(each)) for each in bases],
        absolute(os.fspath(corrections)) if corrections else None,
        tagging.gazetteer_paths(),
    )


def as_article(element: Any) -> Article:
    if isinstance(element, str):
        return Article(Document(text=element))
    if isinstance(element, Document) and isinstance(element.text, str):
        return Article(replace(element, lang=language_code(element.lang or "")))
    if not isinstance(element, Mapping):
        reason = f"expected a Document with text, a string or a dict, not {type(element).__name__}"
        return failed(Article(Document(text="")), "read", reason)
    fields = {str(name): value for name, value in element.items()}
    result = parse_document(Record(0, fields), "", ReadOptions()).result
    if isinstance(result, Reject):
        return Article(Document(text="", doc_id=result.doc_id or ""), error=result)
    return Article(replace(result, doc_id="") if result.doc_id == ":0" else result)


def as_extraction(article: Article, resolving: Resolving) -> Extraction:
    if article.error:
        return Extraction(document=article.document, error=article.error.reason)
    return Extraction(document=article.document, **mentions_and_facts(article, resolving))


def _elements(articles: Any) -> Iterator[Any]:
    if isinstance(articles, str | bytes | Mapping | Document):
        yield articles
    elif hasattr(articles, "itertuples"):  # pandas, whose columns of mixed types Arrow refuses
        for start in range(0, len(articles), _FRAME_ROWS):
            rows = articles.iloc[start : start + _FRAME_ROWS]
            yield from rows.astype(object).where(rows.notna(), None).to_dict("records")
    elif hasattr(articles, "__arrow_c_stream__") and hasattr(articles, "schema"):
        for batch in pa.RecordBatchReader.from_stream(articles):
            for start in range(0, len(batch), _FRAME_ROWS):
                yield from batch.slice(start, _FRAME_ROWS).to_pylist()
    else:
        yield from (each.as_py() if isinstance(each, pa.Scalar) else each for each in articles)


def _shards(articles: Iterable[Article]) -> Iterator[Shard]:
    """The first are small, so that the first results come at once."""
    batch: list[Article] = []
    chars, most = 0, 1
    for article in articles:
        batch.append(article)
        chars += tagged_chars(article.document)
        if chars >= SHARD_CHARS or len(batch) >= most:
            yield Shard(articles=batch)
            batch, chars, most = [], 0, min(2 * most, SHARD_RECORDS)
    if batch:
        yield Shard(articles=batch)
