"""What a knowledge base must delete and upsert to match an output folder."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

from ...text.records import FIELDS
from ..arrow import look_up, only, without
from ..identities.links import SETTLED_TABLES, SettledIds, read_settled_ids
from ..parts import part_key, part_numbers
from ..schemas import FACT_TABLES, RESOLVE_TABLES
from ..snapshot import Snapshot
from .tables import CHANGE_LOGS, TABLES, WITH_TEXT, Exported

Row = dict[str, Any]

_ROWS_AT_ONCE = 10_000


@dataclass(frozen=True)
class Changes:
    """Deletes come first, and a document's takes all its rows along. Applying twice is harmless."""

    snapshot: Snapshot
    since: str | None = None
    """A run's id; None for everything."""
    names: Collection[str] = tuple(TABLES)
    with_text: bool = False
    whole: Collection[str] = ()
    """The tables of which every row is sent all the same, since the receiver lacks them."""

    @property
    def until(self) -> str:
        """The `since` of the next export. A run that is still under way is sent again then."""
        return self.snapshot.manifest.settled_run_id

    @property
    def tables(self) -> dict[str, Exported]:
        chosen = {name: table for name, table in TABLES.items() if name in self.names}
        return chosen | (WITH_TEXT if self.with_text else {})

    def deleted(self, table: str) -> tuple[str, list[str]]:
        """A column, and the values of it whose rows go. No identity is ever deleted."""
        if self.since and table in CHANGE_LOGS:
            [key] = TABLES[table].key
            living = self.snapshot.read(table, [key])[key]
            gone = without(self._later(self.snapshot.read(CHANGE_LOGS[table])), key, living)
            return key, sorted(set(gone[key].to_pylist()))
        keys = []
        if self.since and table == "documents":
            keys = self._later(self.snapshot.read("_removed"))["doc_key"].to_pylist()
        elif self.since and table in FACT_TABLES:  # resolving again can take them away
            settled, tagged = self._settled, self._tagged
            tagged_by = look_up(settled["doc_key"], tagged["doc_key"], tagged["run_id"])
            is_first = pc.fill_null(pc.equal(tagged_by, settled["run_id"]), False)
            keys = settled["doc_key"].filter(pc.invert(is_first)).to_pylist()
        return "doc_key", sorted(set(keys))

    def resolved(self) -> list[str]:
        """The documents whose links or facts are new or have changed."""
        return list(self._settled["doc_key"].to_pylist())

    def upserted(self, table: str) -> Iterator[Row]:
        if table == "sentences":
            yield from self._sentences()
            return
        for rows in self._rows(table, self.tables[table].schema.names):
            for batch in rows.to_batches(_ROWS_AT_ONCE):
                yield from batch.to_pylist()

    def _rows(self, table: str, columns: list[str]) -> Iterator[pa.Table]:
        snapshot, is_whole = self.snapshot, self._is_whole(table)
        if table in RESOLVE_TABLES:
            yield from (rows.select(columns) for rows in self._resolved_rows(table))
        elif is_whole:
            yield from snapshot.scan(table, columns)
        elif table in CHANGE_LOGS:
            [key] = TABLES[table].key
            yield only(
                snapshot.read(table), key, self._later(snapshot.read(CHANGE_LOGS[table]))[key]
            )
        else:
            for key in snapshot.keys(table):
                if self._later(snapshot.read(key, ["run_id"])).num_rows:
                    yield from map(self._later, snapshot.batches(key, columns))

    def _resolved_rows(self, table: str) -> Iterator[pa.Table]:
        """A correction sends the rows of the documents that it changed, not of their parts."""
        snapshot, wanted = self.snapshot, None
        if not self._is_whole(table):
            wanted = pa.concat_tables([self._tagged, self._settled])["doc_key"].combine_chunks()
        for part in part_numbers(snapshot):
            documents = part_key("_resolved", part)
            if wanted is not None:
                own = only(snapshot.read(documents, ["doc_key"]), "doc_key", wanted)["doc_key"]
                if not len(own):
                    continue
            for rows in snapshot.batches(part_key(table, part)):
                rows = rows if wanted is None else only(rows, "doc_key", own)
                # A part that has just been resolved again does not have its published ids yet.
                if table in SETTLED_TABLES and part in snapshot.manifest.unsettled_parts:
                    rows = self._settled_ids.applied_to(rows)
                yield rows

    def _sentences(self) -> Iterator[Row]:
        snapshot, is_whole = self.snapshot, self._is_whole("sentences")
        columns = [name for name in WITH_TEXT["sentences"].schema.names if name != "text"]
        for part in part_numbers(snapshot):
            key = part_key("documents", part)
            if not (is_whole or self._later(snapshot.read(key, ["run_id"])).num_rows):
                continue
            sentences = snapshot.read(part_key("sentences", part), columns)
            for rows in snapshot.batches(key, ["doc_key", "run_id", *FIELDS]):
                rows = rows if is_whole else self._later(rows)
                documents = {row["doc_key"]: row for row in rows.to_pylist()}
                for row in only(sentences, "doc_key", rows["doc_key"]).to_pylist():
                    text = documents[row["doc_key"]][row["field"]]
                    yield row | {"text": text[row["start_char"] : row["end_char"]]}

    def _is_whole(self, table: str) -> bool:
        return self.since is None or table in self.whole

    @cached_property
    def _tagged(self) -> pa.Table:
        return self._later(self.snapshot.read("documents", ["doc_key", "run_id"]))

    @cached_property
    def _settled(self) -> pa.Table:
        return self._later(self.snapshot.read("_settled_documents", ["doc_key", "run_id"]))

    @cached_property
    def _settled_ids(self) -> SettledIds:
        return read_settled_ids(self.snapshot)

    def _later(self, rows: pa.Table) -> pa.Table:
        return rows.filter(pc.greater(rows["run_id"], self.since))
