"""Reduces a block of the dump to the few rows that may be needed. Worker processes run this."""

import json
from dataclasses import dataclass, field

from . import dump
from .dump import Entity, entities_in


@dataclass
class DumpTally:
    lines: int = 0
    entities: int = 0
    unreadable: int = 0
    first_unreadable: int | None = None
    is_unfinished: bool | None = None
    """Whether the array was opened and never closed. None while no bracket has been seen."""

    def add(self, later: "DumpTally") -> None:
        if later.first_unreadable and not self.first_unreadable:
            self.first_unreadable = self.lines + later.first_unreadable
        self.lines += later.lines
        self.entities += later.entities
        self.unreadable += later.unreadable
        if later.is_unfinished is not None:
            self.is_unfinished = later.is_unfinished


@dataclass
class Sifted:
    classes: list[tuple[str, str, str]] = field(default_factory=list)
    """The id, name and parents of each."""
    waiting: list[tuple[str]] = field(default_factory=list)
    """The entities that may be wanted, as JSON."""
    tally: DumpTally = field(default_factory=DumpTally)


def sift(block: bytes, min_sitelinks: int) -> Sifted:
    """Properties, lexemes and lines that cannot be read are passed over."""
    sifted = Sifted()
    tally = sifted.tally
    for tally.lines, line in enumerate(block.removesuffix(b"\n").split(b"\n"), 1):
        content = line.removeprefix(b"\xef\xbb\xbf").strip(b" \t\r,")
        if content in (b"[", b"]"):
            tally.is_unfinished = content == b"["
            continue
        try:
            entities = entities_in(content) if content else []
        except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
            tally.unreadable += 1
            tally.first_unreadable = tally.first_unreadable or tally.lines
            continue
        tally.entities += len(entities)
        for entity in filter(None, entities):
            if dump.SUBCLASS_OF in entity.claims and entity.name_en:
                parents = " ".join(entity.claims[dump.SUBCLASS_OF])
                sifted.classes.append((entity.qid, entity.name_en, parents))
            if _is_wanted(entity, min_sitelinks):
                sifted.waiting.append((json.dumps(entity),))
    return sifted


def _is_wanted(entity: Entity, min_sitelinks: int) -> bool:
    name = entity.name_en or entity.name_vi
    is_thing = dump.INSTANCE_OF in entity.claims
    return bool(name) and is_thing and entity.sitelinks >= min_sitelinks
