"""The folder as GraphML, for Gephi and Neo4j."""

from collections.abc import Iterator
from datetime import date
from typing import Any
from xml.sax.saxutils import escape

from ...text.normalize import without_controls
from ..snapshot import Snapshot
from .graph import Graph, open_graph

_KINDS = {"PER": "Person", "ORG": "Organisation", "LOC": "Place"}
# Gephi shows `label`. Neo4j takes a node's `labels` and an edge's `label`.
_KEYS = {
    "node": "label labels kind kb_id stories doc_id url published".split(),
    "edge": "label type title status date started ended doc_key mentions".split(),
}
_NUMBERS = ("stories", "mentions")


def graphml_lines(snapshot: Snapshot) -> Iterator[str]:
    yield '<?xml version="1.0" encoding="UTF-8"?>'
    yield '<graphml xmlns="http://graphml.graphdrawing.org/xmlns">'
    for part, names in _KEYS.items():
        for name in names:
            kind = "long" if name in _NUMBERS else "string"
            declared = f'for="{part}" attr.name="{name}" attr.type="{kind}"'
            yield f'<key id="{_key(part, name)}" {declared}/>'
    yield '<graph id="nerbeam" edgedefault="directed">'
    with open_graph(snapshot) as graph:
        yield from _nodes(graph)
        for number, (source, target, kind, data) in enumerate(_edges(graph)):
            ends = f'id="e{number}" source="{source}" target="{target}"'
            yield f"<edge {ends}>{_data('edge', label=kind, type=kind, **data)}</edge>"
    yield "</graph></graphml>"


def _nodes(graph: Graph) -> Iterator[str]:
    def node(own_id: str, kind: str, **data: Any) -> str:
        return f'<node id="{own_id}">{_data("node", labels=f":{kind}", kind=kind, **data)}</node>'

    for row in graph.rows("things ORDER BY identity_id"):
        stated = {"label": row["name"], "kb_id": row["kb_id"], "stories": row["story_count"]}
        yield node(row["identity_id"], _KINDS.get(row["label"], "Thing"), **stated)
    for row in graph.rows("offices ORDER BY ALL"):
        yield node(row["office_id"], "Office", label=row["office"])
    for row in graph.rows("articles"):
        stated = {name: row[name] for name in ("doc_id", "url", "published")}
        yield node(row["doc_key"], "Article", label=row["title"] or row["doc_id"], **stated)


def _edges(graph: Graph) -> Iterator[tuple[str, str, str, dict[str, Any]]]:
    for row in graph.rows("terms ORDER BY tenure_id"):
        stated = {name: row[name] for name in ("status", "started", "ended")}
        day = row["started"] or (row["first_seen"] and row["first_seen"].date())
        yield row["identity_id"], row["office_id"], "holds", stated | {"date": day}
    for row in graph.rows("offices WHERE organisation_id NOTNULL ORDER BY ALL"):
        yield row["office_id"], row["organisation_id"], "office_of", {}
    for row in graph.rows("jobs ORDER BY ALL"):
        stated = {name: row[name] for name in ("title", "status", "doc_key")}
        yield (
            row["identity_id"],
            row["organisation_id"],
            "works_at",
            stated | {"date": row["last_seen"]},
        )
    # An event with no object leads to the article that reports it.
    for row in graph.rows("happenings ORDER BY event_id"):
        stated = {"date": row["day"] or row["reported"], "doc_key": row["doc_key"]}
        yield row["subject_id"], row["object_id"] or row["doc_key"], row["type"], stated
    for row in graph.rows("things WHERE part_of IN (SELECT identity_id FROM things) ORDER BY 1"):
        yield row["identity_id"], row["part_of"], "part_of", {}
    for row in graph.rows("named_in JOIN articles USING (doc_key) ORDER BY 1, 2"):
        stated = {"mentions": row["mentions"], "date": row["published"] and row["published"].date()}
        yield row["identity_id"], row["doc_key"], "named_in", stated


def _key(part: str, name: str) -> str:
    return "node_label" if (part, name) == ("node", "label") else name


def _data(part: str, **values: Any) -> str:
    texts = {
        name: value.isoformat() if isinstance(value, date) else without_controls(str(value))
        for name, value in values.items()
        if value is not None
    }
    return "".join(
        f'<data key="{_key(part, k)}">{escape(text)}</data>' for k, text in texts.items()
    )
