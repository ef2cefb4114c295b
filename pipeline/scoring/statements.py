"""Scores posts, quotations and events from raw text, for `nerbeam evaluate`."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from pathlib import Path

from ...evaluation.counts import total
from ...evaluation.metrics import Metrics
from ...evaluation.statements import (
    Judgement,
    count_passages,
    judge_events,
    judge_posts,
    judge_speakers,
)
from ...formats.gold.events import read_events
from ...formats.gold.posts import read_posts
from ...formats.gold.quotes import read_quotes
from ...knowledge.facts.events import ADVERSE_TYPES, EVENT_TYPES
from ...knowledge.resolve import Knowledge, Resolution, resolve_document
from ...knowledge.tagged import TaggedDocument
from ...text.errors import UsageError
from ...text.records import Document
from .predict import tag_documents
from .settings import EvaluationSettings


def score_posts(files: Sequence[Path], settings: EvaluationSettings) -> Metrics:
    golds = [gold for file in files for gold in read_posts(file)]
    pairs = zip(golds, _resolved([each.document for each in golds], settings), strict=True)
    return _metrics([judge_posts(gold, tagged, found.posts) for gold, (tagged, found) in pairs])


def score_events(files: Sequence[Path], settings: EvaluationSettings) -> Metrics:
    golds = [gold for file in files for gold in read_events(file)]
    if unknown := {each.type for gold in golds for each in gold.events} - {*EVENT_TYPES}:
        raise UsageError(f"{min(unknown)!r} is no type of event; use {', '.join(EVENT_TYPES)}")
    pairs = [*zip(golds, _resolved([each.document for each in golds], settings), strict=True)]

    def judged(types: Collection[str]) -> list[Judgement]:
        return [judge_events(gold, tagged, found.events, types) for gold, (tagged, found) in pairs]

    def scores(types: Collection[str]) -> Metrics:
        return total(each.counts for each in judged(types)).scores()

    by_type = {each: scores([each]) for each in EVENT_TYPES}
    return {"adverse": scores(ADVERSE_TYPES), "types": by_type} | _metrics(judged(EVENT_TYPES))


def _resolved(
    documents: Sequence[Document], settings: EvaluationSettings
) -> list[tuple[TaggedDocument, Resolution]]:
    knowledge = Knowledge.open(settings.bases)
    tagged = tag_documents(documents, settings.tagging)
    return [(each, resolve_document(each, knowledge)) for each in tagged]


def score_quotes(files: Sequence[Path], settings: EvaluationSettings) -> Metrics:
    golds = [gold for file in files for gold in read_quotes(file)]
    resolved = _resolved([each.document for each in golds], settings)
    judgements, passages = [], []
    for gold, (each, found) in zip(golds, resolved, strict=True):
        quotes = [quote for quote in found.quotes if quote.is_quoted]
        judgements.append(judge_speakers(gold, each, quotes))
        if gold.is_complete:
            passages.append(count_passages(gold, quotes))
    if not passages:
        return _metrics(judgements)
    # Without the speakers given where the gold has none, the score compares with PolNeAR's.
    counts = total(each.counts for each in judgements)
    spurious = sum(mistake.kind == "spurious" for each in judgements for mistake in each.mistakes)
    named = replace(counts, predicted=counts.predicted - spurious)
    return {"named": named.scores(), "passages": total(passages).scores()} | _metrics(judgements)


def _metrics(judgements: Sequence[Judgement]) -> Metrics:
    counts = total(each.counts for each in judgements)
    return {
        **counts.scores(),
        "documents": len(judgements),
        "mistakes": [mistake._asdict() for each in judgements for mistake in each.mistakes],
        "warnings": [] if counts.gold else ["the gold holds nothing to score"],
    }
