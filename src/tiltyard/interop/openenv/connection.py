"""One session on an OpenEnv server.

OpenEnv's own client connects again when a socket is lost, which puts a new environment in the
episode's place without a word. Here that is an error.
"""

import asyncio
import contextlib
import json
import time
from typing import Any

from tiltyard.core.errors import InfrastructureError
from tiltyard.interop.extras import needs_extra

with needs_extra("openenv"):
    import websockets
    from websockets.asyncio.client import ClientConnection, connect

Json = dict[str, Any]

_MOST_BYTES = 100 * 2**20


class RefusedError(InfrastructureError):
    """The server found a message invalid. Where that was an action, the agent is told."""


class _FullError(InfrastructureError):
    pass


class Connection:
    def __init__(self, url: str, seconds: float) -> None:
        self._url, self._seconds = url, seconds
        self._socket: ClientConnection | None = None
        self._unanswered = 0

    async def open(self, reset: Json) -> Json:
        """Waits for a place: by default a server holds one session at a time."""
        deadline, pause = time.monotonic() + self._seconds, 0.05
        while True:
            try:
                # No pings, which a server that blocks in a step would not answer.
                address = f"ws{self._url.removeprefix('http')}/ws"
                self._socket = await connect(address, max_size=_MOST_BYTES, ping_interval=None)
                return await self.ask("reset", reset)
            except (OSError, websockets.WebSocketException) as error:
                raise InfrastructureError(f"Cannot connect to {self._url}: {error}") from None
            except _FullError:
                await self.close()
                if time.monotonic() > deadline:
                    raise
            await asyncio.sleep(pause := min(2 * pause, 2))

    async def ask(self, kind: str, data: Json) -> Json:
        assert self._socket
        try:
            async with asyncio.timeout(self._seconds):
                self._unanswered += 1
                with contextlib.suppress(websockets.ConnectionClosed):  # It may have said why.
                    await self._socket.send(json.dumps({"type": kind, "data": data}))
                while self._unanswered:  # More than one, after a step that was cut short.
                    answer = json.loads(await self._socket.recv())
                    self._unanswered -= 1
        except TimeoutError:
            raise InfrastructureError(
                f"{self._url} gave no answer in {self._seconds:g} s."
            ) from None
        except websockets.ConnectionClosed as error:
            raise InfrastructureError(f"The session on {self._url} was lost: {error}") from None
        told: Json = answer["data"]
        if answer["type"] != "error":
            return told
        if told.get("code") == "VALIDATION_ERROR":
            faults = (f"{'.'.join(map(str, e['loc']))}: {e['msg']}" for e in told.get("errors", ()))
            raise RefusedError("; ".join(faults) or told["message"])
        failure = _FullError if told.get("code") == "CAPACITY_REACHED" else InfrastructureError
        raise failure(f"{self._url} failed: {told.get('message')} ({told.get('code')})")

    async def close(self) -> None:
        socket, self._socket, self._unanswered = self._socket, None, 0
        if socket:
            await socket.close()
