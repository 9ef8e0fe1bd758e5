"""A sandbox whose ./cc is gcc, in which `prepare` works out the right answers."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path

import tiltyard
from tiltyard.catalog.c_compiler import systems

SUBMISSION = Path(__file__).with_name("oracle_submission")


@asynccontextmanager
async def gcc_sandbox() -> AsyncIterator[tiltyard.Sandbox]:
    async with tiltyard.open_sandbox(tiltyard.SandboxConfig(system=systems.build_system())) as box:
        await box.write_file("build.sh", (SUBMISSION / "build.sh").read_bytes())
        await must_run(box, "bash build.sh")
        yield box


async def must_run(box: tiltyard.Sandbox, command: str) -> None:
    result = await box.run(command)
    if result.exit_code != 0:
        raise tiltyard.InfrastructureError(f"`{command}` failed in the sandbox: {result.stderr}")
