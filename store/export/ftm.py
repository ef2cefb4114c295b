"""The folder as FollowTheMoney entities, one on each line, for Aleph and OpenSanctions' tools."""

import json
import re
from collections.abc import Iterator
from datetime import date, datetime
from typing import Any

from ...knowledge.base.item import is_wikidata_id
from ...knowledge.facts.events import ADVERSE_TYPES
from ...text.addresses import web_address
from ...text.normalize import visible, without_controls
from ..ids import digest
from ..snapshot import Snapshot
from .graph import Graph, open_graph

_SCHEMAS = {"PER": "Person", "ORG": "Organization"}
_LANGUAGES = {"vi": "vie", "en": "eng", "zh": "zho", "fr": "fra", "de": "deu", "es": "spa"}
# FollowTheMoney's longest name.
_LONGEST = 384


def ftm_lines(snapshot: Snapshot) -> Iterator[str]:
    with open_graph(snapshot) as graph:
        for entities in (_parties, _articles, _careers, _events):
            for entity in entities(graph):
                yield json.dumps(entity, ensure_ascii=False)


def _parties(graph: Graph) -> Iterator[dict[str, Any]]:
    for row in graph.rows("things WHERE label IN ('PER', 'ORG') ORDER BY identity_id"):
        others = {row["name_vi"], row["name_en"], *row["aliases"]} - {row["name"], None}
        # One word of a person's name would match too many in screening tools.
        weak = {each for each in others if row["label"] == "PER" and " " not in each}
        yield _entity(
            _SCHEMAS[row["label"]],
            row["identity_id"],
            name=row["name"],
            alias=sorted(others - weak),
            weakAlias=sorted(weak),
            wikidataId=row["kb_id"] if is_wikidata_id(row["kb_id"]) else None,
        )


def _articles(graph: Graph) -> Iterator[dict[str, Any]]:
    for row in graph.rows("articles"):
        yield _entity(
            "Article",
            row["doc_key"],
            title=row["title"] or row["doc_id"],
            sourceUrl=None if re.search(r"\s", row["url"] or "") else web_address(row["url"]),
            publishedAt=row["published"],
            language=_LANGUAGES.get(row["lang"]),
        )
    for row in graph.rows("named_in WHERE label IN ('PER', 'ORG') ORDER BY ALL"):
        own_id = digest("named", row["doc_key"], row["identity_id"])
        stated = {"document": row["doc_key"], "resolved": row["identity_id"], "name": row["name"]}
        yield _entity("Mention", own_id, **stated, detectedSchema=_SCHEMAS[row["label"]])


def _careers(graph: Graph) -> Iterator[dict[str, Any]]:
    for row in graph.rows("offices ORDER BY ALL"):
        body = row["organisation_id"] if row["organisation_label"] == "ORG" else None
        yield _entity("Position", row["office_id"], name=row["office"], organization=body)
    for row in graph.rows("terms LEFT JOIN sources USING (tenure_id) ORDER BY tenure_id"):
        yield _entity(
            "Occupancy",
            row["tenure_id"],
            holder=row["identity_id"],
            post=row["office_id"],
            status="current" if row["status"] == "current" else "ended",
            startDate=row["started"],
            endDate=row["ended"],
            proof=row["doc_keys"],
        )
    for row in graph.rows("jobs ORDER BY ALL"):
        yield _entity(
            "Employment",
            digest("job", row["identity_id"], row["organisation_id"], row["title"].lower()),
            employee=row["identity_id"],
            employer=row["organisation_id"],
            role=row["title"],
            status=row["status"],
            date=row["last_seen"],
            proof=row["doc_key"],
        )


def _events(graph: Graph) -> Iterator[dict[str, Any]]:
    for row in graph.rows("happenings WHERE subject_label IN ('PER', 'ORG') ORDER BY event_id"):
        other = row["object_id"] if row["object_label"] in _SCHEMAS else None
        # A court is not involved in a case as its defendant is.
        is_authority = row["type"] in (*ADVERSE_TYPES, "acquitted")
        yield _entity(
            "Event",
            row["event_id"],
            name=f"{row['subject']}: {row['type']}",
            keywords=row["type"],
            date=row["day"],
            involved=[row["subject_id"], None if is_authority else other],
            organizer=other if is_authority else None,
            proof=row["doc_key"],
        )


def _entity(schema: str, own_id: str, **properties: Any) -> dict[str, Any]:
    values = {
        name: [*dict.fromkeys(filter(None, map(_text, own if isinstance(own, list) else [own])))]
        for name, own in properties.items()
    }
    return {"id": own_id, "schema": schema, "properties": {k: v for k, v in values.items() if v}}


def _text(value: str | date | None) -> str | None:
    if isinstance(value, date):
        return value.isoformat()[: 19 if isinstance(value, datetime) else 10]
    if value is None or web_address(value):
        return value
    return " ".join(without_controls(visible(value)).split())[:_LONGEST].strip()
