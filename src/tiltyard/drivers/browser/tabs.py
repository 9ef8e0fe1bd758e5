"""The agent's tabs, and what befalls them: pop-ups, dialogs, refused requests and crashes."""

import asyncio
import contextlib
from collections.abc import Awaitable
from typing import TYPE_CHECKING, TypeVar

import tiltyard
from tiltyard.drivers.browser.chromium import Chromium, first_line
from tiltyard.drivers.browser.gate import address_of

if TYPE_CHECKING:
    from playwright.async_api import BrowserContext, Dialog, Page, Request

T = TypeVar("T")

BLANK, ERROR_PAGE = "about:blank", "chrome-error:"
CALL_SECONDS = 60
_MOST_REFUSED = 20


class Tabs:
    """
    Attributes:
        notes: What the agent has yet to be told.
        dialog: One that waits for the agent's answer. Until then its page stands still.
        refused: Addresses outside the task's sites that pages asked for.
        last_site_url: That of the last page shown that was not blank or an error.
    """

    page: "Page"

    def __init__(self, chromium: Chromium, context: "BrowserContext", most: int) -> None:
        self.context, self.gate, self.most = context, chromium.gate, most
        self.pages: list[Page] = []
        self.notes: list[str] = []
        self.dialog: Dialog | None = None
        self.refused: list[str] = []
        self.last_site_url = ""
        self._chromium = chromium
        self._crashed = False
        self._interrupted = asyncio.Event()
        self._unwanted: list[Page] = []
        context.set_default_timeout(CALL_SECONDS * 1000)
        context.on("page", self._opened)
        context.on("dialog", self._asked)
        context.on("requestfailed", self._failed)

    async def open(self) -> "Page":
        if len(self.pages) >= self.most:
            raise tiltyard.ToolError(f"{self.most} tabs are open. Close one first.")
        return await self.context.new_page()

    async def is_one_opening(self) -> bool:
        return await self._chromium.count_tabs() > len(self.context.pages)

    async def attempt(self, work: Awaitable[T], seconds: float | None = None) -> T | None:
        """None if a dialog cut it short. What a page would not do is a `ToolError`."""
        from playwright.async_api import Error

        seconds = seconds or 2 * CALL_SECONDS
        task = asyncio.ensure_future(work)
        interrupted = asyncio.create_task(self._interrupted.wait())
        try:
            done, _ = await asyncio.wait(
                [task, interrupted], timeout=seconds, return_when=asyncio.FIRST_COMPLETED
            )
        finally:
            task.cancel()
            interrupted.cancel()
            await asyncio.gather(task, interrupted, return_exceptions=True)
        fault = task.exception() if task in done else None
        if (fault or not done) and not await self._chromium.responds():
            self._crashed = True
        self.check()
        if not done:
            raise tiltyard.ToolError("The page does not respond.")
        if isinstance(fault, Error):
            raise tiltyard.ToolError(first_line(fault).split(": ", 1)[-1])
        return task.result() if task in done else None

    async def answer(self, accept: bool, text: str) -> None:
        dialog, self.dialog = self.dialog, None
        self._interrupted.clear()
        assert dialog
        await self.attempt(dialog.accept(text) if accept else dialog.dismiss())

    async def tidy(self) -> None:
        """Close the tabs that the agent may not have, and see that it has one."""
        strays = [page for page in self.pages if not _may_show(page.url)]
        unwanted, self._unwanted = [*self._unwanted, *strays], []
        for page in unwanted:
            self.notes.append("A tab that may not be opened was closed.")
            await page.close()
        if not self.pages:
            await self.open()

    def check(self) -> None:
        """Raise if the browser or a site has failed, which is not the agent's doing."""
        if self._crashed or not self._chromium.is_running:
            raise tiltyard.InfrastructureError("The browser crashed.")
        if self.gate.outage:
            raise tiltyard.InfrastructureError(f"The site at {self.gate.outage}")

    def _opened(self, page: "Page") -> None:
        if len(self.pages) >= self.most:
            self._unwanted.append(page)
            return
        self.pages.append(page)
        self.page = page
        page.on("close", self._closed)
        page.on("crash", self._crash)
        page.on("download", lambda _: self.notes.append("Files cannot be downloaded."))
        page.on("filechooser", lambda _: self.notes.append("Files cannot be uploaded."))

    def _closed(self, page: "Page") -> None:
        self.pages.remove(page)
        if self.dialog and self.dialog.page is page:
            self.dialog = None
            self._interrupted.clear()
        if page is self.page and self.pages:
            self.page = self.pages[-1]

    def _crash(self, page: "Page") -> None:
        self._crashed = True
        self._interrupted.set()

    async def _asked(self, dialog: "Dialog") -> None:
        from playwright.async_api import Error

        is_question = dialog.type in ("confirm", "prompt")
        if is_question and self.dialog is None:
            self.dialog = dialog
            self._interrupted.set()
            return
        if dialog.type == "alert":
            self.notes.append(f"The page said: {dialog.message[:1000]!r}")
        with contextlib.suppress(Error):  # its tab has gone
            await (dialog.dismiss() if is_question else dialog.accept())

    def _failed(self, request: "Request") -> None:
        address = address_of(request.url)
        if address is None or address in self.gate.allowed:
            return
        if str(address) not in self.refused and len(self.refused) < _MOST_REFUSED:
            self.refused.append(str(address))
        if request.is_navigation_request():
            self.notes.append(f"{address} is not one of this task's sites, and was not opened.")


def _may_show(url: str) -> bool:
    return not url or url.startswith(("http://", "https://", "blob:http", BLANK, ERROR_PAGE))
