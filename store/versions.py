"""Leaves one document for each article: the latest of its versions."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import pyarrow as pa
import pyarrow.compute as pc

from ..knowledge.versions import Version, are_versions, edits, is_counter
from ..text.records import Document
from .arrow import among, only, strings
from .change import Change
from .parts import part_key, part_numbers, remove_documents, supersede
from .records import own_id
from .snapshot import Snapshot

Record = dict[str, Any]
"""A row of `_records`, with its `part`."""
Pair = tuple[Record, Record]

KEEP, LATEST = "keep", "latest"
_LINKS = ("id_hash", "url_hash")
# A record is compared with this many of the latest that share a link, in its source and outside.
_NEIGHBOURS = 4
_DOCUMENT = [name for name in Document.__dataclass_fields__ if name != "metadata"]


class Outcome(NamedTuple):
    replaced: int = 0
    unlike: int = 0
    """How many records share an id or a URL with an article that they are no version of."""


@dataclass(frozen=True)
class Rereading:
    """How the sources that were read again have changed."""

    before: pa.Table
    """Their rows of `_sightings` as they were."""
    now: pa.Table

    def left(self) -> pa.Table:
        """The rows of `before` whose record is no longer in that source."""
        return self.before.join(self.now, ["source", "record_hash"], join_type="left anti")

    def gaps(self) -> Iterator[tuple[list[int], list[int]]]:
        """The hashes that went and came between each two records that stayed."""
        sides = [_by_source(rows) for rows in (self.before, self.now)]
        for source in sides[0].keys() & sides[1].keys():
            stayed = {*sides[0][source]} & {*sides[1][source]}
            found: dict[int | None, tuple[list[int], list[int]]] = defaultdict(lambda: ([], []))
            for side, hashes in enumerate(each[source] for each in sides):
                last = None
                for own in hashes:
                    if own in stayed:
                        last = own
                    else:
                        found[last][side].append(own)
            yield from (gap for gap in found.values() if all(gap))


def _by_source(sightings: pa.Table) -> dict[str, list[int]]:
    found = defaultdict(list)
    ordered = sightings.sort_by("position").select(["source", "record_hash"])
    for source, own in zip(*ordered.to_pydict().values(), strict=True):
        found[source].append(own)
    return found


def find_records(snapshot: Snapshot, **wanted: Any) -> list[Record]:
    """The rows of `_records` that have one of these values in one of these columns."""
    wanted = {column: values for column, values in wanted.items() if len(values)}
    found = []
    for part in part_numbers(snapshot) if wanted else ():
        key = part_key("_records", part)
        links = snapshot.read(key, list(wanted))
        is_wanted = pa.repeat(False, len(links))
        for column, values in wanted.items():
            is_wanted = pc.or_(is_wanted, among(links, column, values))
        if pc.any(is_wanted).as_py():
            rows = snapshot.read(key).filter(is_wanted).to_pylist()
            found += [row | {"part": part} for row in rows]
    return found


def read_versions(snapshot: Snapshot, records: Iterable[Record]) -> dict[str, Version]:
    """By `doc_key`."""
    found = {}
    for part, keys in by_part(records).items():
        for rows in snapshot.batches(part_key("documents", part), ["doc_key", *_DOCUMENT]):
            for row in only(rows, "doc_key", strings(keys)).to_pylist():
                key, document = row.pop("doc_key"), Document(**row)
                found[key] = Version(document, own_id(document))
    return found


def by_part(records: Iterable[Record]) -> dict[int, set[str]]:
    keys = defaultdict(set)
    for record in records:
        keys[record["part"]].add(record["doc_key"])
    return keys


def keep_latest(
    change: Change, arrived: pa.Table, rule: str, rereading: Rereading | None = None
) -> Outcome:
    """`arrived` are rows of `_records` that are already in their parts."""
    links = {name: pc.unique(arrived[name].drop_null()) for name in _LINKS if rule != KEEP}
    gaps = list(rereading.gaps()) if rereading else []
    moved = pa.array([own for gap in gaps for side in gap for own in side], pa.int64())
    records = find_records(change, **links, record_hash=moved)
    live = [each for each in records if not each["replaced"]]
    new_keys = set(arrived["doc_key"].to_pylist())
    left = rereading.left().select(["source", "record_hash"]).to_pydict() if rereading else {}
    has_left = set(zip(*left.values(), strict=True))

    linked = list(_linked_pairs(live, new_keys)) if rule != KEEP else []
    by_hash = {each["record_hash"]: each for each in live if rule == KEEP or not each["id_hash"]}
    in_gaps = [[[by_hash[own] for own in side if own in by_hash] for side in gap] for gap in gaps]
    in_gaps = [gap for gap in in_gaps if all(gap)]
    wanted = [
        each for group in (*linked, *(side for gap in in_gaps for side in gap)) for each in group
    ]
    versions = read_versions(change, wanted)

    same = _same_articles(linked, versions, trusts_ids=rule == LATEST)
    for gone, new in in_gaps:
        of = {versions[each["doc_key"]]: each for each in (*gone, *new)}
        sides = ([versions[each["doc_key"]] for each in side] for side in (gone, new))
        same += [(of[old], of[edited]) for old, edited in edits(*sides)]
    groups = _groups(same)
    successors: dict[str, int] = {}
    for group in groups:
        stayed = [each for each in group if (each["source"], each["record_hash"]) not in has_left]
        winner = latest(stayed or group)
        successors |= {
            each["doc_key"]: winner["record_hash"] for each in group if each is not winner
        }
    members = [each for group in groups for each in group]
    unlisted = {e["doc_key"] for e in members if (e["source"], e["record_hash"]) in has_left}
    for part, keys in by_part(each for each in members if each["doc_key"] in successors).items():
        supersede(change, part, {key: successors[key] for key in keys}, unlisted)
    unlike = {new["doc_key"] for _, new in linked} - {each["doc_key"] for each in members}
    return Outcome(len(successors), len(unlike))


def latest(versions: Sequence[Record]) -> Record:
    """By publication time when every version has one, then by order of arrival."""
    dated = all(version["published"] for version in versions)
    return max(
        versions,
        key=lambda each: (each["published"] if dated else 0, each["arrival"], each["position"]),
    )


def bring_to_rule(change: Change, rule: str) -> Outcome:
    """For a folder whose documents were stored under another rule."""
    hashes = change.read("_records", ["record_hash", "replaced"])
    counts = hashes["record_hash"].filter(pc.invert(hashes["replaced"])).value_counts()
    repeated = counts.field("values").filter(pc.greater(counts.field("counts"), 1))
    first: dict[int, Record] = {}
    copies = [each for each in find_records(change, record_hash=repeated) if not each["replaced"]]
    copies.sort(key=lambda each: (each["arrival"], each["position"]))
    extra = [each for each in copies if first.setdefault(each["record_hash"], each) is not each]
    for part, keys in by_part(extra).items():
        remove_documents(change, part, keys)
    found = [
        keep_latest(change, change.read(part_key("_records", part)), rule)
        for part in part_numbers(change)
    ]
    return Outcome(len(extra) + sum(each.replaced for each in found), sum(e.unlike for e in found))


def _linked_pairs(live: Sequence[Record], new_keys: Collection[str]) -> Iterator[Pair]:
    """Each new record, after some of those that came before it with its id or URL."""
    earlier: dict[tuple[Any, ...], list[Record]] = defaultdict(list)
    for record in sorted(live, key=lambda each: (each["doc_key"] in new_keys, each["arrival"])):
        keys = [
            (name, record[name], source)
            for name in _LINKS
            for source in (None, record["source"])
            if record[name] is not None
        ]
        if record["doc_key"] in new_keys:
            near = {each["doc_key"]: each for key in keys for each in earlier[key][-_NEIGHBOURS:]}
            yield from ((each, record) for each in near.values())
        for key in keys:
            earlier[key].append(record)


def _same_articles(
    pairs: Sequence[Pair], versions: Mapping[str, Version], *, trusts_ids: bool
) -> list[Pair]:
    def judged(pair: Pair, *, is_link_reused: bool = False) -> bool:
        one, other = (versions[each["doc_key"]] for each in pair)
        is_trusted = trusts_ids and one.own_id is not None and one.own_id == other.own_id
        return is_trusted or are_versions(one, other, is_link_reused=is_link_reused)

    def scope(pair: Pair) -> tuple[Any, ...]:
        if pair[0]["id_hash"] is None or pair[0]["id_hash"] != pair[1]["id_hash"]:
            return ("url", pair[0]["url_hash"])
        return (pair[0]["source"], pair[1]["source"]) if is_counter(pair[0]["doc_id"]) else ("id",)

    # Two sources most of whose shared ids are of unlike articles each count for themselves.
    votes: Counter[tuple[Any, ...]] = Counter()
    addressed: dict[tuple[Any, ...], set[str]] = defaultdict(set)
    for pair in pairs:
        if scope(pair)[0] == "url":
            addressed[scope(pair)].update(each["doc_key"] for each in pair)
        elif scope(pair) != ("id",):
            votes[scope(pair)] += 1 if judged(pair) else -1
    reused = {own for own, count in votes.items() if count < 0}
    reused |= {own for own, keys in addressed.items() if len(keys) > 2}
    return [pair for pair in pairs if judged(pair, is_link_reused=scope(pair) in reused)]


def _groups(pairs: Iterable[Pair]) -> list[list[Record]]:
    group_of: dict[str, list[Record]] = {}
    for pair in pairs:
        one, other = (group_of.setdefault(each["doc_key"], [each]) for each in pair)
        if one is not other:
            one += other
            group_of |= {each["doc_key"]: one for each in other}
    return list({id(group): group for group in group_of.values()}.values())
