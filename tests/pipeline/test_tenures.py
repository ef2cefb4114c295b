"""Who holds an office, over several nights. The people are invented."""

import duckdb
import pytest

from tests import scripted
from tests.helpers import rows, sql_blocks, write_jsonl

OLD, NEW, DEPUTY = "Quách Duy Thiêm", "Mạc Quang Mộc", "Lữ Thị Mận"
NAMES = {"PER": [OLD, NEW, DEPUTY, "Orla Venn"], "LOC": ["Nhật Bản"]}
IN_OFFICE = [(f"01-{day:02}", f"Thủ tướng {OLD} thăm {day} nhà máy.") for day in (5, 12, 19, 26)]
CHANGE = ("04-08", f"Ngày 7-4, Quốc hội đã bầu ông {NEW} giữ chức Thủ tướng Chính phủ.")


@pytest.fixture
def night(run, tmp_path, out):
    model = scripted.save(tmp_path / "own", NAMES)

    def night(*news, flags=()):
        records = [
            {"id": f"n-{day}", "lang": "vi", "date": f"2026-{day}", "text": text}
            for day, text in news
        ]
        path = write_jsonl(tmp_path / f"in/{len([*tmp_path.glob('in/*')])}.jsonl", records)
        assert run(path.parent, "--skip-words", *flags, model=model) == 0
        return tenures(out)

    return night


def tenures(out):
    names = {row["identity_id"]: row["name"] for row in rows(out, "identities")}
    return {
        names[row["identity_id"]]: (
            row["status"],
            *(row[each] and f"{row[each]:%m-%d}" for each in ("started", "ended")),
        )
        for row in rows(out, "tenures")
    }


def test_a_successor_ends_a_tenure_and_a_takedown_undoes_that(night, nerbeam, out):
    assert night(*IN_OFFICE) == {OLD: ("current", None, None)}
    after = night(CHANGE, ("04-20", f"Thủ tướng {NEW} họp về lúa gạo."))
    assert after == {OLD: ("former", None, "04-07"), NEW: ("current", "04-07", None)}
    assert len({row["office_id"] for row in rows(out, "tenures")}) == 1
    assert {row["tenure_id"] for row in rows(out, "posts")} == {
        row["tenure_id"] for row in rows(out, "tenures")
    }
    assert nerbeam("forget", out, "--doc-id", "n-04-08", "n-04-20") == 0
    assert tenures(out) == {OLD: ("current", None, None)}


def test_a_stray_sentence_unseats_nobody(night):
    found = night(("01-06", f"Thủ tướng {NEW} phát biểu."), *IN_OFFICE)
    assert found[OLD] == ("current", None, None)
    assert NEW not in found


def test_deputies_and_other_countries_have_their_own(night, out):
    found = night(
        *IN_OFFICE,
        ("02-01", f"Phó Thủ tướng {NEW} và Phó Thủ tướng {DEPUTY} dự họp."),
        ("02-02", "Thủ tướng Nhật Bản Orla Venn phát biểu."),
    )
    assert [status for status, *_ in found.values()] == ["current"] * 4
    assert len({row["office_id"] for row in rows(out, "tenures")}) == 3


def test_a_death_and_an_editor_end_a_tenure(night, out, tmp_path):
    night(*IN_OFFICE)
    fixes = tmp_path / "fixes.csv"
    fixes.write_text(f"action,name,to\nend,{rows(out, 'tenures')[0]['tenure_id']},28/02/2026\n")
    assert night(flags=["--corrections", fixes]) == {OLD: ("former", None, "02-28")}
    fixes.write_text("action,name,to\n")
    assert night(("03-02", f"Thủ tướng {OLD} qua đời.")) == {OLD: ("former", None, "03-02")}


def test_the_documented_queries(night, tmp_path, monkeypatch):
    charge = ("04-21", f"Ngày 20-4, công an đã khởi tố bà {DEPUTY}.")
    night(*IN_OFFICE, CHANGE, ("04-20", f"Thủ tướng {NEW} họp về lúa gạo."), charge)
    monkeypatch.chdir(tmp_path)
    blocks = [each.replace("2024-03-02", "2026-03-02") for each in sql_blocks("queries")]
    connection = duckdb.connect().execute("".join(blocks[:2]))
    now, then, charged = (connection.sql(each).to_arrow_table() for each in blocks[-3:])
    assert [each["name"].to_pylist() for each in (now, then, charged)] == [[NEW], [OLD], [DEPUTY]]
    assert str(charged["day"][0]) == "2026-04-20"


def test_the_old_title_just_after_a_change_is_no_return(night):
    found = night(CHANGE, ("04-09", f"Thủ tướng {OLD} chia tay các cộng sự."))
    assert found == {OLD: ("former", None, "04-07"), NEW: ("current", "04-07", None)}
