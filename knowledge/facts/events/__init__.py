"""What has happened to whom."""

import re
from collections.abc import Iterator, Sequence
from datetime import timedelta

from ....text.normalize import normalize
from ...languages import LANGUAGES
from ...tagged import SentenceRange, TaggedDocument
from ..phrases import Phrase, names_by_sentence, read_clause
from .cues import list_pattern, load_cues
from .days import day_of, local_day, time_of, time_phrases
from .event import ADVERSE_TYPES, EVENT_TYPES, Event
from .reading import read_events

__all__ = ["ADVERSE_TYPES", "EVENT_TYPES", "Event", "find_events"]

# A digest puts several headlines in one line. A question states nothing, but what stands before
# its colon does.
_STATEMENT = re.compile(r"[^|;?:]+:(?=[^|;?]*\?)|[^|;?]+[|;?]?")
# A longer sentence is a list or a table, and no report.
_LONGEST_SENTENCE = 1500
# An article's news stands in its title, its lead, or its first sentences.
_OPENING_SENTENCES = 3
_RECENT = timedelta(days=7)
# An article may be dated in another time zone than its event.
_TOMORROW = timedelta(days=1)


def find_events(tagged: TaggedDocument) -> list[Event[int]]:
    """The events that the document reports, in reading order."""
    lang = tagged.document.lang
    if lang not in LANGUAGES:
        return []
    names = names_by_sentence(tagged)
    found: dict[tuple[object, ...], Event[int]] = {}
    for sentence in tagged.sentences:
        own = names.get((sentence.field, sentence.sentence_index))
        if own and sentence.end_char - sentence.start_char < _LONGEST_SENTENCE:
            for event in _in_sentence(tagged, sentence, own, lang):
                partner = event.object if event.type in ("met", "signed", "acquired") else None
                found.setdefault((event.type, event.subject, partner), event)
    return list(found.values())


def _in_sentence(
    tagged: TaggedDocument, sentence: SentenceRange, names: Sequence[Phrase], lang: str
) -> Iterator[Event[int]]:
    text, cues = getattr(tagged.document, sentence.field), load_cues(lang)
    today = local_day(tagged.document.published, lang)
    is_headline = sentence.field == "title" or text[sentence.end_char - 1] not in '.!”"'
    is_opening = sentence.field != "text" or sentence.sentence_index < _OPENING_SENTENCES
    for statement in _STATEMENT.finditer(text, sentence.start_char, sentence.end_char):
        start, end = statement.span()
        lower = normalize(statement[0]).text.lower()
        own = [each for each in names if start <= each.start and each.end <= end]
        if not own or statement[0].endswith("?") or not cues.any_cue.search(lower):
            continue
        times = {each.start: (each, value) for each, value in time_phrases(text, start, end, lang)}
        known = sorted([*own, *(each for each, _ in times.values())], key=lambda each: each.start)
        clause = read_clause(text, start, end, known, cues.lexicon)
        for reading in read_events(clause, cues, lang, is_headline=is_headline):
            cue, time = clause.phrases[reading.cue], time_of(clause, reading.start, reading.cue)
            value = times[time.start][1] if time and time.start in times else None
            day = day_of(value, today) if value else None
            if day and today and day > today + _TOMORROW:
                continue
            said = normalize(text[start : cue.start]).text.lower()
            is_earlier = value is not None or list_pattern(lang, "earlier").search(said)
            yield Event(
                field=sentence.field,
                sentence_index=sentence.sentence_index,
                type=reading.type,
                start_char=cue.start,
                end_char=cue.end,
                subject=clause.phrases[reading.subject.name].ref,
                object=clause.phrases[reading.object.name].ref if reading.object else None,
                happened=day,
                is_news=today - day <= _RECENT if day and today else is_opening and not is_earlier,
            )
