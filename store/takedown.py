"""Forgetting documents: their text leaves every table, and later runs keep it out."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import asdict, dataclass
from itertools import combinations
from typing import NamedTuple

import pyarrow as pa
import pyarrow.compute as pc

from ..formats.articles.fields import default_id
from ..formats.articles.raw import EXCERPT_CHARS
from ..knowledge.versions import Version, are_versions, canonical_url, likeness
from ..text.errors import UsageError
from .arrow import only, strings
from .change import Change
from .marks import Mark, Marks, Row, mark_of_document, mark_of_reject
from .parts import part_key, part_numbers, turn_into_rejects
from .prints import Print, short_hash
from .schemas import FORGOTTEN, SCHEMAS
from .snapshot import Snapshot
from .versions import Record, by_part, find_records, read_versions

_KEY = "_forgotten/all"
_REASON = "forgotten on request"
_LISTED = 10
_NEAR_COPY = 0.7
_MOST_SUSPECTS = 2000


@dataclass(frozen=True, kw_only=True)
class Request:
    doc_ids: Sequence[str] = ()
    urls: Sequence[str] = ()
    doc_keys: Sequence[str] = ()
    block_ahead: bool = False
    """Whether an id or URL that nothing has yet is to be kept out, and is no mistake."""


class Forgotten(NamedTuple):
    documents: int
    blocked: list[str]
    copies: list[Record]
    """Other documents with nearly the same text, which stay."""


def forget(change: Change, request: Request) -> Forgotten:
    """Raises UsageError, before it changes anything, unless each name means one article."""
    named = _named(change, request)
    chosen = [each for own in named.values() for each in own if not each["replaced"]]
    versions = read_versions(change, chosen)
    for name, own in named.items():
        _check_one_article(name, [each for each in own if not each["replaced"]], versions)
    rejects = list(_rejects_named(change, request.doc_ids))
    marks = _stored_marks(change)
    earlier = {each for mark in marks for each in (mark.doc_id, mark.place, mark.url_hash)}
    earlier |= {
        *only(change.read("_removed"), "doc_key", strings(request.doc_keys))["doc_key"].to_pylist()
    }
    earlier |= {name for _, name in rejects}
    unknown = [
        name for name, own in named.items() if not (own or {name, _url_hash(name)} & earlier)
    ]
    if missing := [name for name in unknown if not request.block_ahead or name in request.doc_keys]:
        raise UsageError(
            f"no article has the id, URL or key {missing[0]!r}, so nothing was forgotten; "
            "to keep out one that is yet to arrive, give --block-ahead"
        )

    keys = {each["doc_key"] for each in chosen}
    sharing = find_records(change, doc_id=strings(each["doc_id"] for each in chosen))
    shared = {
        each["doc_id"] for each in sharing if not (each["doc_key"] in keys or each["replaced"])
    }
    new = [mark_of_document(own, is_id_shared=own.own_id in shared) for own in versions.values()]
    new += [mark for mark, _ in rejects]
    new += [Mark(url_hash=_url_hash(n)) if n in request.urls else Mark(doc_id=n) for n in unknown]
    rows = [asdict(mark) | {"run_id": change.manifest.run_id} for mark in new]
    change.rewrite(_KEY, lambda old: old, pa.Table.from_pylist(rows, SCHEMAS["_forgotten"]))

    copies = _near_copies(change, chosen, versions)
    for part, doc_keys in by_part(chosen).items():
        turn_into_rejects(change, part, dict.fromkeys(doc_keys, _REASON), FORGOTTEN)
    keep_out(change, part_numbers(change), ())
    change.rewrite("_pins/all", lambda pins: pins.filter(~pc.field("doc_key").isin(strings(keys))))
    change.note(reports_stale=True, takedown_number=change.manifest.number)
    return Forgotten(len(keys), unknown, copies)


def forgotten_ids(snapshot: Snapshot) -> pa.ChunkedArray:
    return snapshot.read(_KEY)["doc_id"].drop_null()


def keep_out(change: Change, parts: Iterable[int], arrived: Collection[str]) -> None:
    """Remove the forgotten among the documents that have just `arrived`, and clean the rejects."""
    if not (stored := _stored_marks(change)):
        return
    marks, keys = Marks(stored), strings(arrived)
    for part in parts:
        prints = change.read(part_key("_prints", part))
        own = {row["doc_key"]: row for row in only(prints, "doc_key", keys).to_pylist()}
        records = only(change.read(part_key("_records", part)), "doc_key", keys).to_pylist()
        held = [row["doc_key"] for row in records if marks.holds_record(row, own[row["doc_key"]])]
        held += _by_excerpt(change, part, marks, keys) if marks.has_excerpts and own else ()
        if held:
            turn_into_rejects(change, part, dict.fromkeys(held, _REASON), FORGOTTEN)
        of_rejects = prints.filter(prints["doc_key"].is_null()).to_pylist()
        places = {_place(row) for row in of_rejects if marks.holds_record({"doc_id": None}, row)}
        rejects = change.read(part_key("rejects", part)).to_pylist()
        if (scrubbed := [_scrubbed(row, marks, places) for row in rejects]) != rejects:
            change.put(
                part_key("rejects", part), pa.Table.from_pylist(scrubbed, SCHEMAS["rejects"])
            )


def _stored_marks(snapshot: Snapshot) -> list[Mark]:
    return [Mark(**row) for row in snapshot.read(_KEY).drop_columns("run_id").to_pylist()]


def _url_hash(url: str) -> int:
    return short_hash(canonical_url(url) or "")


def _named(snapshot: Snapshot, request: Request) -> dict[str, list[Record]]:
    """The records under each id, URL and key. A URL is also looked for where an id was asked."""
    names = [*request.doc_ids, *request.urls]
    found = find_records(
        snapshot,
        doc_id=strings(names),
        url_hash=pa.array(map(_url_hash, names), pa.int64()),
        doc_key=strings(request.doc_keys),
    )
    return {
        name: [
            e
            for e in found
            if name in (e["doc_id"], e["doc_key"]) or e["url_hash"] == _url_hash(name)
        ]
        for name in (*names, *request.doc_keys)
    }


def _check_one_article(name: str, records: list[Record], versions: dict[str, Version]) -> None:
    own = [versions[each["doc_key"]] for each in records]
    if all(are_versions(*pair) or pair[0].pairs == pair[1].pairs for pair in combinations(own, 2)):
        return
    listed = "".join(
        f"\n  --doc-key {record['doc_key']}  {_place(record)}  "
        + " ".join(version.text[:70].split())
        for record, version in zip(records[:_LISTED], own, strict=False)
    )
    raise UsageError(
        f"{len(own):,} different articles have {name!r}, so nothing was forgotten; "
        f"name the one that you mean by its key:{listed}"
    )


def _rejects_named(snapshot: Snapshot, doc_ids: Sequence[str]) -> Iterator[tuple[Mark, str]]:
    """A mark for each reject that has text and one of these ids, with that id."""
    for part in part_numbers(snapshot) if doc_ids else ():
        rejects = snapshot.read(part_key("rejects", part))
        for row in rejects.filter(rejects["excerpt"].is_valid()).to_pylist():
            if (name := row["doc_id"] or _place(row)) in doc_ids:
                prints = snapshot.read(part_key("_prints", part))
                own = prints.filter(
                    (pc.field("source") == row["source"])
                    & (pc.field("position") == row["position"])
                    & pc.field("doc_key").is_null()
                ).select(Print._fields)
                yield mark_of_reject(row, Print(**own.to_pylist()[0]) if own else None), name


def _near_copies(
    snapshot: Snapshot, chosen: Sequence[Record], versions: dict[str, Version]
) -> list[Record]:
    """Among the documents of the same story, or with the same text, title or opening words."""
    keys = strings(versions)
    stories = only(snapshot.read("stories"), "doc_key", keys)["story_id"]
    suspects = only(snapshot.read("stories"), "story_id", stories)["doc_key"].to_pylist()
    sketches = [
        own.sketch or []
        for own in (mark_of_document(v, is_id_shared=False) for v in versions.values())
    ]
    least = pa.array({own for sketch in sketches for own in sketch[:4]}, pa.int32())
    for rows in snapshot.scan("_prints", ["doc_key", "sketch"]):
        lists = rows["sketch"].combine_chunks()
        holders = pc.list_parent_indices(lists).filter(pc.is_in(pc.list_flatten(lists), least))
        counts = holders.value_counts()
        suspects += (
            rows["doc_key"]
            .take(counts.field("values").filter(pc.greater(counts.field("counts"), 1)))
            .to_pylist()
        )
    found = find_records(
        snapshot,
        doc_key=strings(filter(None, suspects[:_MOST_SUSPECTS])),
        print_hash=strings(each["print_hash"] for each in chosen),
    )
    others = [each for each in found if not each["replaced"] and each["doc_key"] not in versions]
    texts = read_versions(snapshot, others)
    return [
        each
        for each in others
        if any(likeness(texts[each["doc_key"]], own) >= _NEAR_COPY for own in versions.values())
    ]


def _by_excerpt(snapshot: Snapshot, part: int, marks: Marks, keys: pa.Array) -> Iterator[str]:
    """The documents that were rejects when they were forgotten."""
    for rows in snapshot.batches(
        part_key("documents", part), ["doc_key", "source", "position", "text"]
    ):
        for row in only(rows, "doc_key", keys).to_pylist():
            if marks.has_excerpt(row["text"][:EXCERPT_CHARS], row):
                yield row["doc_key"]


def _scrubbed(reject: Row, marks: Marks, places: set[str]) -> Row:
    """A forgotten reject says so. Another that may quote a forgotten text loses its excerpt."""
    if not reject["excerpt"]:
        return reject
    if _place(reject) in places or marks.holds_reject(reject):
        return reject | {"excerpt": None, "reason": _REASON, "stage": FORGOTTEN}
    return reject | {"excerpt": None} if marks.may_be_quoted(reject) else reject


def _place(row: Row) -> str:
    return default_id(row["source"], row["position"])
