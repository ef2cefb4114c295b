"""Inputs that break other pipelines. Windows, schemes and caches are in `tests/models`."""

import gzip
import textwrap
import tracemalloc
import unicodedata

import pytest

from nerbeam.store.ids import entity_id
from tests.helpers import articles, last_summary, rows, write_jsonl

NAMES = "Bà Nguyễn Thị Mận đến Huế"
LONG = "the rain fell and " * 135 + "Orla Venn flew to Lisbon."
CASES = {
    "Bà Lan rời Huế rồi về Huế.": "PER 3-6, LOC 11-14, LOC 22-25",
    "  Lan đến.   Lan đến.": "PER 2-5, PER 13-16",
    LONG: "PER 2430-2439, LOC 2448-2454",
    NAMES: "PER 3-17, LOC 22-25",
    unicodedata.normalize("NFD", NAMES): "PER 4-23, LOC 30-35",
    "Tin \u200bmới: bà Lan đến Hải Ph\u200bòng.": "PER 13-16, LOC 21-31",
    "Đến (Huế), rồi Vinh.": "LOC 5-8, LOC 15-19",
    "Bà Nguyễn Thị Qui làm nghành than ở Thanh Hoá.": "PER 3-17, LOC 36-45",
    "Tuyến Hà Nội-Hải Phòng": "LOC 6-12, LOC 13-22",
    "Xem https://example.org/tin" + "." * 40 + " Bà Lan ở Huế.": "PER 71-74, LOC 77-80",
}
# A real model needs a cue: Vinh is a given name as well as a city, and Orla Venn is invented.
WITH_CUES = {text: CASES[text] for text in CASES if text not in (LONG, "Đến (Huế), rồi Vinh.")} | {
    "Ông về quê (ở Huế), rồi ra Vinh.": "LOC 14-17, LOC 27-31",
    LONG.replace("Orla", "Mr"): "PER 2433-2437, LOC 2446-2452",
}


def spans(mentions):
    return ", ".join(f"{each.label} {each.start_char}-{each.end_char}" for each in mentions)


@pytest.mark.parametrize("text", CASES, ids=range(len(CASES)))
def test_offsets(tag_with, model, text):
    assert spans(tag_with(model, text)) == CASES[text]


@pytest.mark.parametrize("text", WITH_CUES, ids=range(len(WITH_CUES)))
def test_offsets_with_the_bundled_model(tag_with, text):
    assert spans(tag_with("bundled", text)) == WITH_CUES[text]


@pytest.mark.parametrize(
    "pair",
    [
        ("Hải Ph\u200bòng", "Hải Phòng"),
        ("Thanh Hoá", "Thanh Hóa"),
        (unicodedata.normalize("NFD", "Huế"), "Huế"),
    ],
)
def test_spellings_are_one_entity(pair):
    assert entity_id("LOC", pair[0]) == entity_id("LOC", pair[1])


def test_a_later_piece_splits_no_name(tag_with, bert_ner):
    text = "Reporters asked Nguyen Van Tho about the new port."
    assert spans(tag_with(bert_ner, text)) == "PER 16-30"
    assert spans(tag_with(bert_ner, LONG)) == CASES[LONG]


def test_initials_and_hyphens_split_no_name(tag_with, bert_ner):
    text = "The report by J. Russell and Kang Young-hoon named Nagorno-Karabakh."
    assert spans(tag_with(bert_ner, text)) == "PER 14-24, PER 29-44, LOC 51-67"


def test_a_name_broken_across_lines(tag_with, model):
    prose = "The board of the old harbour met on a wet Monday to hear from one Orla Venn, who had "
    text = "Wall approved\n" + textwrap.fill(prose + "come a long way to speak. " * 4, 72)
    (mention,) = tag_with(model, text)
    assert (mention.text, mention.sentence_index) == ("Orla\nVenn", 1)


def test_one_bad_byte(run, tmp_path, out):
    (tmp_path / "a.jsonl").write_bytes(b'\xef\xbb\xbf{"text": "Lan"}\n\xff\n{"text": "Vinh"}\n')
    assert run(tmp_path / "a.jsonl") == 3
    assert [row["position"] for row in rows(out, "documents")] == [1, 3]
    assert [(row["source"], row["position"]) for row in rows(out, "rejects")] == [("a.jsonl", 2)]


def test_half_a_gzip_file(run, tmp_path, out):
    whole = gzip.compress(write_jsonl(tmp_path / "lines", articles(1000)).read_bytes())
    path = tmp_path / "a.jsonl.gz"
    path.write_bytes(whole[: len(whole) // 2])
    for retried in (0, 1):
        assert run(path, "--max-rejects", 1) == 3
        assert last_summary(out)["sources"]["retried"] == retried
        (reject,) = rows(out, "rejects")
        assert "damaged" in reject["reason"]
        assert 0 < len(rows(out, "documents")) < 1000
    path.write_bytes(whole)
    assert run(path) == 0
    assert (len(rows(out, "documents")), rows(out, "rejects")) == (1000, [])


def test_one_document_makes_the_model_raise(run, tmp_path, out):
    records = articles(8)
    records[5]["text"] = "Lan BOOM"
    assert run(write_jsonl(tmp_path / "a.jsonl", records)) == 3
    (reject,) = rows(out, "rejects")
    assert (reject["doc_id"], reject["stage"], reject["reason"]) == (
        "a5",
        "tag",
        "ValueError: boom",
    )
    assert len({row["doc_id"] for row in rows(out, "mentions")}) == 7


def test_a_megabyte_with_no_full_stop(tag_with, model):
    text = "những chuyến thuyền nghiêng trong sương " * 22_000 + "Lê Văn Mộc đến Huế"
    assert len(text.encode()) > 10**6
    tag_with(model, "Đến Huế")
    tracemalloc.start()
    mentions = tag_with(model, text)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert [each.text for each in mentions] == ["Lê Văn Mộc", "Huế"]
    assert peak < 100e6
