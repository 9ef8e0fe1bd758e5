"""An answer workbook, and the verdict on an output."""

import asyncio
import dataclasses
import functools
import threading
import warnings
from datetime import date
from pathlib import Path

import tiltyard
from tiltyard.drivers.spreadsheetbench import cells, recalculation
from tiltyard.drivers.spreadsheetbench.comparison import Cells, difference
from tiltyard.drivers.spreadsheetbench.positions import Area
from tiltyard.drivers.spreadsheetbench.recalculation import Reading

_filtering = threading.Lock()  # The filters of warnings belong to the whole process.


@dataclasses.dataclass
class Answer:
    """
    Attributes:
        areas: The answer position, with the sheets' real names.
        saved: The values there, as published.
        is_complete: Whether each formula there was published with its value.
    """

    path: Path
    areas: tuple[Area, ...]
    saved: Cells
    is_complete: bool
    _reading: Reading | None = None

    async def fault_in(self, output: Reading, config: tiltyard.SandboxConfig) -> str | None:
        """Why the output fails, if it does."""
        if (actual := _values(output)) is None:
            return f"output.xlsx {output.fault}."
        if self.is_complete and difference(self.saved, actual) is None:
            return None
        # Upstream's manual recalculates the answer too, which moves TODAY() and the like.
        if self._reading is None or self._reading.recalculated is None:
            workbook = await asyncio.to_thread(self.path.read_bytes)
            [self._reading] = await recalculation.read([workbook], self.areas, config)
        again = self._reading.recalculated
        if again is not None and not _loses_values(self.saved, again):
            return difference(again, actual)
        # LibreOffice lacks a function of the answer's. Its #NAME? must not match the output's.
        if not self.is_complete:
            raise tiltyard.InfrastructureError(
                f"{self.path} has formulas with no saved value, and LibreOffice cannot compute it."
            )
        if output.saved is not None and difference(self.saved, output.saved) is None:
            return None
        return difference(self.saved, actual)


def read_answer(path: Path, areas: tuple[Area, ...]) -> Answer:
    """It is kept for the day, or until the file changes."""
    try:
        status = path.stat()
    except OSError as error:
        raise tiltyard.UsageError(f"Cannot read {path}: {error.strerror}.") from None
    return _read(path, areas, (status.st_mtime_ns, status.st_size, date.today()))


@functools.lru_cache(maxsize=256)
def _read(path: Path, areas: tuple[Area, ...], _version: object) -> Answer:
    try:
        with _filtering, warnings.catch_warnings(action="ignore"):
            saved, written = cells.load(path), cells.load(path, formulas=True)
    except MemoryError:
        raise
    except Exception as error:  # Each kind of damage has an error of its own.
        raise tiltyard.UsageError(f"{path} cannot be read as a workbook: {error!r:.200}") from None
    try:
        areas = tuple(area.on(saved.sheetnames) for area in areas)
    except ValueError as error:
        raise tiltyard.UsageError(f"{path} does not fit its answer_position: {error}.") from None
    values = cells.values(saved, areas)
    if charts := [area.sheet for area in areas if area.sheet not in values]:
        raise tiltyard.UsageError(f"{path}: the answer's sheet {charts[0]!r} is a chart.")
    formulas = (
        saved[area.sheet][cell.coordinate]
        for area in areas
        for cell in cells.cells_in(written[area.sheet], area)
        if cell.data_type == "f"
    )
    # A formula whose value is empty text is read as None too, but not as a number.
    is_complete = not any(cell.value is None and cell.data_type == "n" for cell in formulas)
    return Answer(path, areas, values, is_complete)


def _values(output: Reading) -> Cells | None:
    """As upstream does, take a workbook that LibreOffice fails on as it was saved."""
    return output.saved if output.recalculated is None else output.recalculated


def _loses_values(saved: Cells, again: Cells) -> bool:
    for sheet, before in saved.items():
        after = again.get(sheet, {})
        for address in {**before, **after}:
            was, now = before.get(address), after.get(address)
            if was != now and (now is None or (now[0] == "error" and (was or "#NAME?" in now))):
                return True
    return False
