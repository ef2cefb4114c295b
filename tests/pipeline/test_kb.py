import bz2
import gzip
import json
from datetime import date

import pytest

from nerbeam.knowledge.base.table import read_items
from nerbeam.knowledge.base.wikidata import convert, scratch
from tests.helpers import write_jsonl


def statement(value, rank="normal"):
    if isinstance(value, str):
        value = {"entity-type": "item", "id": value}
    snak = (
        {"snaktype": "value", "datavalue": {"value": value}} if value else {"snaktype": "novalue"}
    )
    return {"mainsnak": snak, "rank": rank, "type": "statement"}


def entity(qid, labels, aliases=(), sitelinks=1, **claims):
    return {
        "id": qid,
        "type": "item",
        "labels": {lang: {"language": lang, "value": name} for lang, name in labels.items()},
        "descriptions": [],
        "aliases": {"en": [{"language": "en", "value": name} for name in aliases]},
        "claims": claims,
        "sitelinks": {f"wiki{n}": {} for n in range(sitelinks)} or [],
    }


ENTITIES = [
    entity(
        "Q900000001",
        {"en": "Lam Pottery", "vi": "Gốm Lam"},
        ["Lam; Sons", "LP"],
        sitelinks=9,
        P31=[statement("Q900000010")],
        P17=[statement("Q30", "deprecated"), statement("Q881"), statement(None)],
        P576=[statement({"time": "+2021-00-00T00:00:00Z", "precision": 9})],
    ),
    entity("Q900000002", {"mul": "=Orla Venn"}, ["Venn"], sitelinks=0, P31=[statement("Q5")]),
    entity("Q900000003", {"en": "On Glazes"}, P31=[statement("Q900000012")]),
    entity("Q900000004", {"ja": "陶"}, P31=[statement("Q5")]),
    {"id": "P31", "type": "property", "labels": {}},
    # The classes come after their members.
    entity("Q900000010", {"en": "kiln works"}, P279=[statement("Q900000011")]),
    entity("Q900000011", {"en": "business"}, P279=[statement("Q900000013")]),
    entity("Q900000012", {"en": "scholarly article"}, P279=[statement("Q900000013")]),
]
DUMP = ("[\n" + ",\n".join(map(json.dumps, ENTITIES)) + "\n]\n").encode()


@pytest.mark.parametrize(
    ("name", "content", "output"),
    [
        ("dump.json", DUMP, "base.csv"),
        ("dump.json.gz", gzip.compress(DUMP), "base.parquet"),
        ("dump.json.bz2", bz2.compress(DUMP), "base.tsv"),
        ("dump.ndjson", "\n".join(map(json.dumps, ENTITIES)).encode(), "base.csv"),
    ],
    ids=["plain", "gzip", "bzip2", "lines"],
)
def test_a_dump_becomes_a_base(nerbeam, tmp_path, name, content, output):
    (tmp_path / name).write_bytes(content)
    assert nerbeam("kb", tmp_path / name, "--output", tmp_path / output) == 0
    firm, person = read_items(tmp_path / output)
    assert (firm.name, firm.name_en, firm.kind) == ("Gốm Lam", "Lam Pottery", "company")
    assert (firm.aliases, firm.short_names) == (("Lam; Sons",), ("LP",))
    assert (firm.country, firm.until) == ("Q881", date(2021, 12, 28))
    assert (person.label, person.name, person.short_names) == ("PER", "=Orla Venn", ("Venn",))
    assert firm.fame > person.fame
    assert {path.name for path in tmp_path.iterdir()} == {name, output}


def test_sitelinks_narrow_it_and_a_bad_line_is_reported(nerbeam, tmp_path, caplog):
    (tmp_path / "dump.json").write_bytes(DUMP[:-40])
    output = tmp_path / "base.csv"
    assert nerbeam("kb", tmp_path / "dump.json", "--output", output, "--min-sitelinks", 2) == 0
    assert [item.name for item in read_items(output)] == ["Gốm Lam"]
    assert "the first is line 9" in caplog.text
    assert "cut short" in caplog.text


@pytest.mark.parametrize(
    ("name", "content"),
    [("a.json.gz", gzip.compress(DUMP)[:-30]), ("a.json", b"name,label\n")],
    ids=["cut", "no dump"],
)
def test_a_failure_leaves_the_old_base(nerbeam, tmp_path, name, content):
    (tmp_path / name).write_bytes(content)
    (tmp_path / "base.csv").write_text("old")
    assert nerbeam("kb", tmp_path / name, "--output", tmp_path / "base.csv") == 2
    assert (tmp_path / "base.csv").read_text() == "old"


