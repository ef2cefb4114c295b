"""Reading while a writer commits."""

import os
import signal
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress
from threading import Event

import duckdb
import pyarrow.parquet as pq
import pytest

from nerbeam.store import parts
from nerbeam.store.export.changes import Changes
from nerbeam.store.export.jsonl import json_lines
from nerbeam.store.folder import Folder, open_for_writing
from nerbeam.store.ids import new_run_id
from nerbeam.store.parts import PartAppender, part_key, part_numbers, remove_documents
from nerbeam.store.rows import tag_tables
from nerbeam.store.snapshot import open_for_reading, read_whole
from nerbeam.store.storage import Storage
from nerbeam.store.storage.local import LocalDisk
from nerbeam.store.takedown import Request, forget
from nerbeam.text.errors import NerbeamError
from nerbeam.text.records import Article, Document, Mention
from tests.helpers import every_byte, rows

LAN = Mention(
    field="text", sentence_index=0, start_char=0, end_char=3, text="Lan", label="PER", score=1
)


def replace_source(folder, number):
    """Takes all the rows out and puts new ones in, as a night does whose only file has changed."""
    documents = [
        Document(text=f"Lan {number}", doc_id=f"{number}-{at}", lang="en", source="a", position=at)
        for at in range(3)
    ]
    with folder.commit(run_id := new_run_id(folder.manifest.run_id)) as change:
        for part in part_numbers(change)[-1:]:
            keys = change.read(part_key("_records", part))["doc_key"].to_pylist()
            remove_documents(change, part, keys)
        articles = [Article(each, mentions=[LAN]) for each in documents]
        tables = tag_tables(articles, [], config_id="", run_id=run_id, words=False)
        with PartAppender(change, "") as appender:
            appender.append({name: [own] for name, own in tables.items()}, 1)


def test_two_hundred_commits(out, monkeypatch):
    monkeypatch.setattr(parts, "SMALL_PART_BYTES", 4)  # every fourth commit starts a new file
    ended = Event()

    def query():
        counts, connection = [], duckdb.connect()
        while not ended.wait(0.005):
            with suppress(duckdb.Error):  # a file that was listed may have gone
                counts += connection.sql(
                    f"SELECT count(*) FROM '{out}/documents/*.parquet'"
                ).fetchall()[0]
        return counts

    def export():
        exports = []
        while not ended.wait(0.02):
            exports.append(
                read_whole(Storage(), str(out), lambda each: [*json_lines(Changes(each))])
            )
        return exports

    with open_for_writing(Storage(), str(out)) as folder, ThreadPoolExecutor() as pool:
        replace_source(folder, 0)
        counts, exports = pool.submit(query), pool.submit(export)
        try:
            for number in range(1, 201):
                replace_source(folder, number)
                if number % 20 == 0:
                    with folder.commit(folder.manifest.run_id) as change:
                        forget(change, Request(doc_ids=[f"{number}-0"]))
        finally:
            ended.set()
    assert len(counts.result()) > 20 and min(counts.result()) > 0
    assert len(exports.result()) > 20
    for lines in exports.result():
        documents = sum('"table": "documents"' in line for line in lines)
        assert sum('"table": "mentions"' in line for line in lines) == documents >= 2


def test_a_snapshot_outlasts_commits_but_no_takedown(out):
    with open_for_writing(Storage(), str(out)) as folder:
        replace_source(folder, 0)
        files = len(os.listdir(out / "_data"))
        with closing(open_for_reading(Storage(), str(out))) as snapshot:
            for number in (1, 2):
                replace_source(folder, number)
            assert snapshot.read("documents")["text"].to_pylist() == ["Lan 0"] * 3
        replace_source(folder, 3)
        assert len(os.listdir(out / "_data")) == files + 1  # the list of what was removed
        with closing(open_for_reading(Storage(), str(out))):
            with folder.commit(new_run_id()) as change:
                forget(change, Request(doc_ids=["3-0", "3-1", "3-2"]))
            assert "Lan 3" not in every_byte(out)


def test_a_signal_waits_for_the_commit(out, monkeypatch):
    def copy(self, source, target, real=Storage.copy):
        signal.raise_signal(signal.SIGINT)
        real(self, source, target)

    previous = signal.signal(signal.SIGINT, signal.default_int_handler)
    with open_for_writing(Storage(), str(out)) as folder, pytest.raises(KeyboardInterrupt):
        monkeypatch.setattr(Storage, "copy", copy)
        replace_source(folder, 0)
    signal.signal(signal.SIGINT, previous)
    assert len(rows(out, "documents")) == len(rows(out, "mentions")) == 3


@pytest.mark.parametrize("commits", [1, 3])
def test_a_stalled_writer_cannot_overwrite_its_successor(out, commits):
    with open_for_writing(Storage(), str(out)) as successor:
        stalled = Folder(Storage(), str(out), check_lock=lambda: None)
        for number in range(commits):
            replace_source(successor, number)
        with pytest.raises(NerbeamError, match="while this one was stalled"):
            replace_source(stalled, 99)
    latest = read_whole(Storage(), str(out), lambda each: each.read("documents"))
    assert latest["text"] == pq.read_table(out / "documents")["text"]
    assert set(latest["text"].to_pylist()) == {f"Lan {commits - 1}"}


def test_a_table_file_that_was_deleted_comes_back(out):
    with open_for_writing(Storage(), str(out)) as folder:
        replace_source(folder, 0)
        replace_source(folder, 1)
        with folder.commit(new_run_id()):
            pass
    (out / "mentions/part000001.parquet").unlink()
    with open_for_writing(Storage(), str(out)):
        assert len(rows(out, "mentions")) == 3


def test_a_commit_between_listing_and_reading_the_manifests(out, monkeypatch):
    with open_for_writing(Storage(), str(out)) as folder:
        replace_source(folder, 0)

        def commit_first(self, path):
            monkeypatch.undo()
            replace_source(folder, 1)
            return self.info(path)

        monkeypatch.setattr(LocalDisk, "info", commit_first)
        texts = read_whole(Storage(), str(out), lambda each: each.read("documents")["text"])
    assert texts[0].as_py() == "Lan 1"
