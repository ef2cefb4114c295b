"""`nerbeam evaluate`: scores a model on gold files, and writes the results."""

import logging
from collections.abc import Callable, Sequence
from importlib.metadata import version

from ...evaluation.counts import total
from ...evaluation.documents import Prediction
from ...evaluation.metrics import Metrics, error_rows, summarize
from ...evaluation.outside import read_predictions
from ...evaluation.resampling import compare
from ...evaluation.respelling import respell
from ...formats.gold.document import GoldDocument
from ...models.loading import choose_models
from ...store.storage import Storage, absolute
from ...store.tally import Tally
from ...text.errors import UsageError
from ...text.normalize import name_key
from ...transforms.settings import Tagging
from .gold import failed_gate, label_warning, read_documents, score
from .predict import predict, predict_raw_tags
from .resolved import evaluate_resolved, kind_of_gold
from .results import describe_metrics, write_results
from .settings import EvaluationSettings

_log = logging.getLogger(__name__)

WriteReport = Callable[[Storage, str, Metrics], None]


def evaluate(settings: EvaluationSettings, write_report: WriteReport) -> bool:
    """Returns whether the scores pass the gate."""
    kind = kind_of_gold(settings.gold)
    metrics = evaluate_resolved(kind, settings) if kind else _evaluate_names(settings, write_report)
    for warning in metrics["warnings"]:
        _log.warning("warning: %s", warning)
    for gate in metrics["failed_gates"]:
        _log.error("failed: %s", gate)
    return not metrics["failed_gates"]


def _evaluate_names(settings: EvaluationSettings, write_report: WriteReport) -> Metrics:
    labels, tagging, own_tokens = settings.labels, settings.tagging, settings.own_tokens
    documents = read_documents(settings.gold, labels)
    if own_tokens and any(document.sentences is None for document in documents):
        raise UsageError("--own-tokens and --no-viterbi need column files, which hold tokens")
    seen = {
        name_key(document.text[span.start : span.end])
        for document in read_documents(settings.trained_on, labels)
        for span in document.spans
    }
    baseline = None
    if settings.baseline:
        baseline = Tagging(models=choose_models([settings.baseline]), runtime=tagging.runtime)

    def tag(gold: Sequence[GoldDocument], tagging: Tagging) -> tuple[list[Prediction], Tally]:
        if not settings.viterbi:
            return predict_raw_tags(gold, tagging), Tally()
        return predict(gold, tagging, own_tokens=own_tokens)

    if settings.predictions:
        predictions, tally = read_predictions(documents, settings.predictions), Tally()
    else:
        predictions, tally = tag(documents, tagging)
    evaluation = score(documents, predictions, labels, seen if settings.trained_on else None)
    metrics = summarize(evaluation)
    for kind in settings.respell:
        respelled = [respell(document, kind) for document in documents]
        counts = score(respelled, tag(respelled, tagging)[0], labels).counts
        metrics.setdefault("respelled", {})[kind] = total(counts).scores()
    if baseline:
        counts = score(documents, tag(documents, baseline)[0], labels).counts
        paired = compare(evaluation.counts, counts)
        metrics["baseline"] = {"name": settings.baseline, **total(counts).scores(), **paired}

    gate = failed_gate(metrics, settings.min_f1)
    metrics |= {
        "nerbeam_version": version("nerbeam"),
        "gold": [*map(str, settings.gold)],
        "predictions": settings.predictions and str(settings.predictions),
        "models": {} if settings.predictions else tagging.model_identities(),
        "settings": {
            **({} if settings.predictions else tagging.result_settings()),
            "own_tokens": own_tokens,
            "viterbi": settings.viterbi,
            "map_label": labels.renamed,
            "labels": labels.only,
        },
        "seconds": {stage: round(spent, 3) for stage, spent in tally.seconds.items()},
        "warnings": [*filter(None, [label_warning(metrics)])],
        "failed_gates": [gate] if gate else [],
    }
    storage, output = Storage(), absolute(settings.output)
    write_results(storage, output, metrics, error_rows(evaluation))
    write_report(storage, output, metrics)
    print(f"{describe_metrics(metrics)}\nReport: {output}/report.html")
    return metrics
