"""Has LibreOffice recalculate workbooks, and reads them. Both happen in a sandbox."""

import asyncio
import io
import json
from collections.abc import Sequence
from pathlib import Path

from pydantic import BaseModel, ValidationError

import tiltyard
from tiltyard.drivers.spreadsheetbench import cells
from tiltyard.drivers.spreadsheetbench.comparison import Cells
from tiltyard.drivers.spreadsheetbench.positions import Area
from tiltyard.drivers.spreadsheetbench.sandboxes import GET_LIBREOFFICE

_CONVERT = ["soffice", "--headless", "--calc", "--convert-to", "xlsx:Calc MS Excel 2007 XML"]
_MAX_READING_BYTES = 64 * 1024 * 1024
_TOO_MUCH = "cannot be read within the sandbox's limits"


class Reading(BaseModel):
    """The cells at an answer position, before and after LibreOffice.

    Attributes:
        fault: Why `saved` is None, as the rest of a sentence about the workbook.
        log: What the programs wrote to stderr.
    """

    saved: Cells | None = None
    recalculated: Cells | None = None
    fault: str = _TOO_MUCH
    log: str = ""


async def read(
    workbooks: Sequence[bytes], areas: Sequence[Area], config: tiltyard.SandboxConfig
) -> list[Reading]:
    """A workbook is blamed for a failure only once a sound one has been seen to work."""
    if not workbooks:
        return []
    readings, failed = await _read_together(workbooks, areas, config)
    if failed:
        await _check_health(config)
    if len(workbooks) > 1:  # They share a start of LibreOffice, but must not share a crash.
        for index in failed:
            [readings[index]], _ = await _read_together([workbooks[index]], areas, config)
    return readings


async def _read_together(
    workbooks: Sequence[bytes], areas: Sequence[Area], config: tiltyard.SandboxConfig
) -> tuple[list[Reading], list[int]]:
    """With the indexes of those that passed the screen and were not recalculated."""
    names = [f"{index}.xlsx" for index in range(len(workbooks))]
    async with tiltyard.open_sandbox(config) as sandbox:
        await sandbox.write_file("cells.py", Path(cells.__file__).read_bytes())
        for name, workbook in zip(names, workbooks, strict=True):
            await sandbox.write_file(name, workbook)
        screen = await sandbox.run(["python3", "-S", "cells.py", "screen", *names])
        if screen.exit_code:
            return [Reading(log=screen.stderr) for _ in names], list(range(len(names)))
        faults = dict(zip(names, json.loads(screen.stdout), strict=True))
        log = ""
        if let_in := [name for name in names if not faults[name]]:
            log += (await sandbox.run([*_CONVERT, "--outdir", "recalculated", *let_in])).stderr
            await sandbox.kill_processes()
            reader = ["python3", "-W", "ignore", "cells.py", "read", *let_in]
            log += (await sandbox.run(reader, stdin=json.dumps(areas).encode())).stderr
        readings = [
            Reading(fault=faults[name]) if faults[name] else await _collect(sandbox, name, log)
            for name in names
        ]
    unread = [index for index, reading in enumerate(readings) if reading.recalculated is None]
    return readings, [index for index in unread if names[index] in let_in]


async def _collect(sandbox: tiltyard.Sandbox, name: str, log: str) -> Reading:
    try:
        text = await sandbox.read_file(f"{name}.json", _MAX_READING_BYTES)
        reading = await asyncio.to_thread(Reading.model_validate_json, text)
    except (tiltyard.WorkspaceError, ValidationError):
        reading = Reading()
    return reading.model_copy(update={"log": log})


async def _check_health(config: tiltyard.SandboxConfig) -> None:
    workbook = await asyncio.to_thread(_sound_workbook)
    [reading], _ = await _read_together([workbook], [Area("Sheet", 1, 1, 1, 1)], config)
    if reading.recalculated != {"Sheet": {"A1": ("number", "42")}}:
        raise tiltyard.InfrastructureError(
            "LibreOffice Calc does not recalculate even a sound workbook in the sandbox. "
            f"It said: {reading.log.strip()[-500:] or 'nothing'}\nOn Debian: {GET_LIBREOFFICE}"
        )


def _sound_workbook() -> bytes:
    import openpyxl

    book, file = openpyxl.Workbook(), io.BytesIO()
    book["Sheet"]["A1"] = "=6*7"
    book.save(file)
    return file.getvalue()
