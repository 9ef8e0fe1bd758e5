"""Chooses a backend and opens a sandbox on it."""

import asyncio
import contextlib
import contextvars
import functools
import os
import shutil
import sys
import typing
from collections.abc import Awaitable, Callable, Generator, Iterator
from typing import Any

from tiltyard.core.errors import SandboxError, UsageError, suggest
from tiltyard.core.snapshot import Snapshot, is_small
from tiltyard.sandbox import bubblewrap, container
from tiltyard.sandbox.config import Backend, SandboxConfig
from tiltyard.sandbox.protocol import Sandbox
from tiltyard.sandbox.supervised import SupervisedSandbox

BACKENDS: tuple[Backend, ...] = typing.get_args(Backend)
_INSTALLERS = {
    "apt-get": "sudo apt-get install -y",
    "dnf": "sudo dnf install -y",
    "pacman": "sudo pacman -S",
    "zypper": "sudo zypper install -y",
    "apk": "sudo apk add",
}

Opener = Callable[[SandboxConfig, Snapshot | None], Awaitable[Sandbox]]

_for_agents: contextvars.ContextVar[Opener | None] = contextvars.ContextVar("opener", default=None)
_guards: list[Callable[[SandboxConfig], SandboxConfig]] = []


class OpeningSandbox:
    """Use it in `async with`, or await it and close the sandbox yourself."""

    def __init__(self, config: SandboxConfig, snapshot: Snapshot | None, opener: Opener) -> None:
        self._config, self._snapshot, self._opener = config, snapshot, opener

    def __await__(self) -> Generator[Any, None, Sandbox]:
        return self._opener(self._config, self._snapshot).__await__()

    async def __aenter__(self) -> Sandbox:
        self._sandbox = await self
        return self._sandbox

    async def __aexit__(self, *_: object) -> None:
        await self._sandbox.close()


def open_sandbox(
    config: SandboxConfig | None = None,
    *,
    snapshot: Snapshot | None = None,
    for_agent: bool = False,
    **settings: object,
) -> OpeningSandbox:
    """Open a sandbox, empty or with a snapshot's files. `settings` replace keys of `config`.

    Args:
        for_agent: It is the one that the agent works in. Only there does a `cmd:` agent reach its
            model, and only that one does an export replace with the agent's container.
    """
    if config is None or settings:
        config = SandboxConfig.parse({**dict(config or ()), **settings}, "open_sandbox")
    return OpeningSandbox(config, snapshot, (for_agent and _for_agents.get()) or _open)


@contextlib.contextmanager
def opening_for_agents(wrap: Callable[[Opener], Opener]) -> Iterator[None]:
    """Here, and in tasks started here, agents' sandboxes are opened by `wrap(the usual way)`."""
    token = _for_agents.set(wrap(_for_agents.get() or _open))
    try:
        yield
    finally:
        _for_agents.reset(token)


def guard_sandboxes(guard: Callable[[SandboxConfig], SandboxConfig]) -> None:
    """From now on, it may tighten or refuse each sandbox that this process starts."""
    _guards.append(guard)


def choose_backend(config: SandboxConfig) -> tuple[Backend, str]:
    """The backend that `config` gets, and its program. There is no fall-back to the bare host."""
    named = config.backend or os.environ.get("TILTYARD_SANDBOX")
    if named and named not in BACKENDS:
        raise UsageError(f"TILTYARD_SANDBOX={named} names no backend. {suggest(named, BACKENDS)}")
    if config.image and config.backend == "bubblewrap":
        raise UsageError(f"The image {config.image} needs Docker or Podman, not bubblewrap.")
    able = BACKENDS[1:] if config.image or sys.platform != "linux" else BACKENDS
    candidates = [backend for backend in able if backend == named] or able
    for backend in candidates:
        if program := find_program(backend):
            return backend, program
    raise SandboxError(
        f"A sandbox needs {' or '.join(candidates)}, which is not installed. "
        f"Run: {install_line(candidates[0])}"
    )


def find_program(backend: Backend) -> str | None:
    name = "bwrap" if backend == "bubblewrap" else backend
    path = os.environ.get("PATH")
    known = _which(name, path)
    return known if known and os.path.exists(known) else shutil.which(name, path=path)


def install_line(backend: Backend) -> str:
    if sys.platform == "darwin":
        return "brew install podman && podman machine init --now"
    manager = next(filter(shutil.which, _INSTALLERS), "apt-get")
    package = "docker.io" if (backend, manager) == ("docker", "apt-get") else backend
    return f"{_INSTALLERS[manager]} {package}"


@functools.cache
def _which(name: str, path: str | None) -> str | None:
    return shutil.which(name, path=path)


async def _open(config: SandboxConfig, snapshot: Snapshot | None) -> Sandbox:
    if config.opener:
        if snapshot and snapshot.files:
            raise UsageError("A sandbox with an opener of its own cannot start from a snapshot.")
        return typing.cast(Sandbox, await config.opener(config))
    backend, program = choose_backend(config)
    for source in filter(None, (config.system, *(mount.source for mount in config.mounts))):
        if not source.exists():
            raise SandboxError(f"The sandbox would not start: {source} does not exist.")
    guarded = config
    for guard in _guards:
        guarded = guard(guarded)
    try:
        start = bubblewrap.start if backend == "bubblewrap" else container.start
        started = await start(program, guarded)
    except OSError as error:
        raise SandboxError(f"The sandbox would not start: {error}") from error
    sandbox = SupervisedSandbox(config, started, _open)
    if snapshot and snapshot.files:
        try:
            if is_small(snapshot):
                started.workspace.fill(snapshot.files)
            else:
                await asyncio.to_thread(started.workspace.fill, snapshot.files)
        except BaseException:
            await sandbox.close()
            raise
    return sandbox
