import json

import duckdb
import pyarrow.parquet as pq
import pytest

from nerbeam.store.schemas import SCHEMAS
from tests import scripted
from tests.helpers import ROOT, TABLES, articles, column, last_summary, rows, write_jsonl


def test_the_examples_with_the_bundled_model(nerbeam, out, capsys):
    assert nerbeam("run", ROOT / "examples/articles", "--output", out) == 0
    assert "Top identities" in capsys.readouterr().out
    documents = {row["doc_key"]: row for row in rows(out, "documents")}
    mentions = {row["mention_id"]: row for row in rows(out, "mentions")}
    for row in mentions.values():
        field = documents[row["doc_key"]][row["field"]]
        assert field[row["start_char"] : row["end_char"]] == row["text"]
    found = {(row["lang"], row["label"], row["text"]) for row in mentions.values()}
    assert {("vi", "LOC", "Huế"), ("en", "PER", "Maeve Quillon"), ("en", "LOC", "Lisbon")} <= found
    nested = {
        (mentions[row["parent_id"]]["text"], row["text"])
        for row in mentions.values()
        if row["parent_id"]
    }
    assert ("Đại học Y Hà Nội", "Hà Nội") in nested


def test_a_record_fills_every_table(run, tmp_path, out):
    record = {"ID": 7, "Title": "Tin Huế", "Body": "Sinh viên Đại học Y Hà Nội. Hết.", "by": "x"}
    assert (
        run(write_jsonl(tmp_path / "a.jsonl", [record | {"date": "2024-03-02T07:00+07:00"}])) == 0
    )
    (document,) = rows(out, "documents")
    assert (document["doc_id"], document["lang"]) == ("7", "vi")
    assert json.loads(document["metadata"]) == {"by": "x"}
    assert document["published"].isoformat() == "2024-03-02T00:00:00+00:00"
    sentence = rows(out, "sentences")[1]
    ranges = zip(sentence["word_starts"], sentence["word_ends"], strict=True)
    assert {"Sinh viên", "Hà Nội"} <= {record["Body"][start:end] for start, end in ranges}
    title, outer, inner = rows(out, "mentions")
    assert (title["field"], title["start_char"]) == ("title", 4)
    assert (outer["parent_id"], inner["parent_id"]) == (None, outer["mention_id"])
    assert column(out, "entities", "name") == ["Huế", "Hà Nội", "Đại học Y Hà Nội"]
    summary = last_summary(out)
    assert summary["counts"] == {"documents": 1, "tokens": 12, "mentions": 3, "rejects": 0}
    assert {"read", "sentences", "words", "tag", "decode", "write"} <= set(summary["seconds"])


@pytest.mark.parametrize("count", [0, 3])
def test_arrow_and_duckdb_read_each_table_even_when_empty(run, tmp_path, out, count):
    assert run(write_jsonl(tmp_path / "a.jsonl", articles(count))) == 0
    for table in TABLES:
        ours = pq.read_table(out / table)
        theirs = duckdb.sql(f"FROM read_parquet('{out}/{table}/**/*.parquet')").arrow().read_all()
        assert ours.column_names == theirs.column_names == SCHEMAS[table].names
        assert len(ours) == len(theirs)
        for file in (out / table).iterdir():
            assert pq.read_metadata(file).metadata[b"nerbeam.format_version"] == b"3"
    assert len(rows(out, "documents")) == count


def test_languages_and_their_models(nerbeam, model, tmp_path, out):
    french = "Les pêcheurs sont rentrés au port avant que la tempête ne se lève sur la côte."
    records = [french, "toi nay bay vao da nang gap anh tuan", {"text": french, "lang": "EN"}]
    path = write_jsonl(tmp_path / "a.jsonl", records)
    assert nerbeam("run", path, "--output", out, "--model", model) == 3
    assert [row["lang"] for row in rows(out, "documents")] == ["vi", "en"]
    assert "--model fr=NAME" in rows(out, "rejects")[0]["reason"]
    other = scripted.save(tmp_path / "fr", {"LOC": ["port"]})
    models = ["--model", model, "--model", f"fr={other}"]
    assert nerbeam("run", path, "--output", out, *models, "--reprocess") == 0
    assert [(row["lang"], row["text"]) for row in rows(out, "mentions")] == [("fr", "port")]


def test_min_score(run, tmp_path, out):
    assert run(write_jsonl(tmp_path / "a.jsonl", articles(1)), "--min-score", 0.65) == 0
    assert column(out, "mentions", "text") == ["Orla Venn"]


@pytest.mark.parametrize(
    ("flags", "complaint"),
    [
        (["missing.jsonl"], "no such file"),
        (["--model", "vi=./missing"], "no such folder"),
        (["--gazetteer", "missing.csv"], "no such file"),
        (["--gold", "missing.conll"], "no such gold"),
        (["--patterns", "DATE"], "no pattern finds DATE"),
        (["--no-such-flag"], "neither nerbeam nor Beam"),
        (["--runner=Nonesuch"], "unknown or not installed"),
        (["--min-score", "80"], "from 0 to 1"),
        (["--encoding", "nonesuch"], "not a text encoding"),
    ],
)
def test_a_wrong_call_is_one_line_before_any_work(run, tmp_path, out, capsys, flags, complaint):
    assert run(write_jsonl(tmp_path / "a.jsonl", articles(1)), *flags) == 2
    (line,) = capsys.readouterr().err.splitlines()
    assert complaint in line
    assert not out.exists()


def test_a_newer_or_maimed_folder_is_refused(run, tmp_path, out, capsys):
    path = write_jsonl(tmp_path / "a.jsonl", articles(1))
    run(path)
    next((out / "_data").glob("mentions.part*")).unlink()
    assert run(path) == 1
    assert "is missing" in capsys.readouterr().err
    (out / "_commits/9999999999.json").write_text('{"format_version": 99}')
    assert run(path) == 2


def test_tag(nerbeam, model, capsys):
    assert nerbeam("tag", "Bà Lan ở Huế.", "--model", model, "--json") == 0
    found = json.loads(capsys.readouterr().out)
    assert [(each["text"], each["start_char"]) for each in found] == [("Lan", 3), ("Huế", 9)]
    assert (
        nerbeam("tag", "Lan paid $3.2m", "--lang", "en", "--model", model, "--patterns", "all") == 0
    )
    assert capsys.readouterr().out.split("\n")[1].endswith("CUR   1.00  $3.2m  = 3200000 USD")
