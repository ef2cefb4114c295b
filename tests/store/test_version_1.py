"""`version_1/` was written by the first release: two nights, an export between, and a takedown."""

import gzip
import json
import shutil
from pathlib import Path

import duckdb
import pyarrow.parquet as pq
import pytest

from nerbeam.store import schemas
from nerbeam.store.snapshot import open_for_reading
from nerbeam.store.storage import Storage
from tests.helpers import apply_changes, column, every_byte, last_summary, rows, write_jsonl
from tests.pipeline import crashing

RELEASED = Path(__file__).parent / "version_1"
OLD_TABLES = ["documents", "sentences", "mentions", "entities", "rejects"]
# These follow the identities, which each release groups by its own rules.
DERIVED_COLUMNS = {"canonical_id", "merge_rule", "aliases"}


@pytest.fixture
def old(out):
    return shutil.copytree(RELEASED / "folder", out)


def old_rows(folder):
    """The release's columns of the release's tables."""
    found = {}
    for table in OLD_TABLES:
        columns = pq.read_table(RELEASED / "folder" / table).column_names
        columns = [name for name in columns if name not in DERIVED_COLUMNS]
        found[table] = sorted(map(repr, pq.read_table(folder / table, columns=columns).to_pylist()))
    return found


def test_a_night_and_a_delta_from_an_old_run(run, nerbeam, old, tmp_path, caplog):
    news = shutil.copytree(RELEASED / "news", tmp_path / "news")
    again = {"id": "n2", "lang": "en", "text": "Maeve Quillon hid a harp in Dublin."}
    write_jsonl(news / "new.jsonl", [{"id": "n1", "lang": "en", "text": "Orla Venn left."}, again])
    assert run(news, "--on-duplicate", "latest") == 0
    assert last_summary(old)["sources"]["unchanged"] == 5
    assert "--patterns was TIME,CUR" in caplog.text

    before, after = old_rows(RELEASED / "folder"), old_rows(old)
    for table in ("documents", "sentences", "mentions", "rejects"):
        assert before[table] and set(before[table]) < set(after[table])
    assert len(after["documents"]) == len(before["documents"]) + 1  # the forgotten text stays out

    first_run = min((RELEASED / "folder/runs").iterdir()).name
    assert nerbeam("export", old, "--to", tmp_path / "delta.jsonl", "--since", first_run) == 0
    assert nerbeam("export", old, "--to", tmp_path / "whole.jsonl") == 0
    base = apply_changes({}, RELEASED / "first-night.jsonl")
    assert apply_changes(base, tmp_path / "delta.jsonl") == apply_changes(
        {}, tmp_path / "whole.jsonl"
    )


def test_reading_changes_nothing(nerbeam, old, tmp_path):
    assert nerbeam("export", old, "--to", tmp_path / "kb.jsonl") == 0
    documents = open_for_reading(Storage(), str(old)).read("documents")
    assert documents["lead"].null_count == len(documents) == len(rows(old, "documents"))
    assert every_byte(old) == every_byte(RELEASED / "folder")


def test_a_migration_survives_a_kill(nerbeam, old, tmp_path):
    def killed(step, **options):
        folder = shutil.copytree(old, tmp_path / f"killed-{step}")
        return folder, crashing.run(["resolve", folder], folder, step, **options)

    expected, log = old_rows(old), tmp_path / "steps"
    killed(None, log=log)
    steps = log.read_text().splitlines()
    commit = next(at for at, step in enumerate(steps) if step.startswith("link _commits"))
    published = [at for at, step in enumerate(steps) if step.startswith("replace documents/part")]
    for step in (3, commit, commit + 1, published[0] + 1, published[1] + 1):
        folder, status = killed(step)
        assert status == crashing.KILLED
        assert old_rows(folder) == expected
        assert nerbeam("resolve", folder) == 0
        assert old_rows(folder) == expected
        assert duckdb.sql(f"SELECT count(lead) FROM '{folder}/documents/*.parquet'").fetchall() == [
            (0,)
        ]
        assert not [*folder.glob("_records/*")]


def test_a_commit_that_the_release_left_half_applied(nerbeam, old):
    manifest = json.loads(max(old.glob("_commits/*")).read_text())
    path = manifest["files"]["documents/part000001"]
    max(old.glob("_commits/*")).write_text(json.dumps(manifest | {"added": [path]}))
    (old / "_pending").mkdir()
    (old / path).rename(old / "_pending" / f"{path.replace('/', '.')}.new")
    assert nerbeam("resolve", old) == 0
    assert old_rows(old) == old_rows(RELEASED / "folder")


def test_takedowns_and_renames_reach_old_rows(run, nerbeam, old, tmp_path):
    news = shutil.copytree(RELEASED / "news", tmp_path / "news")
    assert run(news) == 0
    (news / "old.jsonl.gz").rename(news / "older.jsonl.gz")
    (news / "en.jsonl.gz").write_bytes(gzip.compress((news / "en.jsonl").read_bytes()))
    (news / "en.jsonl").unlink()
    assert run(news) == 0
    assert column(old, "documents", "doc_id") == column(RELEASED / "folder", "documents", "doc_id")
    assert "zither" in every_byte(old / "runs")
    assert nerbeam("forget", old, "--doc-id", "w2") == 0
    assert "zither" not in every_byte(old)


def test_a_new_column_needs_only_its_declaration(run, tmp_path, out, monkeypatch):
    path = write_jsonl(tmp_path / "a.jsonl", ["Lan went to Vinh."])
    run(path)
    wider = schemas.SCHEMAS["mentions"].append(schemas.SCHEMAS["documents"].field("url"))
    monkeypatch.setitem(schemas.SCHEMAS, "mentions", wider)
    assert run(path) == 0
    assert [row["url"] for row in rows(out, "mentions")] == [None, None]
    monkeypatch.undo()
    assert run(path) == 2  # an older nerbeam would drop the column
