"""The bars of a profile's chart over time."""

from collections import Counter
from collections.abc import Mapping
from datetime import date
from typing import NamedTuple

_LEAST_BARS = 12
_MOST_BARS = 110


class Bar(NamedTuple):
    first_day: date
    last_day: date
    stories: int


class Chart(NamedTuple):
    weeks_in_a_bar: int
    bars: list[Bar]
    """Evenly spaced, so some are empty."""


def chart_of(weeks: Mapping[date, int]) -> Chart:
    """From the stories of each week, by its Monday. A long span has several weeks in a bar."""
    if not weeks:
        return Chart(1, [])
    end = max(weeks).toordinal() + 7
    span = (end - min(weeks).toordinal()) // 7
    width = -(-span // _MOST_BARS)
    stories: Counter[int] = Counter()
    for monday, number in weeks.items():
        stories[(end - 1 - monday.toordinal()) // (7 * width)] += number
    bars = []
    for back in reversed(range(max(_LEAST_BARS, max(stories) + 1))):
        last = end - 1 - back * 7 * width
        bars.append(Bar(_date(last + 1 - 7 * width), _date(last), stories[back]))
    return Chart(width, bars)


def _date(ordinal: int) -> date:
    return date.fromordinal(min(max(ordinal, 1), date.max.toordinal()))
