"""Labels, languages, counts and dates in words."""

from collections.abc import Callable
from datetime import date
from typing import Any

from ...queries.career import Term

_LABELS = {"PER": "person", "ORG": "organisation", "LOC": "place", "MISC": "thing"}
_LANGUAGES = {"vi": "Vietnamese", "en": "English", "zh": "Chinese"}
_PLURALS = {"story": "stories", "person": "people"}
_EVIDENCE = {
    "link": "the same item of a knowledge base",
    "name": "the name alone",
    "wording": "the wording around the name",
    "employer": "the same employer",
    "post": "the same post",
    "place": "the same place",
    "people": "the people named beside",
    "names": "other names in the articles",
    "age": "the same age",
    "date": "the same week",
    "occupation": "the same occupation",
    "correction": "an editor",
}
_PREPOSITIONS = {"met": "", "acquired": "", "left": "", "signed": "with", "appointed": "to"}


def label_name(label: str) -> str:
    return _LABELS.get(label, label)


def language_name(lang: str) -> str:
    return _LANGUAGES.get(lang, lang)


def label_plural(label: str) -> str:
    return _plural(_LABELS[label]).capitalize() if label in _LABELS else label


def count(number: int, noun: str) -> str:
    return f"{number:,} {noun if number == 1 else _plural(noun)}"


def _plural(noun: str) -> str:
    return _PLURALS.get(noun, f"{noun}s")


def day(moment: date | None) -> str:
    return f"{moment.day} {moment:%b} {moment.year}" if moment else ""


def period(first: date | None, last: date | None) -> str:
    if first and last:
        return " to ".join(dict.fromkeys([day(first), day(last)]))
    return f"from {day(first)}" if first else f"until {day(last)}" if last else ""


def evidence_name(joined_by: str) -> str:
    return _EVIDENCE.get(joined_by, joined_by)


def preposition(event_type: str) -> str:
    """What stands before an event's object."""
    return _PREPOSITIONS.get(event_type, "by")


def term_period(term: Term) -> str:
    """A day that no report of a change gives is marked as only seen."""
    if not (term.started or term.ended):
        seen = period(term.first_seen, term.last_seen)
        return f"seen {seen}" if seen else "no date"
    if not term.started:
        return f"until {day(term.ended)}"
    if term.ended:
        return period(term.started, term.ended)
    return f"{'since' if term.status == 'current' else 'from'} {day(term.started)}"


FILTERS: tuple[Callable[..., Any], ...] = (
    *(label_name, label_plural, language_name, evidence_name, preposition),
    *(count, day, term_period),
)
