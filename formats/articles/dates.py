"""Publication dates as feeds, databases and spreadsheets write them."""

import re
from datetime import UTC, date, datetime, time, timedelta, tzinfo
from typing import Any
from zoneinfo import ZoneInfo

from dateutil import parser, tz

from ...text.normalize import strip_diacritics

# .NET writes a Unix time as `/Date(1710381600000+0700)/`, where the offset does not move it.
_NUMBER = re.compile(r"(\d+(?:\.\d+)?)|/Date\((\d+)(?:[+-]\d{4})?\)/")
_DAY_AND_MONTH = re.compile(
    r"(?<![\d/.:+-])(\d\d?)(?:\s?([/.-])\s?|\s+(?=\d\d?,?\s+\d{4}))(\d\d?)"
    r"(?(2)\s?\2\s?|,?\s+)(\d{4}|\d\d)(?!\d)"
)
# Without its diacritics, `thứ 7` could open `Thu 7 Mar`.
_VI_WEEKDAY = (
    r"\b(?:thu\s+(?:hai|ba|tu|nam|sau|bay|[2-7](?=,|\s+(?:-|ngay|\d\d?[/.:h-])))|chu\s+nhat"
    r"|(?:t[2-7]|cn)(?=,))\b,?"
)
_VIETNAMESE = re.compile(rf"{_VI_WEEKDAY}|\b(?:ngay|luc|cap nhat)\b", re.IGNORECASE)
_WEEKDAYS = "mon tue wed thu fri sat sun".split()
_WEEKDAY = re.compile(rf"\b({'|'.join(_WEEKDAYS)})[a-z]*\b", re.IGNORECASE)
_VI_MONTHS = [*"mot hai ba tu nam sau bay tam chin muoi".split(), "muoi mot", "muoi hai"]
_REWRITES = [
    (
        r"^(?:(?:last |first )?(?:published|posted|updated)|cap nhat|(?:ngay )?dang|xuat ban)\b:?",
        "",
    ),
    # JavaScript and Java put the zone's name after its offset.
    (r"(?<=\d{4}) \([a-z ]+ time\)$|(?<=:\d\d)\[[\w/]+\]$", ""),
    (_VI_WEEKDAY, ""),
    *[(rf"\bthang {name}\b", f"thang {n}") for n, name in [*enumerate(_VI_MONTHS, 1)][::-1]],
    (r"\bthang (\d\d?) (\d\d?), (\d{4})", r"\3-\1-\2"),
    (r"(?:ngay\s+)?(\d\d?)\s+(?:thang|thg)\s+(\d\d?),?\s+(?:nam\s+)?(\d{4})", r"\3-\2-\1"),
    (r"\b(?:ngay|luc)\b:?|[()|]|\s[-–]\s", " "),
    (r"\b(\d\d?)(?:h| gio )(\d\d)\b(?: phut)?", r"\1:\2"),
    (r"\b([ap])\.m\.", r"\1m"),
    # dateutil reads GMT+7 the POSIX way, as seven hours behind.
    (r"\b(?:GMT|UTC)\s*([+-])(\d\d?)(?::?(\d\d))?\b", r"\1\2:\3"),
    (r"([+-]\d\d?):(?!\d)", r"\1:00"),
    (r"\b(?:SA|sang)\b", "AM"),
    (r"\b(?:CH|chieu|toi)\b", "PM"),
    (r"(?<![\d:])((?:1[3-9]|2[0-3]):\d\d(?::\d\d)?)\s*PM\b", r"\1"),
]
_ZONE_HOURS = {
    "UTC": 0,
    "UT": 0,
    "GMT": 0,
    "Z": 0,
    "ICT": 7,
    "BST": 1,
    "CET": 1,
    "CEST": 2,
    **dict.fromkeys(["MET", "MEZ", "WEST", "WAT"], 1),
    **dict.fromkeys(["MEST", "MESZ", "EET", "SAST", "CAT"], 2),
    **dict.fromkeys(["EEST", "MSK", "EAT"], 3),
    **dict.fromkeys(["MYT", "PHT", "AWST"], 8),
    "WET": 0,
    "WIB": 7,
    "NZST": 12,
    "NZDT": 13,
    "HST": -10,
    "JST": 9,
    "EST": -5,
    "EDT": -4,
    "CDT": -5,
    "MST": -7,
    "MDT": -6,
    "PST": -8,
    "PDT": -7,
    "SGT": 8,
    "HKT": 8,
    "KST": 9,
    "AEST": 10,
    "AEDT": 11,
}
_ZONE_PLACES = {
    "ET": "America/New_York",
    "CT": "America/Chicago",
    "MT": "America/Denver",
    "PT": "America/Los_Angeles",
}
# Spark refuses a time from before the Gregorian calendar, and no newspaper is older.
_FIRST_YEAR = 1583
_SPREADSHEET_EPOCH = datetime(1899, 12, 30)


