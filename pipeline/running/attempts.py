"""A record of each command that has no summary: it is under way, was killed, failed or resolved."""

import json
import threading
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from typing import Any

from ...store import ids
from ...store.manifest import list_manifests
from ...store.snapshot import Snapshot, open_for_reading
from ...store.storage import Storage, absolute
from ...text.errors import describe
from ...text.interrupts import is_interrupt
from .history import earlier_runs, run_ids

_FOLDER = "_attempts"
HEARTBEAT_SECONDS = 15.0
_MISSED_BEATS = 4


@contextmanager
def attempt(storage: Storage, output: str, command: str) -> Iterator[None]:
    """Nothing is written to a folder that is not yet ours, and a failure to write is no error."""
    root, own_id, started = absolute(output), ids.new_run_id(), time.time()
    path, ended = f"{root}/{_FOLDER}/{own_id}.json", threading.Event()

    def record(status: str, error: str | None = None) -> bool:
        stated = {"command": command, "status": status, "error": error, "seen": time.time()}
        with suppress(Exception):
            if list_manifests(storage, root):
                timed = stated | {"run_id": own_id, "wall_seconds": time.time() - started}
                storage.write(path, json.dumps(timed).encode())
                return True
        return False

    def beat(is_recorded: bool) -> None:
        while not ended.wait(HEARTBEAT_SECONDS if is_recorded else 3):
            is_recorded = record("running")

    heart = threading.Thread(target=beat, args=[record("running")], daemon=True)
    heart.start()
    cause = None
    try:
        yield
    except BaseException as error:
        cause = "interrupted" if is_interrupt(error) else describe(error)
        raise
    finally:
        ended.set()
        heart.join()
        with suppress(Exception):
            if command == "resolve" or (cause and not _has_failed_summary(storage, root, own_id)):
                record("failed" if cause else "done", cause)
            else:
                storage.delete([path])


def attempt_ids(snapshot: Snapshot) -> list[str]:
    files = snapshot.storage.files(f"{snapshot.root}/{_FOLDER}")
    return sorted(filter(ids.is_run_id, (each.path[-27:-5] for each in files)))


def read_attempt(snapshot: Snapshot, own_id: str) -> dict[str, Any] | None:
    with suppress(ValueError, FileNotFoundError):
        stated = dict(json.loads(snapshot.storage.read(f"{snapshot.root}/{_FOLDER}/{own_id}.json")))
        is_silent = time.time() - stated["seen"] > _MISSED_BEATS * HEARTBEAT_SECONDS
        return (
            stated | {"status": "killed"} if stated["status"] == "running" and is_silent else stated
        )
    return None


def blank_errors(snapshot: Snapshot) -> None:
    """For a takedown, since an error about a correction may quote a name."""
    for stated in filter(None, (read_attempt(snapshot, each) for each in attempt_ids(snapshot))):
        if stated["error"]:
            content = json.dumps(stated | {"error": None}).encode()
            snapshot.storage.write(f"{snapshot.root}/{_FOLDER}/{stated['run_id']}.json", content)


def _has_failed_summary(storage: Storage, root: str, since: str) -> bool:
    with closing(open_for_reading(storage, root)) as snapshot:
        later = [each for each in run_ids(snapshot)[-1:] if each >= since]
        return any(each["status"] == "failed" for each in earlier_runs(snapshot, later))
