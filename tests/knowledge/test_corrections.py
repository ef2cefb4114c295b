import re
import unicodedata

import openpyxl
import pytest

from nerbeam.formats.sheets import as_csv
from nerbeam.knowledge.base import open_bases
from nerbeam.knowledge.corrections import Correction, Corrections, read_corrections
from nerbeam.knowledge.identities.suggestions import Identity, as_rows, suggest
from nerbeam.text.errors import UsageError
from tests.knowledge.marked import identities, resolved

CLEAN = "action,name,label,to\nrelabel,Sao Mai,PER,ORG\nlink,Lê Mộc,PER,Q42\n"
ROWS = [Correction("relabel", "Sao Mai", "PER", "ORG"), Correction("link", "Lê Mộc", "PER", "Q42")]
ARTICLES = [
    "[Gốm Sao Mai|ORG] mở cửa. Ông [Lê Văn Mộc|PER] đến. Ông [Mộc|PER] vui.",
    "[Sao Mai|PER] đóng cửa. Ông [Lê Văn Mộc|PER] đi câu.",
    "[Sao Mai|ORG] và [CTCP Gốm Sao Mai|ORG] lãi.",
]
SPEECH = 'Ông [Lê Văn Mộc|PER], Giám đốc [Gốm Sao Mai|ORG], nói: "Chúng tôi sẽ mở thêm một lò."'


@pytest.fixture
def read(tmp_path):
    def read(text, encoding="utf-8"):
        (tmp_path / "fixes.csv").write_bytes(text.encode(encoding))
        return read_corrections(tmp_path / "fixes.csv").rows

    return read


@pytest.mark.parametrize(
    ("rows", "expected"),
    [
        ([], "abb cb da"),
        (["merge,Sao Mai,ORG,Gốm Sao Mai"], "abb cb aa"),
        (["relabel,Sao Mai,PER,ORG"], "abb cb ca"),
        (["relabel,Sao Mai,PER,ORG", "merge,Sao Mai,ORG,Gốm Sao Mai"], "abb ab aa"),
        (["drop,sao mai"], "abb -b -a"),
        (["drop,Lê Văn Mộc,PER"], "a-- b- ca"),
        (["drop,Lê Văn Mộc,PER,,d1"], "abb c- da"),
        (["drop,Lê Văn Mộc,PER,,d1.0", "drop,Mộc,PER"], "ab- c- da"),
        (["split,Lê Văn Mộc,PER,,,ĐI CÂU"], "abb cd ea"),
        (["split,CTCP Gốm Sao Mai,ORG"], "abb cb de"),
        (["link,Sao Mai,ORG,firm-7", "link,Gốm Sao Mai,ORG,firm-7"], "abb cb aa"),
        (["drop,Lê Văn Mộc,PER", "link,Lê Văn Mộc,PER,staff-1,d1"], "a-- bc da"),
    ],
)
def test_what_each_action_does(rows, expected):
    assert identities(*ARTICLES, corrections=rows) == expected


def test_an_id_that_a_spreadsheet_saved_with_a_point():
    assert resolved("Ông [Lê Mộc|PER] đến.", ["drop,Lê Mộc,,,102"], doc_id="102.0")[1].corrections


def test_a_merge_reaches_an_item_that_no_article_names():
    _, found = resolved("[Xứ Phù Tang|LOC] đẹp.", ["merge,Xứ Phù Tang,LOC,Nhật Bản"])
    assert (found.meanings[0].item.kb_id, found.meanings[0].linked_by) == ("Q17", "correction")


def test_a_short_name_keeps_its_articles_meaning_unless_the_row_is_narrowed():
    articles = [
        "[Olga Venn|PER] came. [Venn|PER] left.",
        "[Venn|PER] won.",
        "[Orla Venn|PER] lost.",
    ]
    row = "merge,Venn,PER,Orla Venn"
    assert identities(*articles, corrections=[row]) == "aa b b"
    assert identities(*articles, corrections=[f"{row},d0"]) == "ab c b"


def test_a_split_undoes_a_link():
    articles = ["Ở [Nhật Bản|LOC] mưa.", "Đến [Nhật Bản|LOC] chơi."]
    assert identities(*articles) == "a a"
    assert identities(*articles, corrections=["split,Nhật Bản,LOC,,d1"]) == "a b"