def parse_date(
    value: Any, order: str | None = None, timezone: str = "UTC", *, keeps_zone: bool = False
) -> datetime:
    """The moment in UTC. `order`, `dmy` or `mdy`, settles `01/02/2024`; nothing is guessed."""
    if isinstance(value, dict) and len(value) == 1:  # MongoDB's {"$date": ...}
        value = next(iter(value.values()))
    try:
        moment = _parse(value, order)
        if moment.tzinfo is None:
            moment = moment.replace(tzinfo=ZoneInfo(timezone))
        if moment.year < _FIRST_YEAR:
            raise ValueError(value)
        return moment if keeps_zone else moment.astimezone(UTC)
    except AmbiguousDate:
        raise AmbiguousDate(
            f"the date {value!r} could be day or month first; give --date-order dmy or mdy"
        ) from None
    except (ValueError, ArithmeticError, OSError):
        raise ValueError(f"{str(value)[:60]!r} is not a whole date that can be read") from None


class AmbiguousDate(ValueError):
    """The day and the month could be either way round."""


def _parse(value: Any, order: str | None) -> datetime:
    if isinstance(value, datetime):
        return value
    if isinstance(value, date):
        return datetime.combine(value, time())
    text = str(value).strip()
    if len(text) > 100:
        raise ValueError(text)
    if number := _NUMBER.fullmatch(text):
        return _from_number(number[1] or number[2])
    try:
        return datetime.fromisoformat(text)
    except ValueError:
        text = strip_diacritics(text)
    if order is None and _VIETNAMESE.search(text):
        order = "dmy"
    for pattern, replacement in _REWRITES:
        text = re.sub(pattern, replacement, text, flags=re.IGNORECASE)
    text = _DAY_AND_MONTH.sub(lambda match: _year_first(match, order), text)
    # dateutil fills what is missing from a default, so two defaults show an incomplete date.
    first, second = (
        parser.parse(text, default=default, tzinfos=_zone)
        for default in (datetime(2000, 1, 1), datetime(2004, 3, 3))
    )
    if first != second:
        raise ValueError(text)
    return first


def _from_number(text: str) -> datetime:
    number = float(text)
    if re.fullmatch(r"(?:19|20)\d{6}(?:\d{6})?", text):
        return datetime.strptime(text.ljust(14, "0"), "%Y%m%d%H%M%S")
    if 20_000 <= number < 80_000:
        return _SPREADSHEET_EPOCH + timedelta(seconds=round(number * 86_400))
    for per_second in (1, 10**3, 10**6, 10**9):
        if 1e8 <= number / per_second < 5e9:
            return datetime.fromtimestamp(number / per_second, UTC)
    raise ValueError(text)


def _year_first(match: re.Match[str], order: str | None) -> str:
    first, second = int(match[1]), int(match[3])
    year = datetime.strptime(match[4], "%Y" if match[4][2:] else "%y").year
    if order is None and first != second and max(first, second) <= 12:
        order = _order_by_weekday(match.string, year, first, second)
    day_first = order == "dmy" or (order is None and first > 12)
    day, month = (first, second) if day_first else (second, first)
    return date(year, month, day).isoformat()


def _order_by_weekday(text: str, year: int, first: int, second: int) -> str:
    """The one order in which the date falls on the weekday that stands beside it."""
    stated = _WEEKDAY.search(text)
    weekday = stated and _WEEKDAYS.index(stated[1].lower())
    days = {"dmy": date(year, second, first), "mdy": date(year, first, second)}
    fitting = [order for order, day in days.items() if day.weekday() == weekday]
    if len(fitting) != 1:
        raise AmbiguousDate
    return fitting[0]


def _zone(name: str | None, offset: int | None) -> tzinfo | None:
    if offset is not None:
        return tz.tzoffset(name, offset)
    if name is None:
        return None
    if name in _ZONE_PLACES:
        return ZoneInfo(_ZONE_PLACES[name])
    if name not in _ZONE_HOURS:
        raise ValueError(name)
    return tz.tzoffset(name, _ZONE_HOURS[name] * 3600)
