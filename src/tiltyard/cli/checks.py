"""What `tiltyard doctor` tries."""

import asyncio
import contextlib
import importlib.util
import os
import subprocess
import time
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from tiltyard.core.errors import TiltyardError, UsageError
from tiltyard.core.registry import registered
from tiltyard.lookup import Recipe, driver_of
from tiltyard.models.providers import KEY_VARIABLES
from tiltyard.sandbox.backends import choose_backend, find_program, install_line, open_sandbox
from tiltyard.sandbox.config import Backend
from tiltyard.sandbox.folders import cache_folder


class Check(NamedTuple):
    name: str
    ok: bool
    detail: str
    required: bool = False


async def check_all(env: str | None, data: Path | None) -> list[Check]:
    if data and not env:
        raise UsageError("Name the environment that --data is for.")
    engines = [asyncio.to_thread(_engine, name) for name in ("docker", "podman")]
    checks = [*await asyncio.gather(_sandbox(), *engines), _cache(), await _ocr(), *_models()]
    for name in [env] if env else registered():
        checks += await _environment(name, data, required=bool(env))
    return checks


async def _sandbox() -> Check:
    began = time.monotonic()
    try:
        async with open_sandbox() as sandbox:
            result = await sandbox.run("echo ready > file && cat file")
            backend, _ = choose_backend(sandbox.config)
    except TiltyardError as error:
        return Check("sandbox", False, str(error), required=True)
    if result.stdout != "ready\n":
        return Check("sandbox", False, f"A command failed: {result.stderr}", required=True)
    milliseconds = 1000 * (time.monotonic() - began)
    return Check("sandbox", True, f"{backend} ran a command in {milliseconds:.0f} ms.", True)


async def _ocr() -> Check:
    with contextlib.suppress(TiltyardError):
        async with open_sandbox() as sandbox:
            if not (await sandbox.run("command -v tesseract")).exit_code:
                return Check("ocr", True, "Agents in a job can read scans with tesseract.")
    return Check("ocr", False, "To read a job's scans as text, the sandbox needs tesseract-ocr.")


def _engine(name: Backend) -> Check:
    program = find_program(name)
    if program is None:
        return Check(name, False, f"Needed only for images and on macOS: {install_line(name)}")
    try:
        answered = (
            subprocess.run([program, "info"], capture_output=True, timeout=20).returncode == 0
        )
    except subprocess.TimeoutExpired:
        answered = False
    if not answered:
        return Check(name, False, f"Its engine does not answer. Start it; `{name} info` says why.")
    return Check(name, True, f"Its engine answers. Use it with --sandbox {name}.")


def _cache() -> Check:
    folder = cache_folder()
    existing = next(path for path in (folder, *folder.parents) if os.path.exists(path))
    if existing.is_dir() and os.access(existing, os.W_OK):
        return Check("cache", True, str(folder))
    return Check("cache", False, f"{folder} cannot be written. Set TILTYARD_CACHE to a folder.")


def _models() -> Iterator[Check]:
    has_extra = importlib.util.find_spec("pydantic_ai") is not None
    for provider, variables in KEY_VARIABLES.items():
        name, variables = f"{provider} models", variables or ("GOOGLE_CLOUD_PROJECT",)
        found = next(filter(os.environ.get, variables), None)
        if provider != "openai" and not has_extra:
            yield Check(name, False, "Run: pip install 'tiltyard[providers]'")
        elif found:
            yield Check(name, True, f"{found} is set. No request was sent.")
        else:
            yield Check(name, False, f"To use them, set {' or '.join(variables)}.")


async def _environment(name: str, data: Path | None, required: bool) -> list[Check]:
    needs: list[Check] = []
    try:
        if driver := driver_of(name):
            if not required:  # To start, it would download its data.
                ready = all(need.ok for need in driver.needs(None))
                return [Check(name, ready, f"For what it needs: tiltyard doctor {name}")]
            needs = [Check(*need, required) for need in driver.needs(data and data.expanduser())]
            if not all(need.ok for need in needs):
                return needs
        environment = Recipe(env=name, data=data).factory()()
        try:
            await environment.reset(0)
        finally:
            await environment.close()
    except Exception as error:
        return [*needs, Check(name, False, str(error) or type(error).__name__, required)]
    tasks = f" It has {count:,} tasks." if (count := environment.spec.tasks) else ""
    return [*needs, Check(name, True, f"An episode starts.{tasks}", required)]
