"""What a project's setup and tests call to reach the sandbox they are running against."""

import contextlib
import logging
import os
import re
from collections.abc import Iterator
from contextvars import ContextVar
from pathlib import Path

from tiltyard.sandbox.protocol import RunResult, Sandbox

_current: ContextVar[Sandbox] = ContextVar("tiltyard_sandbox")


@contextlib.contextmanager
def running_in(sandbox: Sandbox) -> Iterator[None]:
    token = _current.set(sandbox)
    try:
        yield
    finally:
        _current.reset(token)


def session_sandbox() -> Sandbox:
    """The sandbox of the running setup, test or teardown."""
    try:
        return _current.get()
    except LookupError:
        raise LookupError("There is a session only inside a setup, test or teardown.") from None


def session_path() -> Path:
    """The folder that holds the submission. The path holds here and in commands."""
    return session_sandbox().host_path()


async def run(
    command: str, cwd: str | os.PathLike[str] | None = None, timeout_seconds: float = 30
) -> RunResult:
    """Run a line of `sh` in the session. As in Envoi, `stdout` and `stderr` are stripped."""
    result = await session_sandbox().run(
        command, cwd=None if cwd is None else os.fspath(cwd), timeout_seconds=timeout_seconds
    )
    if result.exit_code:
        _warn_of_host_paths(command, result.stderr)
    stderr = result.stderr.strip() or ("timeout" if result.timed_out else "")
    return result.model_copy(update={"stdout": result.stdout.strip(), "stderr": stderr})


def _warn_of_host_paths(command: str, stderr: str) -> None:
    """A test written for Envoi may name a file that only the host has."""
    for path in re.findall(r"(?<![\w.])/[\w./-]+", command):
        is_shared = path.startswith(("/workspace", "/usr", "/bin", "/dev")) or "/tiltyard-" in path
        if not is_shared and f"{path}: No such file" in stderr and os.path.exists(path):
            logging.getLogger("tiltyard").warning(
                "A test named %s, which is on the host and not in its sandbox. "
                "Put the file in fixtures/, or write it under session_path().",
                path,
            )
