"""The address bar, the history and the row of tabs."""

from typing import TYPE_CHECKING
from urllib.parse import urljoin

import tiltyard
from tiltyard.drivers.browser.tabs import Tabs

if TYPE_CHECKING:
    from playwright.async_api import Page


class NavigationTools:
    def __init__(self, tabs: Tabs) -> None:
        self._tabs = tabs
        self.all = (self.navigate, self.back, self.forward, self.switch_tab, self.close_tab)

    async def navigate(self, url: str, new_tab: bool = False) -> None:
        """Open a page of one of the task's sites.

        Args:
            url: A whole http or https URL, or a path that begins with /.
        """
        tabs, url = self._tabs, url.strip()
        if url.startswith("/") and not url.startswith("//"):
            url = urljoin(tabs.last_site_url, "/").removesuffix("/") + url
        if not tabs.gate.allows(url):
            sites = ", ".join(sorted(map(str, tabs.gate.allowed)))
            raise tiltyard.ToolError(f"Only http and https URLs of these can be opened: {sites}.")
        page = await tabs.open() if new_tab else tabs.page
        await page.goto(url, wait_until="commit")

    async def back(self) -> None:
        """Go back a page in this tab."""
        await self._tabs.page.go_back(wait_until="commit")

    async def forward(self) -> None:
        """Go forward a page in this tab."""
        await self._tabs.page.go_forward(wait_until="commit")

    async def switch_tab(self, number: int) -> None:
        """Show another tab."""
        self._tabs.page = self._tab(number)
        await self._tabs.page.bring_to_front()

    async def close_tab(self, number: int) -> None:
        """Close a tab."""
        page = self._tab(number)
        if len(self._tabs.pages) == 1:
            raise tiltyard.ToolError("The last tab cannot be closed.")
        await page.close()

    def _tab(self, number: int) -> "Page":
        pages = self._tabs.pages
        if not 1 <= number <= len(pages):
            raise tiltyard.ToolError(f"There is no tab {number}. The last is {len(pages)}.")
        return pages[number - 1]
