"""Small tables that people keep in a spreadsheet: CSV, TSV or Excel."""

import csv
import io
import re
from collections.abc import Collection, Iterable, Iterator, Sequence
from datetime import date
from pathlib import Path

from ..text.normalize import without_controls
from .articles.delimited import read_rows
from .articles.raw import DamagedFile, ReadOptions, Record
from .articles.workbook import read_sheet_rows

AS_UTF8 = "; save the file as CSV UTF-8"
Cell = str | int | date | None

_FORMULA = re.compile(r"^(?=[=+\-@\t\r])")
_GUARDED = re.compile(r"^'(?=[=+\-@])")
_WIDEST_COLUMN = 70
_MOST_ROWS = 1_048_576


def is_workbook(name: str | Path) -> bool:
    return str(name).lower().endswith((".xlsx", ".xlsm"))


def read_sheet(path: Path, wanted: Collection[str], complaint: str) -> Iterator[Record]:
    """The rows under a header with a `wanted` column. Each reader raises its own errors."""
    if path.suffix.lower() in (".xls", ".ods", ".numbers"):
        raise DamagedFile("save the sheet as CSV UTF-8 or as .xlsx")
    with path.open("rb") as stream:
        if is_workbook(path):
            yield from read_sheet_rows(stream, wanted, complaint)
        else:
            yield from read_rows(stream, ReadOptions(), wanted, complaint + AS_UTF8)


def guarded(cell: Cell) -> str:
    """For CSV. A spreadsheet would run a text that opens like a formula."""
    return _FORMULA.sub("'", "" if cell is None else str(cell))


def unguarded(cell: str) -> str:
    return _GUARDED.sub("", cell)


def as_csv(rows: Iterable[Sequence[Cell]]) -> bytes:
    """With a byte-order mark, without which Excel misreads UTF-8."""
    file = io.StringIO()
    csv.writer(file).writerows(map(guarded, row) for row in rows)
    return file.getvalue().encode("utf-8-sig", "replace")


def as_workbook(rows: Sequence[Sequence[Cell]]) -> bytes:
    """The first row is the header. Every string is stored as text, never as a formula."""
    from openpyxl import Workbook
    from openpyxl.cell import WriteOnlyCell
    from openpyxl.styles import Font
    from openpyxl.utils import get_column_letter

    if len(rows) > _MOST_ROWS:
        raise ValueError(f"a sheet holds {_MOST_ROWS:,} rows at most; write a .csv file")
    book = Workbook(write_only=True)
    sheet = book.create_sheet()
    sheet.freeze_panes = "A2"
    sheet.auto_filter.ref = f"A1:{get_column_letter(len(rows[0]))}{len(rows)}"
    for number, column in enumerate(zip(*rows[:200], strict=True), 1):
        width = min(_WIDEST_COLUMN, 3 + max(len(str(cell or "")) for cell in column))
        sheet.column_dimensions[get_column_letter(number)].width = width

    def stored(value: Cell, *, is_header: bool = False) -> object:
        value = without_controls(value) or None if isinstance(value, str) else value
        if not is_header and not (isinstance(value, str) and value[0] in "=#"):
            return value
        cell = WriteOnlyCell(sheet, str(value))
        cell.data_type, cell.font = "s", Font(bold=is_header)
        return cell

    sheet.append([stored(name, is_header=True) for name in rows[0]])
    for row in rows[1:]:
        sheet.append([*map(stored, row)])
    book.save(file := io.BytesIO())
    return file.getvalue()
