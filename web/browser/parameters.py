"""What a request asks for, as typed values. A wrong one ends the request with its reason."""

from datetime import date

from flask import abort, request

from ...knowledge.facts.events import ADVERSE_TYPES, EVENT_TYPES
from ...queries.career import EventFilter, TermFilter
from ...queries.index import Index
from ...queries.news import Selection
from ...queries.paging import PAGE_SIZE, Window
from ...queries.search import Identity, identity_by_id, search
from ...text.tags import canonical_label


def text(name: str) -> str | None:
    return request.args.get(name, "").replace("\0", "").strip() or None


def label() -> str | None:
    return canonical_label(stated.upper()) if (stated := text("label")) else None


def day(name: str) -> date | None:
    try:
        return date.fromisoformat(stated) if (stated := text(name)) else None
    except ValueError:
        abort(400, f"{text(name)!r} is not a date such as 2026-03-02.")


def selection() -> Selection:
    first, last = day("from"), day("to")
    if first and last and first > last:
        first, last = last, first
    return Selection(first, last, text("lang"))


def page() -> int:
    return max(1, request.args.get("page", 1, type=int))


def window(size: int = PAGE_SIZE) -> Window:
    return Window.of_page(page(), size)


def identity(index: Index, identity_id: str) -> Identity:
    return identity_by_id(index, identity_id) or abort(
        404, "No article in the folder names this identity. Try a search for the name."
    )


def optional_identity(index: Index, name: str) -> Identity | None:
    return identity(index, stated) if (stated := text(name)) else None


def event_filter(index: Index) -> EventFilter:
    stated = (text("type") or "").lower().replace("adverse", ",".join(ADVERSE_TYPES))
    types = stated.replace(",", " ").split()
    if unknown := set(types) - {*EVENT_TYPES}:
        abort(400, f"{min(unknown)!r} is none of adverse, {', '.join(EVENT_TYPES)}.")
    named = [own] if (own := optional_identity(index, "identity")) else None
    if not named and (typed := text("name")):
        named = search(index, typed).best
    return EventFilter(identities=named, types=types, selection=selection())


def term_filter(index: Index, office_id: str | None = None) -> TermFilter:
    if (status := text("status")) not in (None, "current", "former"):
        abort(400, "The status is either current or former.")
    return TermFilter(
        identity=optional_identity(index, "identity"),
        office_id=office_id or text("office"),
        office_words=text("q"),
        status=status,
        on=day("on"),
    )
