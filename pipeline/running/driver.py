"""One run: plan, have the units tagged, and commit finished sources in waves."""

import time
from collections import deque
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial
from hashlib import sha256

from ...store import ids
from ...store.folder import Folder
from ...store.ingest import Ingested, ingest
from ...store.pruning import absent_records, prune
from ...store.records import KnownFile, known_hashes
from ...store.sources import SourceState, read_sources, write_sources
from ...store.staging import Staging
from ...store.storage import NO_STAMP, FileInfo
from ...store.tally import Tally
from ...store.versions import KEEP, bring_to_rule
from ...transforms.scanning import ScanRequest, scan_files
from ..graph import TagGraph
from ..planning.feeds import Poll, is_feed
from ..planning.inputs import Input
from ..planning.naming import file_exists, is_among, name_files, roots_in_use, with_input_root
from ..planning.plan import Plan, Planner, Task
from .editing import check_new_corrections
from .executors import Executor
from .hashing import hash_files
from .progress import show_progress
from .resolver import finished_shards, resolve_stored, resolving_for, settle_folder
from .run import Run
from .settings import RunSettings


class Driver:
    def __init__(self, folder: Folder, settings: RunSettings, executor: Executor) -> None:
        self._folder = folder
        self._settings = settings
        self._executor = executor
        self._staging = Staging(folder.storage, folder.root)
        self._known = read_sources(folder)
        self._files: Mapping[str, FileInfo] = {}
        self._inputs: Sequence[Input] = ()
        self._polls: Sequence[Poll] = ()
        self._roots = self._roots_in_use = folder.manifest.roots

    def plan(
        self, inputs: Sequence[Input], polls: Sequence[Poll] = (), *, retry: bool = True
    ) -> Run:
        folder, settings = self._folder, self._settings
        run = Run(
            run_id=ids.new_run_id(folder.manifest.run_id),
            resolving=resolving_for(folder.storage, folder, settings),
            skipped_files=sum(len(each.skipped) for each in inputs),
        )
        run.warnings += check_new_corrections(folder, run.resolving)
        with run.timing("plan"):
            roots = with_input_root(folder.manifest.roots, settings.input_root)
            by_name = {state.file_name: state for state in self._known.values()}
            files, self._roots = name_files(inputs, roots, by_name, self._digest_of)
            self._roots_in_use = roots_in_use(self._roots, inputs)
            self._inputs, self._polls = inputs, polls
            files |= {each.source: self._spooled(each) for each in polls if each.content}
            by_age = settings.on_duplicate != KEEP  # the order of commits decides ties
            self._files = dict(
                sorted(files.items(), key=lambda each: (by_age * each[1].modified, each))
            )
            run.plan = self._plan(run, self._files, retry=retry)
        return run

    def execute(self, run: Run) -> None:
        self._bring_to_rule(run)
        resolve_stored(self._folder, run, self._executor)
        self._process(run, run.plan)
        if run.plan.tasks or run.plan.overwritten:
            self._try_again(run)
        self._staging.clear()
        self._remember_feeds(run)
        if self._settings.prune:
            self._prune(run)
        elif run.shrunk:
            absent = absent_records(self._folder, run.shrunk)
            run.left = sum(not each["replaced"] for each in absent)
        settle_folder(self._folder, run)

    def _spooled(self, poll: Poll) -> FileInfo:
        """Among the staged files, which workers can reach and a takedown clears."""
        content = poll.content or b""
        path = f"{self._staging.folder}/feed-{ids.digest(poll.source)}.rss"
        self._folder.storage.write(path, content)
        return FileInfo(path, len(content), time.time(), NO_STAMP)

    def _remember_feeds(self, run: Run) -> None:
        """Only once a feed's items are stored may its server be asked for changes alone."""
        folder, unread = self._folder, {*run.postponed, *run.tally.damaged}
        states = {
            each.source: list(each.state) for each in self._polls if each.source not in unread
        }
        if (feeds := folder.manifest.feeds | states) != folder.manifest.feeds:
            with folder.commit(run.run_id) as change:
                change.note(feeds=feeds)

    def _bring_to_rule(self, run: Run) -> None:
        rule = self._settings.on_duplicate
        if self._known and self._folder.manifest.on_duplicate != rule:
            with run.timing("commit"), self._folder.commit(run.run_id) as change:
                if rule != KEEP:
                    run.tally += Tally(**bring_to_rule(change, rule)._asdict())
                change.note(on_duplicate=rule)

    def _prune(self, run: Run) -> None:
        """Only within tonight's inputs, so that a run over one folder leaves the others alone."""
        present = {*self._files, *(each.source for each in self._polls if not each.fault)}
        states = [each for each in self._known.values() if not each.retry]
        vanished = [
            each
            for each in states
            if each.digest
            and each.file_name not in present
            and is_among(each.file_name, self._inputs, self._roots_in_use)
            and not self._exists(each.file_name)
        ]
        sources = {each.source for each in states if each.file_name in present or not each.digest}
        if not (vanished or absent_records(self._folder, sources)):
            return
        emptied = [
            each._replace(size=0, stamp=NO_STAMP, digest="", content=None) for each in vanished
        ]
        with run.timing("commit"), self._folder.commit(run.run_id) as change:
            run.pruned = prune(change, sources, vanished)
            write_sources(change, self._known, emptied)
        self._known |= {each.source: each for each in emptied}

    def _exists(self, name: str) -> bool:
        return is_feed(name) or file_exists(name, self._roots_in_use, self._folder.storage)

    def _known_file(self, plan: Plan) -> KnownFile | None:
        """Lets the workers skip the records that are stored."""
        settings, storage = self._settings, self._folder.storage
        by_source = settings.on_duplicate == KEEP
        content = known_hashes(
            self._folder,
            {state.source for task in plan.tasks for state in task.sources},
            config_id=settings.tag_pass.config_id if settings.reprocess else None,
            by_source=by_source,
        )
        if not content:
            return None
        path = f"{self._staging.folder}/known-{sha256(content).hexdigest()[:32]}"
        storage.write(path, content)
        return KnownFile(storage, path, by_source)

    def _try_again(self, run: Run) -> None:
        """Read once more the files that changed while they were read, or ran short of memory."""
        due = run.postponed | {
            state.file_name
            for state in self._known.values()
            if state.retry and state.whole and state.source not in run.tally.damaged
        }
        storage = self._folder.storage
        now = {name: storage.info(file.path) for name, file in self._files.items() if name in due}
        if files := {name: file for name, file in now.items() if file}:
            run.put_off = run.postponed & files.keys()
            run.postponed -= files.keys()
            run.tally = replace(run.tally, short_of_memory=[])
            self._process(run, self._plan(run, files, retry=True))

    def _digest_of(self, file: FileInfo) -> str:
        (scan,) = scan_files([ScanRequest(file.path, file.size)], self._folder.storage)
        return scan.digest if scan else ""

    def _plan(self, run: Run, files: Mapping[str, FileInfo], *, retry: bool) -> Plan:
        planner = Planner(
            reading=self._settings.tag_pass.reading,
            config_id=self._settings.tag_pass.config_id,
            rules=ids.digest(
                run.resolving.resolve_id, self._settings.on_duplicate, self._settings.reprocess
            ),
            reprocess=self._settings.reprocess,
            scan=partial(hash_files, staging=self._staging, executor=self._executor),
            exists=self._exists,
        )
        return planner.plan(files, self._known, retry=retry)

    def _process(self, run: Run, plan: Plan) -> None:
        has_new_roots = self._known and self._roots != self._folder.manifest.roots
        if plan.updated or plan.overwritten or has_new_roots:
            emptied = [
                state._replace(renamed_to="", digest="", content=None) for state in plan.overwritten
            ]
            self._commit(run, plan, [Task(emptied, [])], plan.updated)
        if not plan.tasks:
            return
        staged = self._staging.survey()
        done = {key for key, shards in staged.items() if shards and shards[-1].last}
        to_do = [
            unit._replace(staged_shards=shards[-1].end if (shards := staged.get(unit.key)) else 0)
            for task in plan.tasks
            for unit in task.units
            if unit.key not in done
        ]
        graph = TagGraph(
            staging=self._staging,
            tag_pass=self._settings.tag_pass,
            resolving=run.resolving,
            run_id=run.run_id,
            staging_seconds=self._settings.commit_seconds,
            known=self._known_file(plan) if to_do else None,
        )
        sizes = {unit.key: sum(part.size for part in unit.slices) for unit in to_do}
        waiting = deque(plan.tasks)
        # A cluster's wave is long, so its sources are committed as soon as it ends.
        pause = 0 if self._executor.is_cluster else self._settings.commit_seconds
        committed_at = time.monotonic()
        with show_progress(self._staging, sizes, "tagging") as show_finished:
            for wave in self._executor.run(graph, to_do):
                show_finished([unit.key for unit in wave])
                done.update(unit.key for unit in wave)
                if time.monotonic() - committed_at >= pause:
                    # In the plan's order, so that arrival does not depend on the workers.
                    ready = []
                    while waiting and all(each.key in done for each in waiting[0].units):
                        ready.append(waiting.popleft())
                    if ready:
                        self._commit(run, plan, ready)
                        committed_at = time.monotonic()
        if waiting:
            self._commit(run, plan, list(waiting))

    def _commit(
        self, run: Run, plan: Plan, tasks: Sequence[Task], updated: Sequence[SourceState] = ()
    ) -> None:
        keys = [unit.key for task in tasks for unit in task.units]
        arriving = [state for task in tasks for state in task.sources]
        tag_pass = self._settings.tag_pass
        self._known |= {state.source: state for state in updated}
        with run.timing("commit"), self._folder.commit(run.run_id) as change:
            result = Ingested({}, set(), Tally())
            if arriving:
                staged = finished_shards(self._staging, keys)
                result = ingest(
                    change,
                    self._staging,
                    [shards for key in keys for shards in staged[key]],
                    arriving,
                    self._known,
                    appended=plan.appended,
                    resolve_id=run.resolving.resolve_id,
                    on_duplicate=self._settings.on_duplicate,
                )
            manifest = change.manifest
            if result.parts:
                change.note(
                    settings=manifest.settings | {tag_pass.config_id: tag_pass.result_settings()},
                    unreported_since=manifest.unreported_since or run.run_id,
                    unreported_parts=sorted({*manifest.unreported_parts, *result.parts}),
                )
            change.note(roots=self._roots, on_duplicate=self._settings.on_duplicate)
            write_sources(change, self._known, [*updated, *result.sources.values()])
        self._known |= result.sources
        run.parts |= result.parts
        run.shrunk.update(result.shrunk)
        run.tally += result.tally
        unsteady = set(result.tally.unsteady)
        run.postponed |= {state.file_name for state in arriving if state.source in unsteady}
        self._staging.clear(set(keys))
