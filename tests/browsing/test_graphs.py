"""Other libraries read the exports of a whole graph."""

import json
from collections import Counter

import networkx
from followthemoney import model
from followthemoney.proxy import EntityProxy

from tests.browsing.news import MARKUP


def test_followthemoney_accepts_every_entity_whole(nerbeam, archive, tmp_path):
    assert nerbeam("export", archive, "--to", tmp_path / "kb.ftm.jsonl") == 0
    stated = [*map(json.loads, (tmp_path / "kb.ftm.jsonl").read_text().splitlines())]
    schemas = {each["id"]: model.get(each["schema"]) for each in stated}
    assert len(schemas) == len(stated)
    for each in stated:
        schema = schemas[each["id"]]
        schema.validate(each)
        cleaned = EntityProxy.from_dict(each, cleaned=False).to_dict()["properties"]
        assert {k: sorted(v) for k, v in cleaned.items()} == {
            k: sorted(v) for k, v in each["properties"].items()
        }
        for name, values in cleaned.items():
            if wanted := schema.get(name).range:
                assert all(schemas[own].is_a(wanted) for own in values)
    kinds = "Person Organization Position Occupancy Article Mention Event".split()
    assert {each["schema"] for each in stated} >= {*kinds}


def test_networkx_reads_typed_and_dated_edges(nerbeam, archive, tmp_path):
    assert nerbeam("export", archive, "--to", tmp_path / "kb.graphml") == 0
    graph = networkx.read_graphml(tmp_path / "kb.graphml", force_multigraph=True)
    labels = networkx.get_node_attributes(graph, "label")
    assert len(labels) == len(graph) and any(MARKUP in each for each in labels.values())
    edges = Counter(
        (labels[a], own["type"], labels[b], own.get("date")) for a, b, own in graph.edges(data=True)
    )
    assert edges["Orla Venn", "met", "Ruth Kiprel", "2026-03-05"] == 1
    assert edges["Nguyễn Thị Mận", "holds", "Giám đốc, Công ty Gốm Sao Mai", "2026-02-03"] == 1
    assert nerbeam("export", archive, "--to", tmp_path / "kb.graphml", "--tables", "posts") == 2
