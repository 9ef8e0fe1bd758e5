"""Trusted programs of this machine, which `prepare` runs outside any sandbox."""

import asyncio
import os
from pathlib import Path

import tiltyard


async def output(*command: str | Path, cwd: Path | None = None, check: bool = True) -> str:
    """What `command` prints. With `check`, its failure is an `InfrastructureError`."""
    try:
        process = await asyncio.create_subprocess_exec(
            *command,
            cwd=cwd,
            env={**os.environ, "LC_ALL": "C"},
            stdin=asyncio.subprocess.DEVNULL,
            stdout=asyncio.subprocess.PIPE,
            stderr=asyncio.subprocess.PIPE,
        )
    except FileNotFoundError:
        raise tiltyard.InfrastructureError(f"{command[0]} is not installed") from None
    try:
        stdout, stderr = await process.communicate()
    finally:
        if process.returncode is None:
            process.kill()
            await process.wait()
    if check and process.returncode:
        reason = stderr.decode(errors="replace").strip()[-500:]
        raise tiltyard.InfrastructureError(f"{command[0]} failed: {reason}")
    return stdout.decode(errors="replace")
