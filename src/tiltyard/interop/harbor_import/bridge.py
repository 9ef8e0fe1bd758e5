"""Streams between this process and a program, or a port, inside a machine."""

import asyncio
import contextlib
import secrets
from collections.abc import AsyncIterator
from pathlib import Path

from tiltyard.interop.harbor_import.machines.machine import A_YEAR, Machine
from tiltyard.sandbox.config import MIB, Mount
from tiltyard.sandbox.folders import scratch_path
from tiltyard.sandbox.sockets import listener_at

Streams = tuple[asyncio.StreamReader, asyncio.StreamWriter]

_TARGET = "/.tiltyard-bridge"
_TOKEN_BYTES = 32
_LONGEST_LINE = 64 * MIB


class Bridge:
    """The machine calls back on a mounted socket, with a token that only one command was given."""

    def __init__(self) -> None:
        self.mount = Mount(source=scratch_path(), target=_TARGET)
        self._listener = listener_at(self.mount.source)
        self._server: asyncio.Server | None = None
        self._expected: dict[bytes, asyncio.Future[Streams]] = {}

    @contextlib.asynccontextmanager
    async def streams(self, machine: Machine, *words: object) -> AsyncIterator[Streams]:
        """`words` are `attach` and a command, or `forward`, a host and a port."""
        self._server = self._server or await asyncio.start_unix_server(
            self._answer, sock=self._listener, limit=_LONGEST_LINE
        )
        token = secrets.token_hex(_TOKEN_BYTES // 2)
        called = self._expected[token.encode()] = asyncio.get_running_loop().create_future()
        request = [words[0], _TARGET, token, *words[1:]]
        job = asyncio.create_task(machine.ask(machine.user, request, seconds=A_YEAR))
        try:
            await asyncio.wait([called, job], return_when=asyncio.FIRST_COMPLETED)
            if not called.done():
                raise ConnectionError(job.result().stderr.decode(errors="replace").strip())
            with contextlib.closing(called.result()[1]):
                yield called.result()
        finally:
            self._expected.pop(token.encode(), None)
            job.cancel()
            await asyncio.gather(job, return_exceptions=True)

    @contextlib.asynccontextmanager
    async def socket_to(self, machine: Machine, host: str, port: int) -> AsyncIterator[Path]:
        """A socket here that leads to `host`, as the machine knows it."""
        relays: set[asyncio.Task[None]] = set()

        async def relay(reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
            with contextlib.closing(writer), contextlib.suppress(Exception):
                async with self.streams(machine, "forward", host, port) as (inward, outward):
                    await asyncio.gather(_pour(reader, outward), _pour(inward, writer))

        def accept(reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
            relays.add(task := asyncio.create_task(relay(reader, writer)))
            task.add_done_callback(relays.discard)

        path = scratch_path()
        server = await asyncio.start_unix_server(accept, sock=listener_at(path))
        try:
            yield path
        finally:
            server.close()
            path.unlink(missing_ok=True)
            for task in relays:
                task.cancel()
            await asyncio.gather(*relays, return_exceptions=True)

    def close(self) -> None:
        (self._server or self._listener).close()
        self.mount.source.unlink(missing_ok=True)

    async def _answer(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        with contextlib.suppress(OSError, EOFError, KeyError):
            async with asyncio.timeout(10):
                token = await reader.readexactly(_TOKEN_BYTES)
            self._expected.pop(token).set_result((reader, writer))
            return
        writer.close()


async def _pour(source: asyncio.StreamReader, sink: asyncio.StreamWriter) -> None:
    with contextlib.closing(sink), contextlib.suppress(OSError):
        while data := await source.read(1 << 16):
            sink.write(data)
            await sink.drain()
