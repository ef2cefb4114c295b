"""`runs/RUN_ID/summary.json`, and its few lines for the terminal. It quotes no article."""

import json
import time
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from importlib.metadata import version
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

from ...store import ids
from ...store.parts import part_key
from ...store.schemas import DUPLICATE, FORGOTTEN, FORMAT_VERSION
from ...store.snapshot import Snapshot
from ..graph import TagPass
from ..planning.feeds import is_feed
from .editing import SUGGESTIONS
from .history import run_folder
from .run import Run

Summary = dict[str, Any]

_SOURCE_COUNTS = ("new", "changed", "retried", "reprocessed", "unchanged", "stale")
_LISTED_FILES = 20
_LISTED_REJECTS = 3
_LISTED_WARNINGS = 20


def run_rows(
    snapshot: Snapshot, table: str, run_id: str, parts: Iterable[int], columns: Sequence[str]
) -> Iterator[pa.Table]:
    """The rows that a run wrote and that still stand, a few at a time."""
    for part in parts:
        for rows in snapshot.batches(part_key(table, part), [*columns, "run_id"]):
            yield rows.filter(pc.equal(rows["run_id"], run_id))


def model_scores(
    snapshot: Snapshot, run_id: str, parts: Iterable[int]
) -> Iterator[pa.ChunkedArray]:
    """Patterns and gazetteers always score 1, which would hide how sure the model was."""
    for rows in run_rows(snapshot, "mentions", run_id, parts, ["origin", "score"]):
        yield rows["score"].filter(pc.equal(rows["origin"], "model"))


def _mean(batches: Iterable[pa.ChunkedArray]) -> float | None:
    total, count = 0.0, 0
    for values in batches:
        total += pc.sum(values, min_count=0).as_py()
        count += len(values)
    return round(total / count, 4) if count else None


def count_values(batches: Iterable[pa.Table], column: str) -> Counter[Any]:
    counts: Counter[Any] = Counter()
    for rows in batches:
        counts.update(
            {each["values"]: each["counts"] for each in rows[column].value_counts().to_pylist()}
        )
    return counts


def summarize(
    snapshot: Snapshot, tag_pass: TagPass, run: Run, *, max_rejects: float, error: str | None = None
) -> Summary:
    def rows(table: str, column: str) -> Iterator[pa.Table]:
        return run_rows(snapshot, table, run.run_id, sorted(run.parts), [column])

    languages = count_values(rows("documents", "lang"), "lang")
    labels = count_values(rows("mentions", "label"), "label")
    stages = count_values(rows("rejects", "stage"), "stage")

    gates = [
        f"{source}: {cause}" for source, cause in list(run.tally.damaged.items())[:_LISTED_FILES]
    ]
    if run.postponed & run.put_off:
        gates.append(
            f"{min(run.postponed & run.put_off)} was not stored: it changed during both reads"
        )
    gates += _rejects_gate(snapshot, run, max_rejects)
    # The rest of a gate may name people, whom a takedown could not find here.
    gates += [gate.partition("\n")[0] for gate in run.gates]
    return {
        "format_version": FORMAT_VERSION,
        "nerbeam_version": version("nerbeam"),
        "run_id": run.run_id,
        "started": ids.run_time(run.run_id).isoformat(),
        "status": "failed" if error else "gate_failed" if gates else "done",
        "error": error,
        "failed_gates": gates,
        "warnings": list(_warnings(run)),
        "config_id": tag_pass.config_id,
        "resolve_id": run.resolving.resolve_id,
        "settings": tag_pass.result_settings(),
        "models": tag_pass.tagging.model_identities(),
        "tagged_on": dict(sorted(run.tally.tagged_on.items())),
        "sources": {
            **{name: getattr(run.plan, name) for name in _SOURCE_COUNTS},
            "damaged": len(run.tally.damaged),
            "skipped": run.skipped_files,
        },
        "counts": {
            "documents": languages.total(),
            "tokens": run.tally.tokens,
            "mentions": labels.total(),
            "rejects": stages.total(),
        },
        "articles": {
            "unchanged": run.tally.repeated,
            "replaced": run.tally.replaced,
            "left": run.left,
            "pruned": run.pruned,
        },
        "identities": {"named": run.identities.named, "new": run.identities.new},
        "documents_by_language": dict(languages.most_common()),
        "mentions_by_label": dict(labels.most_common()),
        "rejects_by_stage": dict(stages.most_common()),
        "mean_score": _mean(model_scores(snapshot, run.run_id, sorted(run.parts))),
        "seconds": {stage: round(spent, 3) for stage, spent in run.tally.seconds.items()},
        "wall_seconds": round(time.monotonic() - run.started, 3),
        "parts": sorted(run.parts),
    }


