"""A growing, changing archive."""

import gzip
import os
import shutil

import pytest

from nerbeam.store import parts
from tests import scripted
from tests.helpers import articles, column, every_byte, last_summary, rows, snapshot, write_jsonl


@pytest.fixture
def news(tmp_path):
    write_jsonl(tmp_path / "news/a.jsonl", articles(3, "a"))
    write_jsonl(tmp_path / "news/2024/b.jsonl", articles(2, "b"))
    return tmp_path / "news"


@pytest.fixture(params=["one part", "many parts"])
def part_size(request, monkeypatch):
    if request.param == "many parts":
        monkeypatch.setattr(parts, "SMALL_PART_BYTES", 1)


def sources(out):
    return {name: count for name, count in last_summary(out)["sources"].items() if count}


def version(text, date=None, doc_id="x"):
    return {"id": doc_id, "lang": "en", "text": text, "date": date}


def test_nothing_new_loads_no_model(run, news, out, monkeypatch):
    run(news)
    before = {table: rows(out, table) for table in ("documents", "mentions")}
    os.utime(news / "a.jsonl", (1, 1))
    monkeypatch.setattr("nerbeam.pipeline.graph.warm_up", None)
    assert run(news) == 0
    assert sources(out) == {"unchanged": 2}
    assert {table: rows(out, table) for table in before} == before


def test_new_changed_and_vanished_sources(run, news, out, tmp_path, part_size):
    (news / "c.jsonl").write_text('{"text": "Lan in Vinh", "lang": "en"}\nbroken\n')
    assert run(news) == 3
    write_jsonl(news / "c.jsonl", [version("Lan in Huế")])
    write_jsonl(news / "d.jsonl", articles(1, "d"))
    assert run(news, "--prune") == 0
    assert sources(out) == {"new": 1, "changed": 1, "unchanged": 2}
    run(news, output=tmp_path / "clean")
    assert snapshot(out) == snapshot(tmp_path / "clean")
    (news / "a.jsonl").unlink()
    assert run(news) == 0
    assert snapshot(out) == snapshot(tmp_path / "clean")


def test_an_edit_that_keeps_size_and_time_is_seen(run, news, out):
    run(news)
    path = news / "a.jsonl"
    before = path.stat()
    path.write_text(path.read_text().replace("Lisbon", "Lisboa"))
    os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))
    run(news)
    assert sources(out) == {"changed": 1, "unchanged": 1}


def test_a_moved_archive_and_any_way_of_naming_it(run, news, out, tmp_path):
    run(news)
    before = snapshot(out)
    moved = shutil.move(news, tmp_path / "elsewhere")
    for inputs in ([moved], [moved / "2024"], [f"{moved}/**/*.jsonl", moved / "a.jsonl"]):
        assert run(*inputs) == 0
        assert snapshot(out) == before


def test_input_root_names_an_archive_that_moved_and_changed(run, news, out, tmp_path):
    run(news)
    moved = shutil.move(news, tmp_path / "elsewhere")
    write_jsonl(moved / "2024/b.jsonl", articles(1, "new"))
    assert run(moved / "2024", "--input-root", moved) == 0
    assert sources(out) == {"changed": 1}
    assert column(out, "documents", "doc_id") == ["a0", "a1", "a2", "b0", "b1", "new0"]


def test_tomorrows_file_of_the_same_name_replaces_nothing(run, tmp_path, out):
    for day in ("monday", "tuesday"):
        run(write_jsonl(tmp_path / day / "news.jsonl", articles(1, day)))
    assert column(out, "documents", "doc_id") == ["monday0", "tuesday0"]


def test_a_whole_file_that_becomes_damaged_keeps_its_rows(run, tmp_path, out):
    whole = gzip.compress(write_jsonl(tmp_path / "lines", articles(300)).read_bytes())
    path = tmp_path / "a.jsonl.gz"
    for content, status, rejects in [(whole, 0, 0), (whole[:400], 3, 1), (whole, 0, 0)]:
        path.write_bytes(content)
        assert run(path) == status
        assert (len(rows(out, "documents")), len(rows(out, "rejects"))) == (300, rejects)


def test_stale_sources_and_reprocess(run, news, out, tmp_path, caplog):
    run(news)
    other = scripted.save(tmp_path / "other", {"MISC": ["ships"]})
    write_jsonl(news / "c.jsonl", articles(1, "c"))
    run(news, model=other)
    assert "2 sources stale" in caplog.text
    assert column(out, "mentions", "text").count("ships") == 1
    run(news, "--reprocess", model=other)
    assert sources(out) == {"reprocessed": 2, "unchanged": 1}
    run(news, model=other, output=tmp_path / "clean")
    assert snapshot(out) == snapshot(tmp_path / "clean")


def test_duplicates_are_kept_on_request(run, tmp_path, out):
    records = [version("Lan"), version("Lan"), version("Vinh")]
    run(write_jsonl(tmp_path / "a.jsonl", records), "--on-duplicate", "keep")
    assert len(set(column(out, "documents", "doc_key"))) == 3


