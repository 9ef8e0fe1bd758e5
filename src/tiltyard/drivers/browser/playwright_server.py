"""Playwright's own process, which costs as much to start as a browser does.

Episodes that overlap share one. It ends with the last of them.
"""

import asyncio
import contextlib
from collections.abc import AsyncIterator
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from playwright.async_api import Playwright


class _Server:
    def __init__(self) -> None:
        from playwright.async_api import async_playwright

        self.started = asyncio.create_task(async_playwright().start())
        self.users = 0


_servers: dict[asyncio.AbstractEventLoop, _Server] = {}


@contextlib.asynccontextmanager
async def playwright_server() -> AsyncIterator["Playwright"]:
    loop = asyncio.get_running_loop()
    server = _servers[loop] = _servers.get(loop) or _Server()
    server.users += 1
    playwright = None
    try:
        yield (playwright := await server.started)
    finally:
        server.users -= 1
        if not server.users and _servers.get(loop) is server:
            del _servers[loop]
        if not server.users and playwright:
            await playwright.stop()


def distrust_server() -> None:
    """After a failure that may have been the server's, later episodes get a new one."""
    _servers.pop(asyncio.get_running_loop(), None)
