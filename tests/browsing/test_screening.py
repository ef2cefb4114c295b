"""The people and their deeds are invented."""

import csv
import unicodedata

import openpyxl
import pytest

from nerbeam.formats.watchlist import Listed, read_watchlist
from nerbeam.queries.screening import screen
from nerbeam.text.errors import UsageError
from nerbeam.text.folding import Folded
from tests.browsing.news import article
from tests.helpers import last_summary, write_jsonl

LATER = [
    article("vi-7", "03-09", "Trời mưa. Công an đã bắt Lê Văn Hùng (sinh năm 1990) vì trộm xe."),
    article("vi-8", "03-09", "Trời mưa. Ông Phó Đức Thiêm vừa mở lò gốm. Hết tin.", title="=1+1"),
    article("vi-9", "03-09", "Ông Bùi Đức Thiêm phó giám đốc xưởng vừa đến."),
]


@pytest.mark.parametrize(
    ("typed", "names"),
    [
        *[
            (each, {"Nguyễn Thị Mận"})
            for each in ("NGUYEN THI MAN", "Thi Man NGUYEN", "NGUYEN, Thi Man", "Man Thi Nguyen")
        ],
        *[
            (each, {"Orla Venn"})
            for each in ("VENN, Orla", "Ms Orla VENN", "VENN, Orla Mary", "venn orla")
        ],
        *[
            (each, {"Công ty Gốm Sao Mai"})
            for each in ("CONG TY TNHH GOM SAO MAI", "Gom Sao Mai Co., Ltd")
        ],
        ("QUILLON AND SONS LIMITED", {"Quillon & Sons"}),
        ("LE VAN HUNG", {"Lê Văn Hùng", "Lê Văn Hưng"}),
        ("Lê Văn Hưng", {"Lê Văn Hưng"}),
        ("Olga Venn", {None}),
        ("%", {None}),
    ],
)
def test_names_as_lists_have_them(index, typed, names):
    assert {each.name for each in screen(index, [Listed(typed)])} == names


def test_a_morning_digest(nerbeam, run, out, tmp_path):
    def hits(*flags, status=0):
        assert nerbeam("screen", out, listed, "--output", tmp_path / "hits.csv", *flags) == status
        with (tmp_path / "hits.csv").open(encoding="utf-8-sig") as file:
            return [*csv.DictReader(file)]

    listed, since = tmp_path / "list.csv", ["--since", last_summary(out)["run_id"]]
    listed.write_text(
        "Watch list;;\n\nFull Name;Date of birth;Company\nVENN, Orla;;Harbourline Freight Ltd\n"
        "DUC THIEM PHO;;\nLê Văn Hùng;02/03/1960;\n=Nobody;;\n"
    )
    assert hits(*since) == []
    assert run(write_jsonl(tmp_path / "later.jsonl", LATER), "--skip-words") == 0
    adverse, missed = hits(*since, status=3)
    assert (adverse["doc_id"], adverse["event"], adverse["check"]) == (
        "vi-7",
        "arrested",
        "born about 1990",
    )
    assert adverse["sentence"].startswith("Công an đã bắt")
    assert (missed["match"], missed["name"], missed["identity_id"]) == (
        "text only",
        "Phó Đức Thiêm",
        "",
    )
    assert (missed["sentence"], missed["headline"]) == ("Ông Phó Đức Thiêm vừa mở lò gốm.", "'=1+1")

    whole = hits()
    assert whole[0] == adverse
    assert (whole[1]["query"], whole[1]["check"]) == ("VENN, Orla", "named with the organisation")
    assert (whole[-1]["query"], whole[-1]["match"]) == ("'=Nobody", "none")
    assert len({row["identity_id"] for row in whole if row["query"] == "Lê Văn Hùng"}) == 2
    assert nerbeam("screen", out, listed, "--output", tmp_path / "hits.xlsx") == 0
    cells = [cell for row in openpyxl.load_workbook(tmp_path / "hits.xlsx").active for cell in row]
    assert {cell.data_type for cell in cells if cell.value in ("=1+1", "=Nobody")} == {"s"}


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"person\nLan", "column `name`"),
        (b"name\n", "lists no name"),
        (b"name\nL\xea", "CSV UTF-8"),
        (b"name,born\nLan,3/2/60", ":2: '3/2/60'"),
    ],
)
def test_a_list_that_cannot_be_read(tmp_path, content, cause):
    (tmp_path / "list.csv").write_bytes(content)
    with pytest.raises(UsageError, match=cause):
        read_watchlist(tmp_path / "list.csv")


def test_a_match_in_folded_text_leads_back_to_its_characters():
    texts = ["", "😀  Hà\u200b-Nội!", unicodedata.normalize("NFD", "ở Hà Nội")]
    folded = Folded(texts)
    ranges = [
        (at, at + 6)
        for at in range(len(folded.content))
        if folded.content.startswith(b"ha noi", at)
    ]
    assert [texts[row][start:end] for row, start, end in folded.places(ranges)] == [
        "Hà\u200b-Nội",
        texts[2][4:],
    ]
