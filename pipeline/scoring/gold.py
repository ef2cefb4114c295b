"""What `evaluate` and `run --gold` share: reading the gold, scoring it, and the gate."""

import logging
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from ...evaluation.documents import Prediction
from ...evaluation.metrics import Evaluation, Metrics, evaluate
from ...formats.gold import map_label, map_spans, map_tag, read_gold
from ...formats.gold.document import GoldDocument
from ...text.tags import OUTSIDE, Tag

_log = logging.getLogger(__name__)


@dataclass(frozen=True, kw_only=True)
class Labels:
    """Which labels are scored, and under which names; for gold and predictions alike."""

    renamed: Mapping[str, str] = field(default_factory=dict)
    only: Collection[str] = ()

    def final(self, label: str) -> str:
        label = map_label(label, self.renamed)
        wanted = {map_label(each, {}).upper() for each in self.only}
        return label if not wanted or label.upper() in wanted else "O"

    def tag(self, tag: Tag) -> Tag:
        label = "O" if tag == OUTSIDE else self.final(tag.label)
        return OUTSIDE if label == "O" else tag._replace(label=label)


def read_documents(paths: Sequence[Path], labels: Labels) -> list[GoldDocument]:
    return [
        replace(
            document,
            spans=map_spans(document.spans, labels.final),
            tags=document.tags
            and [[map_tag(tag, labels.final) for tag in own] for own in document.tags],
        )
        for path in paths
        for document in read_gold(path)
    ]


def score(
    documents: Sequence[GoldDocument],
    predictions: Sequence[Prediction],
    labels: Labels,
    seen: Collection[str] | None = None,
) -> Evaluation:
    failed = [(doc, each) for doc, each in zip(documents, predictions, strict=True) if each.error]
    if failed:
        _log.warning(
            "warning: the names of %d gold documents count as missed, such as those of %s: %s",
            *(len(failed), failed[0][0].doc_id, failed[0][1].error),
        )
    renamed = [
        replace(
            each,
            spans=map_spans(each.spans, labels.final),
            tags=each.tags and [[*map(labels.tag, own)] for own in each.tags],
        )
        for each in predictions
    ]
    return evaluate(documents, renamed, seen)


def label_warning(metrics: Metrics) -> str | None:
    """What most likely spoils the scores: shifted offsets, or two names for one label."""
    never_predicted = [name for name, row in metrics["labels"].items() if not row["predicted"]]
    never_gold = [name for name, row in metrics["labels"].items() if not row["support"]]
    if metrics["documents"] and not metrics["support"]:
        return "the gold holds no mention to score; check any --labels and --map-label"
    if 20 * metrics["spans_cutting_words"] > metrics["support"]:
        return (
            f"{metrics['spans_cutting_words']} of the {metrics['support']} gold spans cut a word; "
            "their offsets may suit another Unicode form or other line ends, or be inclusive"
        )
    if never_predicted and never_gold:
        return (
            f"only the gold has {', '.join(never_predicted)}, and only the predictions have "
            f"{', '.join(never_gold)}; --map-label OLD=NEW renames a label"
        )
    if never_predicted and metrics["right"]:
        share = (
            sum(metrics["labels"][name]["support"] for name in never_predicted) / metrics["support"]
        )
        return (
            f"{share:.0%} of the gold is {', '.join(never_predicted)}, which is never predicted; "
            "--map-label OLD=NEW renames a label, and --labels leaves it out"
        )
    if metrics["predicted"] and not metrics["right"]:
        return "no prediction matches a gold span; errors.parquet shows whether they are shifted"
    return None


def failed_gate(metrics: Metrics, min_f1: float | None) -> str | None:
    if min_f1 is not None and metrics["f1"] < min_f1:
        return f"F1 is {metrics['f1']:.4f}, below --min-f1 {min_f1:g}"
    return None
