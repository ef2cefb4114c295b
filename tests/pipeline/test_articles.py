"""The article is the unit: versions, repeats, rolling files and takedowns, with default flags."""

import shutil
import subprocess
import sys

import pytest

from nerbeam.pipeline.planning import plan
from tests import scripted
from tests.helpers import articles, column, every_byte, last_summary, rows, write_jsonl

ARRESTED = "Orla Venn was arrested in Lisbon on Monday over a shipment of stolen harps."
QUESTIONED = "Orla Venn was questioned in Lisbon on Monday over a shipment of stolen harps."
URL = "https://example.org/news/stolen-harps-in-lisbon"
UNLIKE = ["Lan sold a boat in Vinh.", "It rained all week in Huế, they say.", "Prices rose again."]


@pytest.fixture
def night(run, tmp_path, out):
    def night(name, *records, flags=()):
        dated = [{"lang": "en", "date": "2026-03-02"} | each for each in records]
        assert run(write_jsonl(tmp_path / "in" / name, dated).parent, "--skip-words", *flags) == 0
        return column(out, "documents", "text")

    return night


@pytest.fixture
def tagged(monkeypatch):
    """The number of documents in each call to the tagger."""
    counts, real = [], scripted.Scripted.tag
    monkeypatch.setattr(
        scripted.Scripted, "tag", lambda own, docs: counts.append(len(docs)) or real(own, docs)
    )
    return counts


@pytest.mark.parametrize(
    ("first", "second"),
    [({"id": "n7"}, {"id": "n7"}), ({"url": URL}, {"url": f"{URL}?utm_source=feed", "id": "9"})],
)
def test_the_latest_version_stands(night, out, first, second):
    night("a.jsonl", first | {"text": ARRESTED})
    assert column(out, "events", "type") == ["arrested"]
    assert night("b.jsonl", second | {"text": QUESTIONED}) == [QUESTIONED]
    assert rows(out, "events") == []
    assert night("c.jsonl", first | {"text": ARRESTED}) == [QUESTIONED]


def test_an_overlap_or_a_copy_is_not_tagged_again(night, run, tmp_path, out, tagged):
    night("a.jsonl", *articles(3))
    night("b.jsonl", *articles(5)[1:])
    shutil.copy(tmp_path / "in/a.jsonl", tmp_path / "in/copy.jsonl")
    assert run(tmp_path / "in", "--skip-words") == 0
    assert (sum(tagged), len(rows(out, "documents")), len(rows(out, "mentions"))) == (5, 5, 10)


def test_a_growing_file_costs_only_its_new_lines(night, out, tagged, monkeypatch):
    monkeypatch.setattr(plan, "UNIT_BYTES", 500)
    night("a.jsonl", *articles(30))
    assert len(night("a.jsonl", *articles(32))) == sum(tagged) == 32
    assert last_summary(out)["articles"]["unchanged"] == 0  # the old lines were not even parsed
    assert column(out, "documents", "position") == [*range(1, 33)]


def test_articles_that_leave_their_file_stay_until_pruned(night, out, caplog):
    night("a.jsonl", *articles(3))
    assert len(night("a.jsonl", *articles(4)[2:])) == 4
    assert "2 articles no longer in the input" in caplog.text
    assert len(night("a.jsonl")) == 4
    night("a.jsonl", articles(4)[3], flags=["--prune"])
    assert column(out, "documents", "doc_id") == ["a3"]


def test_an_edited_record_with_no_id_replaces_its_old_self(night):
    others = [{"text": text} for text in UNLIKE]
    night("a.jsonl", others[0], {"text": ARRESTED}, others[1])
    assert night("a.jsonl", *others[::2], {"text": QUESTIONED}, others[1]) == sorted(
        [*UNLIKE, QUESTIONED]
    )


@pytest.mark.parametrize("shared", [{"id": 1}, {"url": "https://example.org/"}])
def test_unlike_articles_under_one_id_or_url_all_stay(night, shared, caplog):
    for number, text in enumerate(UNLIKE):
        kept = night(f"{number}.jsonl", shared | {"text": text})
    assert kept == sorted(UNLIKE)
    assert "1 article with the id or URL of a different one; all stay" in caplog.text


