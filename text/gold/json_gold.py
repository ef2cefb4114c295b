"""Gold documents in JSON: our own JSON Lines, CLUENER's, and Label Studio's export."""

import json
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from ..language import language_code
from ..records import Span
from .records import GoldDocument, GoldError

_BETWEEN_RECORDS = re.compile(r"[\s,\[\]]*")


def read_json_gold(path: Path, content: str) -> list[GoldDocument]:
    documents = []
    for line, record in _records(path, content):
        try:
            documents.append(_document(record, f"{path}:{line}"))
        except KeyError as error:
            raise GoldError(path, line, f"the field {error} is missing") from error
        except (TypeError, ValueError, AttributeError) as error:
            raise GoldError(path, line, str(error)) from error
    return documents


def _records(path: Path, content: str) -> Iterator[tuple[int, Any]]:
    """The objects of a JSON array or of JSON Lines, each with the line that it starts on."""
    decoder = json.JSONDecoder()
    line, counted, end = 1, 0, 0
    while (gap := _BETWEEN_RECORDS.match(content, end)) and gap.end() < len(content):
        line += content.count("\n", counted, gap.end())
        counted = gap.end()
        try:
            record, end = decoder.raw_decode(content, counted)
        except (ValueError, RecursionError) as error:
            raise GoldError(path, line, f"not valid JSON: {error}") from error
        if not isinstance(record, dict):
            raise GoldError(path, line, "not a JSON object")
        yield line, _lower_keys(record)


def _lower_keys(record: dict[str, Any]) -> dict[str, Any]:
    return {key.lower(): value for key, value in record.items()}


def _document(record: dict[str, Any], default_id: str) -> GoldDocument:
    fields = _lower_keys(record["data"]) if "annotations" in record else record
    text = fields["text"]
    if not isinstance(text, str):
        raise ValueError("the text is not a string")
    if "annotations" in record:
        spans = _label_studio_spans(record["annotations"], text)
    elif isinstance(record.get("label"), dict):
        spans = [  # CLUENER's ends are inclusive
            Span(start, end + 1, label)
            for label, names in record["label"].items()
            for ranges in names.values()
            for start, end in ranges
        ]
    else:
        entities = map(_lower_keys, record["entities"])
        spans = [Span(entity["start"], entity["end"], entity["label"]) for entity in entities]
    for start, end, label, _ in spans:
        if not (isinstance(start, int) and isinstance(end, int) and 0 <= start < end <= len(text)):
            raise ValueError(f"the span {start!r}-{end!r} is not within {len(text)} characters")
        if not isinstance(label, str) or not label:
            raise ValueError(f"the label {label!r} is not a name")
    own_id = fields.get("id", record.get("id"))
    return GoldDocument(
        doc_id=default_id if own_id is None else str(own_id),
        text=text,
        spans=spans,
        lang=language_code(fields.get("lang") or ""),
        domain=str(fields["domain"]) if fields.get("domain") else None,
    )


def _label_studio_spans(annotations: list[dict[str, Any]], text: str) -> list[Span]:
    finished = [annotation for annotation in annotations if not annotation.get("was_cancelled")]
    if not finished:
        raise ValueError("the task has no finished annotation; export only labelled tasks")
    chosen = next((each for each in finished if each.get("ground_truth")), finished[-1])
    values = [result["value"] for result in chosen["result"] if result.get("type") == "labels"]
    return [
        Span(*_code_point_range(text, value), label)
        for value in values
        for label in value["labels"]
    ]


def _code_point_range(text: str, value: dict[str, Any]) -> tuple[int, int]:
    """Label Studio counts UTF-16 units, unless the text quoted with the span says otherwise."""
    start, end = value["start"], value["end"]
    units = text.encode("utf-16-le")
    if len(units) == 2 * len(text) or text[start:end] == value.get("text"):
        return start, end
    return len(units[: 2 * start].decode("utf-16-le")), len(units[: 2 * end].decode("utf-16-le"))
