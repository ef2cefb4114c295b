"""Reads the dump's lines: a JSON array, or JSON Lines, with one entity on each.

The format is described in Wikibase's `docs/topics/json.md`. Only the declared fields are decoded,
which is a small part of an entity. An empty map is written as `[]` in some dumps.
"""

import json
from typing import Any, NamedTuple

import msgspec
from msgspec import Raw, Struct

from ....formats.articles.fields import is_storable
from .classes import NEVER_NAMED

INSTANCE_OF, SUBCLASS_OF, OCCUPATION = "P31", "P279", "P106"
COUNTRY, CITIZENSHIP, LOCATED_IN = "P17", "P27", "P131"
REPLACED_BY, DISSOLVED, DEMONYM = "P1366", "P576", "P1549"
_END_TIME = "P582"
_PROPERTIES = (
    *(INSTANCE_OF, SUBCLASS_OF, OCCUPATION, COUNTRY, CITIZENSHIP, LOCATED_IN),
    *(REPLACED_BY, DISSOLVED, DEMONYM),
)


class Entity(NamedTuple):
    qid: str
    name_en: str | None
    name_vi: str | None
    aliases: list[str]
    description: str
    sitelinks: int
    claims: dict[str, list[str]]
    """The best values of each property that we use: ids, dates or English words."""


class _Term(Struct, gc=False):
    value: str


class _Terms(Struct, gc=False):
    en: _Term | None = None
    vi: _Term | None = None
    mul: _Term | None = None
    """The name that is the same in most languages, to which every language falls back."""


class _Aliases(Struct, gc=False):
    en: list[_Term] = []  # a Struct copies it
    vi: list[_Term] = []
    mul: list[_Term] = []


class _Value(Struct, gc=False):
    value: Any


class _Snak(Struct, gc=False):
    datavalue: _Value | None = None


class _Statement(Struct, gc=False):
    mainsnak: _Snak
    rank: str = "normal"
    qualifiers: dict[str, Raw] | tuple[()] = ()


_Claims = msgspec.defstruct("_Claims", [(name, list[_Statement], []) for name in _PROPERTIES])


class _Record(Struct, gc=False):
    id: str = ""
    type: str = "item"
    labels: _Terms | tuple[()] = ()
    descriptions: _Terms | tuple[()] = ()
    aliases: _Aliases | tuple[()] = ()
    claims: _Claims | tuple[()] = ()  # type: ignore[valid-type]
    sitelinks: dict[str, Raw] | tuple[()] = ()
    entities: "dict[str, _Record] | None" = None


_DECODER = msgspec.json.Decoder(_Record | list[_Record])


def entities_in(line: bytes | memoryview) -> list[Entity | None]:
    """The line's items, with None for each that the news never names. Raises if it is unreadable.

    A line holds one entity, or several as the API and a small array give them.
    """
    try:
        value = _DECODER.decode(line)
    except msgspec.DecodeError:  # it refuses half of a surrogate pair, which some labels have
        value = _DECODER.decode(_without_halves(bytes(line)))
    if isinstance(value, _Record):
        value = [value] if value.entities is None else [*value.entities.values()]
    if not all(each.id for each in value):
        raise ValueError("no entity")
    return [_entity(each) for each in value if each.id.startswith("Q") and each.type == "item"]


def _without_halves(line: bytes) -> bytes:
    def cleaned(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
        return {k: "" if isinstance(v, str) and not is_storable(v) else v for k, v in pairs}

    return json.dumps(json.loads(line, object_pairs_hook=cleaned)).encode()


def _entity(record: _Record) -> Entity | None:
    stated = {name: getattr(record.claims, name, ()) for name in _PROPERTIES}
    classes = _best_values(stated[INSTANCE_OF])
    if classes and NEVER_NAMED.issuperset(classes) and not stated[SUBCLASS_OF]:
        return None
    labels, aliases = record.labels or _Terms(), record.aliases or _Aliases()
    common = _name(labels.mul)
    return Entity(
        qid=record.id,
        name_en=_name(labels.en) or common,
        name_vi=_name(labels.vi) or common,
        aliases=[*filter(None, [common, *map(_name, (*aliases.en, *aliases.vi, *aliases.mul))])],
        description=_name((record.descriptions or _Terms()).en) or "",
        sitelinks=len(record.sitelinks),
        claims={name: _best_values(own) for name, own in stated.items() if own},
    )


def _name(term: _Term | None) -> str | None:
    return " ".join(term.value.split()) or None if term else None


def _best_values(statements: Any) -> list[str]:
    """The preferred statements, or else the normal ones. Those that have ended come last."""
    preferred = [each for each in statements if each.rank == "preferred"]
    best = preferred or [each for each in statements if each.rank != "deprecated"]
    best.sort(key=lambda each: _END_TIME in each.qualifiers)
    values = (_value(each.mainsnak.datavalue.value) for each in best if each.mainsnak.datavalue)
    return [*filter(None, values)]


def _value(value: dict[str, Any]) -> str | None:
    if "text" in value:
        return " ".join(value["text"].split()) if value["language"] == "en" else None
    if "time" in value:
        return str(value["time"])
    return str(value.get("id") or f"Q{value['numeric-id']}")
