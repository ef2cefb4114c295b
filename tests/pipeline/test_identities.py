"""Identities over several nights, with an editor's corrections."""

import json
import re

import pytest

from tests import scripted
from tests.helpers import every_byte, last_summary, rows, snapshot, write_jsonl

NAMES = {
    "PER": ["Lê Văn Mộc", "Trần Mận", "Orla Venn", "O. Venn", "Lão", "Sao Khuê"],
    "LOC": ["Mỹ", "Hoa Kỳ", "United States", "Mộc Lan", "huyện Mộc Lan"],
    "ORG": ["Gốm Sao Mai", "Gốm SM", "Air Bay", "AB"],
}


@pytest.fixture
def night(run, tmp_path):
    model = scripted.save(tmp_path / "own", NAMES)

    def night(*texts, flags=()):
        number = len([*tmp_path.glob("news/*")])
        records = [
            {"id": f"{number}-{at}", "lang": "en" if text.isascii() else "vi", "text": text}
            for at, text in enumerate(texts)
        ]
        path = write_jsonl(tmp_path / f"news/{number}.jsonl", records)
        assert run(path.parent, "--skip-words", *flags, model=model) == 0

    return night


def living(out):
    return {row["name"]: row for row in rows(out, "identities") if row["mention_count"]}


def ids_by_article(out):
    doc_ids = {row["doc_key"]: row["doc_id"] for row in rows(out, "documents")}
    people = (row for row in rows(out, "links") if row["label"] == "PER")
    return {doc_ids[row["doc_key"]]: row["identity_id"] for row in people}


def test_counts_are_of_stories_and_of_the_body(night, out, capsys):
    text = "Ông Lê Văn Mộc rời Mỹ để về quê ăn Tết."
    night(text, f"{text}\nTrần Mận", "Hoa Kỳ có bão.", "It rained in the United States.")
    found = {row["kb_id"] or name: row for name, row in living(out).items()}
    counts = {key: (row["mention_count"], row["story_count"]) for key, row in found.items()}
    assert counts == {"Q30": (4, 3), "Lê Văn Mộc": (2, 1)}
    assert found["Q30"]["name_en"].startswith("United States") and found["Q30"]["name_vi"]
    assert [row["role"] for row in rows(out, "links") if not row["counted"]] == ["byline"]
    assert re.search(r"Identities: 2 named, 2 new\n.*\n +3  LOC", capsys.readouterr().out)


def test_the_full_name_is_shown_rather_than_its_acronym(night, out):
    night("Air Bay (AB) flew.", "So AB grew.")
    assert {name: row["aliases"] for name, row in living(out).items()} == {"Air Bay": ["AB"]}


def test_a_published_id_stays(night, out):
    night("Mộc Lan có mưa.", "Tiền đạo Lê Văn Mộc ghi bàn.", "It was O. Venn.", "So Orla Venn won.")
    before, people = living(out), ids_by_article(out)
    namesakes = [f"Bác sĩ Lê Văn Mộc khám cho {count} người." for count in (5, 6, 7)]
    night("Ở huyện Mộc Lan có nắng.", "Đến huyện Mộc Lan chơi.", *namesakes)
    place = living(out)["huyện Mộc Lan"]
    assert (place["identity_id"], place["story_count"]) == (before["Mộc Lan"]["identity_id"], 3)
    now = ids_by_article(out)
    assert people.items() <= now.items()
    assert now["1-2"] == now["1-3"] != now["0-1"]


def test_corrections_apply_and_are_undone(night, nerbeam, out, tmp_path, caplog):
    night("Lão Lê Văn Mộc thăm Gốm SM.", "Gốm Sao Mai và Sao Khuê.", "Trần Mận và Orla Venn ở đây.")
    tagged, links, before = snapshot(out), rows(out, "links"), living(out)
    loads = (tmp_path / "own/loads.log").read_text()
    fixes = tmp_path / "fixes.csv"
    fixes.write_text(
        "action;name;label;to\nmerge;Gốm SM;ORG;Gốm Sao Mai\ndrop;Lão;PER\n"
        "relabel;Sao Khuê;PER;ORG\nrename;Trần Mận;PER;Trần Thị Mận\nlink;Orla Venn;PER;staff-7\n"
        "split;Lê Văn Mộc;PER;Mộc the potter\ndrop;Nobody;PER\n",
        encoding="utf-8-sig",
    )
    assert nerbeam("resolve", out, "--corrections", fixes) == 0
    after = living(out)
    assert {name: (row["label"], row["kb_id"]) for name, row in after.items()} == {
        "Gốm Sao Mai": ("ORG", None),
        "Sao Khuê": ("ORG", None),
        "Trần Thị Mận": ("PER", None),
        "Orla Venn": ("PER", "staff-7"),
        "Mộc the potter": ("PER", None),
    }
    heirs = {row["identity_id"]: row["merged_into"] for row in rows(out, "identities")}
    assert heirs[before["Gốm SM"]["identity_id"]] == before["Gốm Sao Mai"]["identity_id"]
    assert heirs[before["Orla Venn"]["identity_id"]] == after["Orla Venn"]["identity_id"]
    assert after["Trần Thị Mận"]["identity_id"] == before["Trần Mận"]["identity_id"]
    assert [row["linked_by"] for row in rows(out, "links") if not row["identity_id"]] == [
        "correction"
    ]
    assert re.findall(r"fixes.csv:(\d+): this (\w+) matches", caplog.text) == [("8", "drop")]

    fixes.write_text("action,name,label,to\n")  # the folder remembers the file
    assert nerbeam("resolve", out) == 0
    assert rows(out, "links") == links
    assert {name: row | {"run_id": 0} for name, row in living(out).items()} == {
        name: row | {"run_id": 0} for name, row in before.items()
    }
    assert snapshot(out) == tagged
    assert (tmp_path / "own/loads.log").read_text() == loads


