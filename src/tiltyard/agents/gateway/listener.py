"""HTTP on a socket that a sandbox holds, one request to a connection."""

import asyncio
import contextlib
from collections.abc import Awaitable, Callable
from pathlib import Path
from typing import Any, NamedTuple

import h11

from tiltyard.sandbox.config import MIB
from tiltyard.sandbox.sockets import listener_at

_MOST_BYTES = 32 * MIB
_MOST_CALLERS = 64
_WAITING_BYTES = 8 * _MOST_BYTES  # of all callers together


class Asked(NamedTuple):
    method: str
    path: str
    headers: dict[bytes, bytes]
    body: bytes


class Answer(NamedTuple):
    status: int
    body: str
    media_type: str = "application/json"


class Listener:
    def __init__(self, answer: Callable[[Asked], Awaitable[Answer]]) -> None:
        self._answer = answer
        self._server: asyncio.Server | None = None
        self._callers: dict[asyncio.Task[Any], bytearray] = {}

    async def open(self, path: Path) -> None:
        self._server = await asyncio.start_unix_server(self._serve, sock=listener_at(path))

    def hang_up(self) -> None:
        """On every caller, and so on the provider."""
        for task in self._callers:
            task.cancel()

    def close(self) -> None:
        if self._server:
            self._server.close()
        self.hang_up()

    async def _serve(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        task, peer = asyncio.current_task(), h11.Connection(h11.SERVER)
        assert task is not None
        body = self._callers[task] = bytearray()
        try:
            with contextlib.suppress(OSError, EOFError, h11.ProtocolError, asyncio.CancelledError):
                if len(self._callers) <= _MOST_CALLERS:
                    asked = await self._read(peer, reader, writer, body)
                    answer = await self._answer(asked) if asked else Answer(413, "{}")
                    writer.write(_encode(peer, answer))
                    await writer.drain()
        finally:
            del self._callers[task]
            writer.close()

    async def _read(
        self,
        peer: h11.Connection,
        reader: asyncio.StreamReader,
        writer: asyncio.StreamWriter,
        body: bytearray,
    ) -> Asked | None:
        head = None
        while not isinstance(event := peer.next_event(), h11.EndOfMessage):
            if isinstance(event, h11.Request):
                head = event
                if peer.they_are_waiting_for_100_continue:
                    go_on = h11.InformationalResponse(status_code=100, headers=[])
                    writer.write(peer.send(go_on))
            elif isinstance(event, h11.Data):
                body += event.data
                if (
                    len(body) > _MOST_BYTES
                    or sum(map(len, self._callers.values())) > _WAITING_BYTES
                ):
                    return None
            elif event is h11.NEED_DATA:
                peer.receive_data(await reader.read(2**16))
            else:
                raise EOFError
        assert head is not None
        path = head.target.decode().partition("?")[0]
        return Asked(head.method.decode(), path, dict(head.headers), bytes(body))


def _encode(peer: h11.Connection, answer: Answer) -> bytes:
    data = answer.body.encode()
    headers = [("content-type", answer.media_type), ("content-length", str(len(data)))]
    head = h11.Response(status_code=answer.status, headers=[*headers, ("connection", "close")])
    return peer.send(head) + peer.send(h11.Data(data=data)) + peer.send(h11.EndOfMessage())
