"""Reads an xlsx file as the text that its cells show."""

from collections.abc import Iterator
from datetime import datetime, time, timedelta
from itertools import islice
from typing import Any

from tiltyard.jobs.reading.decoding import unpacked
from tiltyard.jobs.reading.errors import DeliverableError

_MAX_ROWS = 20_000
_MAX_COLUMNS = 100
_MAX_SHEETS = 50


def sheets(data: bytes, path: str) -> Iterator[Iterator[list[str]]]:
    import openpyxl

    book = openpyxl.load_workbook(unpacked(data, path), read_only=True, data_only=True)
    if len(book.worksheets) > _MAX_SHEETS:
        raise DeliverableError(f"{path} has more than {_MAX_SHEETS} sheets.")
    for sheet in book.worksheets:
        if sheet.sheet_state == "visible":
            sheet.reset_dimensions()
            rows = islice(sheet.iter_rows(), _MAX_ROWS)
            yield ([_shown(cell) for cell in row[:_MAX_COLUMNS]] for row in rows)


def _shown(cell: Any) -> str:
    value = cell.value
    if value is None:
        return ""
    if isinstance(value, timedelta):
        value = (datetime.min + value % timedelta(days=1)).time()
    if isinstance(value, datetime):
        with_time = value.time() != time() or "h" in cell.number_format.lower()
        return value.isoformat(" ", "minutes") if with_time else value.date().isoformat()
    if isinstance(value, time):
        return value.isoformat("minutes")
    if isinstance(value, int | float) and not isinstance(value, bool):
        return f"{value * 100:.15g}%" if "%" in cell.number_format else f"{value:.15g}"
    return str(value)
