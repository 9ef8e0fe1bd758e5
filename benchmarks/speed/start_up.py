"""The start of the command and of the library."""

import sys
from collections.abc import AsyncIterator
from pathlib import Path

from benchmarks.speed.table import Line, times
from benchmarks.speed.timing import medians, program


async def start() -> AsyncIterator[Line]:
    python, command = sys.executable, str(Path(sys.executable).with_name("tiltyard"))
    starts = {
        "`tiltyard --help`": (program(command, "--help"), 20),
        "`import tiltyard`": (program(python, "-c", "import tiltyard"), 20),
        "`import tiltyard.jobs`": (program(python, "-c", "import tiltyard.jobs"), None),
        "`tiltyard list`": (program(command, "list"), None),
    }
    floor, *taken = await medians(5, program(python, "-c", ""), *(s for s, _ in starts.values()))
    for (what, (_, most)), seconds in zip(starts.items(), taken, strict=True):
        yield times(what, seconds, "bare Python", floor, most)
