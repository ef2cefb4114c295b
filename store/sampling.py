"""Picks the sentences most worth labelling: doubtful, varied, and none twice."""

import heapq
import random
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

from ..text.normalize import name_key
from ..text.records import Span
from .arrow import only, strings
from .folder import Snapshot

_PLACE = ["doc_key", "field", "sentence_index"]
_POOL_PER_PICK = 20
_LENGTHS = range(15, 601)
# Names that the model missed have no score, so some sentences are drawn blindly.
_BLIND_SHARE = 0.2

_Place = tuple[str, str, int]


@dataclass(frozen=True, kw_only=True)
class Pick:
    doc_id: str
    doc_key: str
    field: str
    start_char: int
    lang: str
    text: str
    spans: list[Span]
    """The model's outermost names, with offsets into `text`."""

    @property
    def doubts(self) -> dict[str, float]:
        return {name_key(self.text[each.start : each.end]): 1 - each.score for each in self.spans}


def pick_sentences(snapshot: Snapshot, count: int, excluded: Iterable[str] = ()) -> list[Pick]:
    """The same folder gives the same picks. `excluded` holds texts that have been labelled."""
    seen = {_gist(text) for text in excluded}
    pool = _POOL_PER_PICK * (count + len(seen)) + 500
    doubtful = _least(_model_mentions(snapshot), ["score", *_PLACE], pool)
    blind = _least(snapshot.scan("documents", ["doc_key"]), ["doc_key"], count + len(seen))
    places = {tuple(row.values()) for row in doubtful.select(_PLACE).to_pylist()}
    found = _read_sentences(snapshot, places, set(blind["doc_key"].to_pylist()))

    # The most doubtful name counts, but less each time that it or its article has been picked.
    uses: Counter[str] = Counter()
    picks: list[Pick] = []

    def take(pick: Pick) -> None:
        if len(picks) < count and _gist(pick.text) not in seen:
            seen.add(_gist(pick.text))
            picks.append(pick)
            uses.update([pick.doc_key, *pick.doubts])

    def worth(pick: Pick) -> float:
        doubts = (doubt / 4 ** min(uses[name], 9) for name, doubt in pick.doubts.items())
        return float(max(doubts, default=0) / 1.5 ** min(uses[pick.doc_key], 30))

    waiting = [(-worth(found[place]), place) for place in places if place in found]
    heapq.heapify(waiting)
    while waiting and len(picks) < count - int(_BLIND_SHARE * count):
        known, place = heapq.heappop(waiting)
        if (now := -worth(found[place])) > known:
            heapq.heappush(waiting, (now, place))
        else:
            take(found[place])
    for place in random.Random(0).sample(sorted(found), len(found)):
        if place not in places:
            take(found[place])
    for _, place in sorted(waiting):
        take(found[place])
    return picks


def _gist(text: str) -> str:
    """Sentences that differ only in their numbers or punctuation teach nothing new."""
    return "".join(filter(str.isalpha, name_key(text)))


def _model_mentions(snapshot: Snapshot, *more: str) -> Iterator[pa.Table]:
    for rows in snapshot.scan("mentions", [*_PLACE, "score", "origin", "parent_id", *more]):
        yield rows.filter(
            pc.and_(pc.not_equal(rows["origin"], "pattern"), rows["parent_id"].is_null())
        )


def _least(batches: Iterable[pa.Table], columns: Sequence[str], count: int) -> pa.Table:
    kept: list[pa.Table] = []
    for rows in batches:
        both = pa.concat_tables([*kept, rows.select(columns)])
        kept = [
            both.take(pc.select_k_unstable(both, count, [(each, "ascending") for each in columns]))
        ]
    return kept[0] if kept else pa.table(dict.fromkeys(columns, strings([])))


def _read_sentences(snapshot: Snapshot, places: set[Any], whole: set[str]) -> dict[_Place, Pick]:
    """The sentences at these places, and all those of the `whole` documents."""
    keys = strings(whole | {place[0] for place in places})

    def wanted(batches: Iterable[pa.Table]) -> Iterator[tuple[_Place, dict[str, Any]]]:
        for rows in batches:
            for row in only(rows, "doc_key", keys).to_pylist():
                place = row["doc_key"], row["field"], row["sentence_index"]
                if place in places or place[0] in whole:
                    yield place, row

    mentions = defaultdict(list)
    for place, row in wanted(_model_mentions(snapshot, "start_char", "end_char", "label")):
        mentions[place].append(Span(row["start_char"], row["end_char"], row["label"], row["score"]))
    sentences = defaultdict(list)
    for place, row in wanted(snapshot.scan("sentences", [*_PLACE, "start_char", "end_char"])):
        if row["end_char"] - row["start_char"] in _LENGTHS:
            sentences[place[0]].append((place, row["start_char"], row["end_char"]))
    found = {}
    for rows in snapshot.scan("documents", ["doc_key", "doc_id", "lang", "title", "text"]):
        for document in only(rows, "doc_key", keys).to_pylist():
            for place, start, end in sentences[document["doc_key"]]:
                found[place] = Pick(
                    **{name: document[name] for name in ("doc_id", "doc_key", "lang")},
                    field=place[1],
                    start_char=start,
                    text=document[place[1]][start:end],
                    spans=[
                        each._replace(start=each.start - start, end=each.end - start)
                        for each in mentions[place]
                    ],
                )
    return found
