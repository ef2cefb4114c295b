import errno
import logging
import os
import random
import shutil
import signal
import time
from contextlib import suppress

import psutil
import pytest

from nerbeam.pipeline.running import night
from nerbeam.pipeline.terminal import PrintableLogs
from nerbeam.store.folder import open_for_writing
from nerbeam.store.storage import Storage
from tests import scripted
from tests.helpers import (
    articles,
    column,
    last_summary,
    rows,
    snapshot,
    start,
    wait_for,
    write_jsonl,
)
from tests.pipeline import crashing


def test_a_kill_at_fifty_points(run, model, tmp_path):
    """The night adds a large file, corrects one, and replaces an article with a later version."""
    news, first, log = tmp_path / "news", tmp_path / "first", tmp_path / "steps"

    flags = ["--commit-every", 0, "--on-duplicate", "latest", "--prune"]

    def night(output, **options):
        command = ["run", news, "--output", output, "--model", model, *flags]
        return crashing.run(command, output, **options)

    write_jsonl(news / "a.jsonl", articles(5, "a"))
    assert night(first) == 0
    write_jsonl(news / "a.jsonl", articles(3, "a"))
    write_jsonl(news / "b.jsonl", [*articles(16, "b"), {"id": "a1", "text": "Lan", "lang": "en"}])
    write_jsonl(news / "c.jsonl", articles(2, "c"))
    assert night(shutil.copytree(first, tmp_path / "clean"), log=log) == 0
    expected = snapshot(tmp_path / "clean")
    assert len(expected["documents"]) == 21

    steps = log.read_text().splitlines()
    commits = [index for index, step in enumerate(steps) if step.startswith("link _commits")]
    staged = [index for index, step in enumerate(steps) if step.startswith("replace _staging")]
    first_commit = min(index for index in commits if index > staged[0])
    whole_commit = range(first_commit - 3, min(index for index in staged if index > first_commit))[
        :40
    ]
    others = sorted(set(range(len(steps))) - set(whole_commit))
    points = [*whole_commit, *random.Random(0).sample(others, 50 - len(whole_commit))]
    for point in points:
        output = shutil.copytree(first, tmp_path / f"killed-{point}")
        assert night(output, fatal_step=point) == crashing.KILLED
        with crashing.small_sizes():
            assert run(news, *flags, output=output) == 0
        assert snapshot(output) == expected, steps[point]
        assert not [*output.glob("_staging/*"), *output.rglob("*.partial")]


def test_an_interrupted_takedown_is_finished_by_the_next_run(run, tmp_path, out):
    path = write_jsonl(tmp_path / "a.jsonl", [{"id": "gone", "text": "Lan hid a zither"}])
    run(path)
    forget, log = ["forget", "--doc-id", "gone", "--"], tmp_path / "steps"
    crashing.run([*forget, shutil.copytree(out, tmp_path / "copy")], tmp_path / "copy", log=log)
    committed = [step.startswith("link _commits") for step in log.read_text().splitlines()]
    assert crashing.run([*forget, out], out, committed.index(True) + 1) == crashing.KILLED
    assert run(path) == 0
    assert rows(out, "documents") == []
    assert not any("zither" in each.read_text() for each in out.glob("runs/*/report.html"))


@pytest.mark.parametrize("writes", [0, 5, 6, 9, 13, 15])
def test_a_full_disk(run, tmp_path, out, monkeypatch, capsys, writes):
    path = write_jsonl(tmp_path / "a.jsonl", articles(5))
    room = iter(range(writes))

    def create(self, target, real=Storage.create):
        if next(room, None) is None:
            raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))
        return real(self, target)

    with monkeypatch.context() as patch:
        patch.setattr(Storage, "create", create)
        assert run(path) == 1
    assert "No space left" in capsys.readouterr().err.splitlines()[-1]
    assert run(path) == run(path, output=tmp_path / "clean") == 0
    assert snapshot(out) == snapshot(tmp_path / "clean")


def test_a_second_writer_is_refused(run, nerbeam, tmp_path, out, capsys):
    path = write_jsonl(tmp_path / "a.jsonl", articles(1))
    with open_for_writing(Storage(), str(out)):
        assert run(path) == nerbeam("forget", out, "--doc-id", "a0") == 1
    assert "another nerbeam is writing" in capsys.readouterr().err
    assert run(path) == 0


@pytest.mark.parametrize("how", [signal.SIGINT, signal.SIGKILL])
def test_workers_listen_on_no_port_and_end_with_the_driver(run, model, tmp_path, out, how):
    path = write_jsonl(tmp_path / "a.jsonl", [{"text": f"Lan SLOW {n}"} for n in range(5)])
    process = start("run", path, "--output", out, "--model", model, "--workers", 2)
    wait_for((model / "loads.log").exists)
    family = [psutil.Process(process.pid), *psutil.Process(process.pid).children(recursive=True)]
    assert [each for member in family for each in member.net_connections("inet")] == []
    process.send_signal(how)
    _, errors = process.communicate(timeout=60)  # ends when no process holds the pipes
    assert process.returncode == (1 if how == signal.SIGINT else -how)
    assert "Traceback" not in errors
    assert run(path) == 0
    assert len(rows(out, "documents")) == 5


