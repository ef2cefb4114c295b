"""The corrections that name an `identity_id`.

A merge of two identities, and a row that keeps two apart, are applied when the archive is settled.
Any other row is pinned: it becomes rows for the names that the identity had when it was first read.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

import pyarrow as pa

from ...knowledge.corrections import Correction, Corrections, Pins, is_identity_id
from ...knowledge.identities.sense import INTO, Sense
from ...text.errors import UsageError
from ..change import Change
from ..schemas import SCHEMAS
from ..snapshot import Snapshot
from ..sql import Queries, query
from .ids import first_id
from .spellings import view_spellings

PINS = "_pins/all"

_NAMES_OF = """
WITH own AS (
    SELECT sense_id, label, spelling FROM _spellings
    WHERE coalesce(settled_id, identity_id) = $1 AND spelling IS NOT NULL
), shared AS (
    SELECT spelling FROM _spellings SEMI JOIN own USING (label, spelling)
    WHERE coalesce(settled_id, identity_id) <> $1
)
SELECT DISTINCT doc_key, doc_id, own.label, own.spelling, own.spelling IN (FROM shared)
FROM own JOIN (SELECT sense_id, spelling, doc_key FROM _senses) USING (sense_id, spelling)
JOIN _records USING (doc_key) ORDER BY ALL
"""


@dataclass(frozen=True)
class IdentityEdits:
    pairs: Sequence[Sequence[str]] = ()
    """Each is `merge` or `distinct`, and two ids; or `end`, an id and a day."""

    @classmethod
    def of(cls, corrections: Corrections) -> "IdentityEdits":
        pairs = []
        for row in corrections.rows:
            if row.action in ("merge", "distinct") and is_identity_id(row.to):
                into = first_id(Sense("", "", "", scope=INTO + row.to))
                pairs.append([row.action, row.name if is_identity_id(row.name) else into, row.to])
            elif row.action == "end":
                pairs.append([row.action, row.name, row.to])
        return cls(pairs)

    @property
    def ends(self) -> dict[str, str]:
        return {own: day for action, own, day in self.pairs if action == "end"}

    @cached_property
    def ids(self) -> frozenset[str]:
        return frozenset(own for _, *pair in self.pairs for own in pair)

    def targets(self, retired: Mapping[str, str]) -> dict[str, str]:
        """Where each merged id ends. `retired` has those that grouping joined to another since."""
        steps = {
            **retired,
            **{one: other for action, one, other in self.pairs if action == "merge"},
        }
        ends = {}
        for start in steps.keys() - (retired.keys() - self._merged):
            path = [start]
            while path[-1] in steps and steps[path[-1]] not in path:
                path.append(steps[path[-1]])
            ends[start] = path[-1]
        return ends

    def sides_of(self, had: Iterable[str]) -> list[tuple[int, int]]:
        return [side for own in had for side in self._sides.get(own, ())]

    @cached_property
    def _merged(self) -> set[str]:
        return {one for action, one, _ in self.pairs if action == "merge"}

    @cached_property
    def _sides(self) -> dict[str, list[tuple[int, int]]]:
        sides = defaultdict(list)
        for number, (action, *pair) in enumerate(self.pairs):
            for side, own in enumerate(pair if action == "distinct" else ()):
                sides[own].append((number, side))
        return sides


def pin_rows(snapshot: Snapshot, corrections: Corrections, path: str) -> pa.Table:
    """The rows of `_pins`: those that are stored, and those for the file's new rows."""
    stored = snapshot.read(PINS).to_pylist()
    named = [row for row in corrections.lines if is_identity_id(row.name) or is_identity_id(row.to)]
    wanted = {row.key for row in named}
    kept = [row for row in stored if row["row_key"] in wanted]
    if new := [row for row in named if row.key not in {each["row_key"] for each in kept}]:
        with query(snapshot) as sql:
            view_spellings(sql)
            for table in ("_senses", "_records", "identities", "tenures"):
                sql.view(table, table)
            for row in new:
                try:
                    kept += [*_pinned(sql, row)] or [{"row_key": row.key}]
                except ValueError as fault:
                    raise UsageError(
                        f"corrections {path}:{corrections.lines[row]}: {fault}"
                    ) from None
    return pa.Table.from_pylist(kept, SCHEMAS["_pins"])


def as_pins(rows: pa.Table) -> Pins:
    pairs = (
        (row["row_key"], Correction._make(map(row.get, Correction._fields)))
        for row in rows.to_pylist()
        if row["action"]
    )
    return tuple(dict.fromkeys(pairs))


def store_pins(change: Change, rows: pa.Table) -> None:
    if rows.num_rows or PINS in change.manifest.files:
        change.put(PINS, rows)


def _pinned(sql: Queries, row: Correction) -> Iterator[dict[str, str | None]]:
    if row.action == "end":
        known = "SELECT 1 FROM tenures WHERE ? IN (tenure_id, identity_id)"
        if not sql.run(known, [row.name]):
            raise ValueError(f"this folder has no tenure with the id {row.name}")
        return
    if is_identity_id(row.to):
        _current_id(sql, row.to)
    if not is_identity_id(row.name):
        return
    own = _current_id(sql, row.name)
    if row.action in ("merge", "distinct") and is_identity_id(row.to) and not row.is_narrowed:
        return
    for doc_key, doc_id, label, spelling, is_shared in sql.run(_NAMES_OF, [own]):
        if row.doc_id in ("", doc_id):
            # A name that has no other bearer is corrected in later articles too.
            narrowed = doc_id if is_shared or row.doc_id else ""
            pinned = row._replace(name=spelling, label=row.label or label, doc_id=narrowed)
            yield {"row_key": row.key, "doc_key": doc_key, **pinned._asdict()}


def _current_id(sql: Queries, identity_id: str) -> str:
    found = "SELECT coalesce(merged_into, identity_id) FROM identities WHERE identity_id = ?"
    for (current,) in sql.run(found, [identity_id]):
        return str(current)
    raise ValueError(f"this folder has no identity {identity_id}")
