"""One instance, open in a tab, on a clock that moves only when the agent acts."""

import contextlib
import datetime
import math
from importlib import resources
from typing import TYPE_CHECKING, NamedTuple
from urllib.parse import unquote, urlsplit

import tiltyard
from tiltyard.drivers.browser.tabs import Tabs
from tiltyard.drivers.miniwob.pages import Instance

if TYPE_CHECKING:
    from playwright.async_api import Route

ACTION_SECONDS = 0.5
_SITE = "http://miniwob.invalid"  # It is answered from disk, so the gate lets nothing through.
_START = datetime.datetime(2017, 1, 2, 12, tzinfo=datetime.UTC)


class Verdict(NamedTuple):
    """`raw` is the page's reward before its time penalty, from -1 to 1."""

    done: bool
    raw: float
    evidence: str


class Problem:
    """It is also the `Pace` of its window."""

    def __init__(self, tabs: Tabs, instance: Instance) -> None:
        self._tabs, self._instance = tabs, instance
        self._html = instance.page.parent.parent

    async def start(self) -> str:
        """Open it, and give its instruction."""
        context, file = self._tabs.context, self._instance.page
        await context.route(f"{_SITE}/**", self._serve)
        await context.clock.pause_at(_START)
        self._page = await self._tabs.open()
        await self._page.goto(f"{_SITE}/{file.relative_to(self._html).as_posix()}")
        script = resources.files(__package__).joinpath("start.js").read_text()
        return str(await self._page.evaluate(script, self._instance.number))

    async def settle(self) -> None:
        await self.wait(ACTION_SECONDS)

    async def wait(self, seconds: float) -> None:
        from playwright.async_api import Error

        # It passes on what the page's own timers throw, having run them all.
        with contextlib.suppress(Error):
            await self._tabs.context.clock.run_for(round(seconds * 1000))
        await self._page.evaluate("window.tiltyard?.label()")

    async def verdict(self) -> Verdict:
        if self._tabs.dialog:
            return Verdict(False, 0, "A dialog was left open.")
        try:
            said = await self._tabs.attempt(self._page.evaluate("window.tiltyard?.verdict()"))
        except tiltyard.ToolError as error:
            raise tiltyard.InfrastructureError(f"The reward cannot be read: {error}") from error
        if said is None:
            return Verdict(True, 0, "The task's page was left.")
        if not said["done"]:
            return Verdict(False, 0, "The task was not finished.")
        if not math.isfinite(raw := said["raw"]):  # as from the angle of a line of no length
            return Verdict(True, 0, f"The page's reward is {raw}.")
        return Verdict(True, raw, f"The page's reward is {raw:g}.")

    async def _serve(self, route: "Route") -> None:
        file = (self._html / unquote(urlsplit(route.request.url).path).lstrip("/")).resolve()
        if not (file.is_relative_to(self._html.resolve()) and file.is_file()):
            await route.fulfill(status=404)
        elif file.parts[-2:] == ("core", "core.js"):  # A page may draw numbers as it loads.
            seeded = file.read_bytes() + b"\n;Math.seedrandom(%d);" % self._instance.number
            await route.fulfill(body=seeded, content_type="text/javascript")
        elif file.suffix == ".html":
            await route.fulfill(path=file, content_type="text/html; charset=utf-8")
        else:
            await route.fulfill(path=file)
