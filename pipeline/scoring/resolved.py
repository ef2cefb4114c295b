"""Evaluates what the resolve pass finds: links, identities and facts."""

import json
from collections.abc import Callable, Iterator, Sequence
from importlib.metadata import version
from pathlib import Path
from typing import NamedTuple

from ...evaluation.metrics import FORMAT_VERSION, Metrics
from ...formats.gold import gold_files
from ...store.storage import Storage, absolute
from ...text.errors import UsageError
from .gold import failed_gate
from .results import METRICS
from .settings import EvaluationSettings


class GoldKind(NamedTuple):
    name: str
    recognises: Callable[[Path], bool]
    """Whether a file holds this kind of gold. It reads no more than the first records."""
    score: Callable[[Sequence[Path], EvaluationSettings], Metrics]
    """The figures for these files, with `precision`, `recall`, `f1` and `support` among them."""


def _kinds() -> Iterator[GoldKind]:
    from ...formats.gold.events import has_events
    from ...formats.gold.links import has_links, has_translations
    from ...formats.gold.people import has_people
    from ...formats.gold.posts import has_posts
    from ...formats.gold.quotes import has_quotes
    from .links import evaluate_links, evaluate_translations
    from .people import score_people
    from .statements import score_events, score_posts, score_quotes

    yield GoldKind("links", has_links, evaluate_links)
    yield GoldKind("places across a translation", has_translations, evaluate_translations)
    yield GoldKind("identities", has_people, score_people)
    yield GoldKind("posts", has_posts, score_posts)
    yield GoldKind("events", has_events, score_events)
    yield GoldKind("quotations", has_quotes, score_quotes)


def kind_of_gold(paths: Sequence[Path]) -> GoldKind | None:
    """The kind that all the files are of, or None if they are gold for names."""
    files = [file for path in paths for file in gold_files(path)]
    found = {next((kind for kind in _kinds() if kind.recognises(file)), None) for file in files}
    if len(found) > 1:
        names = sorted(kind.name if kind else "names" for kind in found)
        raise UsageError(f"the gold is for {' and for '.join(names)}; evaluate each on its own")
    return found.pop() if found else None


def evaluate_resolved(kind: GoldKind, settings: EvaluationSettings) -> Metrics:
    if settings.predictions or settings.baseline or settings.respell or settings.own_tokens:
        raise UsageError(
            f"the gold is for {kind.name}; --predictions, --baseline, --respell, --own-tokens "
            "and --no-viterbi are for names"
        )
    metrics = kind.score([file for path in settings.gold for file in gold_files(path)], settings)
    gate = failed_gate(metrics, settings.min_f1)
    metrics |= {
        "kind": kind.name,
        "format_version": FORMAT_VERSION,
        "nerbeam_version": version("nerbeam"),
        "gold": [*map(str, settings.gold)],
        "models": settings.tagging.model_identities(),
        "warnings": metrics.get("warnings", []),
        "failed_gates": [gate] if gate else [],
    }
    path = f"{absolute(settings.output)}/{METRICS}"
    Storage().write(path, (json.dumps(metrics, indent=2, ensure_ascii=False) + "\n").encode())
    scores = "precision {precision:.3f}, recall {recall:.3f}, F1 {f1:.3f}, support {support:,}"
    print(f"{kind.name.capitalize()}: {scores.format(**metrics)}\nFigures: {path}")
    return metrics
