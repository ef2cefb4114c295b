"""What an article is about, and what a person does, as far as that tells namesakes apart."""

import re
from collections import Counter, defaultdict
from functools import lru_cache
from typing import NamedTuple

from ..text.normalize import normalize
from ..text.records import FIELDS, Document
from .languages import any_of, classes, words

_SPORTS = classes("topics", "sports")
_TOPICS = classes("topics", "topics") | dict.fromkeys(_SPORTS, "sport")
_OCCUPATIONS = classes("topics", "occupations")
_EMPLOYERS = classes("topics", "employers")
_ANY_SPORT = "any"
TEAM_SPORTS = frozenset(_SPORTS.values()) - {"tennis", "golf", "other", _ANY_SPORT}

_TOPIC_WORD = re.compile(rf"\b{any_of(_TOPICS)}\b")
_OCCUPATION = re.compile(rf"\b{any_of(_OCCUPATIONS)}\b")
_TITLE_AT_END = re.compile(rf"\b({any_of(_OCCUPATIONS)})(?=\.?(?: [\w-]+){{0,2}} $)")
_TITLE_CHARS = 45
_EMPLOYER = {
    kind: re.compile(rf"\b{any_of(words('topics', 'employers', kind))}\b")
    for kind in dict.fromkeys(_EMPLOYERS.values())
}
_OPENING_CHARS = 300
_READ_CHARS = 2500


class Subject(NamedTuple):
    topic: str | None
    """The one whose words clearly prevail: `sport`, `business`, `arts`, `crime` and so on."""
    sport: str | None
    """The one that the article names in its opening, or several times further on."""


def opening_of(document: Document) -> str:
    fields = (getattr(document, field) for field in FIELDS)
    return normalize("\n".join(text[:_READ_CHARS] for text in fields if text)).text


@lru_cache(maxsize=4)
def subject_of(opening: str) -> Subject:
    sports: Counter[str] = Counter()
    seen: dict[str, Counter[str]] = defaultdict(Counter)
    for match in _TOPIC_WORD.finditer(opening[:_READ_CHARS].lower()):
        seen[_TOPICS[match[0]]][match[0]] += 1
        if match[0] in _SPORTS:
            sports[_SPORTS[match[0]]] += 2 if match.start() < _OPENING_CHARS else 1
    ranked = sorted(((len(found), topic) for topic, found in seen.items()), reverse=True)
    (best, topic), (second, _), *_ = [*ranked, (0, ""), (0, "")]
    is_brief = len(opening) < 2 * _OPENING_CHARS
    is_clear = best >= max(1 if is_brief else 2, 2 * second + 1)
    # A report on drugs may name footballers in passing.
    is_aside = any(each.total() > 3 * seen["sport"].total() for each in [*seen.values()])
    return Subject(topic if is_clear else None, None if is_aside else _sport(sports, is_brief))


def _sport(votes: Counter[str], is_brief: bool) -> str | None:
    shared = votes.pop(_ANY_SPORT, 0)
    if not votes:
        return "football" if shared >= 2 and is_brief else None
    sport, count = votes.most_common(1)[0]
    return sport if count + shared >= 2 else None


def occupations_in(lower_words: str) -> set[str]:
    return {_OCCUPATIONS[word] for word in _OCCUPATION.findall(lower_words)}


def occupation_before(lower_words: str) -> set[str]:
    """That of the title with which the words end: `tiền đạo`, `ca sĩ trẻ`."""
    return {_OCCUPATIONS[found[1]] for found in _TITLE_AT_END.finditer(lower_words[-_TITLE_CHARS:])}


def occupation_at(employer: str) -> str | None:
    """By the words of an organisation's name. People chair a `society` beside their work."""
    return next((kind for kind, found in _EMPLOYER.items() if found.search(employer)), None)
