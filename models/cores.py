"""Shares a machine's cores among the workers that run on it."""

import os
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from .tagger import Runtime

_PROCESSES = Path("/proc")
# Beam's containers and its worker pool both name this module when they start a worker.
_BEAM_WORKER = b"apache_beam.runners.worker.sdk_worker"


class Share(NamedTuple):
    worker: int
    """This worker's number on its machine."""
    threads: int


def usable_cores() -> int:
    """`OMP_NUM_THREADS`, or else the cores that affinity and a container's CPU quota leave us."""
    if stated := _stated_threads():
        return stated
    from joblib import cpu_count

    return int(cpu_count())


def worker_share(runtime: "Runtime | None" = None) -> Share:
    """The driver tells local workers their share. A cluster's workers count one another."""
    if runtime and runtime.threads:
        return Share(runtime.worker, runtime.threads)
    workers = _beam_workers() if _is_beam_worker(os.getpid()) else [os.getpid()]
    threads = _stated_threads() or max(1, usable_cores() // len(workers))
    return Share(workers.index(os.getpid()), threads)


def _stated_threads() -> int:
    stated = os.environ.get("OMP_NUM_THREADS", "")
    return int(stated) if stated.isdecimal() else 0


def _beam_workers() -> list[int]:
    ids = (int(each.name) for each in _PROCESSES.iterdir() if each.name.isdecimal())
    return sorted(filter(_is_beam_worker, ids))


def _is_beam_worker(process: int) -> bool:
    with suppress(OSError):  # the process has ended, or this is not Linux
        program, _, arguments = (_PROCESSES / f"{process}/cmdline").read_bytes().partition(b"\0")
        # A shell that started a worker has the same arguments, and must not count too.
        return b"python" in program and _BEAM_WORKER in arguments
    return False


def free_memory() -> int:
    """In bytes, within a container's limit."""
    import psutil

    free = int(psutil.virtual_memory().available)
    with suppress(OSError, ValueError):  # there is no limit, or this is not Linux
        free = min(free, int(Path("/sys/fs/cgroup/memory.max").read_text()))
    return free
