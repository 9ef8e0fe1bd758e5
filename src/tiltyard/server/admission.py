"""A request that opens a sandbox needs a place before its upload, and ends with its client."""

import asyncio
import contextlib

from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from tiltyard.server.leases import Leases
from tiltyard.server.wire import STATUSES, BusyError

_OPENING = ("/episodes", "/session", "/test")


class Admission:
    def __init__(self, app: ASGIApp, leases: Leases) -> None:
        self._app, self._leases = app, leases

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        path = scope.get("path", "")
        if scope.get("method") != "POST" or not (path in _OPENING or path.startswith("/test/")):
            return await self._app(scope, receive, send)
        with contextlib.ExitStack() as stack:
            try:
                stack.enter_context(self._leases.reserved())
            except BusyError as error:
                refusal = JSONResponse({"error": str(error)}, STATUSES[BusyError])
                return await refusal(scope, receive, send)
            return await self._while_wanted(scope, receive, send)

    async def _while_wanted(self, scope: Scope, receive: Receive, send: Send) -> None:
        """Nobody could close what was opened for a client that never learnt its id."""
        watching: list[asyncio.Task[None]] = []
        deadline = asyncio.timeout(None)

        async def watch() -> None:
            await receive()  # after the body, there is only the end of the connection
            deadline.reschedule(0)

        def stop_watching() -> None:
            while watching:
                watching.pop().cancel()

        async def receive_then_watch() -> Message:
            message = await receive()
            if message["type"] == "http.request" and not message.get("more_body"):
                watching.append(asyncio.create_task(watch()))
            return message

        async def answer(message: Message) -> None:
            stop_watching()
            await send(message)

        try:
            async with deadline:
                await self._app(scope, receive_then_watch, answer)
        except TimeoutError:
            if not deadline.expired():
                raise
        finally:
            stop_watching()
