"""CSV and TSV as spreadsheets save them. A row's position is the line that it starts on."""

import csv
import re
from collections import Counter, deque
from collections.abc import Collection, Iterator
from contextlib import suppress
from itertools import islice, zip_longest
from typing import IO, NamedTuple

from .raw import (
    MAX_RECORD_CHARS,
    TOO_LONG,
    DamagedFile,
    ReadOptions,
    Record,
    bounded_lines,
    open_text,
)
from .roles import find_field
from .tables import (
    HEADER_SEARCH_ROWS,
    NO_HEADER,
    Columns,
    article_columns,
    column_names,
    find_header,
    is_stray_row,
    with_lists,
)

_DELIMITERS = ",\t;|"
# In a file of one column, no character separates cells.
_NO_DELIMITER = "\uffff"
_UNPAIRED = "the row's quotes do not pair up"
_ABOVE_HEADER = "the row stands above the header"
_DIGITS = re.compile(r"\d+")


class _Layout(NamedTuple):
    header_line: int
    """0 if there is no header."""
    delimiter: str
    header: list[str]


class _Row(NamedTuple):
    position: int
    cells: list[str]
    error: str | None = None
    raw: str = ""
    is_remnant: bool = False
    """Whether this seems to be the rest of the broken row before it."""


def read_delimited(stream: IO[bytes], options: ReadOptions) -> Iterator[Record]:
    seen: dict[str, str] = {}
    for names, row in _rows(stream, options, article_columns(options), NO_HEADER):
        if row.error:
            seen = (seen if row.is_remnant else None) or _id_of_broken(row, names, options)
            yield Record(row.position, seen, row.error, row.raw)
        else:
            yield Record(row.position, with_lists(_named(row, names), options))


def read_rows(
    stream: IO[bytes], options: ReadOptions, wanted: Collection[str], complaint: str
) -> Iterator[Record]:
    """Read the rows under a header with a `wanted` column. If none has one, raise `complaint`."""
    for names, row in _rows(stream, options, Columns(wanted), complaint):
        if not row.error:
            yield Record(row.position, _named(row, names))
        elif row.error != _ABOVE_HEADER:
            yield Record(row.position, error=row.error, excerpt=row.raw)


def _named(row: _Row, names: list[str]) -> dict[str, str]:
    if any(cell.strip() for cell in row.cells[len(names) :]):
        names = column_names(names + [""] * (len(row.cells) - len(names)))
    return dict(zip_longest(names, row.cells[: len(names)], fillvalue=""))


def _id_of_broken(row: _Row, names: list[str], options: ReadOptions) -> dict[str, str]:
    """Find a broken row's id. Rows break in the text, so a later id is counted from the end."""
    header = {name: name for name in names}
    name, text = (find_field(role, header, options).name for role in ("id", "text"))
    if name not in names:
        return {}
    column = names.index(name)
    if text in names and column > names.index(text):
        column += len(row.cells) - len(names)
    cell = row.cells[column].strip('" ') if 0 <= column < len(row.cells) else ""
    is_counted_from_start = column == names.index(name) and not row.is_remnant
    return {name: cell} if len(cell) < 2000 and (is_counted_from_start or " " not in cell) else {}


class _Lines:
    """Lines that can be given back, so that a stray quote does not swallow the rows after it."""

    def __init__(self, lines: Iterator[str]) -> None:
        self._lines = lines
        self.waiting = deque(islice(lines, HEADER_SEARCH_ROWS))
        self.taken: list[str] = []
        self._size = 0
        self._is_doomed = False

    def start_row(self, *, is_doomed: bool) -> None:
        """Begin a row. `is_doomed` stops it at one line, as an open quote is known not to close."""
        self.taken, self._size, self._is_doomed = [], 0, is_doomed

    def keep_first(self) -> None:
        self.waiting.extendleft(reversed(self.taken[1:]))
        del self.taken[1:]

    def __iter__(self) -> "_Lines":
        return self

    def __next__(self) -> str:
        if self.taken and self._is_doomed:
            raise csv.Error("a quote is never closed")
        line = self.waiting.popleft() if self.waiting else next(self._lines)
        self.taken.append(line)
        self._size += len(line)
        if self._size > MAX_RECORD_CHARS:
            raise csv.Error(TOO_LONG)
        return line


def _rows(
    stream: IO[bytes], options: ReadOptions, columns: Columns, complaint: str
) -> Iterator[tuple[list[str], _Row]]:
    csv.field_size_limit(max(csv.field_size_limit(), MAX_RECORD_CHARS))
    text = bounded_lines(open_text(stream, options, newline=""))
    blank_lines, lines = 0, _Lines(text)
    while lines.waiting and not "".join(lines.waiting).strip():
        blank_lines, lines = blank_lines + len(lines.waiting), _Lines(text)
    if not lines.waiting:
        return
    layout = find_layout(list(lines.waiting), columns)
    if layout is None:
        raise DamagedFile(complaint)
    names = column_names(layout.header)
    for number in range(1, layout.header_line + 1):
        line = lines.waiting.popleft()
        cells = _loose_cells(line, layout.delimiter)
        if number < layout.header_line and is_stray_row(cells, layout.header):
            yield names, _Row(blank_lines + number, cells, _ABOVE_HEADER, line)
    for row in _body(lines, layout, blank_lines + layout.header_line):
        yield names, row


