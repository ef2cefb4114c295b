"""Changes as N-Triples, and the deletes, which triples cannot state, as SPARQL Update."""

from collections.abc import Iterator
from datetime import datetime
from typing import Any

from .changes import KEYS, Changes

_OURS = "urn:nerbeam:"
_XSD = "http://www.w3.org/2001/XMLSchema#"
_TYPE = "<http://www.w3.org/1999/02/22-rdf-syntax-ns#type>"
_PROV = "http://www.w3.org/ns/prov#"
_SKOS = "http://www.w3.org/2004/02/skos/core#"
_KINDS = {"documents": "document", "mentions": "mention", "entities": "entity"}
# Columns that hold the id of another resource, and its kind.
_LINKS = {
    "doc_key": (f"{_PROV}wasDerivedFrom", "document"),
    "run_id": (f"{_PROV}wasGeneratedBy", "run"),
    "entity_id": (f"{_OURS}entity", "entity"),
    "canonical_id": (f"{_OURS}canonical", "entity"),
    "refers_to": (f"{_OURS}refers_to", "entity"),
    "parent_id": (f"{_OURS}parent", "mention"),
}
_PREDICATES = {"name": f"{_SKOS}prefLabel", "aliases": f"{_SKOS}altLabel"}
_ESCAPES = {code: f"\\u{code:04X}" for code in [*range(32), 0x7F, 0x85, 0x2028, 0x2029]} | {
    ord('"'): '\\"',
    ord("\\"): "\\\\",
}


def triples(changes: Changes) -> Iterator[str]:
    for table, key in KEYS.items():
        kind = _KINDS[table]
        for row in changes.upserted(table):
            subject = _resource(kind, row.pop(key))
            yield f"{subject} {_TYPE} <{_OURS}{kind.title()}> ."
            for column, cell in row.items():
                for value in cell if isinstance(cell, list) else [] if cell is None else [cell]:
                    if column in _LINKS:
                        predicate, target = _LINKS[column]
                        yield f"{subject} <{predicate}> {_resource(target, value)} ."
                    else:
                        predicate = _PREDICATES.get(column, _OURS + column)
                        yield f"{subject} <{predicate}> {_literal(value)} ."


def sparql_deletes(changes: Changes) -> Iterator[str]:
    """Removes what has gone, and the old triples of each entity that is sent again."""
    for key in changes.deleted("documents"):
        document = _resource("document", key)
        yield f"DELETE WHERE {{ ?mention <{_PROV}wasDerivedFrom> {document} ; ?p ?o }} ;"
        yield f"DELETE WHERE {{ {document} ?p ?o }} ;"
    replaced = (row["entity_id"] for row in changes.upserted("entities"))
    for key in [*changes.deleted("entities"), *replaced]:
        yield f"DELETE WHERE {{ {_resource('entity', key)} ?p ?o }} ;"


def _resource(kind: str, own_id: str) -> str:
    """Only our own hashes and run ids go into an IRI; users' text is always a literal."""
    return f"<{_OURS}{kind}:{own_id}>"


def _literal(value: Any) -> str:
    if isinstance(value, str):
        return f'"{value.translate(_ESCAPES)}"'
    if isinstance(value, datetime):
        return f'"{value.isoformat()}"^^<{_XSD}dateTime>'
    return f'"{value!r}"^^<{_XSD}{"integer" if isinstance(value, int) else "double"}>'
