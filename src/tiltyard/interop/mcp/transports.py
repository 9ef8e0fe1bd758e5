"""Runs a server until its client leaves or it is cancelled. The caller keeps the signals."""

import asyncio
import contextlib
import socket
from collections.abc import AsyncIterator, Iterator
from typing import Any, BinaryIO, TextIO, cast

import anyio
import uvicorn
from mcp.server.lowlevel import Server
from mcp.server.stdio import stdio_server

from tiltyard.core.blocking import on_own_thread
from tiltyard.interop.mcp.server import http_app
from tiltyard.server.gate import Gate
from tiltyard.server.settings import ServerSettings


async def serve_stdio(server: Server[Any], stdin: BinaryIO, stdout: TextIO) -> None:
    async def lines() -> AsyncIterator[str]:
        # The SDK's own reader could not be cancelled while its client keeps the pipe open.
        while line := await on_own_thread(stdin.readline):
            yield line.decode(errors="replace")

    try:
        async with stdio_server(cast(Any, lines()), anyio.wrap_file(stdout)) as (read, write):
            await server.run(read, write, server.create_initialization_options())
    except* (BrokenPipeError, anyio.BrokenResourceError):
        pass  # The client has left.


class _Uvicorn(uvicorn.Server):
    @contextlib.contextmanager
    def capture_signals(self) -> Iterator[None]:
        yield


async def serve_http(server: Server[Any], listener: socket.socket, token: str | None) -> None:
    app = Gate(http_app(server, allowed_hosts=None), ServerSettings(token=token))
    web = _Uvicorn(uvicorn.Config(app, log_level="critical", timeout_graceful_shutdown=1))
    serving = asyncio.create_task(web.serve([listener]))
    try:
        await asyncio.shield(serving)
    finally:
        web.should_exit = True
        await serving
