"""The runner's end of the connection to a sandbox's first process, `supervisor.pl`."""

import asyncio
import contextlib
import functools
import itertools
import os
import resource
import signal
import socket
import struct
import subprocess
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from tiltyard.core.errors import SandboxError
from tiltyard.sandbox.config import MIB, Limits

_REQUEST = struct.Struct(">cIII")
_REPLY = struct.Struct(">Ii??II")
_GRACE_SECONDS = 60


class Reply(NamedTuple):
    exit_code: int
    killed: bool
    truncated: bool
    stdout: bytes
    stderr: bytes


@functools.cache
def _script(name: str) -> str:
    return Path(__file__).with_name(name).read_text()


def perl_arguments(limits: Limits, *, in_container: bool, uid: int = 0) -> list[str]:
    """What to pass to `perl`. A container's engine limits processes, but not a shared folder."""
    numbers = (
        limits.memory_mb * 1024,
        limits.disk_mb * 1024 if in_container else 0,
        0 if in_container else limits.processes,
        limits.disk_mb * MIB + 1,  # one byte more, so that a full disk is reported as that
        limits.output_bytes,
        uid,
    )
    return ["-e", _script("supervisor.pl"), _script("watchdog.pl"), *map(str, numbers)]


def _make_room_beyond(descriptor: int) -> None:
    """A sandbox holds three descriptors, and the usual soft limit is 1,024."""
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    if 0 < soft < 2 * descriptor:
        wanted = 2 * soft if hard == resource.RLIM_INFINITY else min(2 * soft, hard)
        with contextlib.suppress(ValueError, OSError):  # macOS has a lower limit that it hides
            resource.setrlimit(resource.RLIMIT_NOFILE, (wanted, hard))


def _end(process: subprocess.Popen[bytes], patience_seconds: float = 0) -> str:
    """Kill a process and its group unless it ends in time, and give its standard error."""
    if patience_seconds:
        with contextlib.suppress(subprocess.TimeoutExpired):
            process.wait(patience_seconds)
    if process.returncode is None:
        with contextlib.suppress(OSError):
            os.killpg(process.pid, signal.SIGKILL)
        process.wait()
    assert process.stderr is not None
    with process.stderr as stream:
        os.set_blocking(stream.fileno(), False)
        return (stream.read() or b"").decode(errors="replace").strip()


class Supervisor(asyncio.Protocol):
    """The sandbox lives as long as this connection, so it cannot outlive a killed runner."""

    _transport: asyncio.Transport

    def __init__(self, process: subprocess.Popen[bytes]) -> None:
        self._process = process
        self._loop = asyncio.get_running_loop()
        self._ids = itertools.count(1)
        self._waiting: dict[int, asyncio.Future[Reply]] = {}
        self._received = bytearray()
        self._ended = asyncio.Event()
        self._closing = False

    @classmethod
    async def start(
        cls,
        argv: Sequence[str],
        *,
        env: Mapping[str, str] | None,
        timeout_seconds: float,
        pass_fds: Sequence[int] = (),
    ) -> "Supervisor":
        """Run `argv`, which leads to the script, and wait until it answers."""
        ours, theirs = socket.socketpair()
        try:
            with theirs:
                _make_room_beyond(theirs.fileno())
                process = subprocess.Popen(
                    argv,
                    stdin=theirs.fileno(),
                    stdout=theirs.fileno(),
                    stderr=subprocess.PIPE,
                    env=env,
                    pass_fds=pass_fds,
                    start_new_session=True,
                )
        except OSError:
            ours.close()
            raise
        self = cls(process)
        ready = self._waiting[0] = self._loop.create_future()
        try:
            await self._loop.create_unix_connection(lambda: self, sock=ours)
            async with asyncio.timeout(timeout_seconds):
                await ready
        except BaseException as error:
            ready.cancel()
            if hasattr(self, "_transport"):
                self._transport.abort()
            else:
                ours.close()
            # An engine that is killed half-way through a start would keep the container.
            said = await asyncio.to_thread(_end, process, patience_seconds=10)
            if isinstance(error, SandboxError | TimeoutError):
                raise SandboxError(said[-2000:] or "it gave no answer") from None
            raise
        return self

    async def run(self, request: bytes, stdin: bytes, timeout_seconds: float) -> Reply:
        """Run a command. At its time-out, or if the caller is cancelled, its whole tree dies."""
        return await self._ask(b"r", request, stdin, timeout_seconds)

    async def signal_all(self, name: str) -> None:
        await self._ask(b"s", name.encode())

    async def kill_all(self) -> None:
        await self._ask(b"K")

    async def ask_hook(self, request: bytes) -> bytes:
        """What the `answer` of the script's hooks says."""
        return (await self._ask(b"h", request)).stdout

    @property
    def is_alive(self) -> bool:
        return not self._ended.is_set()

    @property
    def pid(self) -> int:
        """That of the program which `start` ran."""
        return self._process.pid

    async def close(self) -> None:
        """Returns once every process in the sandbox is dead."""
        self._closing = True
        with contextlib.suppress(OSError):
            self._transport.write_eof()
        try:
            with contextlib.suppress(TimeoutError):
                async with asyncio.timeout(_GRACE_SECONDS):
                    await self._ended.wait()
        finally:
            self._transport.abort()
            _end(self._process)

    async def _ask(
        self, kind: bytes, first: bytes = b"", second: bytes = b"", seconds: float = 1
    ) -> Reply:
        if self._closing or self._ended.is_set():
            raise self._gone()
        number = next(self._ids)
        self._send(kind, number, first, second)
        reply: asyncio.Future[Reply] = self._loop.create_future()
        self._waiting[number] = reply
        timer: asyncio.TimerHandle

        def time_out() -> None:
            nonlocal timer
            self._send(b"k", number)
            timer = self._loop.call_later(_GRACE_SECONDS, self._transport.abort)

        timer = self._loop.call_later(seconds, time_out)
        try:
            return await reply
        except asyncio.CancelledError:
            self._send(b"k", number)
            raise
        finally:
            timer.cancel()

    def _send(self, kind: bytes, number: int, first: bytes = b"", second: bytes = b"") -> None:
        if not (self._closing or self._ended.is_set()):
            header = _REQUEST.pack(kind, number, len(first), len(second))
            self._transport.write(header + first + second)

    def _gone(self) -> SandboxError:
        return SandboxError("The sandbox is closed." if self._closing else "The sandbox died.")

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        self._transport = transport  # type: ignore[assignment]

    def data_received(self, data: bytes) -> None:
        received = self._received
        received += data
        while len(received) >= _REPLY.size:
            number, code, killed, truncated, out, err = _REPLY.unpack_from(received)
            middle, end = _REPLY.size + out, _REPLY.size + out + err
            if len(received) < end:
                return
            stdout, stderr = bytes(received[_REPLY.size : middle]), bytes(received[middle:end])
            del received[:end]
            waiting = self._waiting.pop(number, None)
            if waiting and not waiting.done():
                waiting.set_result(Reply(code, killed, truncated, stdout, stderr))

    def connection_lost(self, exc: Exception | None) -> None:
        self._ended.set()
        for waiting in self._waiting.values():
            if not waiting.done():
                waiting.set_exception(self._gone())
        self._waiting.clear()