def test_the_latest_version_wins_and_stays(run, tmp_path, out, part_size):
    def night(name, *records):
        write_jsonl(tmp_path / "in" / name, records)
        assert run(tmp_path / "in", "--on-duplicate", "latest") == 0
        return column(out, "mentions", "text")

    assert night("m.jsonl", version("Lan")) == ["Lan"]
    assert night("c.jsonl", version("Vinh")) == ["Vinh"]
    assert column(out, "rejects", "stage") == ["duplicate"]
    assert night("m.jsonl", version("Lan"), version("Huế", doc_id="y")) == ["Huế", "Vinh"]
    assert night("c.jsonl") == ["Huế", "Vinh"]
    assert night("d.jsonl", version("Venn", "2024-05-02", "z")) == ["Huế", "Venn", "Vinh"]
    assert night("e.jsonl", version("Mộc", "2024-05-01", "z")) == ["Huế", "Venn", "Vinh"]


def test_forget_leaves_no_text_anywhere(run, nerbeam, news, out, tmp_path, part_size):
    secret = version("Nguyễn Thị Mận hid a zither.", doc_id="gone") | {"title": "Zither in Vinh"}
    broken = '{"id": "gone", "text": "a zither\n'
    (news / "s.jsonl").write_text(write_jsonl(news / "s.jsonl", [secret]).read_text() + broken)
    gold = write_jsonl(tmp_path / "gold.jsonl", [secret | {"entities": []}])
    run(news, "--gold", gold)
    run(news, "--reprocess", "--skip-words")
    assert every_byte(out / "runs").count("zither") >= 4
    assert nerbeam("forget", out, "--doc-id", "gone") == 0
    for _ in range(2):
        for word in ("ither", "Mận", "Vinh"):
            assert word not in every_byte(out)
        assert len(rows(out, "documents")) == 5
        write_jsonl(news / "copy.jsonl", [secret])
        run(news, "--reprocess", "--gold", gold)


def test_a_forgotten_record_without_an_id_stays_out_when_lines_shift(run, nerbeam, tmp_path, out):
    path = write_jsonl(tmp_path / "a.jsonl", ["Lan went home", "Venn went home"])
    run(path)
    nerbeam("forget", out, "--doc-id", "a.jsonl:1")
    assert run(write_jsonl(path, ["Vinh is far", "Lan went home", "Venn went home"])) == 0
    assert column(out, "mentions", "text") == ["Venn", "Vinh"]


def test_small_nights_add_no_files(run, tmp_path, out):
    for night in range(4):
        run(write_jsonl(tmp_path / f"in/{night}.jsonl", articles(2, f"n{night}")).parent)
    assert len(list((out / "mentions").iterdir())) == 2
    assert len(rows(out, "documents")) == 8


def test_a_sharp_shift_is_reported(run, tmp_path, out):
    for night in "ab":
        run(write_jsonl(tmp_path / f"in/{night}.jsonl", articles(20, night)).parent)
        assert last_summary(out)["warnings"] == []
    shifted = [version(f"Lan {n}", "2024-05-01", f"c{n}") for n in range(20)]
    run(write_jsonl(tmp_path / "in/c.jsonl", shifted).parent)
    assert last_summary(out)["warnings"][0].startswith("mentions per document shifted to 1.0")
    assert "shifted to 1.0" in max(out.glob("runs/*/report.html")).read_text()


def test_shared_side_files_do_not_make_a_new_folder_a_moved_one(run, tmp_path, out):
    for day in ("monday", "tuesday"):
        folder = write_jsonl(tmp_path / day / "news.jsonl", articles(1, day)).parent
        (folder / "terms.txt").write_text("These are the terms of use. " * 50)
        run(folder)
    assert {"monday0", "tuesday0"} <= set(column(out, "documents", "doc_id"))
    assert len(rows(out, "documents")) == 3


def test_editing_other_lines_undoes_no_correction(run, tmp_path, out):
    wrong = version("Lan")
    for name, records in [
        ("a", [version("x", doc_id="z"), wrong]),
        ("b", [version("Vinh")]),
        ("a", [wrong]),
    ]:
        run(write_jsonl(tmp_path / f"in/{name}.jsonl", records).parent, "--on-duplicate", "latest")
    assert column(out, "mentions", "text") == ["Vinh"]


def test_rejects_and_renamed_files_are_forgotten_too(run, nerbeam, model, tmp_path, out):
    path = write_jsonl(
        tmp_path / "in/a.jsonl", [{"text": "zither 1", "lang": "fr"}, "A zither sang"]
    )
    late_id = '{"text": "zither' + " and" * 100 + '", "id": "x" oops\n'
    path.write_text(path.read_text() + "zither, no JSON\n" + late_id)
    run(path.parent)
    assert nerbeam("forget", out, "--doc-id", "x", *(f"a.jsonl:{n}" for n in (1, 2, 3))) == 0
    assert "zither" not in every_byte(out)
    path.rename(path.with_name("b.jsonl"))
    assert run(path.parent, "--model", f"fr={model}") == 0
    assert "zither" not in every_byte(out)