def test_a_merge_into_its_own_name_joins_namesakes():
    articles = ["Tiền đạo [Lê Văn Mộc|PER] ghi bàn.", "Bác sĩ [Lê Văn Mộc|PER] khám bệnh."]
    assert identities(*articles) == "a b"
    assert identities(*articles, corrections=["merge,Lê Văn Mộc,PER,Lê Văn Mộc"]) == "a a"


def test_a_dropped_name_holds_no_post_and_says_nothing():
    def statements(*rows):
        _, found = resolved(SPEECH, rows)
        return [each.organisation for each in found.posts], [each.speaker for each in found.quotes]

    assert statements() == ([1], [0])
    assert statements("drop,Gốm Sao Mai") == ([None], [0])
    assert statements("drop,Lê Văn Mộc") == ([], [None])


@pytest.mark.parametrize(
    "saved",
    [
        "\ufeff" + CLEAN.replace(",", ";").replace("\n", "\r\n"),
        CLEAN.replace(",", "\t"),
        "Our corrections,,,\n,,,\n" + CLEAN + ",,,\n# ask the desk,,,\n",
        unicodedata.normalize("NFD", CLEAN),
        "Name,Action,To,Label,Why\n Sao Mai ,Relabel,org,person,a firm\n"
        "Lê Mộc,LINK,https://www.wikidata.org/wiki/Q42,per,\n",
    ],
)
def test_a_file_as_a_spreadsheet_saves_it(read, saved):
    assert read(saved) == read(CLEAN) == ROWS


def test_a_workbook(tmp_path):
    book = openpyxl.Workbook()
    for line in CLEAN.splitlines():
        book.active.append(line.split(","))
    book.save(tmp_path / "fixes.xlsx")
    assert read_corrections(tmp_path / "fixes.xlsx").rows == ROWS


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ("join,Lan,PER,Mận", ":4: the action is 'join'"),
        ("merge,Lan,PER,", ":4: merge needs the name"),
        ("drop,,PER,", ":4: the row has no name"),
        ("relabel,Lan,PER,Lê Thị Lan", "is no label"),
        ("merge,Lan,PER,Mận\nmerge,Mận,PER,Lan", "back into"),
    ],
)
def test_a_wrong_row_names_its_line(read, row, cause):
    with pytest.raises(UsageError, match=re.escape(cause)):
        read(CLEAN + row)


def test_another_encoding_is_refused(read):
    with pytest.raises(UsageError, match="CSV UTF-8"):
        read("action,name,label,to\ndrop,Lão,PER,\n", "cp1252")


def test_suggestions_are_rows_of_a_corrections_file(read):
    known = [
        Identity("", "ORG", "Sao Mai", [], "club-1", 40),
        Identity("", "ORG", "=Harbourline", [], None, 9),
        Identity("", "ORG", "Coastal Forest Institute", ["CoFI"], None, 2),
        Identity("", "ORG", "CLB Sao Mai", [], None, 3),
        Identity("", "LOC", "Sao Mai", [], None, 2),
        Identity("", "LOC", "đường", [], None, 2),
        Identity("", "PER", "Tom Reyk", ["Tom M. Reyk"], None, 2),
        Identity("", "ORG", "Huế FC", ["Huế"], "club-2", 2),
        Identity("", "LOC", "Huế", [], None, 2),
    ]
    found = suggest(known, [], open_bases(), Corrections())
    assert [str(each.row) for each in found] == [
        "drop,đường,LOC",
        "merge,CLB Sao Mai,ORG,Sao Mai",
        "relabel,Sao Mai,LOC,ORG",
        "split,CoFI,ORG",
        "link,=Harbourline,ORG,org-harbourline",
        "link,Coastal Forest Institute,ORG,org-coastal-forest-institute",
        "link,Tom Reyk,PER,per-tom-reyk",
    ]
    saved = as_csv(as_rows(found)).decode()
    assert ",=" not in saved
    assert read(saved) == [each.row for each in found]
    assert suggest(known, [], open_bases(), Corrections(read(saved))) == []
