"""What a run's report shows of its rows. It reads the tables, so it quotes nothing forgotten."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from heapq import nsmallest
from itertools import islice, zip_longest
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

from ...pipeline.running.summary import Summary, model_scores, run_rows
from ...store.arrow import only, strings
from ...store.parts import part_key
from ...store.schemas import DUPLICATE, FORGOTTEN
from ...store.snapshot import Snapshot
from ...text.records import FIELDS, Span
from .excerpts import MOST_EXCERPTS, Excerpt, marked

_TOP_CAUSES = 15
_SAMPLED_LANGUAGES = 4
_SAMPLED_DOCUMENTS = 60
_PARTICULARS = re.compile(r"\d[\d,]*")


def _rows(snapshot: Snapshot, summary: Summary, table: str, *columns: str) -> Iterator[pa.Table]:
    return run_rows(snapshot, table, summary["run_id"], summary["parts"], columns)


def score_histogram(snapshot: Snapshot, summary: Summary) -> dict[str, int]:
    tenths: Counter[int] = Counter()
    for scores in model_scores(snapshot, summary["run_id"], summary["parts"]):
        bins = pc.min_element_wise(pc.floor(pc.multiply(scores, 10)), 9).cast(pa.int8())
        tenths.update({each["values"]: each["counts"] for each in bins.value_counts().to_pylist()})
    return {
        f"{tenth / 10:.1f} to {(tenth + 1) / 10:.1f}": tenths[tenth]
        for tenth in range(9, min(tenths, default=10) - 1, -1)
    }


def reject_causes(snapshot: Snapshot, summary: Summary) -> list[dict[str, Any]]:
    """Reasons that differ only in their numbers are one cause, shown by its first reject."""
    counts: Counter[tuple[str, str]] = Counter()
    first: dict[tuple[str, str], dict[str, Any]] = {}
    for rows in _rows(snapshot, summary, "rejects", "stage", "reason", "source", "position"):
        for row in rows.to_pylist():
            cause = row["stage"], _PARTICULARS.sub("", row["reason"])[:60]
            if cause in first or len(first) < 1000:
                first.setdefault(cause, row)
                counts[cause] += 1
    return [first[cause] | {"count": count} for cause, count in counts.most_common(_TOP_CAUSES)]


def listed_rejects(snapshot: Snapshot, summary: Summary) -> list[dict[str, Any]]:
    """The first few. Those that are no fault, such as earlier versions, come last."""
    batches = _rows(snapshot, summary, "rejects", "source", "position", "doc_id", "stage", "reason")
    rows = (row for batch in batches for row in batch.to_pylist())
    return nsmallest(MOST_EXCERPTS, rows, key=lambda row: row["stage"] in (DUPLICATE, FORGOTTEN))


def mention_excerpts(snapshot: Snapshot, summary: Summary) -> list[Excerpt]:
    """The languages take turns, so that the rarer one shows too."""
    samples = [_excerpts(snapshot, part, keys) for part, keys in _samples(snapshot, summary)]
    turns = (excerpt for turn in zip_longest(*samples) for excerpt in turn if excerpt)
    return list(islice(turns, MOST_EXCERPTS))


def _samples(snapshot: Snapshot, summary: Summary) -> Iterator[tuple[int, pa.Array]]:
    """For each language, the first part that has it, and documents spread over that part."""
    waiting = list(summary["documents_by_language"])[:_SAMPLED_LANGUAGES]
    for part in summary["parts"]:
        if not waiting:
            return
        keys = defaultdict(list)
        for rows in run_rows(snapshot, "documents", summary["run_id"], [part], ["doc_key", "lang"]):
            for row in rows.to_pylist():
                keys[row["lang"]].append(row["doc_key"])
        for lang in [each for each in waiting if each in keys]:
            waiting.remove(lang)
            step = max(1, len(keys[lang]) // _SAMPLED_DOCUMENTS)
            yield part, strings(keys[lang][::step][:_SAMPLED_DOCUMENTS])


def _excerpts(snapshot: Snapshot, part: int, doc_keys: pa.Array) -> Iterator[Excerpt]:
    """The documents' sentences that have a mention, the first sentences first."""

    def read(table: str, columns: Sequence[str]) -> Iterator[dict[str, Any]]:
        for rows in snapshot.batches(part_key(table, part), ["doc_key", *columns]):
            yield from only(rows, "doc_key", doc_keys).to_pylist()

    place = ["field", "sentence_index", "start_char", "end_char"]
    spans = defaultdict(list)
    for row in read("mentions", [*place, "label", "score"]):
        span = Span(row["start_char"], row["end_char"], row["label"], row["score"])
        spans[row["doc_key"], row["field"], row["sentence_index"]].append(span)
    documents = {row["doc_key"]: row for row in read("documents", ["doc_id", *FIELDS])}
    for row in sorted(read("sentences", place), key=lambda row: row["sentence_index"]):
        if found := spans.get((row["doc_key"], row["field"], row["sentence_index"])):
            document = documents[row["doc_key"]]
            text = document[row["field"]][row["start_char"] : row["end_char"]]
            labels = sorted({span.label for span in found})
            yield Excerpt(document["doc_id"], labels, {"": marked(text, found, row["start_char"])})
