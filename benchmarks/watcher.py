"""A watcher on a local feed that fails in a tenth of its polls: its delay and its memory."""

import argparse
import random
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path

import psutil
import pyarrow.parquet as pq

from tests.feed_server import FeedServer

# A new item comes after so many polls, and the feed holds the latest few.
_POLLS_PER_ITEM, _ITEMS = 5, 20


def is_stored(output: Path, item: int) -> bool:
    with suppress(OSError):
        ids = pq.read_table(output / "documents", columns=["doc_id"])["doc_id"].to_pylist()
        return f"item-{100_000 + item}" in ids
    return False


def watch(server: FeedServer, process: psutil.Process, output: Path, polls: int) -> None:
    delays, item = [], 0
    while len(server.requests) < polls:
        item += 1
        server.items, started = [*server.items[-_ITEMS:], item], time.perf_counter()
        while not is_stored(output, item):
            time.sleep(0.05)
        delays.append(time.perf_counter() - started)
        while len(server.requests) < item * _POLLS_PER_ITEM:
            time.sleep(0.02)
        if item % 10 == 0:
            print(f"{len(server.requests)} polls: {process.memory_info().rss / 1e6:.0f} MB")
    print(f"an item is stored within {max(delays[1:]):.1f} s, and the first in {delays[0]:.1f} s")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--polls", type=int, default=500)
    args, rng = parser.parse_args(), random.Random(0)
    with FeedServer() as server, tempfile.TemporaryDirectory() as folder:
        server.fault = lambda: (503, {}) if rng.random() < 0.1 else None
        command = ["run", server.address, "--output", folder, "--watch", "--poll", "0.1"]
        quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
        with psutil.Popen([sys.executable, "-m", "nerbeam", *command], **quiet) as watcher:
            try:
                watch(server, watcher, Path(folder), args.polls)
            finally:
                watcher.terminate()
