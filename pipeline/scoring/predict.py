"""Sends gold documents through the same stages as a run's."""

import tempfile
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

import pyarrow as pa

from ...evaluation.documents import Prediction, prediction_from_tags
from ...formats.gold.document import GoldDocument
from ...knowledge.tagged import TaggedDocument
from ...models.transformer.tagger import TransformerTagger
from ...store.rows import stored_documents
from ...store.schemas import SCHEMAS, TAG_TABLES
from ...store.staging import ShardRange, Staging
from ...store.storage import Storage
from ...store.tally import Tally
from ...text.errors import UsageError
from ...text.language import identify_language
from ...text.records import Article, Document, Span
from ...text.tags import parse_tag
from ...transforms.settings import Tagging
from ...transforms.shards import SHARD_CHARS, SHARD_RECORDS, Shard, tagged_chars
from ...transforms.tagging import load_taggers, warm_up
from ..beam_options import BeamChoice, run_pipeline


class Cluster(NamedTuple):
    """Where to tag, if not in this process."""

    beam: BeamChoice
    staging: Staging


def predict(
    documents: Sequence[GoldDocument],
    tagging: Tagging,
    *,
    own_tokens: bool = False,
    cluster: Cluster | None = None,
) -> tuple[list[Prediction], Tally]:
    """`own_tokens` keeps a column file's sentences and tokens, where ours would be made."""
    results, tally = _tag([_as_article(each, own_tokens) for each in documents], tagging, cluster)
    return [*map(_as_prediction, results)], tally


def tag_documents(documents: Sequence[Document], tagging: Tagging) -> list[TaggedDocument]:
    """One for each document, in order. One that cannot be tagged has no mentions."""
    results, _ = _tag([*map(Article, documents)], tagging, None)
    return [
        TaggedDocument(document, [], []) if isinstance(result, str) else result
        for document, result in zip(documents, results, strict=True)
    ]


def _tag(
    articles: Sequence[Article], tagging: Tagging, cluster: Cluster | None
) -> tuple[list[TaggedDocument | str], Tally]:
    """Each document as the tables would hold it, or the reason why it was rejected."""
    import apache_beam as beam

    from ...transforms.stages import MakeRows, TagShards, WriteTables

    if not (shards := list(_shards(articles))):
        return [], Tally()
    tagging = replace(tagging, words=False)
    if not cluster:
        warm_up(tagging)
    with tempfile.TemporaryDirectory() as folder:
        choice, staging = cluster or Cluster(BeamChoice(), Staging(Storage(), folder))

        def build(pipeline: Any) -> None:
            (
                pipeline
                | beam.Create(shards, reshuffle=bool(cluster))
                | TagShards(tagging)
                | MakeRows(config_id="", run_id="", words=False)
                | WriteTables(staging, TAG_TABLES, run_id="")
            )

        run_pipeline(choice, build)
        results: dict[int, TaggedDocument | str] = {}
        tally = Tally()
        for name in (shard.name for shard in shards if shard.name):
            receipt = staging.receipt(name)
            tally += receipt.tally
            tables = {table: SCHEMAS[table].empty_table() for table in TAG_TABLES}
            tables |= {own: pa.concat_tables(staging.batches(name, own)) for own in receipt.tables}
            for stored in stored_documents(tables):
                results[stored.tagged.document.position] = stored.tagged
            results |= {row["position"]: row["reason"] for row in tables["rejects"].to_pylist()}
            staging.clear({name.unit})
    return [results[position] for position in range(len(articles))], tally


def _as_prediction(result: TaggedDocument | str) -> Prediction:
    if isinstance(result, str):
        return Prediction(error=result)
    spans = [
        Span(each.start_char, each.end_char, each.label, each.score) for each in result.mentions
    ]
    return Prediction(spans=spans, lang=result.document.lang)


def predict_raw_tags(documents: Sequence[GoldDocument], tagging: Tagging) -> list[Prediction]:
    """Each own token's likeliest tag, with no constraint on the sequence, as papers score."""
    taggers = load_taggers(tagging)
    predictions = []
    for document in documents:
        lang = document.lang or identify_language(document.text, taggers)
        tagger = taggers.get(lang)
        if not isinstance(tagger, TransformerTagger):
            raise UsageError(f"--no-viterbi needs a transformer for the language {lang}")
        tags = tagger.raw_tags([sentence.tokens for sentence in document.sentences or []])
        predictions.append(prediction_from_tags(document, [[*map(parse_tag, own)] for own in tags]))
    return predictions


def _as_article(gold: GoldDocument, own_tokens: bool) -> Article:
    sentences = [
        replace(sentence, word_heads=[*range(len(sentence.tokens))])
        for sentence in (gold.sentences if own_tokens else None) or []
    ]
    return Article(Document(text=gold.text, doc_id=gold.doc_id, lang=gold.lang), sentences)


def _shards(articles: Sequence[Article]) -> Iterator[Shard]:
    batch, chars = [], 0
    for position, article in enumerate(articles):
        batch.append(replace(article, document=replace(article.document, position=position)))
        chars += tagged_chars(article.document)
        if chars >= SHARD_CHARS or len(batch) >= SHARD_RECORDS or position == len(articles) - 1:
            yield Shard(articles=batch, name=ShardRange(f"gold{position}", 0, 1, 0, True))
            batch, chars = [], 0
