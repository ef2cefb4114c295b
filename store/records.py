"""Tells a record that is already stored from a new one, before it is tagged."""

from collections.abc import Collection
from functools import lru_cache
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ..formats.articles.fields import default_id
from ..knowledge.versions import canonical_url, is_own_address
from ..text.records import FIELDS, Document
from . import ids
from .arrow import among, only, strings
from .prints import short_hash
from .snapshot import Snapshot
from .storage import Storage


class Sighting(NamedTuple):
    source: str
    position: int
    record_hash: int


class KnownFile(NamedTuple):
    """Where the driver has left the hashes of the stored records."""

    storage: Storage
    path: str
    by_source: bool
    """Whether a record counts as stored only if it is stored from the same source."""


def own_id(document: Document) -> str | None:
    is_default = document.doc_id in ("", default_id(document.source, document.position))
    return None if is_default else document.doc_id


def record_hash(document: Document) -> int:
    """Leaves out the metadata, and the id beside a URL, which crawlers make anew each time."""
    url = canonical_url(document.url)
    names = [url] if is_own_address(url) else [url, own_id(document), document.domain]
    moment = document.published and document.published.timestamp()
    texts = (getattr(document, name) or "" for name in FIELDS)
    return short_hash("\x1f".join(map(str, [*names, moment, *texts])))


def link_hashes(document: Document) -> dict[str, int | None]:
    """The columns of `_records` by which a record's other versions are found."""
    stated = {"id_hash": own_id(document), "url_hash": canonical_url(document.url)}
    links = {name: short_hash(value) if value else None for name, value in stated.items()}
    return links | {"record_hash": record_hash(document)}


class KnownRecords:
    """A sorted array of hashes, which the driver leaves for the workers."""

    def __init__(self, content: bytes = b"", *, by_source: bool = False) -> None:
        self._hashes = np.frombuffer(content, "<i8")
        self._by_source = by_source

    def has(self, source: str, own_hash: int) -> bool:
        return self._has(_in_source(source, own_hash) if self._by_source else own_hash)

    def doc_key(self, document: Document, own_hash: int) -> str:
        """A file that rolls may put another article with the same title and text in one place."""
        key = ids.doc_key(document)
        is_taken = self._has(short_hash(key)) and not self._has(_in_source(key, own_hash))
        return ids.digest(key, own_hash) if is_taken else key

    def _has(self, value: int) -> bool:
        at = self._hashes.searchsorted(value)
        return bool(at < len(self._hashes) and self._hashes[at] == value)


@lru_cache(maxsize=1)
def load_known(file: KnownFile | None) -> KnownRecords:
    if file is None:
        return KnownRecords()
    return KnownRecords(file.storage.read(file.path), by_source=file.by_source)


def known_hashes(
    snapshot: Snapshot, sources: Collection[str], *, config_id: str | None, by_source: bool
) -> bytes:
    """For reading these sources. With a `config_id`, what other settings made is not known."""
    columns = ["source", "doc_key", "record_hash", "config_id", "replaced"]
    wanted = strings(sources)
    sighted = [only(rows, "source", wanted) for rows in snapshot.scan("_sightings")]
    held = pa.chunked_array([rows["record_hash"].combine_chunks() for rows in sighted], pa.int64())
    found = [np.empty(0, "<i8")]
    for rows in snapshot.scan("_records", columns):
        rows = rows.filter(rows["record_hash"].is_valid())
        is_own = among(rows, "source", wanted)
        # A replaced version that comes back to its own file may be an edit that was undone.
        may_return = pc.and_(is_own, pc.invert(among(rows, "record_hash", held)))
        is_stale = pc.not_equal(rows["config_id"], pa.scalar(config_id, pa.string())).fill_null(
            False
        )
        is_known = pc.invert(pc.if_else(rows["replaced"], may_return, is_stale))
        if by_source:
            own = rows.filter(pc.and_(is_known, is_own)).select(["source", "record_hash"])
            found.append(np.array([*map(_in_source, *own.to_pydict().values())], "<i8"))
        else:
            found.append(rows["record_hash"].filter(is_known).to_numpy())
        keys = rows.filter(is_own).select(["doc_key", "record_hash"]).to_pydict()
        taken = [*map(short_hash, keys["doc_key"]), *map(_in_source, *keys.values())]
        found.append(np.array(taken, "<i8"))
    return np.sort(np.concatenate(found)).astype("<i8").tobytes()


def _in_source(source: str, own_hash: int) -> int:
    return short_hash(f"{source}\x1f{own_hash}")
