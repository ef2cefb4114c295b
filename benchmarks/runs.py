"""Articles to run on, and runs to measure."""

import contextlib
import io
import json
import os
import random
import re
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import Any, NamedTuple

import psutil

from nerbeam.commands.cli import main
from nerbeam.formats.articles.raw import ReadOptions
from nerbeam.pipeline.planning.inputs import read_inputs


def read_texts(folder: Path) -> list[str]:
    """In a fixed random order."""
    documents = [*read_inputs([str(folder)], ReadOptions())]
    return random.Random(0).sample([each.text for each in documents], len(documents))


def write_texts(path: Path, texts: list[str]) -> Path:
    with path.open("w", encoding="utf-8") as file:
        file.writelines(json.dumps({"text": text}, ensure_ascii=False) + "\n" for text in texts)
    return path


def last_summary(output: Path) -> dict[str, Any]:
    return dict(json.loads(max(output.glob("runs/*/summary.json")).read_text()))


def run_quietly(*args: object) -> None:
    """A command in this process, so that models stay loaded."""
    quiet = io.StringIO()
    with contextlib.redirect_stdout(quiet), contextlib.redirect_stderr(quiet):
        status = main([*map(str, args)])
    if status:
        sys.exit(quiet.getvalue())


def run_warm(texts: list[str], *flags: object) -> dict[str, Any]:
    """A whole `nerbeam run`, from file to report."""
    with tempfile.TemporaryDirectory() as name:
        path, output = write_texts(Path(name, "news.jsonl"), texts), Path(name, "out")
        run_quietly("run", path, "--output", output, *flags)
        return last_summary(output)


class Cost(NamedTuple):
    seconds: float
    megabytes: float
    own_cpu_seconds: float
    children_cpu_seconds: float

    def __str__(self) -> str:
        return f"{self.seconds:.2f} s, {self.megabytes:,.0f} MB"


def run_cold(*args: object, module: str = "benchmarks.capitals") -> Cost:
    """A command in a new process, with that process's peak memory as Linux counts it."""
    started, peak = time.perf_counter(), 0
    with tempfile.TemporaryFile("w+") as log:
        command = [sys.executable, "-m", module, *map(str, args)]
        process = subprocess.Popen(command, stdout=log, stderr=log)
        # Not from `wait4`, whose figure starts at this process's own.
        while not os.waitid(os.P_PID, process.pid, os.WEXITED | os.WNOHANG | os.WNOWAIT):
            if match := re.search(
                r"VmHWM:\s+(\d+)", Path(f"/proc/{process.pid}/status").read_text()
            ):
                peak = int(match[1])
            time.sleep(0.01)
        cpu = psutil.Process(process.pid).cpu_times()  # it has ended, but is not yet reaped
        if process.wait():
            log.seek(0)
            sys.exit(log.read())
    own, children = cpu.user + cpu.system, cpu.children_user + cpu.children_system
    return Cost(time.perf_counter() - started, peak * 1024 / 1e6, own, children)


def print_stages(summary: dict[str, Any]) -> None:
    stages = ", ".join(f"{stage} {spent:.2f}" for stage, spent in summary["seconds"].items())
    print(f"seconds per stage, for {summary['counts']['tokens']:,} tokens: {stages}")
