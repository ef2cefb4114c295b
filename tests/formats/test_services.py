"""Files as news agencies and databases deliver them. The events are invented."""

import gzip
import json
import struct
from pathlib import Path

import pytest

from nerbeam.formats.articles.files import zstd

FOLDER = Path(__file__).parent / "services"
RAIN = "Ông Lê Văn Mộc cho biết nước sông"


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("ap-media.json", {"title": "Dover ferry fares", "published": "2026-03-10 04:05"}),
        ("nyt-lead-paragraph.json", {"lead": "Orla Venn, who runs"}),
        ("date-field-unnoticed.json", {"published": "2026-03-14", "text": RAIN}),
        (
            "text-and-list.json",
            {"text": "Khánh Hòa sẽ xây cảng mới.\nÔng Lê Văn Mộc cho biết.\nBà"},
        ),
        ("own-xml.xml", {"title": "Mưa lớn ở Huế", "lead": RAIN}),
        ("zone.rss", {"published": "2026-03-10 06:57"}),
    ],
)
def test_one_article(read, warnings_of, name, expected):
    content = (FOLDER / name).read_bytes()
    (document,), rejects = read(name, content)
    assert {
        key: str(getattr(document, key))[: len(own)] for key, own in expected.items()
    } == expected
    assert rejects == warnings_of(name, content) == []


@pytest.mark.parametrize("ending", ["\n", "\r\n"])
def test_nexis(read, ending):
    documents, rejects = read("a.txt", (FOLDER / "nexis.txt").read_text().replace("\n", ending))
    assert [(each.title, each.text[:9], each.published.day, each.lang) for each in documents] == [
        ("Ferry fares rise", "Orla Venn", 9, "en"),
        ("Pier to be rebuilt", "Neil Varl", 10, "en"),
    ]
    assert [each.text.count(".") for each in documents] == [1, 1] and not rejects
    assert json.loads(documents[0].metadata)["publication"] == "Harbour Post"


def test_a_package_says_what_it_is(read):
    _, (reject,) = read("a.xml", (FOLDER / "newsml-package.xml").read_bytes())
    assert "is a package" in reject.reason


def test_a_sites_own_xml_may_have_a_title_above_its_articles(read):
    item = "<article id='{0}'><title>Tin {0}</title><body><p>Một.</p><p>Hai.</p></body></article>"
    documents, _ = read(
        "a.xml", f"<export><title>Báo</title>{item.format(1)}{item.format(2)}</export>"
    )
    assert [(each.doc_id, each.text) for each in documents] == [(n, "Một.\nHai.") for n in "12"]


def test_rows_without_a_header_may_differ_in_length(read):
    content = (FOLDER / "ragged-no-header.csv").read_text() + "Tin,Trời mưa, gió to,a,b\n"
    documents, (cut,) = read("a.csv", content, fields={"title": "1", "text": "2"})
    assert (len(documents), cut.position) == (4, 5)
    assert "Hạnh" in documents[3].metadata


def test_the_first_day_of_the_year_one_is_no_date(read, warnings_of):
    line = json.dumps({"text": "Lan left.", "published": "0001-01-01T00:00:00Z"})
    assert (read("a.jsonl", line)[0][0].published, warnings_of("a.jsonl", line)) == (None, [])


@pytest.mark.parametrize("pack", [bytes, zstd.compress])
def test_zstd_that_opens_with_its_dictionary(read, pack):
    lines = [
        json.dumps({"text": f"Lan saw {n} ships in Vinh."}).encode() + b"\n" for n in range(300)
    ]
    dictionary = zstd.train_dict(lines, 1000)
    stated = pack(dictionary.dict_content)
    frames = b"".join(zstd.compress(line, zstd_dict=dictionary) for line in lines[:2])
    documents, rejects = read(
        "a.jsonl.zst", struct.pack("<II", 0x184D2A5D, len(stated)) + stated + frames
    )
    assert (len(documents), rejects) == (2, [])


@pytest.mark.parametrize("name", ["a.jsonl.gz", "a.csv.gz"])
def test_endless_blank_lines_are_refused(read, name, monkeypatch):
    monkeypatch.setattr("nerbeam.formats.articles.raw.MAX_BLANK_LINES", 1000)
    _, (reject,) = read(name, gzip.compress(b"\n" * 100_000))
    assert "lines in a row are blank" in reject.reason
