"""The day on which an event happened, counted from its article's date."""

import re
from collections.abc import Iterator
from datetime import date, datetime, timedelta

from ....text.normalize import normalize
from ...patterns import find_times
from ..phrases import Clause, Phrase
from ..phrases.kinds import Kind, pattern
from .cues import list_pattern

# Vietnamese news is dated in Vietnam.
_UTC_OFFSETS = {"vi": timedelta(hours=7)}
# A day without a year that is this near ahead is yet to come. One further off is last year's.
_AHEAD = timedelta(days=60)
_MAY_HAVE_TIME = re.compile(r"\d|day\b|Chủ nhật|hứ [HBTNS]")
_TIME_OF_DAY = re.compile(r"(?i:(?:rạng )?(?:sáng|trưa|chiều|tối|đêm|hôm)(?: nay| qua)?,? \(?)$")
_DAY = re.compile(r"(\d{4}|XXXX)-(\d\d)-(\d\d)")
_WEEKDAY = re.compile(r"XXXX-WXX-(\d)")
# A day on the far side of these is that of something else.
_OTHER_CLAUSE = pattern("[SAY OPENER CONJUNCTION WHO COLON TIME]")
_OF_SAYING = pattern("[SAY OPENER] PREPOSITION? $")
_BRACKETS = pattern("OPEN [^OPEN CLOSE]* CLOSE")
_MOST_BEFORE, _MOST_AFTER = 40, 16


def time_phrases(text: str, start: int, end: int, lang: str) -> Iterator[tuple[Phrase, str]]:
    """The dates in `text[start:end]`, each with its value, or with how many days ago it is."""
    sentence = text[start:end]
    taken = 0
    for each in find_times(sentence, lang) if _MAY_HAVE_TIME.search(sentence) else ():
        if each.value and not each.value.startswith("T"):
            lead = _TIME_OF_DAY.search(sentence, taken, each.start)
            first = lead.start() if lead else each.start
            yield Phrase(Kind.TIME, start + first, start + each.end), each.value
            taken = each.end
    view = normalize(sentence)
    for days, name in enumerate(("today", "yesterday")):
        for found in list_pattern(lang, name).finditer(view.text.lower()):
            (first,), (last,) = view.original_ranges([found.start()], [found.end()])
            yield Phrase(Kind.TIME, start + first, start + last), str(-days)


def time_of(clause: Clause, first: int, last: int) -> Phrase | None:
    """The date that belongs to the verbs from the phrase `first` to the phrase `last`."""
    # A date in brackets is one of birth.
    kinds = _BRACKETS.sub(lambda found: Kind.MARK * len(found[0]), clause.kinds)
    before = kinds.rfind(Kind.TIME, max(0, first - _MOST_BEFORE), last)
    after = kinds.find(Kind.TIME, last, last + _MOST_AFTER)
    if before >= 0 and not _OTHER_CLAUSE.search(kinds, before + 1, first):
        is_of_saying = _OF_SAYING.search(kinds, max(0, before - 2), before)
        if not is_of_saying and kinds[before - 1 : before] != Kind.VERB:
            return clause.phrases[before]
    between = kinds[last + 1 : after]
    is_near = not _OTHER_CLAUSE.search(between) and set(between).isdisjoint([Kind.VERB, Kind.EVENT])
    return clause.phrases[after] if after >= 0 and is_near else None


def local_day(published: datetime | None, lang: str | None) -> date | None:
    return (published + _UTC_OFFSETS.get(lang or "", timedelta())).date() if published else None


def day_of(value: str, today: date | None) -> date | None:
    """None if the value is no single day, or needs an article's date and there is none."""
    stated, weekday = _DAY.fullmatch(value), _WEEKDAY.fullmatch(value)
    if stated and stated[1].isdigit():
        return date.fromisoformat(value)
    if not today:
        return None
    if weekday:
        return today - timedelta(days=(today.isoweekday() - int(weekday[1])) % 7)
    if not stated:
        return today + timedelta(days=int(value)) if value in ("0", "-1") else None
    for year in (today.year + 1, today.year, today.year - 1):
        try:
            day = date(year, int(stated[2]), int(stated[3]))
        except ValueError:  # 29 February
            continue
        if day <= today + _AHEAD:
            return day
    return None
