"""Renders and writes the reports."""

import json
import re
from collections.abc import Sequence
from contextlib import suppress
from functools import cache
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined

from ...evaluation.metrics import Metrics, metric_rows
from ...pipeline.running.attempts import blank_errors
from ...pipeline.running.editing import SUGGESTIONS, write_suggestions
from ...pipeline.running.history import earlier_runs, run_folder, run_ids
from ...pipeline.running.reporting import Reports
from ...pipeline.running.resolver import resolving_for
from ...pipeline.running.run import Run
from ...pipeline.running.summary import Summary, write_summary
from ...pipeline.scoring.results import ERRORS, METRICS, findings, read_errors, write_errors
from ...store.arrow import without
from ...store.folder import Folder
from ...store.identities.reading import RunIdentities, identities_of_run
from ...store.snapshot import Snapshot
from ...store.storage import Storage
from ...store.takedown import forgotten_ids
from ...text.errors import UsageError
from . import tables
from .excerpts import error_excerpts

REPORT = "report.html"
# In format version 1, a summary quotes a date that could not be read.
_QUOTED_DATE = re.compile(r"(?<=left in the metadata unread), such as .*", re.DOTALL)


def write_evaluation_report(storage: Storage, folder: str, metrics: Metrics) -> None:
    page = _render("evaluation.html", **_evaluation(storage, folder, metrics))
    storage.write(f"{folder}/{REPORT}", page)


def write_run_report(
    snapshot: Snapshot, summary: Summary, history: Sequence[Summary], identities: RunIdentities
) -> None:
    storage, folder = snapshot.storage, run_folder(snapshot, summary["run_id"])
    scored: dict[str, Any] = {"metrics": None}
    if summary.get("evaluation"):
        scored = _evaluation(storage, folder, json.loads(storage.read(f"{folder}/{METRICS}")))
    page = _render(
        "run.html",
        summary=summary,
        history=[each for each in [*history, summary] if each["counts"]["documents"]],
        identities=identities,
        scores=tables.score_histogram(snapshot, summary),
        causes=tables.reject_causes(snapshot, summary),
        rejects=tables.listed_rejects(snapshot, summary),
        mentions=tables.mention_excerpts(snapshot, summary),
        **scored,
    )
    storage.write(f"{folder}/{REPORT}", page)


def renew_reports(folder: Folder) -> None:
    """After a takedown, write each run's files again from what the tables still hold."""
    if not folder.manifest.reports_stale:
        return
    storage, gone = folder.storage, forgotten_ids(folder)
    for file in storage.files(f"{folder.root}/runs"):
        place, _, name = file.path.rpartition("/")
        if name == ERRORS:
            write_errors(storage, place, without(read_errors(storage, place), "doc_id", gone))
        elif name == SUGGESTIONS or name.endswith(".partial"):  # the latter was left by a crash
            storage.delete([file.path])
    summaries = [*reversed([*earlier_runs(folder, run_ids(folder))])]
    for number, summary in enumerate(summaries):
        if (warnings := [_QUOTED_DATE.sub("", each) for each in summary["warnings"]]) != summary[
            "warnings"
        ]:
            summary["warnings"] = warnings
            write_summary(folder, summary)
        if summary["parts"] or summary.get("evaluation"):
            identities = identities_of_run(folder, summary["run_id"], summary["parts"])
            write_run_report(folder, summary, summaries[max(0, number - 30) : number], identities)
    blank_errors(folder)
    with suppress(UsageError):  # a base or the corrections may be missing, which a run reports
        resolving = resolving_for(storage, folder, None)
        write_suggestions(folder, Run(run_id=folder.manifest.run_id, resolving=resolving))
    with folder.commit(folder.manifest.run_id) as change:
        change.note(reports_stale=False)


HTML_REPORTS = Reports(write_run_report, renew_reports)


def _evaluation(storage: Storage, folder: str, metrics: Metrics) -> dict[str, Any]:
    return {
        "metrics": metrics,
        "rows": list(metric_rows(metrics)),
        "findings": list(findings(metrics)),
        "errors": error_excerpts(read_errors(storage, folder)),
    }


def _render(template: str, **content: Any) -> bytes:
    return _environment().get_template(template).render(content).encode()


@cache
def _environment() -> Environment:
    environment = Environment(
        loader=PackageLoader(__package__),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters["number"] = "{:,}".format
    environment.filters["short"] = lambda text, most=80: (
        text if len(text) <= most else f"…{text[1 - most :]}"
    )
    return environment
