"""A commit and its index, open for questions. `building.py` declares the index's tables."""

from collections.abc import Callable, Sequence
from contextlib import closing
from datetime import datetime
from typing import Any, TypeVar
from zoneinfo import ZoneInfo

from ..store.manifest import manifest_path
from ..store.retention import pin
from ..store.snapshot import Snapshot, read_whole
from ..store.sql import Queries
from ..store.storage import Storage
from ..text.errors import UsageError
from .cache import attach_index
from .literals import numbers

Result = TypeVar("Result")


class Index(Queries):
    """For one thread at a time. The commit's files stay until it is closed, but for a takedown."""

    def __init__(self, snapshot: Snapshot, zone: str | None = None) -> None:
        """Days are counted in `zone`, or else in the `--timezone` of the latest settings."""
        if snapshot.keys("_records") and not snapshot.manifest.resolve_ids:
            raise UsageError(
                f"{snapshot.root} has no identities yet; run `nerbeam resolve {snapshot.root}`, "
                "which needs no model"
            )
        super().__init__(snapshot, "")
        # With no place to spill to, no name reaches a file that a takedown would miss.
        self.run("SET temp_directory = ''; SET memory_limit = '2GB'")
        latest = next(reversed(snapshot.manifest.settings.values()), {})
        self.zone = zone or latest.get("timezone") or "UTC"
        attach_index(self, snapshot, self.zone)
        self.snapshot = snapshot
        self._pin = pin(manifest_path(snapshot.root, snapshot.manifest.number))

    def close(self) -> None:
        self.connection.close()
        if self._pin:
            self._pin.close()

    def moment(self, local: datetime | None) -> datetime | None:
        """One of the index's times, with its zone."""
        return local and local.replace(tzinfo=ZoneInfo(self.zone))

    def rows(self, query: str, parameters: Sequence[Any] = ()) -> list[dict[str, Any]]:
        found = self.connection.execute(query, parameters)
        names = [column[0] for column in found.description]
        return [dict(zip(names, row, strict=True)) for row in found.fetchall()]

    def hashes(self, identity_ids: Sequence[str]) -> dict[str, int]:
        """For each id, the hash of the identity that it now stands for."""
        found = self.run(
            """SELECT id, coalesce(heir, hash(id)) FROM unnest(?::TEXT[]) ids(id)
            LEFT JOIN heirs ON identity = hash(id)""",
            [identity_ids],
        )
        return dict(found)

    def family(self, identity_id: str) -> str:
        """As a list in SQL, the hashes of this identity and of those merged into it."""
        found = self.run(
            "SELECT hash($1) UNION SELECT identity FROM heirs WHERE heir = hash($1)", [identity_id]
        )
        return numbers(each for (each,) in found)


def ask(
    storage: Storage, root: str, question: Callable[[Index], Result], zone: str | None = None
) -> Result:
    """Answer one question from the latest commit."""

    def answer(snapshot: Snapshot) -> Result:
        with closing(Index(snapshot, zone)) as index:
            return question(index)

    return read_whole(storage, root, answer)
