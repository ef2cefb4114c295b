"""`version_2/` was written by that release: two nights, a correction and a takedown."""

import json
import shutil
from pathlib import Path

import pyarrow.parquet as pq
import pytest

from tests.helpers import apply_changes, by_content, column, last_summary, rows, write_jsonl
from tests.pipeline import crashing
from tests.store.test_queries import results

RELEASED = Path(__file__).parent / "version_2"


@pytest.fixture
def old(out, tmp_path):
    shutil.copytree(RELEASED / "news", tmp_path / "news")
    return shutil.copytree(RELEASED / "folder", out)


def test_it_is_read_as_it_is(nerbeam, old, tmp_path, capsys):
    assert nerbeam("show", old, "orla venn") == 0
    assert "Harbourline" in capsys.readouterr().out
    for name in ("kb.jsonl", "kb.graphml", "kb.ftm.jsonl"):
        assert nerbeam("export", old, "--to", tmp_path / name) == 0


def test_resolving_keeps_every_row_and_id_and_a_delta_is_right(nerbeam, old, tmp_path):
    command = ["resolve", old, "--corrections", RELEASED / "corrections.csv"]
    assert crashing.run(command, old, 20) == crashing.KILLED
    assert nerbeam(*command) == 0
    for table in ("documents", "sentences", "mentions", "rejects"):
        assert rows(old, table) == pq.read_table(RELEASED / "folder" / table).to_pylist()
    for table, key in {
        "identities": "identity_id",
        "posts": "post_id",
        "quotes": "quote_id",
    }.items():
        assert {*column(RELEASED / "folder", table, key)} <= {*column(old, table, key)}
    assert rows(old, "events") and rows(old, "tenures")

    first_run = min((RELEASED / "folder/runs").iterdir()).name
    assert nerbeam("export", old, "--to", tmp_path / "delta.jsonl", "--since", first_run) == 0
    assert nerbeam("export", old, "--to", tmp_path / "whole.jsonl") == 0
    base = apply_changes(
        apply_changes({}, RELEASED / "first-night.jsonl"), tmp_path / "delta.jsonl"
    )
    assert base == apply_changes({}, tmp_path / "whole.jsonl")


def test_a_night_brings_it_to_one_row_for_each_article_with_no_tagging(run, old, tmp_path, model):
    assert column(old, "documents", "doc_id").count("w-100001") == 2
    hidden = json.loads((RELEASED / "news/1.jsonl").read_text().splitlines()[-1])
    assert run(tmp_path / "news", "--corrections", "none") == 0
    assert last_summary(old)["sources"]["stale"] == 2
    assert last_summary(old)["counts"]["documents"] == 0
    kept = [row for row in rows(old, "documents") if row["doc_id"] == "w-100001"]
    assert ["questioned" in row["text"] for row in kept] == [True]
    write_jsonl(tmp_path / "news/3.jsonl", [hidden])
    assert run(tmp_path / "news") == 0
    assert "zither" not in str(by_content(old))


def test_its_manuals_queries_and_programs(nerbeam, old, tmp_path, monkeypatch, capsys):
    assert nerbeam("resolve", old, "--corrections", "none") == 0
    assert results(
        tmp_path, (RELEASED / "queries.sql").read_text().split("\n-- --\n"), monkeypatch
    )[0]
    shutil.copytree(old, tmp_path / "demo")
    shutil.move(tmp_path / "demo", old / "demo")
    for program in (RELEASED / "programs.txt").read_text().split("\n# --\n"):
        capsys.readouterr()
        exec(program, {})
        assert capsys.readouterr().out
