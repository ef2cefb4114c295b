"""Runs a graph over work units: in this process, in local worker processes, or on a cluster."""

import logging
import multiprocessing
from collections import Counter, deque
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import partial
from multiprocessing.connection import Connection, wait
from typing import Any, TypeVar

from ...models.cores import free_memory, usable_cores
from ...text.errors import NerbeamError, UsageError, describe
from ...text.processes import follow_parent
from ...transforms.scanning import ScanUnit
from ...transforms.shards import PartUnit, WorkUnit
from ..beam_options import BeamChoice, run_pipeline
from ..graph import Graph
from ..terminal import configure_logging

_log = logging.getLogger(__name__)

_DEATHS_PER_UNIT = 3
_BYTES_WORTH_A_WORKER = 2 << 20
_MEMORY_SHARE = 0.6

Unit = TypeVar("Unit", WorkUnit, PartUnit, ScanUnit)


class Executor:
    """Runs a Beam pipeline for each wave of units. Local models stay loaded between calls."""

    def __init__(self, beam: BeamChoice, wave_units: int = 1) -> None:
        self._beam = beam
        self._wave_units = wave_units
        self.is_cluster = bool(beam.runner)
        self.has_workers = self.is_cluster

    def run(self, graph: Graph, units: Sequence[Unit]) -> Iterator[Sequence[Unit]]:
        """Yields each wave once all its results are staged."""
        for start in range(0, len(units), self._wave_units):
            wave = units[start : start + self._wave_units]
            if not self.is_cluster:
                graph.warm_up()
            run_pipeline(self._beam, partial(self._build, graph, wave))
            yield wave

    def close(self) -> None:
        pass

    def _build(self, graph: Graph, units: Sequence[Unit], pipeline: Any) -> None:
        from apache_beam import Create

        from ...transforms.stages import ReadUnits

        graph.build(
            pipeline | (ReadUnits(units, graph.staging) if self.is_cluster else Create(units))
        )


def choose_executor(beam: BeamChoice, workers: int | None, wave_units: int) -> Executor:
    if beam.runner:
        if workers:
            raise UsageError("--workers is for this machine; a cluster has its own workers")
        return Executor(beam, wave_units)
    if not (workers := workers or beam.workers):
        return ChoosingExecutor(beam)
    return WorkerPool(beam, workers) if workers > 1 else Executor(beam)


def worker_count(text_bytes: int, cores: int, free_bytes: int, worker_bytes: int) -> int:
    """As many as have a core, memory, and enough work to pay for their start."""
    affordable = int(_MEMORY_SHARE * free_bytes // worker_bytes)
    return max(1, min(cores, affordable, text_bytes // _BYTES_WORTH_A_WORKER))


class ChoosingExecutor(Executor):
    """For when nobody says how many workers to use. A run that is large enough starts some."""

    def __init__(self, beam: BeamChoice) -> None:
        super().__init__(beam)
        self._pool: WorkerPool | None = None

    def run(self, graph: Graph, units: Sequence[Unit]) -> Iterator[Sequence[Unit]]:
        size = _bytes_to_tag(units)
        if not self._pool and size >= 2 * _BYTES_WORTH_A_WORKER and (need := graph.worker_bytes()):
            count = min(len(units), worker_count(size, usable_cores(), free_memory(), need))
            self._pool = WorkerPool(self._beam, count) if count > 1 else None
        return self._pool.run(graph, units) if self._pool else super().run(graph, units)

    def close(self) -> None:
        if self._pool:
            self._pool.close()


class _Worker:
    def __init__(self, beam: BeamChoice, number: int) -> None:
        context = multiprocessing.get_context("spawn")
        self.pipe, theirs = context.Pipe()
        self.number = number
        self.process = context.Process(target=_serve, args=(theirs, beam), daemon=True)
        self.process.start()
        theirs.close()

    def stop(self) -> None:
        self.process.kill()
        self.process.join()
        self.pipe.close()


class WorkerPool(Executor):
    """Processes that each run Beam in memory, and take a unit whenever they are free.

    They talk to the driver over pipes, so nothing listens on a port.
    """

    def __init__(self, beam: BeamChoice, workers: int) -> None:
        super().__init__(beam)
        self.has_workers = True
        self._size = workers
        self._workers: list[_Worker] = []

    def run(self, graph: Graph, units: Sequence[Unit]) -> Iterator[Sequence[Unit]]:
        waiting = deque(units)
        busy: dict[_Worker, Unit] = {}
        deaths: Counter[str] = Counter()
        threads = max(1, usable_cores() // self._size)
        finished: list[Unit] = []
        while True:
            self._start_workers(len(waiting) + len(busy))
            for worker in self._workers:
                if waiting and worker not in busy:
                    busy[worker] = waiting.popleft()
                    with suppress(OSError):  # a dead worker shows at the read below
                        worker.pipe.send((graph.for_worker(worker.number, threads), busy[worker]))
            if finished:  # only now, so that no worker waits while the driver commits
                yield finished
                finished = []
            if not busy:
                return
            ready = wait([worker.pipe for worker in busy])
            for worker in [worker for worker in busy if worker.pipe in ready]:
                unit = busy.pop(worker)
                try:
                    error = worker.pipe.recv()
                except (EOFError, OSError):
                    deaths[unit.key] += 1
                    self._bury(worker, _describe_unit(unit), deaths[unit.key])
                    waiting.appendleft(unit)
                    continue
                if error:
                    raise error
                finished.append(unit)

    def close(self) -> None:
        while self._workers:
            self._workers.pop().stop()

    def _start_workers(self, wanted: int) -> None:
        free = sorted(set(range(self._size)) - {worker.number for worker in self._workers})
        for number in free[: max(0, wanted - len(self._workers))]:
            self._workers.append(_Worker(self._beam, number))

    def _bury(self, worker: _Worker, work: str, deaths: int) -> None:
        worker.stop()
        self._workers.remove(worker)
        if deaths >= _DEATHS_PER_UNIT:
            raise NerbeamError(
                f"{deaths} workers died on the work that starts with {work}; "
                "if memory ran out, lower --workers"
            )
        _log.warning("a worker died on the work that starts with %s; trying it again", work)


def _describe_unit(unit: WorkUnit | PartUnit | ScanUnit) -> str:
    if isinstance(unit, WorkUnit):
        return unit.slices[0].source
    return unit.requests[0].path if isinstance(unit, ScanUnit) else unit.paths["documents"]


def _serve(pipe: Connection, beam: BeamChoice) -> None:
    follow_parent()
    configure_logging()
    with suppress(EOFError, BrokenPipeError):
        while True:
            graph, unit = pipe.recv()
            try:
                deque(Executor(beam).run(graph, [unit]), maxlen=0)
            except Exception as error:
                pipe.send(
                    error if isinstance(error, NerbeamError) else NerbeamError(describe(error))
                )
            else:
                pipe.send(None)


def _bytes_to_tag(units: Sequence[object]) -> int:
    return sum(each.size for unit in units if isinstance(unit, WorkUnit) for each in unit.slices)
