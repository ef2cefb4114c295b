"""Turns the reports of one office into tenures."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from datetime import date
from itertools import zip_longest

from ..facts.claims import Says
from .report import OfficeKey, Report
from .succession import AFTERMATH, succession

# An end is a stray sentence if at least this many later stories, and twice its own, deny it.
_LEAST_DENIALS = 3
_IN_OFFICE = (Says.HOLDS, Says.APPOINTED)


@dataclass(kw_only=True)
class Tenure:
    person: str
    reports: list[Report] = field(default_factory=list)
    """In order of their days."""
    is_current: bool = False
    started: date | None = None
    ended: date | None = None


def tenures_of(office: OfficeKey, reports: Sequence[Report]) -> list[Tenure]:
    """Each person's are in order. A stray report from before a tenure belongs to none."""
    by_person = defaultdict(list)
    for each in sorted(reports, key=lambda each: (each.day, each.says, each.number)):
        by_person[each.person].append(each)
    if not office.is_single:
        return [tenure for own in by_person.values() for tenure in _own_terms(own)]
    spells = succession(reports)
    tenures = []
    for spell, successor in zip_longest(spells, spells[1:]):
        returns = (each.first for each in spells if each.person == spell.person)
        until = min((day for day in returns if day > spell.first), default=date.max)
        own = [each for each in by_person[spell.person] if spell.first <= each.day < until]
        in_office = [each for each in own if not successor or each.day <= successor.first]
        tenure = _term(in_office or own[:1])
        tenure.reports = own
        if successor:
            tenure.is_current, tenure.ended = False, tenure.ended or _dated(successor.first)
        tenures.append(tenure)
    seated = {each.person for each in spells}
    for person, own in by_person.items():
        # One who never followed anybody, and is not said to have left, was named by mistake.
        if person not in seated and any(each.says not in _IN_OFFICE for each in own):
            ends = (each.day for each in own if each.says in (Says.LEFT, Says.DIED))
            ended = _dated(next(ends, date.min))
            tenures.append(Tenure(person=person, reports=own, ended=ended))
    return tenures


def _own_terms(reports: Sequence[Report]) -> Iterator[Tenure]:
    """An appointment after a departure starts a new tenure."""
    first, left = 0, None
    for at, each in enumerate(reports):
        if each.says is Says.APPOINTED and left and each.day - left > AFTERMATH:
            yield _term(reports[first:at])
            first, left = at, None
        elif each.says is Says.LEFT:
            left = each.day
    yield _term(reports[first:])


def _term(reports: Sequence[Report]) -> Tenure:
    tenure = Tenure(person=reports[0].person, reports=list(reports))
    holding = [each for each in reports if each.says in _IN_OFFICE]
    appointed = next((each.day for each in holding if each.says is Says.APPOINTED), None)
    # A holder who is elected again did not start then.
    if appointed and appointed - holding[0].day <= AFTERMATH:
        tenure.started = _dated(appointed)
    ends = [each for each in reports if each.says not in _IN_OFFICE]
    believed = [each for each in ends if not _is_denied(each, ends, holding)]
    tenure.is_current = bool(holding) and not believed
    tenure.ended = _dated(next((e.day for e in believed if e.says is not Says.HELD), date.min))
    return tenure


def _is_denied(end: Report, ends: Sequence[Report], holding: Sequence[Report]) -> bool:
    # The news of an appointment also says what its holder leaves.
    if any(e.says is Says.APPOINTED and end.day - e.day <= AFTERMATH for e in holding):
        return end.says is not Says.DIED
    if end.says is Says.HELD:
        # `former` gives no day, so any story that is as new outweighs it.
        later = sum(each.stories for each in holding if each.day >= end.day)
        recent = sum(each.stories for each in holding if end.day - each.day <= AFTERMATH)
        return later > 0 or recent >= _LEAST_DENIALS * end.stories
    later = sum(each.stories for each in holding if each.day - end.day > AFTERMATH)
    agreeing = sum(each.stories for each in ends if each.day >= end.day)
    return later >= max(_LEAST_DENIALS, 2 * agreeing)


def _dated(day: date) -> date | None:
    return None if day == date.min else day
