"""What a project's setup and tests call to reach the sandbox they are running against."""

import contextlib
import os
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
    stderr = result.stderr.strip() or ("timeout" if result.timed_out else "")
    return result.model_copy(update={"stdout": result.stdout.strip(), "stderr": stderr})
