"""Scores posts and quotations from raw text, for `nerbeam evaluate`."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from ...evaluation.counts import total
from ...evaluation.metrics import Metrics
from ...evaluation.statements import Judgement, count_passages, judge_posts, judge_speakers
from ...formats.gold.posts import read_posts
from ...formats.gold.quotes import read_quotes
from ...knowledge.facts.posts import find_posts
from ...knowledge.facts.quotes import find_quotes
from .predict import tag_documents
from .settings import EvaluationSettings


def score_posts(files: Sequence[Path], settings: EvaluationSettings) -> Metrics:
    golds = [gold for file in files for gold in read_posts(file)]
    tagged = tag_documents([gold.document for gold in golds], settings.tagging)
    pairs = zip(golds, tagged, strict=True)
    return _metrics([judge_posts(gold, each, find_posts(each)) for gold, each in pairs])


def score_quotes(files: Sequence[Path], settings: EvaluationSettings) -> Metrics:
    golds = [gold for file in files for gold in read_quotes(file)]
    tagged = tag_documents([gold.document for gold in golds], settings.tagging)
    judgements, passages = [], []
    for gold, each in zip(golds, tagged, strict=True):
        quotes = find_quotes(each, find_posts(each))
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
