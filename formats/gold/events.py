"""Gold for events."""

from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from ...text.records import Document
from .statements import Range, Record, document_of, first_keys, items_of, range_in, read_records


class GoldEvent(NamedTuple):
    type: str
    subject: Range


@dataclass(frozen=True, slots=True, kw_only=True)
class EventsGold:
    document: Document
    events: list[GoldEvent]


def has_events(path: Path) -> bool:
    return {"text", "events"} <= first_keys(path)


def read_events(path: Path) -> list[EventsGold]:
    return read_records(path, _gold)


def _gold(record: Record, name: str) -> EventsGold:
    document = document_of(record, name)
    events = (
        GoldEvent(item["type"].strip().lower(), range_in(document.text, item["subject"]))
        for item in items_of(record, "events")
    )
    return EventsGold(document=document, events=list(dict.fromkeys(events)))
