"""Forgetting documents: their text leaves every table, and later runs keep it out."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import pyarrow as pa
import pyarrow.compute as pc

from ..text.formats.fields import default_id
from .arrow import among, only, strings, with_column, without
from .folder import Change, Snapshot
from .parts import part_key, part_numbers, rewrite, turn_into_rejects
from .schemas import FORGOTTEN, SCHEMAS

_KEY = "_forgotten/all"
_REASON = "forgotten on request"


class Forgotten(NamedTuple):
    documents: int
    unknown_ids: list[str]
    copies: list[str]
    """The ids of other documents with the same text, which stay."""


def forget(change: Change, doc_ids: Sequence[str]) -> Forgotten:
    wanted = strings(doc_ids)
    records = change.read("_records")
    found = only(records, "doc_id", wanted)
    # An id made of source and position shifts when the file is edited, so the text stands for it.
    nameless = [
        {"source": row["source"], "print_hash": row["print_hash"], "shown": row["doc_id"]}
        for row in found.to_pylist()
        if row["doc_id"] == default_id(row["source"], row["position"])
    ]
    rejects = only(change.read("rejects", ["doc_id", "source", "position"]), "doc_id", wanted)
    shifting = {row["shown"] for row in nameless} | {
        row["doc_id"]
        for row in rejects.to_pylist()
        if row["doc_id"] == default_id(row["source"], row["position"])
    }
    marks = [*nameless, *({"doc_id": doc_id} for doc_id in doc_ids if doc_id not in shifting)]
    rows = [mark | {"run_id": change.manifest.run_id} for mark in marks]
    rewrite(change, _KEY, lambda rows: rows, pa.Table.from_pylist(rows, SCHEMAS["_forgotten"]))
    removed = keep_out(change, part_numbers(change))
    change.note(reports_stale=True)

    known = {*found["doc_id"].to_pylist(), *rejects["doc_id"].to_pylist()}
    copies = only(change.read("_records"), "print_hash", found["print_hash"])
    return Forgotten(
        documents=removed,
        unknown_ids=[doc_id for doc_id in doc_ids if doc_id not in known],
        copies=sorted(set(without(copies, "doc_id", wanted)["doc_id"].to_pylist())),
    )


def forgotten_ids(snapshot: Snapshot) -> pa.ChunkedArray:
    return snapshot.read(_KEY)["doc_id"].drop_null()


def keep_out(change: Change, parts: Iterable[int]) -> int:
    """Remove what has been forgotten from these parts, and count the documents that went."""
    marks = change.read(_KEY)
    if not marks.num_rows:
        return 0
    removed = 0
    for part in parts:
        records = change.read(part_key("_records", part))
        by_text = pc.is_in(_source_and_text(records), _source_and_text(marks), skip_nulls=True)
        marked = records.filter(pc.or_(among(records, "doc_id", marks["doc_id"]), by_text))
        if marked.num_rows:
            reasons = dict.fromkeys(marked["doc_key"].to_pylist(), _REASON)
            turn_into_rejects(change, part, reasons, FORGOTTEN)
            removed += marked["replaced"].to_pylist().count(False)
        rejects = change.read(part_key("rejects", part))
        quoting = pc.and_(among(rejects, "doc_id", marks["doc_id"]), rejects["excerpt"].is_valid())
        if pc.any(quoting).as_py():
            for column, value in {"excerpt": None, "reason": _REASON, "stage": FORGOTTEN}.items():
                replacement = pc.if_else(quoting, pa.scalar(value, pa.string()), rejects[column])
                rejects = with_column(rejects, column, replacement)
            change.put(part_key("rejects", part), rejects)
    return removed


def _source_and_text(table: pa.Table) -> pa.ChunkedArray:
    return pc.binary_join_element_wise(table["print_hash"], table["source"], " ")
