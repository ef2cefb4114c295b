"""An evaluation's files, and its table for the terminal."""

import json
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq

from ...evaluation.metrics import FORMAT_VERSION, Metrics, metric_rows
from ...store.storage import Storage

METRICS = "metrics.json"
ERRORS = "errors.parquet"

_VERSION = {"nerbeam.format_version": str(FORMAT_VERSION)}
_METRICS_SCHEMA = pa.schema(
    {"group": pa.string(), "name": pa.string()}
    | dict.fromkeys(["precision", "recall", "f1"], pa.float64())
    | dict.fromkeys(["support", "predicted", "right"], pa.int64()),
    _VERSION,
)
_SPAN = {"text": pa.string(), "label": pa.string(), "start": pa.int32(), "end": pa.int32()}
_ERRORS_SCHEMA = pa.schema(
    {"doc_id": pa.string(), "kind": pa.string()}
    | {f"{side}_{name}": kind for side in ("gold", "predicted") for name, kind in _SPAN.items()}
    | {"predicted_score": pa.float64(), "context": pa.string(), "context_start": pa.int32()},
    _VERSION,
)
_SHOWN_PER_GROUP = 30


def write_results(
    storage: Storage, folder: str, metrics: Metrics, errors: Iterable[Mapping[str, Any]]
) -> None:
    write_errors(storage, folder, pa.Table.from_pylist(list(errors), _ERRORS_SCHEMA))
    with storage.create(f"{folder}/metrics.parquet") as file:
        pq.write_table(pa.Table.from_pylist(list(metric_rows(metrics)), _METRICS_SCHEMA), file)
    content = json.dumps(metrics, indent=2, ensure_ascii=False, allow_nan=False) + "\n"
    storage.write(f"{folder}/{METRICS}", content.encode())


def write_errors(storage: Storage, folder: str, errors: pa.Table) -> None:
    with storage.create(f"{folder}/{ERRORS}") as file:
        pq.write_table(errors, file)


def read_errors(storage: Storage, folder: str) -> pa.Table:
    return pq.ParquetFile(pa.BufferReader(storage.read(f"{folder}/{ERRORS}"))).read()


def describe_metrics(metrics: Metrics) -> str:
    return "\n".join([*_table(metrics), "", *findings(metrics)])


def _table(metrics: Metrics) -> Iterator[str]:
    yield f"{'':<32}{'precision':>10}{'recall':>8}{'F1':>8}{'support':>9}"
    group, shown = "overall", 0
    for row in metric_rows(metrics):
        if row["name"] in ("inner", "all_layers") and not metrics["inner"]["support"]:
            continue
        if row["group"] != group:
            group, shown = row["group"], 0
            yield group.replace("_", " ")
        shown += 1
        if shown <= _SHOWN_PER_GROUP:
            name = row["name"].replace("_", " ") if group == "overall" else f"  {row['name']}"
            scores = "{precision:>10.3f}{recall:>8.3f}{f1:>8.3f}".format(**row)
            yield f"{name[:31]:<32}{scores}{row.get('support', ''):>9}".rstrip()


def findings(metrics: Metrics) -> Iterator[str]:
    """The figures that fit no table, as sentences."""
    if metrics["intervals"]:
        low, high = metrics["intervals"]["f1"]
        count = metrics["documents"]
        drawn = f"{count:,} documents" if count > 1 else "one document's sentences"
        yield f"F1 95% interval: {low:.3f} to {high:.3f}, over {drawn}"
    if len(scored := {name: row for name, row in metrics["labels"].items() if row["support"]}) > 1:
        weakest = min(scored, key=lambda name: scored[name]["f1"])
        yield f"Weakest label: {weakest}, with an F1 of {scored[weakest]['f1']:.3f}"
    yield "Token accuracy: {token_accuracy:.3f}; all O gives {all_o_accuracy:.3f}".format(**metrics)
    yield "Errors: " + ", ".join(f"{count:,} {kind}" for kind, count in metrics["errors"].items())
    if metrics["thresholds"]:
        best = max(metrics["thresholds"], key=lambda row: row["f1"])
        yield "Best F1: {f1:.3f}, with --min-score {min_score:g}".format(**best)
        yield f"Calibration error: {metrics['calibration_error']:.3f}"
    if baseline := metrics.get("baseline"):
        line = "Against {name}: F1 {f1_gain:+.3f}".format(**baseline)
        if baseline["interval"]:
            line += ", 95% interval {:+.3f} to {:+.3f}".format(*baseline["interval"])
            line += f", p = {baseline['p_value']:.3g}"
        yield line
