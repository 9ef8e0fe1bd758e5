"""A page as text: its accessibility tree, in parts that fit a model's context."""

import asyncio
import contextlib

import tiltyard
from tiltyard.drivers.browser.tabs import ERROR_PAGE, Tabs

PART_CHARACTERS = 24_000
READ_SECONDS = 40
_MOST_NOTES, _LABEL_CHARACTERS, _TRIES = 5, 500, 3


def in_parts(text: str, size: int = PART_CHARACTERS) -> list[str]:
    """Cut at the ends of lines where there are any."""
    parts = []
    while len(text) > size:
        end = text.rfind("\n", 0, size) + 1 or size
        parts.append(text[:end].removesuffix("\n"))
        text = text[end:]
    return [*parts, text]


class View:
    """With `boxes`, each element comes with its place, for tasks that need coordinates."""

    def __init__(self, tabs: Tabs, *, boxes: bool = False) -> None:
        self._tabs, self._boxes = tabs, boxes

    async def describe(self, part: int = 1) -> str:
        tabs = self._tabs
        shown = None if tabs.dialog else await self._read()
        if tabs.dialog:
            question = tabs.dialog.message[:1000]
            shown = f"A {tabs.dialog.type} dialog is open: {question!r}. Call answer_dialog."
        parts = in_parts(shown or "(The page is empty.)")
        part = min(part, len(parts))
        notes, tabs.notes = list(dict.fromkeys(tabs.notes))[:_MOST_NOTES], []
        lines = [*(f"[{note}]" for note in notes), *self._tab_lines(), parts[part - 1]]
        if len(parts) > 1:
            lines.append(f"[Part {part} of {len(parts)} of this page. Call read for another.]")
        return "\n".join(lines)

    def _tab_lines(self) -> list[str]:
        tabs = self._tabs
        return [
            f"Tab {number}{' (shown)' if page is tabs.page else ''}: {page.url[:_LABEL_CHARACTERS]}"
            for number, page in enumerate(tabs.pages if tabs.most > 1 else (), 1)
        ]

    async def _read(self) -> str | None:
        for _ in range(_TRIES):  # A page may be replaced while it is read.
            with contextlib.suppress(tiltyard.ToolError):
                return await self._tabs.attempt(self._tree(), READ_SECONDS)
            await asyncio.sleep(0.5)
        self._tabs.check()
        return "(The page does not respond.)"

    async def _tree(self) -> str:
        await self._tabs.tidy()
        page = self._tabs.page
        if self._tabs.gate.allows(page.url):
            self._tabs.last_site_url = page.url
        if page.url.startswith(ERROR_PAGE):
            return "(The page could not be loaded.)"
        return str(await page.aria_snapshot(mode="ai", boxes=self._boxes))
