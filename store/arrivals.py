"""Sorts a commit's records into the new, the repeated and those that were tagged again."""

from collections.abc import Sequence

import pyarrow as pa
import pyarrow.compute as pc

from .arrow import look_up, strings, with_column
from .change import Change
from .parts import remove_documents
from .sources import SourceState
from .versions import Record, by_part, find_records


class Arrivals:
    """Removes the stored documents that were tagged again, and numbers the others as they came.

    That number decides between versions of an article that have no dates, or the same one.
    """

    def __init__(
        self, change: Change, sources: Sequence[SourceState], records: pa.Table, *, by_source: bool
    ) -> None:
        first = change.manifest.arrivals
        change.note(arrivals=first + len(sources))
        self._of_source = {state.source: number for number, state in enumerate(sources, first)}

        def name(record: Record) -> tuple[object, ...]:
            return record["record_hash"], by_source and record["source"]

        stored: dict[tuple[object, ...], list[Record]] = {}
        for each in find_records(change, record_hash=records["record_hash"].combine_chunks()):
            stored.setdefault(name(each), []).append(each)
        # Format version 2 kept no hash of a version that was replaced.
        unhashed = {
            (each["content_hash"], each["doc_id"]): each
            for each in find_records(change, replaced=pa.array([True] * bool(len(records))))
            if each["record_hash"] is None
        }
        repeats, outdated, seen = [], [], set()
        self._inherited: dict[str, int] = {}
        self.first_timers: list[str] = []
        """The keys of those that no stored document stood for."""
        for record in records.to_pylist():
            old = unhashed.get((record["content_hash"], record["doc_id"]))
            same = stored.get(name(record), [old] if old else [])
            live = [each for each in same if not each["replaced"]]
            is_stored = any(each["config_id"] == record["config_id"] for each in live)
            # `--on-duplicate keep` also keeps the repeats within one file.
            if is_stored or (name(record) in seen and not by_source):
                repeats.append(record["doc_key"])
                continue
            seen.add(name(record))
            outdated += same
            if same:
                self._inherited[record["doc_key"]] = min(each["arrival"] for each in same)
            if not live:
                self.first_timers.append(record["doc_key"])
        self.repeats = strings(repeats)
        for part, keys in by_part(outdated).items():
            remove_documents(change, part, keys)

    def stamp(self, records: pa.Table) -> pa.Table:
        new = pa.array(map(self._of_source.get, records["source"].to_pylist()), pa.int64())
        numbers = pa.array(self._inherited.values(), pa.int64())
        old = look_up(records["doc_key"], strings(self._inherited), numbers)
        return with_column(records, "arrival", pc.coalesce(old, new))
