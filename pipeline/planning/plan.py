"""Decides which sources need work, and cuts them into work units."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from ...formats.articles.files import kind_of
from ...formats.articles.raw import ReadOptions
from ...store import ids
from ...store.sources import SourceState
from ...store.storage import NO_STAMP, FileInfo
from ...transforms.scanning import Scan, ScanRequest
from ...transforms.shards import Slice, WorkUnit
from .matching import has_content, match_sources

# Unit sizes depend on the files alone, so that shards are the same for any number of workers.
UNIT_BYTES = 1 << 20
_LARGEST_RANGE_BYTES = 16 << 20
_FILES_PER_UNIT = 1000


class Task(NamedTuple):
    """Sources that are committed together, once all these units are done."""

    sources: list[SourceState]
    units: list[WorkUnit]


@dataclass(kw_only=True)
class Plan:
    tasks: list[Task] = field(default_factory=list)
    new: int = 0
    changed: int = 0
    retried: int = 0
    reprocessed: int = 0
    unchanged: int = 0
    stale: int = 0
    """Unchanged sources that were left as other settings or another model made them."""
    appended: set[str] = field(default_factory=set)
    """The changed sources of which only the new lines are read."""
    other_configs: set[str] = field(default_factory=set)
    """The ids of the other settings that the files' stored rows were made with."""
    updated: list[SourceState] = field(default_factory=list)
    """Known sources whose files were touched, renamed or compressed."""
    overwritten: list[SourceState] = field(default_factory=list)
    """Sources that hold nothing now, since another source's file was moved onto theirs."""


@dataclass(frozen=True, kw_only=True)
class Planner:
    reading: ReadOptions
    config_id: str
    rules: str
    """Stands for all else that decides what a worker stages."""
    reprocess: bool
    scan: Callable[[Sequence[ScanRequest]], Sequence[Scan | None]]
    exists: Callable[[str], bool]
    """Whether there is a file of this name, also outside tonight's inputs."""

    def plan(
        self, files: Mapping[str, FileInfo], known: Mapping[str, SourceState], *, retry: bool = True
    ) -> Plan:
        """`files` come by name, in the order in which they are to be committed."""
        plan = Plan()

        def is_due(state: SourceState) -> bool:
            return (retry and state.retry) or (self.reprocess and state.config_id != self.config_id)

        def leave(state: SourceState) -> None:
            plan.unchanged += 1
            plan.stale += state.config_id != self.config_id
            plan.other_configs.add(state.config_id)

        by_name = {state.file_name: state for state in known.values()}
        suspects = {}
        for name, file in files.items():
            state = by_name.get(name)
            untouched = state and (state.size, state.stamp) == (file.size, file.stamp)
            if not state or not untouched or is_due(state) or file.stamp == NO_STAMP:
                suspects[name] = file
            else:
                leave(state)

        grown = {
            n: s
            for n, s in by_name.items()
            if n in suspects and s.whole and not (s.retry or is_due(s))
        }
        found = self.scan([self._request(file, grown.get(name)) for name, file in suspects.items()])
        scans = {name: scan for name, scan in zip(suspects, found, strict=True) if scan}
        sources, plan.overwritten = match_sources(
            scans, known, lambda name: name in files or self.exists(name)
        )
        plan.unchanged += len(scans) - len(sources)
        due = []
        for name in filter(sources.__contains__, scans):
            file, scan, source = files[name], scans[name], sources[name]
            fresh = SourceState(
                *(source, scan.size, file.stamp, scan.digest, self.config_id),
                content=scan.content,
                renamed_to=None if name == source else name,
            )
            if (state := known.get(source)) is None:
                plan.new += 1
            elif not has_content(state, scan) or not self._reads_alike(state.file_name, name):
                plan.changed += 1
                plan.other_configs.add(state.config_id)
                plan.appended.update([source] * scan.is_appended)
                # Its unchanged records stay as they were tagged.
                if not self.reprocess and state.config_id != self.config_id:
                    fresh = fresh._replace(config_id=state.config_id)
                    plan.stale += 1
                if state.file_name != name:
                    plan.updated.append(state._replace(renamed_to=fresh.renamed_to, stamp=NO_STAMP))
            else:
                facts = ("size", "stamp", "digest", "content", "renamed_to")
                if (
                    moved := state._replace(**{key: getattr(fresh, key) for key in facts})
                ) != state:
                    plan.updated.append(moved)
                if not is_due(state):
                    leave(state)
                    continue
                plan.retried += state.retry
                plan.reprocessed += not state.retry
                fresh = fresh if self.reprocess else fresh._replace(config_id=state.config_id)
                plan.other_configs.add(state.config_id)
            due.append((fresh, file, scan))
        plan.other_configs.discard(self.config_id)
        plan.tasks = list(self._tasks(due))
        return plan

    def _reads_alike(self, old_name: str, name: str) -> bool:
        return kind_of(old_name, self.reading).format == kind_of(name, self.reading).format

    def _request(self, file: FileInfo, state: SourceState | None) -> ScanRequest:
        divisible = (
            file.size > 2 * UNIT_BYTES
            and kind_of(file.path, self.reading) == ("jsonl", None)
            and self.reading.encoding == "utf-8"
        )
        step = min(max(UNIT_BYTES, file.size // 64), _LARGEST_RANGE_BYTES)
        known = (state.size, state.digest) if state and 0 < state.size < file.size else None
        return ScanRequest(file.path, file.size, step if divisible else None, known)

    def _tasks(self, due: Sequence[tuple[SourceState, FileInfo, Scan]]) -> Iterator[Task]:
        """A large file is a task of several units. Small files share a task and its one unit."""
        states: list[SourceState] = []
        slices: list[Slice] = []
        size = 0
        for state, file, scan in due:
            if states and (
                size + scan.ranges[0].size > UNIT_BYTES or len(states) >= _FILES_PER_UNIT
            ):
                yield Task(states, [self._unit(slices)])
                states, slices, size = [], [], 0
            own = [
                Slice(source=state.source, path=file.path, stamp=file.stamp, **each._asdict())
                for each in scan.ranges
            ]
            if len(own) > 1:
                yield Task([state], [self._unit([each]) for each in own])
            else:
                states.append(state)
                slices += own
                size += scan.ranges[0].size
        if states:
            yield Task(states, [self._unit(slices)])

    def _unit(self, slices: Sequence[Slice]) -> WorkUnit:
        # With the stamp in the key, work on a file that was changed and restored is not reused.
        work = [each._replace(path="") for each in slices]
        return WorkUnit(ids.digest(self.config_id, self.rules, *work), tuple(slices))
