"""Requests to a process that answers each with a line, and usually at once."""

import asyncio
import select
import socket

# The event loop's round costs more than most rules take, so it is held up for this long at most.
_BRIEF_MILLISECONDS = 1
_PIECES = 4


class TooLongError(Exception):
    pass


class Line:
    def __init__(self, connection: socket.socket, most_bytes: int) -> None:
        connection.setblocking(False)
        self._socket, self._most_bytes = connection, most_bytes
        self._poll = select.poll()
        self._poll.register(connection, select.POLLIN)

    async def ask(self, request: bytes, seconds: float) -> bytes:
        """Raises `TimeoutError`, `ConnectionError` or `TooLongError`."""
        sent = self._socket.send(request) if len(request) < 65536 else 0
        answer = bytearray()
        if sent == len(request) and self._poll.poll(_BRIEF_MILLISECONDS):
            answer += self._socket.recv(65536)
        if not answer.endswith(b"\n"):
            await self._wait(asyncio.ensure_future(self._finish(request[sent:], answer)), seconds)
        return bytes(answer)

    def close(self) -> None:
        self._socket.close()

    async def _finish(self, request: bytes, answer: bytearray) -> None:
        loop = asyncio.get_running_loop()
        await loop.sock_sendall(self._socket, request)
        while not answer.endswith(b"\n"):
            if not (piece := await loop.sock_recv(self._socket, 1 << 20)):
                raise ConnectionError
            answer += piece
            if len(answer) > self._most_bytes:
                raise TooLongError

    async def _wait(self, work: "asyncio.Future[None]", seconds: float) -> None:
        """In pieces, so that time in which this process was busy is not held against the other."""
        try:
            for _ in range(_PIECES):
                if (await asyncio.wait([work], timeout=seconds / _PIECES))[0]:
                    return work.result()
            raise TimeoutError
        finally:
            if work.cancel():
                await asyncio.wait([work])