def test_watch(model, tmp_path, out):
    def documents():
        return sum(path.stat().st_size > 0 for path in out.glob("runs/*/report.html"))

    news = write_jsonl(tmp_path / "news/a.jsonl", articles(1, "a")).parent
    process = start("run", news, "--output", out, "--model", model, "--watch", "--settle", 1)
    try:
        wait_for(lambda: documents() == 1)
        content = write_jsonl(tmp_path / "b.jsonl", articles(1, "b")).read_bytes()
        with (news / "b.jsonl").open("wb", buffering=0) as slowly:
            for start_at in range(0, len(content), 10):
                slowly.write(content[start_at : start_at + 10])
                with pytest.raises(Exception, match="timed out"):
                    process.wait(0.25)
        wait_for(lambda: documents() == 2)
    finally:
        process.terminate()
        process.communicate(timeout=60)
    assert process.returncode == 0
    assert (column(out, "documents", "doc_id"), rows(out, "rejects")) == (["a0", "b0"], [])
    assert len((model / "loads.log").read_text().split()) == 1


@pytest.mark.parametrize(("flags", "status"), [([], 1), (["--watch", "--settle", 0], 0)])
def test_sigterm_while_tagging(model, tmp_path, out, flags, status):
    path = write_jsonl(tmp_path / "a.jsonl", [{"text": "Lan SLOW. " * 99, "lang": "en"}])
    process = start("run", path, "--output", out, "--model", model, *flags)
    wait_for((model / "dawdled").exists)
    process.terminate()
    _, errors = process.communicate(timeout=60)
    assert process.returncode == status
    assert "KeyboardInterrupt" not in errors
    assert ("nerbeam: interrupted" in errors) == bool(status)


def test_an_interrupt_that_a_library_hides_ends_a_watcher_well(run, tmp_path, monkeypatch):
    def query(*_):
        with suppress(KeyboardInterrupt):
            signal.raise_signal(signal.SIGTERM)
        raise RuntimeError("Query interrupted")

    monkeypatch.setattr(night, "advise_editor", query)
    assert run(write_jsonl(tmp_path / "a.jsonl", ["Lan came."]), "--watch", "--settle", 0) == 0


def test_a_shortage_of_memory_rejects_nothing_for_good(run, tmp_path, out, monkeypatch):
    def spans(self, tokens, real=scripted.Scripted.spans):
        if "huge" in tokens:
            raise MemoryError
        return real(self, tokens)

    path = write_jsonl(tmp_path / "a.jsonl", ["Lan is small", "Lan is huge"])
    with monkeypatch.context() as patch:
        patch.setattr(scripted.Scripted, "spans", spans)
        assert run(path) == 3
    assert "memory ran out" in " ".join(last_summary(out)["warnings"])
    assert run(path) == 0
    assert (len(rows(out, "documents")), rows(out, "rejects")) == (2, [])


def test_the_gate_of_an_interrupted_run_passes_to_the_next(run, tmp_path, out, monkeypatch):
    def interrupt(*_):
        raise KeyboardInterrupt

    path = write_jsonl(tmp_path / "a.jsonl", ["Lan went home", ""])
    with monkeypatch.context() as patch:
        patch.setattr("nerbeam.pipeline.running.driver.settle_folder", interrupt)
        assert run(path) == 1
    assert run(path) == 3
    assert "1 of 2 records were rejected since" in last_summary(out)["failed_gates"][0]
    assert run(path) == 0


def test_staged_work_is_not_done_again(run, tmp_path, out, monkeypatch):
    def spans(self, tokens):
        seen.append(tokens[3])
        if len(seen) == 5:
            raise KeyboardInterrupt
        return []

    seen, path = [], write_jsonl(tmp_path / "a.jsonl", articles(6))
    monkeypatch.setattr(scripted.Scripted, "spans", lambda self, own: own[3:] and spans(self, own))
    monkeypatch.setattr("nerbeam.transforms.reading.SHARD_RECORDS", 2)
    time.sleep(0.1)  # a younger file's time is not trusted
    assert [run(path, "--commit-every", 0, "--skip-words") for _ in range(2)] == [1, 0]
    assert seen == [*"0123445"]
    assert column(out, "documents", "run_id") == [last_summary(out)["run_id"]] * 6


def test_escape_codes_do_not_reach_the_terminal(run, nerbeam, tmp_path, capsys):
    path = write_jsonl(tmp_path / "a\x1b[2J.jsonl", [{"\x1b]0;title\x07\x9b": "x"}])
    assert (run(path), run(tmp_path / "\x1b[2J")) == (3, 2)
    printed = "".join(capsys.readouterr())
    assert "a\\u001b[2J.jsonl:1" in printed
    assert not set("\x1b\x07\x9b") & set(printed)
    record = logging.makeLogRecord({"msg": "warning: %s", "args": ("\x1b[2J",)})
    assert PrintableLogs().format(record) == "warning: \\u001b[2J"