def test_undoing_restores_the_ids_of_namesakes_and_of_short_forms(night, nerbeam, out, tmp_path):
    night("Tiền đạo Lê Văn Mộc ghi bàn.", "So Orla Venn won.")
    night("Bác sĩ Lê Văn Mộc khám.", "Bác sĩ Lê Văn Mộc mổ.", "It was O. Venn.", "So O. Venn left.")
    before, fixes = ids_by_article(out), tmp_path / "fixes.csv"
    assert len(set(before.values())) == 3
    for corrections in [
        "drop,Lê Văn Mộc\nlink,Orla Venn,PER,staff-7",
        "merge,Lê Văn Mộc,PER,Lê Văn Mộc\ndrop,Orla Venn",
    ]:
        fixes.write_text(f"action,name,label,to\n{corrections}")
        assert nerbeam("resolve", out, "--corrections", fixes) == 0
        assert ids_by_article(out) != before
        assert nerbeam("resolve", out, "--corrections", "none") == 0
        assert ids_by_article(out) == before


def test_a_runs_suggestions_are_corrections(night, nerbeam, out, tmp_path):
    night("Gốm SM mở cửa.", "Gốm SM lãi.")
    (suggested,) = out.glob("runs/*/suggestions.csv")
    assert nerbeam("resolve", out, "--corrections", suggested) == 0
    assert living(out)["Gốm SM"]["kb_id"] == "org-gom-sm"


@pytest.mark.parametrize("kb_id", ["firm-7", ""])
def test_a_listed_name_is_the_one_shown(night, out, tmp_path, kb_id):
    names = tmp_path / "names.csv"
    names.write_text(f"name,label,id,aliases\nLò gốm Sao Mai,ORG,{kb_id},Gốm SM|Gốm Sao Mai\n")
    night("Gốm SM mở cửa.", "Gốm Sao Mai lãi.", flags=["--gazetteer", names])
    assert {name: row["story_count"] for name, row in living(out).items()} == {"Lò gốm Sao Mai": 2}


def test_a_takedown_takes_posts_quotations_and_names_along(night, nerbeam, out):
    night('Prime Minister Orla Venn said: "We will tune the zither."', "Mỹ có bão.")
    assert len(rows(out, "posts")) == len(rows(out, "quotes")) == 1
    published = living(out)["Orla Venn"]["identity_id"]
    assert nerbeam("forget", out, "--doc-id", "0-0") == 0
    assert not re.search("zither|venn|prime minister", every_byte(out), re.IGNORECASE)
    assert published in [row["identity_id"] for row in rows(out, "identities")]


def test_the_report(night, out):
    night("Mỹ có bão.")
    texts = [f"Mỹ tăng {number}% thuế." for number in range(250)]
    night(*texts, "Then Orla Venn paid $5 for it.", flags=["--patterns", "all"])
    summary, report = last_summary(out), max(out.glob("runs/*/report.html")).read_text()
    scores = [row["score"] for row in rows(out, "mentions") if row["origin"] == "model"]
    assert summary["mentions_by_label"]["CUR"] == 1
    assert summary["mean_score"] == pytest.approx((sum(scores) - 0.6) / 251, abs=1e-4)
    assert re.search(r"0.9 to 1.0</td>.*\s*.*<td>0</td>", report)
    assert summary["identities"] == {"named": 2, "new": 1}
    assert "Venn" not in json.dumps(summary)
    sections = dict(re.findall(r'<section[^>]* id="(\w+)">(.*?)</section>', report, re.DOTALL))
    assert re.findall(r'<mark data-label="(\w+)">', sections["new"]) == ["PER"]
    assert re.findall(r'<mark data-label="(\w+)">', sections["top"]) == ["LOC", "PER"]
    assert " paid " in sections["mentions"] and " tăng " in sections["mentions"]
