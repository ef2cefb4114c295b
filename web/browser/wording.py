"""Labels, languages, counts and dates in words."""

from datetime import date

_LABELS = {"PER": "person", "ORG": "organisation", "LOC": "place", "MISC": "thing"}
_LANGUAGES = {"vi": "Vietnamese", "en": "English", "zh": "Chinese"}
_PLURALS = {"story": "stories", "person": "people"}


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
