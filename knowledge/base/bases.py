"""The bundled base and the user's own, seen as one."""

import hashlib
import logging
import sqlite3
from collections.abc import Sequence
from dataclasses import fields, replace
from functools import cache, cached_property, lru_cache
from pathlib import Path

from filelock import FileLock

from ...text.cache import cache_folder
from ...text.errors import UsageError
from ..names import folded, loose_key
from .index import INDEX_VERSION, Index, open_index, write_index
from .item import Item
from .offices import ID_PREFIX, OFFICES_FILE, Office, offices
from .table import read_items

BUNDLED_FILE = Path(__file__).parent / "bundled" / "base.sqlite"
# A larger file is indexed once, into the cache, rather than by every process.
_LARGEST_IN_MEMORY = 200_000
_CACHED = 50_000

_log = logging.getLogger(__name__)


class Bases:
    """Indexes in order of rank. Rows that share a `kb_id` are one item, and the first prevails."""

    def __init__(self, indexes: Sequence[Index], digests: Sequence[str] = ()) -> None:
        self._indexes = indexes
        self._digests = digests
        self.item = lru_cache(_CACHED)(self._item)
        self.office = lru_cache(_CACHED)(self._office)

    @cached_property
    def digest(self) -> str:
        """Changes whenever the content of a base does."""
        digests = [*self._digests, _file_digest(BUNDLED_FILE), _file_digest(OFFICES_FILE)]
        return hashlib.sha256(" ".join(digests).encode()).hexdigest()[:16]

    def named(self, name: str, label: str | None = None) -> list[Item]:
        """The items that have this name or alias, the user's first, then the best known."""
        key = folded(name)
        return [
            item
            for item in self.spelt_like(name)
            if label in (None, item.label) and key in map(folded, item.names())
        ]

    def spelt_like(self, name: str) -> list[Item]:
        """The items with a name that may differ from this in its accents and spaces."""
        key = loose_key(name)
        found = [item for index in self._indexes for item in index.with_key(key)]
        if len(self._indexes) > 1:
            found = [*filter(None, map(self.item, dict.fromkeys(item.kb_id for item in found)))]
        return sorted(found, key=lambda item: (not item.is_users, -item.fame))

    def _item(self, kb_id: str) -> Item | None:
        rows = [item for index in self._indexes for item in index.with_id(kb_id)]
        if kb_id.startswith(ID_PREFIX):
            key, _, place_id = kb_id.removeprefix(ID_PREFIX).partition(":")
            if key in offices() and (place := self.item(place_id)):
                rows.append(offices()[key].of(place))
        return _combined(rows) if rows else None

    def _office(self, office: Office, place: Item) -> Item:
        """The place's office: a listed item if there is one, so that a body has one id."""
        made = office.of(place)
        english = (name.format(place.name_en or place.name) for name in office.names_en)
        listed = [
            item
            for name in (made.name_vi, *english)
            for item in self.named(name or "", made.label)
            if item.country in (None, made.country, place.country)
            # A club may be called after the police that own it.
            and (item.kind is None or item.is_team == made.is_team)
        ]
        if not listed and place.kind == "country":
            for head in office.heads:
                listed += [item for item in self.named(head, "ORG") if item.part_of == place.kb_id]
        return listed[0] if listed else self.item(made.kb_id) or made


def open_bases(paths: Sequence[Path] = ()) -> Bases:
    """The user's files, of which an earlier outranks a later, and then the bundled base."""
    for path in paths:
        if not path.is_file():
            raise UsageError(f"base {path}: no such file")
    return _open(tuple((path, path.stat().st_mtime_ns, path.stat().st_size) for path in paths))


@lru_cache(maxsize=4)
def _open(files: tuple[tuple[Path, int, int], ...]) -> Bases:
    digests = [_file_digest(path) for path, _, _ in files]
    indexes = [
        _users_index(path, digest) for (path, _, _), digest in zip(files, digests, strict=True)
    ]
    return Bases([*indexes, bundled_index()], digests)


@cache
def bundled_index() -> Index:
    return open_index(BUNDLED_FILE, is_users=False)


def _users_index(path: Path, digest: str) -> Index:
    if path.stat().st_size <= _LARGEST_IN_MEMORY:
        return Index(write_index(read_items(path), ":memory:"), is_users=True)
    cached = cache_folder() / "bases" / f"{digest}-{INDEX_VERSION}.sqlite"
    if not cached.exists():
        try:
            cached.parent.mkdir(parents=True, exist_ok=True)
            # The workers of one machine wait for the first.
            with FileLock(cached.with_suffix(".lock")):
                if not cached.exists():
                    _log.info("indexing the base %s", path)
                    draft = cached.with_suffix(".draft")
                    draft.unlink(missing_ok=True)
                    write_index(read_items(path), draft).close()
                    draft.replace(cached)
        except (OSError, sqlite3.OperationalError) as error:
            raise UsageError(
                f"base {path}: cannot index it in {cached.parent}: {error}; "
                "set NERBEAM_CACHE to a folder with room"
            ) from error
    return open_index(cached, is_users=True)


def _file_digest(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()[:32]


def _is_short(name: str, item: Item) -> bool:
    return folded(name) in map(folded, item.short_names)


def _combined(rows: Sequence[Item]) -> Item:
    """The first row, with what only the others say and with all their names.

    The last row's kind is kept, because the rules for provinces and teams rely on ours.
    """
    first, *others = rows
    if not others:
        return first
    filled = {
        field.name: next(filter(None, (getattr(row, field.name) for row in others)), None)
        for field in fields(Item)
        if getattr(first, field.name) is None and field.name != "kind"
    }
    plain = [
        name
        for row in rows
        for name in (row.name, row.name_vi, row.name_en, *row.aliases)
        if name and name != first.name and not _is_short(name, row)
    ]
    # What one row gives as a plain name is no short name.
    sure = {*map(folded, [*plain, *([] if _is_short(first.name, first) else [first.name])])}
    short = (name for row in rows for name in row.short_names if folded(name) not in sure)
    return replace(
        first,
        **{name: value for name, value in filled.items() if value},
        kind=next(filter(None, (row.kind for row in reversed(rows))), None),
        aliases=tuple(dict.fromkeys(plain)),
        short_names=tuple(dict.fromkeys(short)),
        demonyms=tuple(dict.fromkeys(name for row in rows for name in row.demonyms)),
        fame=max(row.fame for row in rows),
    )
