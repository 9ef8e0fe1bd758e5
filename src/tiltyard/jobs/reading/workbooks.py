"""Reads an xlsx file as the text that its cells show."""

from collections.abc import Iterator
from datetime import datetime, time, timedelta
from itertools import groupby, islice
from typing import Any

from tiltyard.jobs.reading.decoding import unpacked
from tiltyard.jobs.reading.errors import DeliverableError
from tiltyard.jobs.reading.formulas import Formulas, Place

_MAX_ROWS = 10_000
_MAX_COLUMNS = 100
_MAX_SHEETS = 20


def sheets(data: bytes, path: str) -> Iterator[Iterator[list[str]]]:
    import openpyxl

    written, saved = (
        openpyxl.load_workbook(unpacked(data, path), read_only=True, data_only=data_only).worksheets
        for data_only in (False, True)
    )
    if len(saved) > _MAX_SHEETS:
        raise DeliverableError(f"{path} has more than {_MAX_SHEETS} sheets.")
    for source, results in zip(written, saved, strict=True):
        if source.sheet_state == "visible":
            yield _rows(_cells(source), _cells(results))


def _cells(sheet: Any) -> dict[Place, Any]:
    sheet.reset_dimensions()
    cells: dict[Place, Any] = {}
    last = None
    for row in islice(sheet.iter_rows(max_col=_MAX_COLUMNS), _MAX_ROWS):
        if row is not last:  # a run of missing rows is one object
            cells |= {(cell.row, cell.column): cell for cell in row if cell.value is not None}
        last = row
    return cells


def _rows(written: dict[Place, Any], saved: dict[Place, Any]) -> Iterator[list[str]]:
    formulas = Formulas({place: saved.get(place, cell).value for place, cell in written.items()})
    for _, places in groupby(sorted(written), key=lambda place: place[0]):
        row = {p[1]: _shown(formulas.value(p), written[p].number_format) for p in places}
        yield [row.get(column, "") for column in range(1, max(row) + 1)]


def _shown(value: object, number_format: str) -> str:
    if isinstance(value, timedelta):
        value = (datetime.min + value % timedelta(days=1)).time()
    if isinstance(value, datetime):
        with_time = value.time() != time() or "h" in number_format.lower()
        return value.isoformat(" ", "minutes") if with_time else value.date().isoformat()
    if isinstance(value, time):
        return value.isoformat("minutes")
    if isinstance(value, int | float) and not isinstance(value, bool):
        return f"{value * 100:.15g}%" if "%" in number_format else f"{value:.15g}"
    return str(value)
