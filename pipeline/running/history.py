"""Earlier runs, and whether this one looks like them."""

import json
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import islice
from statistics import median
from typing import Any

from ...store.ids import is_run_id
from ...store.snapshot import Snapshot
from ...text.errors import UsageError

_COMPARED_RUNS = 30
_SEARCHED_RUNS = 200
# Smaller runs vary too much by chance.
_LEAST_DOCUMENTS = 20
_MENTIONS_FACTOR = 1.5
_SCORE_SHIFT = 0.05


def run_folder(snapshot: Snapshot, run_id: str) -> str:
    return f"{snapshot.root}/runs/{run_id}"


def run_ids(snapshot: Snapshot) -> list[str]:
    paths = (file.path.split("/") for file in snapshot.storage.files(f"{snapshot.root}/runs"))
    return sorted(path[-2] for path in paths if path[-1] == "summary.json")


def earlier_runs(snapshot: Snapshot, ids: Sequence[str]) -> Iterator[dict[str, Any]]:
    """Their summaries, the latest first. One that was edited or removed meanwhile is skipped."""
    for run_id in reversed(ids):
        with suppress(ValueError, FileNotFoundError):
            yield json.loads(snapshot.storage.read(f"{run_folder(snapshot, run_id)}/summary.json"))


def recent_runs(snapshot: Snapshot) -> list[dict[str, Any]]:
    """The latest runs that tagged anything, the oldest first."""
    summaries = earlier_runs(snapshot, run_ids(snapshot)[-_SEARCHED_RUNS:])
    tagged = (summary for summary in summaries if summary["counts"]["documents"])
    return list(islice(tagged, _COMPARED_RUNS))[::-1]


def settings_of(snapshot: Snapshot, config_id: str) -> dict[str, Any] | None:
    """What a `config_id` stands for. Format version 1 has that only in its runs' summaries."""
    if config_id in snapshot.manifest.settings:
        return snapshot.manifest.settings[config_id]
    summaries = earlier_runs(snapshot, run_ids(snapshot))
    return next((each["settings"] for each in summaries if each["config_id"] == config_id), None)


def drift_warnings(summary: dict[str, Any], history: Sequence[dict[str, Any]]) -> Iterator[str]:
    def density(run: dict[str, Any]) -> float:
        return float(run["counts"]["mentions"] / run["counts"]["documents"])

    usual = [run for run in history if run["counts"]["documents"] >= _LEAST_DOCUMENTS]
    if not usual or summary["counts"]["documents"] < _LEAST_DOCUMENTS:
        return
    now, before = density(summary), median(map(density, usual))
    if max(now, before) > _MENTIONS_FACTOR * min(now, before):
        yield f"mentions per document shifted to {now:.1f}, from about {before:.1f} in earlier runs"
    # In format version 1, the mean includes the patterns.
    scores = [run["mean_score"] for run in usual if run["mean_score"] and run["format_version"] > 1]
    if scores and (now := summary["mean_score"]) and abs(now - median(scores)) > _SCORE_SHIFT:
        before = median(scores)
        yield f"the mean score shifted to {now:.2f}, from about {before:.2f} in earlier runs"


def check_since(snapshot: Snapshot, since: str | None) -> None:
    if since is not None:
        latest = max([snapshot.manifest.run_id, *run_ids(snapshot)])
        if not is_run_id(since) or since > latest:
            raise UsageError(f"--since {since!r} is no run of this folder; the last is {latest}")
