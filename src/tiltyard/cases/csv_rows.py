"""Reads cases from CSV, as spreadsheets and people write it."""

import contextlib
import csv
import io
import itertools
import re
from collections.abc import Collection, Iterator
from pathlib import Path

from tiltyard.cases.case import Columns, Row, column_name
from tiltyard.core.errors import UsageError

_SEPARATORS = ",;\t|"
_HEADER_WITHIN = 20


def csv_rows(text: str, file: Path, expected: Collection[str]) -> list[Row]:
    """The header is the first row with one of the `expected` columns. Titles may stand above it."""
    separators = _SEPARATORS
    if declared := re.match(r'\s*"?sep=(.)"?[,;\t ]*\n', text, re.I):
        separators, text = declared[1], "\n" * declared[0].count("\n") + text[declared.end() :]
    limit = csv.field_size_limit(max(len(text), csv.field_size_limit()))
    try:
        separator, start = _find_header(text, separators, expected, file)
        records = [record for record in _records(text, separator, file) if record[0] >= start]
    finally:
        csv.field_size_limit(limit)
    if not records:
        return []
    names = [column_name(cell) for cell in records[0][1]]
    while not names[-1] and len(names) > 1:
        names.pop()
    for name in filter(None, names):
        if names.count(name) > 1:
            raise UsageError(f"{file}, line {start}: two columns are called {name!r}. Rename one.")
    return [
        Row(f"line {line}", _columns(names, cells, f"{file}, line {line}", separator))
        for line, cells in records[1:]
        if [column_name(cell) for cell in cells[: len(names)]] != names
    ]


def _columns(names: list[str], cells: list[str], where: str, separator: str) -> Columns:
    # Rows are not padded or cut to fit: a shifted one could show the agent a hidden column.
    if len(cells) < len(names):
        raise UsageError(
            f"{where} has {len(cells)} cells, and the header has {len(names)}. Give an empty "
            f"cell its {separator!r} too, or delete the line if it is no case."
        )
    pairs = list(itertools.zip_longest(names, cells, fillvalue=""))
    # The first column may have no name: it is the index that pandas and R write.
    if stray := [cell for name, cell in pairs[1:] if cell and not name]:
        raise UsageError(
            f"{where}: {stray[0]!r:.60} is under no heading. Name its column, or put double "
            f"quotes around a cell that holds {separator!r}."
        )
    return Columns({name: cell for name, cell in pairs if name})


def _find_header(
    text: str, separators: str, expected: Collection[str], file: Path
) -> tuple[str, int]:
    candidates = []
    for separator in separators:
        with contextlib.suppress(UsageError):
            for line, cells in itertools.islice(_records(text, separator, file), _HEADER_WITHIN):
                names = set(filter(None, map(column_name, cells)))
                rank = (names.isdisjoint(expected), line, -len(names))
                candidates.append((rank, separator, line))
    best = min(candidates, key=lambda candidate: candidate[0], default=(0, separators[0], 1))
    return best[1], best[2]


def _records(text: str, separator: str, file: Path) -> Iterator[tuple[int, list[str]]]:
    """Each row that is not blank, with the line that it starts on."""
    reader = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True, strict=True)
    line = 1
    try:
        for cells in reader:
            if any(cell.strip() for cell in cells):
                yield line, [_tidied(cell) for cell in cells]
            line = reader.line_num + 1
    except csv.Error:
        raise UsageError(
            f"{file}, line {line}: a quoted cell does not end at its closing quote. "
            'Put double quotes around the whole cell, and write a quote inside it as "".'
        ) from None


def _tidied(cell: str) -> str:
    """Several lines may be code, whose indentation counts. `="007"` keeps Excel off the zeros."""
    return cell if "\n" in cell.strip() else re.sub(r'^="([^"]*)"$', r"\1", cell.strip())
