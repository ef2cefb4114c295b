"""Gives each of one person's reports its office, where the article left that out."""

from collections import Counter
from collections.abc import Iterator, Sequence
from datetime import timedelta

from ..facts.claims import Says
from .report import OfficeKey, Report

# A bare title is that of an office which the person is said to hold within this time.
_NEAR = timedelta(days=200)
# In the news of a firm or a club, these are no offices of state.
_ALSO_PRIVATE = ("president", "vice president")
# A stated owner this many times rarer than the person's usual one is a misreading.
_RARER_OWNER = 5


def seat_reports(reports: Sequence[Report]) -> Iterator[tuple[OfficeKey, Report]]:
    """For all the reports of one person. Those that fit no office are left out."""
    stated = [each for each in reports if each.role and each.owner]
    countries = _countries(reports)
    seated = []
    for report in (each for each in reports if each.role):
        if report.is_national:
            owner = countries.get((report.role, report.owner))
        else:
            owner = report.owner or _nearest_owner(report, stated)
        is_stateless = report.is_national and report.role not in _ALSO_PRIVATE
        if owner or is_stateless:
            key = OfficeKey(report.role or "", owner or "", report.is_single and bool(owner))
            seated.append((key, report))
    yield from seated
    for report in (each for each in reports if not each.role):
        held: Counter[OfficeKey] = Counter()
        for key, other in seated:
            is_recent = report.says is Says.DIED or abs(other.day - report.day) <= _NEAR
            if other.says in (Says.HOLDS, Says.APPOINTED, Says.LEFT) and is_recent:
                held[key] += other.stories
        # Who resigns, with no word of from what, leaves the office for which they are known.
        ranked = sorted(held, key=lambda key: (-held[key], key))
        yield from ((key, report) for key in (ranked if report.says is Says.DIED else ranked[:1]))


def _countries(reports: Sequence[Report]) -> dict[tuple[str | None, str | None], str]:
    """The country for each national role and stated owner. Nobody serves two countries."""
    national = [each for each in reports if each.is_national]
    stated: Counter[str] = Counter()
    homes: Counter[str] = Counter()
    for each in national:
        if each.owner or each.home:
            (stated if each.owner else homes)[each.owner or each.home or ""] += each.stories
    # One story that names a country outweighs many that only have a name from it.
    weights = {own: _RARER_OWNER * stated[own] + homes[own] for own in sorted({*stated, *homes})}
    usual = max(weights, key=weights.__getitem__, default=None)
    return {(each.role, each.owner): usual for each in national if usual}


def _nearest_owner(report: Report, stated: Sequence[Report]) -> str | None:
    same = (each for each in stated if each.role == report.role)
    near = [(abs(each.day - report.day), -each.stories, each.owner or "") for each in same]
    distance, _, owner = min(near, default=(timedelta.max, 0, ""))
    # An appointment is to a new office, unless the same news names it.
    reach = timedelta(days=2) if report.says is Says.APPOINTED else _NEAR
    return owner if distance <= reach else None
