from datetime import date

import openpyxl
import pytest

from nerbeam.knowledge.base import open_bases
from nerbeam.knowledge.base.bases import BUNDLED_FILE
from nerbeam.knowledge.base.table import read_items
from nerbeam.text.errors import UsageError


def write(path, text):
    path.write_text(text)
    return path


def test_the_bundled_base_is_small_and_knows_the_mergers():
    assert BUNDLED_FILE.stat().st_size <= 15_000_000
    bases = open_bases()
    old = bases.named("tỉnh Bình Dương", "LOC")[0]
    assert bases.item(old.successor_id).name_en == "Ho Chi Minh City"
    assert bases.item(old.part_of).name_vi == "Việt Nam"
    assert bases.item("no such id") is None


@pytest.mark.parametrize("kb_id", ["Q30", "Q1854", "ticker:VNM", "vn-ward:32248", "nb:bo-y-te"])
def test_the_bundled_index_was_built_with_todays_keys(kb_id):
    item = open_bases().item(kb_id)
    assert all(item in open_bases().named(name) for name in item.names())


@pytest.mark.parametrize(("name", "holder"), [("Middle East", None), ("London", "England")])
def test_a_place_is_part_of_what_holds_it_whole(name, holder):
    bases = open_bases()
    part_of = bases.named(name, "LOC")[0].part_of
    assert (part_of and bases.item(part_of).name) == holder


def test_an_office_is_found_again_by_its_id():
    item = open_bases().item("office:police:Q1858")
    assert (item.name, item.name_en, item.part_of) == ("Công an Hà Nội", "Hanoi Police", "Q1858")
    assert open_bases().item("office:police:nowhere") is None


def test_further_columns_are_read_as_a_spreadsheet_saves_them(tmp_path):
    path = write(
        tmp_path / "own.csv",
        "Our firms\n\nID;Name;Type;Name EN;Short names;Part of;Fame;Until\n"
        "7;Gốm Lam;organisation;Lam Pottery;Lam|GL;http://www.wikidata.org/entity/Q30;"
        "4,5;30/06/2025\n"
        ";Gốm Son;ORG;;;;;\n",
    )
    full, bare = read_items(path)
    assert (full.kb_id, full.label, full.name_en) == ("7", "ORG", "Lam Pottery")
    assert (full.short_names, full.part_of) == (("Lam", "GL"), "Q30")
    assert (full.fame, full.until) == (4.5, date(2025, 6, 30))
    assert (bare.kb_id, bare.fame) == ("ORG:gốm son", 10)


def test_spaces_in_names_are_tidied_and_an_empty_base_is_reported(tmp_path, caplog):
    path = write(tmp_path / "own.csv", 'name,label,fame\n"Gốm\xa0Lam\nSon",ORG,4.5E+00\n')
    assert [(item.name, item.fame) for item in read_items(path)] == [("Gốm Lam Son", 4.5)]
    assert not list(read_items(write(path, "name,label\n")))
    assert "has no rows" in caplog.text


def test_a_workbook_is_a_base_too(tmp_path):
    book = openpyxl.Workbook()
    book.active.append(["id", "name", "label", "since"])
    book.active.append([7, "Gốm Lam", "ORG", date(2020, 2, 1)])
    book.save(tmp_path / "own.xlsx")
    assert open_bases([tmp_path / "own.xlsx"]).item("7").since == date(2020, 2, 1)


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        ("name,label,fame\nLam,ORG,high\n", r"own.csv:2: the fame 'high'"),
        ("name,label,fame\nLam,ORG,11\n", "from 0 to 10"),
        ("name,label,since\nLam,ORG,01/02/2024\n", "write it as 2025-07-01"),
        ("name,id\nLam,7\n", "base .*no column `label`"),
    ],
)
def test_a_bad_row_is_named(tmp_path, text, complaint):
    with pytest.raises(UsageError, match=complaint):
        open_bases([write(tmp_path / "own.csv", text)])


def test_a_row_with_our_id_renames_the_item_and_keeps_the_rest(tmp_path):
    bases = open_bases([write(tmp_path / "own.csv", "id,name,label\nQ1858,Thủ đô,LOC\n")])
    (item,) = bases.named("Hanoi", "LOC")
    assert (item.name, item.kind, item.part_of, item.is_users) == (
        "Thủ đô",
        "province",
        "Q881",
        True,
    )


def test_an_edit_changes_the_digest_and_a_copy_does_not(tmp_path):
    first = open_bases([write(tmp_path / "a.csv", "name,label\nLam,ORG\n")])
    copy = open_bases([write(tmp_path / "b.csv", "name,label\nLam,ORG\n")])
    edited = open_bases([write(tmp_path / "a.csv", "name,label\nLam Son,ORG\n")])
    assert first.digest == copy.digest
    assert len({first.digest, edited.digest, open_bases().digest}) == 3


def test_a_large_base_is_indexed_once_into_the_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("NERBEAM_CACHE", str(tmp_path / "cache"))
    text = "id,name,label\n" + "".join(f"f{n},Xưởng gốm số {n},ORG\n" for n in range(8000))
    assert open_bases([write(tmp_path / "a.csv", text)]).item("f7999").name == "Xưởng gốm số 7999"
    (index,) = (tmp_path / "cache/bases").glob("*.sqlite")
    made = index.stat().st_mtime_ns
    assert open_bases([write(tmp_path / "b.csv", text)]).named("xưởng gốm số 12")[0].kb_id == "f12"
    assert index.stat().st_mtime_ns == made