def test_common_classes_go_by_their_ids_and_every_language_falls_back(nerbeam, tmp_path):
    classes = {
        "Q15324": "water",
        "Q1377943": "water",
        "Q1370598": "site",
        "Q1387659": None,
        "Q13442814": None,
    }
    names = {"mul": "São Tomé", "en": "Sao Tome"}
    things = [entity(f"Q9000{n}", names, P31=[statement(own)]) for n, own in enumerate(classes)]
    things[0]["labels"]["fr"] = {"language": "fr", "value": "\ud800"}
    (tmp_path / "dump.json").write_text("\n".join(map(json.dumps, things)))
    assert nerbeam("kb", tmp_path / "dump.json", "--output", tmp_path / "base.csv") == 0
    found = [(each.kind, each.name_vi) for each in read_items(tmp_path / "base.csv")]
    assert found == [(kind, "São Tomé") for kind in classes.values() if kind]


@pytest.mark.parametrize("is_same_dump", [True, False])
def test_an_interrupted_conversion_goes_on(nerbeam, tmp_path, monkeypatch, is_same_dump):
    def sift(block, least, real=convert.sift):
        if len(blocks) == 3 and not resumed:
            raise KeyboardInterrupt
        return blocks.append(block) or real(block, least)

    dump, blocks, resumed = tmp_path / "dump.json.gz", [], False
    monkeypatch.setattr(convert, "BLOCK_BYTES", 10)
    monkeypatch.setattr(scratch, "COMMIT_SECONDS", 0)
    dump.write_bytes(gzip.compress(DUMP))
    assert nerbeam("kb", dump, "--output", tmp_path / "clean.csv", "--workers", 2) == 0
    monkeypatch.setattr(convert, "sift", sift)
    dump.write_bytes(gzip.compress(DUMP if is_same_dump else DUMP.replace(b"Lam", b"Lom")))
    command = ["kb", dump, "--output", tmp_path / "base.csv", "--workers", 1]
    assert nerbeam(*command) == 1
    resumed = dump.write_bytes(gzip.compress(DUMP))
    assert nerbeam(*command) == 0
    assert (tmp_path / "base.csv").read_bytes() == (tmp_path / "clean.csv").read_bytes()
    assert len(blocks) == len(ENTITIES) + 1 + 3 * (not is_same_dump)


@pytest.fixture
def evaluate(nerbeam, model, tmp_path):
    def evaluate(*args):
        assert nerbeam("evaluate", *args, "--model", model, "--output", tmp_path / "scores") == 0
        return json.loads((tmp_path / "scores/metrics.json").read_text())

    return evaluate


def test_links_are_scored_from_raw_text(evaluate, tmp_path):
    text = "Orla Venn left Lisbon for Hà Nội, Huế and Porto by boat."
    ids = {"Orla Venn": "p-1", "Lisbon": "Q1", "Hà Nội": "Q1858", "Huế": "<NIL>", "Porto": "Q2"}
    labels = [
        {"span": [text.index(name), text.index(name) + len(name)], "entity_id": kb_id}
        for name, kb_id in {**ids, "boat": "Q3"}.items()
    ]
    records = [{"text": "Nothing here.", "labels": []}, {"text": text, "labels": labels}]
    gold = tmp_path / "gold.jsonl.gz"
    gold.write_bytes(gzip.compress(write_jsonl(tmp_path / "plain", records).read_bytes()))
    (tmp_path / "own.csv").write_text("id,name,label\np-1,Orla Venn,PER\n")
    metrics = evaluate(gold, "--kb", tmp_path / "own.csv")
    assert (metrics["right"], metrics["predicted"], metrics["support"]) == (2, 3, 4)
    assert (metrics["recall"], metrics["linked_without_gold"]) == (0.5, 1)
    assert [each["text"] for each in metrics["mistakes"]] == ["Lisbon"]


def test_places_are_compared_across_a_translation(evaluate, tmp_path):
    rows = [
        {"doc": "a", "en": "It rained in Lisbon.", "vi": "Trời mưa ở đó."},
        {"doc": "a", "en": "It was dry in Hà Nội.", "vi": "Hà Nội khô ráo."},
    ]
    metrics = evaluate(write_jsonl(tmp_path / "pairs.jsonl", rows))
    assert (metrics["recall"], metrics["precision"], metrics["missed"]) == (0.5, 1, {"Lisbon": 1})
