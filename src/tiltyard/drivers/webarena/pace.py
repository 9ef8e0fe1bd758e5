"""Real time, for real sites: an action is over when the requests that it caused are."""

import asyncio
import time
from typing import TYPE_CHECKING

from tiltyard.drivers.browser.tabs import Tabs

if TYPE_CHECKING:
    from playwright.async_api import Request

QUIET_SECONDS = 0.5
# A page may poll for ever, or hold a request open.
BACKGROUND_SECONDS, NAVIGATION_SECONDS = 10, 60


class UntilQuiet:
    def __init__(self, tabs: Tabs) -> None:
        self._tabs = tabs
        self._open: dict[Request, float] = {}
        self._last = time.monotonic()
        tabs.context.on("request", self._began)
        tabs.context.on("requestfinished", self._ended)
        tabs.context.on("requestfailed", self._ended)

    async def settle(self) -> None:
        began = self._last = time.monotonic()
        while (now := time.monotonic()) < began + NAVIGATION_SECONDS:
            self._open = {r: until for r, until in self._open.items() if until > now}
            is_loading = any(request.is_navigation_request() for request in self._open)
            is_quiet = not self._open and now > self._last + QUIET_SECONDS
            if now > began + BACKGROUND_SECONDS and not is_loading:
                break
            if is_quiet and not await self._tabs.is_one_opening():
                break
            await asyncio.sleep(0.05)
        await self._tabs.page.wait_for_load_state("domcontentloaded")

    async def wait(self, seconds: float) -> None:
        await asyncio.sleep(seconds)

    def _began(self, request: "Request") -> None:
        seconds = NAVIGATION_SECONDS if request.is_navigation_request() else BACKGROUND_SECONDS
        self._open[request] = time.monotonic() + seconds

    def _ended(self, request: "Request") -> None:
        self._open.pop(request, None)
        self._last = time.monotonic()
