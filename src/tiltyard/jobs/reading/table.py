"""A table with the columns that a job asked for, wherever the agent put them."""

import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass

from tiltyard.core.errors import UsageError, suggest
from tiltyard.jobs.reading.cell import Cell, Habits, Value, spellings
from tiltyard.jobs.reading.errors import DeliverableError, quote
from tiltyard.jobs.reading.figures import CURRENCY, decimal_mark
from tiltyard.jobs.reading.grids import HEADER_WITHIN, Grid, grids
from tiltyard.jobs.reading.moments import moments, order_shown
from tiltyard.jobs.reading.spelling import fold, key

Columns = Mapping[str, Iterable[str]] | Iterable[str]

_UNIT = re.compile(rf"\([^()]*\)|\[[^\[\]]*\]|(?:\bin )?{CURRENCY}|\b(?:in )?(?:mm|mg|ml|kg)$")


class Row:
    """One row. Asking for a column that the file lacks raises `DeliverableError`."""

    def __init__(self, path: str, cells: Mapping[str, list[Cell]]) -> None:
        self._path = path
        self._cells = cells

    def __repr__(self) -> str:
        return ", ".join(f"{n}={quote(c[0].text, 60)}" for n, c in self._cells.items() if c)

    def __getitem__(self, column: str) -> Cell:
        if column not in self._cells:
            raise UsageError(f"No column {column!r} was asked for. {suggest(column, self._cells)}")
        cells = self._cells[column]
        if not cells:
            raise DeliverableError(f"{self._path} has no column {column!r}.")
        if not all(_same(cells[0], other) for other in cells[1:]):
            raise DeliverableError(f"{self._path} has several columns for {column!r} that differ.")
        return cells[0]

    def _agrees_with(self, other: "Row") -> bool:
        return all(
            len(cells) == len(other._cells[name]) and all(map(_same, cells, other._cells[name]))
            for name, cells in self._cells.items()
        )


class Table:
    """The rows under the header that names most of `columns`.

    `columns` maps each of our names to its other accepted spellings, or just lists the names.
    """

    def __init__(self, data: bytes, columns: Columns, path: str = "The table") -> None:
        self.path = path
        spelled = spellings(columns)
        sections = grids(data, path, lambda row: len(_places(row, spelled)))
        found = [block for grid in sections if (block := _block(grid, spelled))]
        if not found:
            raise DeliverableError(f"{path} has no header with any of: {', '.join(spelled)}.")
        best = max(found, key=lambda block: len(block.places))
        # Sheets or sections with the same columns are one table, so a second one cannot hedge.
        blocks = [block for block in found if block.places.keys() == best.places.keys()]
        self.columns = list(best.places)
        self.rows = [row for block in blocks for row in _rows(block, spelled, path)]

    def __iter__(self) -> Iterator[Row]:
        return iter(self.rows)

    def __len__(self) -> int:
        return len(self.rows)

    def where(self, /, **values: Value) -> list[Row]:
        """The rows whose cells equal these values."""
        return [r for r in self.rows if all(r[name].equals(v) for name, v in values.items())]

    def row(self, /, **values: Value) -> Row:
        """The one row whose cells equal these values. A repeat of the same row is forgiven."""
        rows = self.where(**values)
        wanted = ", ".join(f"{name} {value}" for name, value in values.items())
        if not rows:
            raise DeliverableError(f"{self.path} has no row with {wanted}.")
        if not all(rows[0]._agrees_with(other) for other in rows[1:]):
            raise DeliverableError(f"{self.path} has {len(rows)} rows with {wanted}, which differ.")
        return rows[0]


@dataclass(frozen=True)
class _Block:
    places: dict[str, list[int]]
    body: Grid


def _block(grid: Grid, spelled: dict[str, list[str]]) -> _Block | None:
    heads = [_places(row, spelled) for row in grid[:HEADER_WITHIN]]
    if not any(heads):
        return None
    # A title may repeat a column's name, so the wider row wins a tie.
    top = max(range(len(heads)), key=lambda n: (len(heads[n]), sum(map(bool, grid[n]))))
    return _Block(heads[top], [row for row in grid[top + 1 :] if row != grid[top]])


def _places(header: list[str], spelled: dict[str, list[str]]) -> dict[str, list[int]]:
    """Where each column is. An exact heading beats one with a unit, and our name its aliases."""
    headings = {n: fold(text) for n, text in enumerate(header) if 0 < len(text) <= 100}
    places: dict[str, list[int]] = {}
    for strip in (False, True):
        keys = {n: key(_UNIT.sub("", h) if strip else h) for n, h in headings.items()}
        for rank in range(max(map(len, spelled.values()), default=0)):
            for name, words in spelled.items():
                if name in places or rank >= len(words):
                    continue
                wanted = key(_UNIT.sub("", fold(words[rank])) if strip else words[rank])
                if found := [n for n, k in keys.items() if k and k == wanted]:
                    places[name] = found
                    for n in found:
                        del keys[n], headings[n]
    return {name: places[name] for name in spelled if name in places}


def _rows(block: _Block, spelled: dict[str, list[str]], path: str) -> Iterator[Row]:
    texts = {
        n: [row[n] if n < len(row) else "" for row in block.body]
        for places in block.places.values()
        for n in places
    }
    short = {n: {fold(text) for text in column if len(text) < 40} for n, column in texts.items()}
    marks = {n: set(filter(None, map(decimal_mark, column))) for n, column in short.items()}
    days = [day for column in short.values() for text in column for day in moments(text).days]
    order = order_shown(days)
    habits = {}
    for name, places in block.places.items():
        labels = tuple(word for spelling in spelled[name] for word in fold(spelling).split())
        for n in places:
            shown = marks[n] or set().union(*marks.values())
            habits[n] = Habits("," if shown == {","} else ".", order, labels)
    for index in range(len(block.body)):
        if any(column[index] for column in texts.values()):
            cells = {
                name: [Cell(texts[n][index], habits[n]) for n in block.places.get(name, [])]
                for name in spelled
            }
            yield Row(path, cells)


def _same(one: Cell, other: Cell) -> bool:
    if one.number is not None or other.number is not None:
        units = [re.sub(r"[^a-z]", "", cell.text.lower()) for cell in (one, other)]
        return one.number == other.number and (units[0] == units[1] or not all(units))
    return key(one.text) == key(other.text)
