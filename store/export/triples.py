"""Changes as N-Triples, and the deletes, which triples cannot state, as SPARQL Update."""

from collections.abc import Iterator, Sequence
from datetime import date, datetime
from typing import Any

from ...knowledge.base.item import is_wikidata_id
from ..identities.links import SETTLED_TABLES
from ..schemas import FACT_TABLES, RESOLVE_TABLES, SCHEMAS, singular
from .changes import Changes
from .tables import CHANGE_LOGS, TABLES

_OURS = "urn:nerbeam:"
_XSD = "http://www.w3.org/2001/XMLSchema#"
_TYPE = "<http://www.w3.org/1999/02/22-rdf-syntax-ns#type>"
_PROV = "http://www.w3.org/ns/prov#"
_SKOS = "http://www.w3.org/2004/02/skos/core#"
_SAME_AS = "<http://www.w3.org/2002/07/owl#sameAs>"
_WIKIDATA = "http://www.wikidata.org/entity/"
# Columns that hold the id of another resource: their predicate, and its kind.
_LINKS = {
    "doc_key": (f"{_PROV}wasDerivedFrom", "document"),
    "run_id": (f"{_PROV}wasGeneratedBy", "run"),
    **{
        column: (_OURS + column.removesuffix("_id"), kind)
        for kind, columns in {
            "run": "first_run_id",
            "entity": "entity_id canonical_id refers_to",
            "mention": "mention_id parent_id",
            "identity": "identity_id part_of successor_id merged_into organisation_id",
            "story": "story_id",
            "tenure": "tenure_id",
            "office": "office_id",
        }.items()
        for column in columns.split()
    },
    **{
        column: (_OURS + column.removesuffix("_mention_id"), "mention")
        for table in FACT_TABLES
        for column in SCHEMAS[table].names
        if column.endswith("_mention_id")
    },
}
_PREDICATES = {"name": f"{_SKOS}prefLabel", "aliases": f"{_SKOS}altLabel"}
_ESCAPES = {code: f"\\u{code:04X}" for code in [*range(32), 0x7F, 0x85, 0x2028, 0x2029]} | {
    ord('"'): '\\"',
    ord("\\"): "\\\\",
}


def triples(changes: Changes) -> Iterator[str]:
    for name, table in changes.tables.items():
        kind = _kind(name)
        for row in changes.upserted(name):
            own_id = row[table.key[0]] if name in SETTLED_TABLES else row.pop(table.key[0])
            subject = _resource(kind, own_id)
            yield f"{subject} {_TYPE} <{_OURS}{kind.title()}> ."
            if name == "identities":
                row["name"] = row["name"] or None
                if is_wikidata_id(row["kb_id"]):
                    yield f"{subject} {_SAME_AS} <{_WIKIDATA}{row['kb_id']}> ."
            for column, cell in row.items():
                for value in cell if isinstance(cell, list) else [] if cell is None else [cell]:
                    if column in _LINKS:
                        predicate, target = _LINKS[column]
                        yield f"{subject} <{predicate}> {_resource(target, value)} ."
                    else:
                        predicate = _PREDICATES.get(column, _OURS + column)
                        yield f"{subject} <{predicate}> {_literal(value)} ."


def sparql_deletes(changes: Changes) -> Iterator[str]:
    """Removes what has gone, and the old triples of all that is sent again."""
    _, removed = changes.deleted("documents")
    of_document = f"?row <{_PROV}wasDerivedFrom> ?document"
    yield from _delete(f"{of_document} ; ?p ?o", "?document", "document", removed)
    kinds = [f"<{_OURS}{_kind(name).title()}>" for name in changes.tables if name in RESOLVE_TABLES]
    pattern = f"{of_document} ; a ?kind ; ?p ?o FILTER (?kind IN ({', '.join(kinds)}))"
    yield from _delete(pattern, "?document", "document", sorted(changes.resolved()))
    yield from _delete("?row ?p ?o", "?row", "document", removed)
    for name in (each for each in changes.tables if each in (*CHANGE_LOGS, "identities")):
        replaced = (row[TABLES[name].key[0]] for row in changes.upserted(name))
        keys = [*changes.deleted(name)[1], *replaced]
        yield from _delete("?row ?p ?o", "?row", singular(name), keys)


def _delete(pattern: str, variable: str, kind: str, keys: Sequence[str]) -> Iterator[str]:
    """One operation for all the keys, since a parser may recurse for each operation."""
    if keys:
        yield f"DELETE {{ ?row ?p ?o }} WHERE {{ VALUES {variable} {{"
        yield from (_resource(kind, key) for key in keys)
        yield f"}} {pattern} }} ;"


def _kind(table: str) -> str:
    """A row of `stories` is one article's copy of a story."""
    return "copy" if table == "stories" else singular(table)


def _resource(kind: str, own_id: str) -> str:
    """Only our own hashes and run ids go into an IRI; users' text is always a literal."""
    return f"<{_OURS}{kind}:{own_id}>"


def _literal(value: Any) -> str:
    if isinstance(value, str):
        return f'"{value.translate(_ESCAPES)}"'
    if isinstance(value, bool):
        return f'"{str(value).lower()}"^^<{_XSD}boolean>'
    if isinstance(value, datetime):
        return f'"{value.isoformat()}"^^<{_XSD}dateTime>'
    if isinstance(value, date):
        return f'"{value.isoformat()}"^^<{_XSD}date>'
    return f'"{value!r}"^^<{_XSD}{"integer" if isinstance(value, int) else "double"}>'
