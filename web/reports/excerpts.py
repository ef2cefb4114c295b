"""Text with its mentions marked, as nested lists that the template escapes."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import islice, zip_longest
from typing import Any, NamedTuple

import pyarrow as pa

from ...text.records import Span, reading_order

MOST_EXCERPTS = 200
LONGEST_EXCERPT = 600
_MOST_MARKS = 20


class Mark(NamedTuple):
    label: str
    score: float | None
    parts: Sequence[Any]
    """Strings, and the marks inside this one."""


class Excerpt(NamedTuple):
    caption: str
    labels: list[str]
    lines: dict[str, list[str | Mark]]
    """The text once for each reading of it, such as gold and predicted."""
    kind: str = ""


def marked(text: str, spans: Sequence[Span], offset: int = 0) -> list[str | Mark]:
    """`text` starts at `offset`. Spans that reach beyond what is shown are left out."""
    text = text[:LONGEST_EXCERPT]
    waiting = [span for span in reading_order(spans) if span.end - offset <= len(text)]
    waiting = waiting[:_MOST_MARKS][::-1]

    def parts(start: int, end: int) -> Iterator[str | Mark]:
        while waiting and waiting[-1].start < end:
            span = waiting.pop()
            if start <= span.start and span.end <= end:
                yield text[start - offset : span.start - offset]
                yield Mark(span.label, span.score, list(parts(span.start, span.end)))
                start = span.end
        yield text[start - offset : end - offset]

    return list(parts(offset, offset + len(text)))


def error_excerpts(errors: pa.Table) -> list[Excerpt]:
    """Each kind and label takes its turn, so that rare ones show too."""
    numbered = errors.append_column("row", pa.arange(0, errors.num_rows))
    groups = numbered.group_by(["kind", "gold_label", "predicted_label"], use_threads=False)
    turns = zip_longest(*groups.aggregate([("row", "list")])["row_list"].to_pylist())
    chosen = islice((row for turn in turns for row in turn if row is not None), MOST_EXCERPTS)
    return [*map(_error_excerpt, errors.take(pa.array(sorted(chosen), pa.int64())).to_pylist())]


def _error_excerpt(row: Mapping[str, Any]) -> Excerpt:
    lines, labels = {}, set()
    for side in ("gold", "predicted"):
        spans = []
        if label := row[f"{side}_label"]:
            labels.add(label)
            spans = [Span(row[f"{side}_start"], row[f"{side}_end"], label, row["predicted_score"])]
        if side == "gold":
            spans = [span._replace(score=1.0) for span in spans]
        lines[side] = marked(row["context"], spans, row["context_start"])
    return Excerpt(row["doc_id"], sorted(labels), lines, row["kind"])
