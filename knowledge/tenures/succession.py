"""Who held an office that has one holder, day by day.

Of all the orders of succession, it takes the one that agrees with most stories, less a cost for
each change of holder. So a stray sentence unseats nobody whom later stories still name.
"""

from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Sequence
from datetime import date, timedelta
from math import sqrt
from typing import NamedTuple

from ..facts.claims import Says
from .report import Report

# The news of a change goes on using the old title for this long.
AFTERMATH = timedelta(days=7)
# In stories that name the holder.
_WEIGHTS = {Says.HOLDS: 1.0, Says.APPOINTED: 3.0, Says.HELD: -1.0}
_LEAST_COST = 0.6
# Added for each recent story that names the holder who would go.
_COST_PER_STORY, _MOST_COST = 0.25, 2.6
_RECENT = timedelta(days=45)
# Added for a return that no story reports.
_RETURN_COST = 1.5


class Spell(NamedTuple):
    person: str
    first: date


def succession(reports: Sequence[Report]) -> list[Spell]:
    """Each holder with the first day on which the stories have them in office."""
    days: dict[date, Counter[tuple[str, Says]]] = defaultdict(Counter)
    appointments = sorted(
        (each.day, each.person) for each in reports if each.says is Says.APPOINTED
    )
    for each in reports:
        days[_day_in_office(each, appointments)][each.person, each.says] += each.stories
    # For each person, the best score and order that end with them in office.
    best: dict[str, tuple[float, tuple[Spell, ...]]] = {}
    named: dict[str, list[tuple[date, int]]] = defaultdict(list)
    for day, stories in sorted(days.items()):
        claimed = {person for person, says in stories if says in (Says.HOLDS, Says.APPOINTED)}
        leaving = [
            (score - _cost(named[person], day, stories[person, Says.LEFT]), person, spells)
            for person, (score, spells) in best.items()
        ]
        for person in sorted(claimed):
            options = [best[person]] if person in best else []
            others = [each for each in leaving if each[1] != person]
            score, _, spells = max(others, default=(0.0, "", ()))
            is_return = any(each.person == person for each in spells)
            score -= _RETURN_COST * (is_return and not stories[person, Says.APPOINTED])
            # Whoever is first in office follows nobody, and costs nothing.
            options += [(score, (*spells, Spell(person, day))), (0.0, (Spell(person, day),))]
            best[person] = max(options, key=lambda each: each[0])
            named[person] = [*named[person][-15:], (day, stories[person, Says.HOLDS])]
        for (person, says), count in sorted(stories.items()):
            if person in best:
                # Many stories of one day often repeat one source.
                gain = _WEIGHTS.get(says, 0.0) * sqrt(count)
                best[person] = best[person][0] + gain, best[person][1]
    return list(max(best.values(), default=(0.0, ()))[1])


def _day_in_office(report: Report, appointments: Sequence[tuple[date, str]]) -> date:
    """Just after a change, a story that names another holder means the one who went."""
    before = bisect_right(appointments, report.day, key=lambda each: each[0])
    if report.says is Says.HOLDS and before:
        day, person = appointments[before - 1]
        if person != report.person and report.day - day <= AFTERMATH and day > date.min:
            return day - timedelta(days=1)
    return report.day


def _cost(named: Sequence[tuple[date, int]], day: date, departures: int) -> float:
    recent = 0 if departures else sum(count for own, count in named if day - own <= _RECENT)
    return min(_MOST_COST, _LEAST_COST + _COST_PER_STORY * recent)
