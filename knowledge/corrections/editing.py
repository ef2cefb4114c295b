"""Adds a row to a corrections file, or takes one out, and leaves the rest as its editor had it."""

import codecs
import csv
import io
from collections.abc import Sequence
from typing import Any

from ...formats.articles.delimited import find_layout, read_rows
from ...formats.articles.fields import field_key
from ...formats.articles.raw import ReadOptions, marked_encoding
from ...formats.articles.tables import HEADER_SEARCH_ROWS, Columns
from ...formats.sheets import as_csv, guarded, is_workbook
from ...text.errors import UsageError
from .rules import Correction
from .table import COLUMNS, NO_HEADER

EMPTY_FILE = as_csv([COLUMNS])


def with_row(name: str, content: bytes, row: Correction) -> bytes:
    """The header gains any column that the row needs."""
    if is_workbook(name):
        book, sheet, at = _workbook(content)
        header = _widened([str(cell.value or "") for cell in sheet[at]], row)
        last = sheet.max_row + 1
        for number, (column, value) in enumerate(zip(header, _cells(header, row), strict=True), 1):
            sheet.cell(at, number, column or None)
            sheet.cell(last, number, value or None).data_type = "s"
        return _saved(book)
    lines, encoding = _lines(content if content.strip(codecs.BOM_UTF8 + b" \r\n") else EMPTY_FILE)
    blank = next(number for number, line in enumerate(lines) if line.strip())
    if not (layout := find_layout(lines[blank : blank + HEADER_SEARCH_ROWS], Columns(["action"]))):
        raise UsageError(f"corrections {name}: {NO_HEADER}")
    at = blank + layout.header_line - 1
    ending = "\r\n" if lines[at].endswith("\r\n") else "\n"

    def line(cells: Sequence[str]) -> str:
        file = io.StringIO()
        csv.writer(file, delimiter=layout.delimiter, lineterminator=ending).writerow(cells)
        return file.getvalue()

    if (header := _widened(layout.header, row)) != layout.header:
        lines[at] = line(header)
    lines[-1] += ending * (not lines[-1].endswith(("\n", "\r")))
    return "".join([*lines, line([*map(guarded, _cells(header, row))])]).encode(encoding)


def without_line(name: str, content: bytes, position: int) -> bytes:
    """`position` is that of `Corrections.lines`."""
    if is_workbook(name):
        book, sheet, _ = _workbook(content)
        if position > sheet.max_row:
            raise UsageError(f"corrections {name}: take this row out in the workbook itself")
        sheet.delete_rows(position)
        return _saved(book)
    lines, encoding = _lines(content)
    starts = (
        each.position for each in read_rows(io.BytesIO(content), ReadOptions(), ["action"], "")
    )
    end = next((start for start in starts if start > position), len(lines) + 1)
    return "".join(lines[: position - 1] + lines[end - 1 :]).encode(encoding)


def _lines(content: bytes) -> tuple[list[str], str]:
    encoding = marked_encoding(content) or "utf-8"
    return [*io.StringIO(content.decode(encoding), newline="")], encoding


def _widened(header: Sequence[str], row: Correction) -> list[str]:
    present = {*map(field_key, header)}
    return [*header, *(c for c in COLUMNS if getattr(row, c) and field_key(c) not in present)]


def _cells(header: Sequence[str], row: Correction) -> list[str]:
    values = {field_key(column): value for column, value in row._asdict().items()}
    return [values.get(field_key(column), "") for column in header]


def _workbook(content: bytes) -> tuple[Any, Any, int]:
    """With its first sheet, and the number of the header's row."""
    import openpyxl

    book = openpyxl.load_workbook(io.BytesIO(content))
    sheet = book.worksheets[0]
    for number, cells in enumerate(
        sheet.iter_rows(max_row=min(sheet.max_row, HEADER_SEARCH_ROWS)), 1
    ):
        if any(field_key(str(cell.value)) == "action" for cell in cells):
            return book, sheet, number
    raise UsageError(f"in the first sheet of the corrections, {NO_HEADER}")


def _saved(book: Any) -> bytes:
    book.save(file := io.BytesIO())
    return file.getvalue()
