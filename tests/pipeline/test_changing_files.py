"""Files that change, move or are compressed: between nights, and in the middle of one."""

import gzip
import os
import shutil
import time

import pytest

from nerbeam.pipeline import graph
from nerbeam.pipeline.planning import plan
from nerbeam.pipeline.planning.matching import match_sources
from nerbeam.store.sources import SourceState
from nerbeam.transforms.scanning import Scan
from tests.helpers import articles, column, last_summary, rows, write_jsonl


@pytest.fixture
def once_tagging_starts(monkeypatch):
    """Runs each action before one work unit is read."""
    actions = []
    monkeypatch.setattr(graph, "warm_up", lambda _: actions and actions.pop(0)())
    return lambda *own: actions.extend(own)


@pytest.mark.parametrize("unit_bytes", [1 << 20, 3000])
def test_a_file_that_is_cut_and_restored(
    run, tmp_path, out, once_tagging_starts, monkeypatch, unit_bytes
):
    monkeypatch.setattr(plan, "UNIT_BYTES", unit_bytes)
    path = write_jsonl(tmp_path / "a.jsonl", articles(100))
    once_tagging_starts(lambda: write_jsonl(path, articles(40)))
    assert run(path) == 0
    assert len(rows(out, "documents")) == 40
    assert run(write_jsonl(path, articles(100))) == 0
    assert (len(rows(out, "documents")), rows(out, "rejects")) == (100, [])


def test_a_file_that_grows_meanwhile_is_taken_as_planned(run, tmp_path, out, once_tagging_starts):
    path = write_jsonl(tmp_path / "a.jsonl", articles(2))
    once_tagging_starts(lambda: write_jsonl(path, articles(3)))
    for count in (2, 3):
        assert run(path) == 0
        assert len(rows(out, "documents")) == count


def test_a_file_that_is_renamed_meanwhile(run, tmp_path, out, once_tagging_starts):
    path = write_jsonl(tmp_path / "in/a.jsonl", articles(2))
    once_tagging_starts(lambda: path.rename(path.with_name("b.jsonl")))
    assert run(path.parent) == 0
    assert "changed or moved while being read" in last_summary(out)["warnings"][0]
    assert run(path.parent) == 0
    assert (column(out, "documents", "source"), rows(out, "rejects")) == (["b.jsonl"] * 2, [])


def test_an_edit_under_a_time_in_the_future_is_seen(run, tmp_path, out):
    path = tmp_path / "a.jsonl"
    for text in ("Lan saw Vinh", "Mo0 saw Vinh"):
        os.utime(write_jsonl(path, [{"text": text, "lang": "en"}]), (4e9, 4e9))
        time.sleep(0.1)  # or the file is too young to be trusted anyway
        run(path)
        assert column(out, "documents", "text") == [text]


def test_compressing_an_old_file_undoes_no_correction(run, tmp_path, out):
    def night():
        assert run(tmp_path / "in", "--on-duplicate", "latest") == 0
        return column(out, "documents", "text"), len(rows(out, "rejects"))

    path = write_jsonl(tmp_path / "in/a.jsonl", [{"id": "x", "lang": "en", "text": "wrong"}])
    night()
    write_jsonl(tmp_path / "in/b.jsonl", [{"id": "x", "lang": "en", "text": "right"}])
    assert night() == (["right"], 1)
    path.with_name("a.jsonl.gz").write_bytes(gzip.compress(path.read_bytes()))
    assert night() == (["right"], 1)
    path.unlink()
    assert night() == (["right"], 1)
    assert last_summary(out)["sources"]["unchanged"] == 2


def test_one_document_for_an_id_when_the_latest_cannot_be_read_again(run, tmp_path, out):
    def night(name, *days):
        versions = [
            {"id": "x", "lang": "en", "text": day, "date": f"2024-05-0{day}"} for day in days
        ]
        write_jsonl(tmp_path / "in" / name, versions)
        run(tmp_path / "in", "--on-duplicate", "latest")

    night("a.jsonl", "5")
    night("b.jsonl", "9")
    (tmp_path / "in/a.jsonl").unlink()
    night("b.jsonl", "1", "2")
    assert column(out, "documents", "text") == ["2"]


def test_a_rename_in_an_archive_whose_old_copy_remains(run, tmp_path, out):
    run(write_jsonl(tmp_path / "old/a.jsonl", articles(1)).parent)
    run(news := shutil.copytree(tmp_path / "old", tmp_path / "new"))
    (news / "a.jsonl").rename(news / "b.jsonl")
    assert run(news) == 0
    assert column(out, "documents", "source") == ["a.jsonl"]


def test_a_file_that_is_moved_onto_another_deletes_nothing_unless_pruned(run, tmp_path, out):
    wrong, right = (write_jsonl(tmp_path / f"in/{n}.jsonl", articles(1, n)) for n in "ab")
    run(wrong.parent)
    right.rename(wrong)
    assert run(wrong.parent) == 0
    assert column(out, "documents", "doc_id") == ["a0", "b0"]
    assert run(wrong.parent, "--prune") == 0
    assert column(out, "documents", "doc_id") == ["b0"]


@pytest.mark.parametrize(
    ("before", "now", "sources"),
    [
        ({"a.csv": "1"}, {"old/b.csv": "1"}, {"old/b.csv": "a.csv"}),
        ({"a.csv": "1"}, {"a.csv": "1", "b.csv": "1"}, {"a.csv": "a.csv", "b.csv": "b.csv"}),
        ({"a.csv": "1"}, {"a.csv.gz": "2"}, {"a.csv.gz": "a.csv"}),
        ({"a.csv": "1"}, {"a.csv": "1", "a.csv.gz": None}, {"a.csv": "a.csv"}),
        ({"a.csv.gz": "1"}, {"a.csv": "1"}, {"a.csv": "a.csv.gz"}),
        ({}, {"a.csv": "1", "a.csv.gz": "1"}, {"a.csv": "a.csv"}),
        ({}, {"a.csv": "1", "a.csv.gz": "2"}, {"a.csv": "a.csv", "a.csv.gz": "a.csv.gz"}),
        ({"a.csv": "1"}, {"a.csv": "2", "b.csv": "1"}, {"a.csv": "a~2.csv", "b.csv": "a.csv"}),
        (
            {"a.csv": "1", "b.csv": "2"},
            {"a.csv": "2", "b.csv": "1"},
            {"a.csv": "b.csv", "b.csv": "a.csv"},
        ),
    ],
)
def test_which_source_a_file_is(before, now, sources):
    def scan(name, content):
        is_packed = name.endswith(".gz")
        return Scan(
            f"packed {content}" if is_packed else content, 1, [], content if is_packed else None
        )

    known = {
        name: SourceState(name, 1, 0, own.digest, "", content=own.content)
        for name, content in before.items()
        for own in [scan(name, content)]
    }
    scans = {name: scan(name, content) for name, content in now.items()}
    assert match_sources(scans, known, now.__contains__) == (sources, [])


def test_a_file_that_changes_during_both_reads_fails_a_gate(
    run, tmp_path, out, once_tagging_starts
):
    path = write_jsonl(tmp_path / "a.jsonl", articles(3, "a"))
    once_tagging_starts(*(lambda own=own: write_jsonl(path, articles(3, own)) for own in "bc"))
    assert run(path) == 3
    assert "a.jsonl was not stored" in last_summary(out)["failed_gates"][0]