def test_forgetting_a_record_spares_others_of_its_title(night, nerbeam, out):
    records = [{"title": "Fire at the harbour", "lead": lead, "text": ""} for lead in UNLIKE]
    night("a.jsonl", *records[:2])
    assert nerbeam("forget", out, "--doc-id", "a.jsonl:1") == 0
    night("b.jsonl", records[2], records[0])
    assert column(out, "documents", "lead") == sorted(UNLIKE[1:])


@pytest.mark.parametrize(
    "again", [{"id": "n8", "text": ARRESTED}, {"id": "n9", "text": QUESTIONED}]
)
def test_a_forgotten_article_stays_out(night, nerbeam, out, again):
    night("a.jsonl", {"id": "n7", "text": ARRESTED})
    assert nerbeam("forget", out, "--doc-id", "n7") == 0
    assert night("b.jsonl", again) == []
    assert "harps" not in every_byte(out)


def test_an_id_that_two_feeds_share_is_not_enough(night, nerbeam, out, capsys):
    night("a.jsonl", {"id": 1, "text": UNLIKE[0]})
    night("b.jsonl", {"id": 1, "text": UNLIKE[1]})
    capsys.readouterr()
    assert nerbeam("forget", out, "--doc-id", "1") == 2
    choices = [line.split() for line in capsys.readouterr().err.splitlines()[1:]]
    assert [each[2] for each in choices] == ["a.jsonl:1", "b.jsonl:1"]
    assert nerbeam("forget", out, *choices[0][:2]) == 0
    assert night("c.jsonl", {"id": 1, "text": UNLIKE[2]}) == sorted(UNLIKE[1:])


def test_a_url_works_and_a_slip_is_an_error(night, nerbeam, out):
    night("a.jsonl", {"url": URL, "text": ARRESTED})
    assert nerbeam("forget", out, "--doc-id", "item-20261") == 2
    assert nerbeam("forget", out, "--doc-id", "item-20261", "--block-ahead") == 0
    assert nerbeam("forget", out, "--url", URL.replace("https://", "http://www.") + "/") == 0
    assert night("b.jsonl", {"id": "item-20261", "text": UNLIKE[0]}) == []


def test_near_copies_are_listed_with_their_command(night, nerbeam, out, caplog):
    long = (
        f"{ARRESTED} {' '.join(UNLIKE)} The harbour master declined to say where the harps are now."
    )
    night("a.jsonl", {"id": "n1", "text": long}, {"id": "n2", "text": f"{long} More follows."})
    assert nerbeam("forget", out, "--doc-id", "n1") == 0
    assert nerbeam(*caplog.text.split("To remove them: nerbeam ")[1].split()) == 0
    assert "harps" not in every_byte(out)


def test_a_correction_does_not_bring_a_forgotten_name_back(night, nerbeam, out, tmp_path):
    fixes = tmp_path / "fixes.csv"
    fixes.write_text("action,name,label,to\nrename,Orla Venn,PER,Orla M. Venn\n")
    night("a.jsonl", {"id": "n1", "text": ARRESTED}, flags=["--corrections", fixes])
    assert nerbeam("forget", out, "--doc-id", "n1") == 0
    night("b.jsonl", {"text": UNLIKE[0]})
    assert "matches nothing" in last_summary(out)["warnings"][0]
    assert "Venn" not in every_byte(out)


def test_a_killed_export_leaves_no_text(tmp_path):
    (target := tmp_path / "exports").mkdir()
    program = (
        "import os, sys; from nerbeam.store.storage import Storage\n"
        "with Storage().create(sys.argv[1]) as file:\n"
        "    file.write(b'harps'); file.flush(); os.kill(os.getpid(), 9)"
    )
    assert subprocess.run([sys.executable, "-c", program, target / "kb.jsonl"]).returncode == -9
    assert [*target.iterdir()] == []


def test_a_file_with_no_dates_is_named(run, tmp_path, out):
    write_jsonl(tmp_path / "in/a.jsonl", [{"text": UNLIKE[0], "date": "2026-03-02"}, UNLIKE[1]])
    assert run(write_jsonl(tmp_path / "in/b.jsonl", [UNLIKE[2]]).parent, "--skip-words") == 0
    assert last_summary(out)["warnings"] == [
        "no article has a date in 1 file, such as b.jsonl; --date-field can name it"
    ]
