"""Spreadsheets and CSV."""

import csv as csv_format
import datetime
import io
import re
import zipfile
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from decimal import Decimal
from typing import Any

from tiltyard.core.errors import UsageError
from tiltyard.jobs.office.archive import WRITTEN, without_times

Rows = Iterable[Iterable[object]]


@dataclass(frozen=True)
class Cell:
    """A value with a comment on it, or with a number format such as `"£#,##0.00"`."""

    value: object
    comment: str = ""
    format: str = ""


def xlsx(sheets: Mapping[str, Rows], *, title: str = "") -> bytes:
    """A workbook. Each sheet's first row is its header, which a `title` pushes down to row 3."""
    from openpyxl import Workbook
    from openpyxl.writer.excel import ExcelWriter

    if not sheets:
        raise UsageError("A workbook needs at least one sheet.")
    book = Workbook()
    book.remove(book.worksheets[0])
    book.properties.creator = None
    book.properties.created = book.properties.modified = WRITTEN
    for name, rows in sheets.items():
        if not re.fullmatch(r"[^\\/*?:\[\]]{1,31}", name):
            raise UsageError(f"Name the sheet {name!r} in 1 to 31 characters, none of \\/*?:[]")
        _fill(book.create_sheet(name), rows, title)
    out = io.BytesIO()
    # `Workbook.save` would stamp it with the time.
    ExcelWriter(book, zipfile.ZipFile(out, "w")).save()
    return without_times(out.getvalue())


def csv(rows: Rows, separator: str = ",", *, encoding: str = "utf-8") -> bytes:
    """CSV with CRLF line ends. The encoding `utf-8-sig` adds the mark that Excel writes."""
    out = io.StringIO()
    plain = ([cell.value if isinstance(cell, Cell) else cell for cell in row] for row in rows)
    csv_format.writer(out, delimiter=separator).writerows(plain)
    return out.getvalue().encode(encoding)


def _fill(sheet: Any, rows: Rows, title: str) -> None:
    from openpyxl.comments import Comment
    from openpyxl.styles import Font
    from openpyxl.utils import get_column_letter

    bold, header = Font(name="Calibri", size=11, bold=True), 3 if title else 1
    if title:
        sheet.cell(1, 1, title).font = Font(name="Calibri", size=14, bold=True)
    widths: dict[int, int] = {}
    for number, row in enumerate(rows, header):
        for column, given in enumerate(row, 1):
            entry = given if isinstance(given, Cell) else Cell(given)
            cell = sheet.cell(number, column, entry.value)
            if isinstance(entry.value, str):
                cell.data_type = "s"  # As a formula, "=..." would have no value to read.
            if number_format := entry.format or _format_of(entry.value):
                cell.number_format = number_format
            if entry.comment:
                cell.comment = Comment(entry.comment, "")
            if number == header:
                cell.font = bold
            widths[column] = max(widths.get(column, 6), len(str(entry.value)))
    for column, width in widths.items():
        sheet.column_dimensions[get_column_letter(column)].width = min(width, 60) + 3


def _format_of(value: object) -> str:
    if isinstance(value, Decimal) and (places := len(f"{value:f}".partition(".")[2])):
        return "0." + "0" * places
    return "yyyy-mm-dd hh:mm" if isinstance(value, datetime.datetime) else ""
