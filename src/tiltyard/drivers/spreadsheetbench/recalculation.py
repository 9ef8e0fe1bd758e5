"""Has LibreOffice recalculate workbooks, and reads them. Both happen in a sandbox."""

import asyncio
import io
import json
from collections.abc import Mapping, Sequence
from pathlib import Path

from pydantic import BaseModel, ValidationError

import tiltyard
from tiltyard.drivers.spreadsheetbench import cells
from tiltyard.drivers.spreadsheetbench.comparison import Cells
from tiltyard.drivers.spreadsheetbench.positions import Area
from tiltyard.drivers.spreadsheetbench.sandboxes import GET_LIBREOFFICE

_CONVERT = ["soffice", "-env:UserInstallation=file:///workspace/profile", "--headless", "--calc"]
_CONVERT += ["--convert-to", "xlsx:Calc MS Excel 2007 XML", "--outdir", "recalculated"]
_ALL = Path(__file__).with_name("recalculate_all.xcu")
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
    for index in failed:  # They share a start of LibreOffice, but must not share a crash.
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
        screened = dict(zip(names, json.loads(screen.stdout), strict=True))
        let_in = {name: said["stale"] for name, said in screened.items() if "fault" not in said}
        log = await _recalculate(sandbox, let_in)
        reader = ["python3", "-W", "ignore", "cells.py", "read", *let_in]
        log += (await sandbox.run(reader, stdin=json.dumps(areas).encode())).stderr
        readings = [
            await _collect(sandbox, name, log) if name in let_in else Reading(**screened[name])
            for name in names
        ]
    unread = [index for index, reading in enumerate(readings) if reading.recalculated is None]
    return readings, [index for index in unread if names[index] in let_in]


async def _recalculate(sandbox: tiltyard.Sandbox, is_stale: Mapping[str, bool]) -> str:
    """Unlike Excel, LibreOffice keeps saved values that a workbook calls stale, unless told.

    It is told only then, because it also gives formats of its own to what it then recalculates.
    """
    log = ""
    for stale in sorted(set(is_stale.values())):
        if stale:
            await sandbox.write_file("profile/user/registrymodifications.xcu", _ALL.read_bytes())
        names = [name for name in is_stale if is_stale[name] == stale]
        log += (await sandbox.run([*_CONVERT, *names])).stderr
        await sandbox.kill_processes()
    return log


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
