"""A base as an SQLite file, which opens at once and whose pages all processes share."""

import sqlite3
import threading
import zlib
from collections.abc import Iterable
from datetime import date
from pathlib import Path
from typing import Any

from ..names import loose_key
from .item import Item

# Part of the name of each cached index. Raise it when the schema or `loose_key` changes.
INDEX_VERSION = 2

_SCHEMA = """
CREATE TABLE items (
    kb_id, label, name, kind, name_vi, name_en, aliases, short_names, demonyms,
    part_of, successor_id, country, fame, since, until
);
CREATE TABLE keys (hash INTEGER, item INTEGER, PRIMARY KEY (hash, item)) WITHOUT ROWID;
CREATE TEMPORARY TABLE unsorted (hash, item);
"""
_FIND = """
SELECT items.* FROM keys JOIN items ON items.rowid = item WHERE hash = ?
ORDER BY fame DESC, item LIMIT 100
"""
_SEPARATOR = "\x1f"


class Index:
    def __init__(self, connection: sqlite3.Connection, *, is_users: bool) -> None:
        self._connection = connection
        self._is_users = is_users
        self._lock = threading.Lock()

    def with_id(self, kb_id: str) -> list[Item]:
        return [item for item in self._find(_id_hash(kb_id)) if item.kb_id == kb_id]

    def with_key(self, key: str) -> list[Item]:
        """The items with a name of this `loose_key`, and now and then one that shares its hash."""
        return self._find(_hash(key))

    def _find(self, key_hash: int) -> list[Item]:
        with self._lock:
            rows = self._connection.execute(_FIND, (key_hash,)).fetchall()
        return [_item(row, self._is_users) for row in rows]


def open_index(path: Path, *, is_users: bool) -> Index:
    address = f"{path.resolve().as_uri()}?immutable=1"
    connection = sqlite3.connect(address, uri=True, check_same_thread=False)
    connection.execute(f"PRAGMA mmap_size = {path.stat().st_size}")
    return Index(connection, is_users=is_users)


def write_index(items: Iterable[Item], path: Path | str) -> sqlite3.Connection:
    """Fill a new database, in bounded memory, and return it open. `path` may be `:memory:`."""
    connection = sqlite3.connect(path, check_same_thread=False)
    connection.executescript(f"PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF; {_SCHEMA}")
    for number, item in enumerate(items, 1):
        connection.execute(f"INSERT INTO items VALUES (?{', ?' * 14})", _row(item))
        hashes = {_id_hash(item.kb_id), *map(_hash, filter(None, map(loose_key, item.names())))}
        connection.executemany("INSERT INTO unsorted VALUES (?, ?)", [(h, number) for h in hashes])
    connection.executescript(
        "INSERT INTO keys SELECT * FROM unsorted ORDER BY hash, item; DROP TABLE unsorted"
    )
    return connection


def _hash(key: str) -> int:
    """Signed, so that SQLite stores it in four bytes."""
    return zlib.crc32(key.encode(errors="replace")) - 2**31


def _id_hash(kb_id: str) -> int:
    return _hash(_SEPARATOR + kb_id)


def _row(item: Item) -> tuple[Any, ...]:
    # A 1 stands for a translation that is the name itself, and takes no room.
    translations = (1 if name == item.name else name for name in (item.name_vi, item.name_en))
    lists = (item.aliases, item.short_names, item.demonyms)
    return (
        *(item.kb_id, item.label, item.name, item.kind),
        *translations,
        *(_SEPARATOR.join(names) or None for names in lists),
        *(item.part_of, item.successor_id, item.country, round(10 * item.fame)),
        *(day and day.toordinal() for day in (item.since, item.until)),
    )


def _item(row: tuple[Any, ...], is_users: bool) -> Item:
    kb_id, label, name, kind, name_vi, name_en, aliases, short_names, demonyms = row[:9]
    part_of, successor_id, country, fame, since, until = row[9:]
    return Item(
        kb_id=kb_id,
        label=label,
        name=name,
        kind=kind,
        name_vi=name if name_vi == 1 else name_vi,
        name_en=name if name_en == 1 else name_en,
        aliases=_names(aliases),
        short_names=_names(short_names),
        demonyms=_names(demonyms),
        part_of=part_of,
        successor_id=successor_id,
        country=country,
        fame=fame / 10,
        since=since and date.fromordinal(since),
        until=until and date.fromordinal(until),
        is_users=is_users,
    )


def _names(joined: str | None) -> tuple[str, ...]:
    return tuple(joined.split(_SEPARATOR)) if joined else ()