def _body(lines: _Lines, layout: _Layout, number: int) -> Iterator[_Row]:
    _, delimiter, header = layout
    # Only a header typed as `id, text` shows that such spaces are no part of the text.
    spaced = len(header) > 1 and all(cell.startswith(" ") for cell in header[1:])
    suspect_until = 0
    broken: list[str] = []
    while True:
        position, error = number + 1, None
        lines.start_row(is_doomed=position < suspect_until)
        try:
            rows = csv.reader(lines, delimiter=delimiter, strict=True, skipinitialspace=spaced)
            cells = next(rows, None)
            if _swallows_rows(lines.taken, layout):
                raise csv.Error("a quote closes in a later row")
        except csv.Error as fault:
            suspect_until = max(suspect_until, number + len(lines.taken))
            lines.keep_first()
            # Many programs write TSV with no quoting, so a quote there can be plain text.
            cells = lines.taken[0].rstrip("\r\n").split(delimiter)
            if len(lines.taken[0]) > MAX_RECORD_CHARS:
                error = TOO_LONG
            elif delimiter not in ("\t", _NO_DELIMITER) or len(cells) != len(header):
                error = f"{_UNPAIRED}: {fault}"
        if cells is None:
            return
        number += len(lines.taken)
        if not error and (cells == header or not any(cell.strip() for cell in cells)):
            continue
        is_suspect = position <= suspect_until
        is_short = len(cells) < len(header)
        # The lines of a broken row's quoted text may have the right number of cells by chance.
        is_prose = " " in cells[0].strip() and " " not in (broken or [" "])[0]
        is_remnant = is_suspect and bool(broken) and (is_prose or len(cells) < min(3, len(header)))
        extra = [cell.strip() for cell in cells[len(header) :] if cell.strip()]
        # With no header, a row may have further cells, unless its text was cut at its commas.
        is_long = bool(extra) and (layout.header_line > 0 or _is_cut(cells, delimiter))
        if not error and (is_long or (is_suspect and is_short)):
            error = f"the row has {len(cells)} cells and the header {len(header)}; check its quotes"
        elif not error and is_remnant:
            error = "the line is the rest of the broken row above it"
        if not is_remnant:
            broken = cells if error else []
        yield _Row(position, cells, error, "".join(lines.taken) if error else "", is_remnant)


def _is_cut(cells: list[str], delimiter: str) -> bool:
    return delimiter in ",;" and any(cell.startswith(" ") for cell in cells[1:])


def _swallows_rows(lines: list[str], layout: _Layout) -> bool:
    """Whether each line of a quoted cell is a whole row, that opens with an id like the first's."""
    if len(lines) < 2 or len(layout.header) < 2:
        return False
    rows = [line.split(layout.delimiter) for line in lines]
    shapes = {_DIGITS.sub("0", cells[0]) for cells in rows}
    is_whole = all(len(cells) >= len(layout.header) for cells in rows)
    return is_whole and len(shapes) == 1 and "0" in shapes.pop()


def find_layout(lines: list[str], columns: Columns) -> _Layout | None:
    readings = []
    for delimiter in _DELIMITERS:
        rows = [[] if "\0" in line else _loose_cells(line, delimiter) for line in lines]
        if header := find_header(rows, columns):
            cells = rows[header.row - 1]
            rank = (header.is_likely, header.known, -header.row, len(cells))
            readings.append((rank, _Layout(header.row, delimiter, cells)))
    if readings:
        layout = max(readings, key=lambda reading: reading[0])[1]
        return layout if len(layout.header) > 1 else layout._replace(delimiter=_NO_DELIMITER)
    return _layout_without_header(lines, columns.number) if columns.number else None


def _layout_without_header(lines: list[str], needed: int) -> _Layout | None:
    """Choose the delimiter that gives the most rows one width. In a tie, the comma loses."""
    readings = []
    for delimiter in "\t|;,":
        with suppress(csv.Error):
            widths = Counter(len(row) for row in csv.reader(lines, delimiter=delimiter) if row)
            width, count = widths.most_common(1)[0]
            wide = sum(rows for own, rows in widths.items() if own >= max(needed, 2))
            if width >= max(needed, 2) and 2 * wide > widths.total():
                readings.append((count / widths.total(), _Layout(0, delimiter, [""] * width)))
    if readings:
        return max(readings, key=lambda reading: reading[0])[1]
    return _Layout(0, _NO_DELIMITER, [""]) if needed == 1 else None


def _loose_cells(line: str, delimiter: str) -> list[str]:
    return next(csv.reader([line[:10_000].rstrip("\r\n")], delimiter=delimiter), [])