def _rejects_gate(snapshot: Snapshot, run: Run, max_rejects: float) -> Iterator[str]:
    """The gate also covers what an interrupted run committed, since that never got this far."""
    since, parts = snapshot.manifest.unreported_since, snapshot.manifest.unreported_parts

    def rows(table: str, *columns: str) -> Iterator[pa.Table]:
        for part in parts:
            for batch in snapshot.batches(part_key(table, part), [*columns, "run_id"]):
                yield batch.filter(pc.greater_equal(batch["run_id"], since))

    stages = count_values(rows("rejects", "stage"), "stage")
    faulty = stages.total() - stages[DUPLICATE] - stages[FORGOTTEN]
    records = sum(map(len, rows("documents"))) + stages.total()
    if faulty > max_rejects * records:
        when = "" if since == run.run_id else f" since the interrupted run {since}"
        yield f"{faulty:,} of {records:,} records were rejected{when}, over --max-rejects"


def _warnings(run: Run) -> Iterator[str]:
    yield from run.warnings
    # A feed drops its older items as a matter of course.
    if run.left and not all(map(is_feed, run.shrunk)):
        yield (
            f"{plural(run.left, 'article')} no longer in the input, and still stored; "
            "--prune deletes them"
        )
    if run.tally.unlike:
        yield (
            f"{plural(run.tally.unlike, 'article')} with the id or URL of a different one; all stay"
        )
    if undated := [source for source, has_date in run.tally.dated.items() if not has_date]:
        yield (
            f"no article has a date in {plural(len(undated), 'file')}, such as {min(undated)}; "
            "--date-field can name it"
        )
    if run.postponed:
        yield (
            f"{plural(len(run.postponed), 'file')} changed or moved while being read, such as "
            f"{min(run.postponed)}; the next run takes what is there then"
        )
    if sources := set(run.tally.short_of_memory):
        yield f"memory ran out on documents of {plural(len(sources), 'source')}, to be tried again"
    if run.skipped_files:
        yield f"{plural(run.skipped_files, 'file')} skipped: the extension names no known format"
    for wording, count in list(run.tally.warnings.items())[:_LISTED_WARNINGS]:
        yield f"{plural(count, 'record')}, such as {run.tally.first_warned[wording]}: {wording}"


def describe_resolving(snapshot: Snapshot, run: Run) -> tuple[str, list[str]]:
    """The lines and the warnings of `nerbeam resolve`."""
    seconds = time.monotonic() - run.started
    documents = plural(run.resolved_documents, "document")
    line = f"Run {run.run_id}: resolved {documents} in {seconds:.1f} s"
    lines = [line, *_top_identities(run)]
    if not (run.resolved_documents or run.has_settled):
        lines = ["Nothing to resolve: the tables are up to date"]
    lines += [f"Tables: {snapshot.root}", *_suggestions(snapshot, run)]
    return "\n".join(lines), list(_warnings(run))


def plural(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def write_summary(snapshot: Snapshot, summary: Summary) -> None:
    content = json.dumps(summary, indent=2, ensure_ascii=False) + "\n"
    folder = run_folder(snapshot, summary["run_id"])
    snapshot.storage.write(f"{folder}/summary.json", content.encode())


def describe_run(snapshot: Snapshot, run: Run, summary: Summary) -> str:
    counts, sources = summary["counts"], summary["sources"]
    states = ", ".join(f"{count:,} {name}" for name, count in sources.items() if count) or "none"
    totals = ", ".join(
        plural(counts[f"{noun}s"], noun) for noun in ("document", "mention", "reject")
    )
    lines = [
        f"Run {summary['run_id']}: {totals} in {summary['wall_seconds']:.1f} s",
        f"Sources: {states}",
    ]
    if articles := [f"{count:,} {name}" for name, count in summary["articles"].items() if count]:
        lines.append(f"Stored articles: {', '.join(articles)}")
    shown = len(lines) + _LISTED_REJECTS
    columns = ["source", "position", "stage", "reason"]
    for rows in run_rows(snapshot, "rejects", summary["run_id"], summary["parts"], columns):
        rows = rows.filter(pc.not_equal(rows["stage"], DUPLICATE))
        for row in rows.slice(0, max(0, shown - len(lines))).to_pylist():
            place = (
                row["source"] if row["position"] is None else "{source}:{position}".format(**row)
            )
            lines.append(f"Rejected {place}: {row['reason']}")
    if summary["identities"]["named"]:
        lines.append("Identities: {named:,} named, {new:,} new".format(**summary["identities"]))
    if counts["mentions"] or run.resolved_documents:
        lines += _top_identities(run)
    if scores := summary.get("evaluation"):
        lines.append(
            "Gold: precision {precision:.3f}, recall {recall:.3f}, F1 {f1:.3f}".format(**scores)
        )
    lines.append(f"Tables: {snapshot.root}")
    lines.append(f"Report: {run_folder(snapshot, summary['run_id'])}/report.html")
    return "\n".join([*lines, *_suggestions(snapshot, run)])


def _top_identities(run: Run) -> Iterator[str]:
    if run.top_identities:
        yield "Top identities of the archive, by stories:"
    for row in run.top_identities:
        yield "  {story_count:>7,}  {label:<5} {name}".format(**row)


def _suggestions(snapshot: Snapshot, run: Run) -> Iterator[str]:
    if run.suggestions:
        path = f"{run_folder(snapshot, run.run_id)}/{SUGGESTIONS}"
        yield f"Suggested corrections: {run.suggestions} in {path}"
