"""A list of names to screen, as compliance desks keep them."""

import re
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any, NamedTuple

from ..text.errors import UsageError, describe
from .articles.fields import as_text, field_key, is_storable
from .sheets import AS_UTF8, read_sheet, unguarded

MOST_NAMES = 100_000
_LONGEST_NAME = 300
_COLUMNS = {
    "name": "name fullname hoten hovaten ten entityname partyname customername tenkhachhang names",
    "born": "born yearofbirth birthyear yob dateofbirth birthdate dob namsinh ngaysinh year",
    "organisation": "organisation organization company employer org tochuc congty donvi coquan",
}
_YEAR = re.compile(r"(?<!\d)(?:18|19|20)\d\d(?=\D|$|\d{4}$)")
_NO_HEADER = "no header row has the column `name`"


class Listed(NamedTuple):
    name: str
    """As it was typed."""
    born: int | None = None
    organisation: str | None = None


def read_watchlist(path: Path) -> list[Listed]:
    """Each different row once, in order. A row that cannot be read is an error."""
    listed = list(dict.fromkeys(_rows(path)))
    if not listed:
        raise UsageError(f"{path} lists no name")
    return listed


def as_listed(cells: Mapping[str, Any]) -> Listed | None:
    """None for an empty row. Raises ValueError."""
    given = {field_key(column): as_text(cell) for column, cell in cells.items()}
    name, born, organisation = (
        next(filter(None, map(given.get, names.split())), None) for names in _COLUMNS.values()
    )
    if not name:
        return None
    if not is_storable(name + (organisation or "")):
        raise ValueError(f"not UTF-8 text{AS_UTF8}")
    if re.search(r"\w\?+\w|\ufffd", name):
        raise ValueError(f"letters of {name[:40]!r} were lost when it was saved{AS_UTF8}")
    if len(name) > _LONGEST_NAME:
        raise ValueError(f"a name has {_LONGEST_NAME} characters at most")
    year = _YEAR.search(born or "")
    if born and not year and any(map(str.isdigit, born)):
        raise ValueError(f"{born[:40]!r} holds no year of birth with four digits")
    return Listed(unguarded(name), int(year[0]) if year else None, organisation)


def _rows(path: Path) -> Iterator[Listed]:
    place = str(path)
    try:
        for count, record in enumerate(read_sheet(path, _COLUMNS["name"].split(), _NO_HEADER)):
            place = f"{path}:{record.position}"
            if count >= MOST_NAMES or record.fields is None:
                raise ValueError(record.error or f"a list has {MOST_NAMES:,} names at most")
            if listed := as_listed(record.fields):
                yield listed
            place = str(path)
    except Exception as error:  # the decoder and the parser have their own types
        cause = str(error) if type(error) is ValueError else describe(error)
        raise UsageError(f"{place}: {cause}") from error
