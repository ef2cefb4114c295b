"""The sifted rows, on disk. A class may come after its members, and a conversion may be killed."""

import csv
import json
import sqlite3
import time
from collections.abc import Iterator
from dataclasses import asdict
from pathlib import Path

from .dump import Entity
from .sifting import DumpTally, Sifted

# The names of common classes, for a filtered dump that lacks them.
CLASSES_FILE = Path(__file__).parents[1] / "bundled" / "classes.csv"
COMMIT_SECONDS = 20.0

_SCHEMA = """
DROP TABLE IF EXISTS classes; DROP TABLE IF EXISTS waiting; DELETE FROM progress;
CREATE TABLE classes (qid TEXT PRIMARY KEY, name, parents) WITHOUT ROWID;
CREATE TABLE waiting (entity);
"""
_ADD_CLASS = "INSERT OR REPLACE INTO classes VALUES (?, ?, ?)"


class Scratch:
    """Goes on from the file's last commit, if that was for the same `work`."""

    def __init__(self, path: Path, work: str) -> None:
        self._store = store = sqlite3.connect(path)
        self._work, self._committed_at = work, time.monotonic()
        store.execute("CREATE TABLE IF NOT EXISTS progress (work, blocks, checksum, tally)")
        row = store.execute("SELECT * FROM progress WHERE work = ?", [work]).fetchone()
        self.blocks: int = row[1] if row else 0
        self.checksum: int = row[2] if row else 0
        """Of the blocks so far."""
        self.tally = DumpTally(**json.loads(row[3])) if row else DumpTally()
        if not row:
            store.executescript(_SCHEMA)
            with CLASSES_FILE.open(encoding="utf-8", newline="") as file:
                store.executemany(_ADD_CLASS, ((*each, "") for each in csv.reader(file)))

    def add(self, sifted: Sifted, checksum: int) -> None:
        self._store.executemany(_ADD_CLASS, sifted.classes)
        self._store.executemany("INSERT INTO waiting VALUES (?)", sifted.waiting)
        self.blocks, self.checksum = self.blocks + 1, checksum
        self.tally.add(sifted.tally)
        if time.monotonic() - self._committed_at >= COMMIT_SECONDS:
            self.commit()

    def commit(self) -> None:
        progress = self._work, self.blocks, self.checksum, json.dumps(asdict(self.tally))
        self._store.execute("DELETE FROM progress")
        self._store.execute("INSERT INTO progress VALUES (?, ?, ?, ?)", progress)
        self._store.commit()
        self._committed_at = time.monotonic()

    def class_row(self, qid: str) -> tuple[str, str] | None:
        query = "SELECT name, parents FROM classes WHERE qid = ?"
        row: tuple[str, str] | None = self._store.execute(query, (qid,)).fetchone()
        return row

    def entities(self) -> Iterator[Entity]:
        for (stored,) in self._store.execute("SELECT entity FROM waiting"):
            yield Entity(*json.loads(stored))

    def close(self) -> None:
        self._store.close()
