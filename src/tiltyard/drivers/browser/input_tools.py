"""The mouse and the keyboard."""

import re
from typing import TYPE_CHECKING, Annotated, Literal

from pydantic import Field

import tiltyard
from tiltyard.drivers.browser import targets
from tiltyard.drivers.browser.tabs import Tabs

if TYPE_CHECKING:
    from playwright.async_api import Page

Modifier = Literal["Alt", "Control", "Meta", "Shift"]
Pixels = Annotated[int, Field(ge=-100_000, le=100_000)]

_KEYS = re.compile(r"((?:(?:Alt|Control|Meta|Shift)\+)*)(\w+|.)", re.ASCII)
_PICKERS = ("date", "time", "datetime-local", "month", "week", "color", "range")
_TYPED_CHARACTERS = 200  # Of a longer text, the start is pasted.
_DRAG_STEPS = 5


class InputTools:
    def __init__(self, tabs: Tabs) -> None:
        self._tabs = tabs
        self._held: list[tuple[Page, str]] = []
        self.all = (
            *(self.click, self.type, self.press, self.select),
            *(self.hover, self.scroll, self.drag),
        )

    async def click(
        self,
        target: str,
        button: Literal["left", "right", "middle"] = "left",
        times: Annotated[int, Field(ge=1, le=3)] = 1,
        holding: tuple[Modifier, ...] = (),
    ) -> None:
        """Click an element or a point.

        Args:
            target: A ref such as e12, or a point of the window in pixels, such as "120,45".
            times: 2 is a double click.
            holding: Keys to hold down meanwhile.
        """
        page = self._tabs.page
        await targets.move_to(self._tabs, target)
        self._held += [(page, key) for key in dict.fromkeys(holding)]
        for key in dict.fromkeys(holding):
            await page.keyboard.down(key)
        for count in range(1, times + 1):
            await page.mouse.down(button=button, click_count=count)
            await page.mouse.up(button=button, click_count=count)

    async def type(
        self,
        text: Annotated[str, Field(max_length=100_000)],
        ref: str | None = None,
        enter: bool = False,
    ) -> None:
        """Type text.

        Args:
            text: For a date field write 2024-12-31, and for a time field 23:59.
            ref: The field, whose content is replaced. Without it, the text goes at the cursor.
            enter: Press Enter afterwards.
        """
        keyboard = self._tabs.page.keyboard
        if ref is not None:
            field = await targets.element(self._tabs, ref)
            if not await field.is_editable():
                raise tiltyard.ToolError(f"{ref} cannot be typed in.")
            is_picker = await field.get_attribute("type") in _PICKERS
            await field.fill(text if is_picker else "", force=True)
            text = "" if is_picker else text
        if pasted := text[:-_TYPED_CHARACTERS]:
            await keyboard.insert_text(pasted)
        await keyboard.type(text[-_TYPED_CHARACTERS:])
        if enter:
            await keyboard.press("Enter")

    async def press(self, key: str, times: Annotated[int, Field(ge=1, le=200)] = 1) -> None:
        """Press a key, which goes to the element that has the focus.

        Args:
            key: Such as Enter, Tab, Escape, ArrowDown, Backspace, PageDown or Control+a.
        """
        if not (match := _KEYS.fullmatch(key)):
            raise tiltyard.ToolError(f"{key!r:.80} is not a key. Write Enter, say, or Control+a.")
        page = self._tabs.page
        self._held += [(page, held) for held in match[1].split("+")[:-1]]
        for _ in range(times):
            await page.keyboard.press(key)

    async def select(self, ref: str, options: list[str]) -> None:
        """Choose in a drop-down or a list box.

        Args:
            options: The text of each option to choose. All others are unchosen.
        """
        box = await targets.element(self._tabs, ref)
        labels = await box.evaluate("box => box.options && [...box.options].map(o => o.label)")
        if labels is None:
            raise tiltyard.ToolError(f"{ref} is not a native list. Click it, and then the option.")
        if not await box.is_enabled():
            raise tiltyard.ToolError(f"{ref} is disabled.")
        known = [" ".join(label.split()) for label in labels]
        wanted = [" ".join(option.split()) for option in options]
        for option in wanted:
            if option not in known:
                raise tiltyard.ToolError(f"{ref} has no option {option!r:.80}.")
        await box.select_option(index=[known.index(option) for option in wanted], force=True)

    async def hover(self, target: str) -> None:
        """Move the mouse over an element or a point.

        Args:
            target: A ref, or a point such as "120,45".
        """
        await targets.move_to(self._tabs, target)

    async def scroll(self, down: Pixels = 0, right: Pixels = 0, target: str | None = None) -> None:
        """Turn the mouse wheel, by so many pixels. Negative is up or left.

        Args:
            target: The ref or point to scroll at. Without it, the middle of the window.
        """
        page = self._tabs.page
        size = page.viewport_size
        assert size
        await targets.move_to(self._tabs, target or f"{size['width'] // 2},{size['height'] // 2}")
        await page.mouse.wheel(right, down)
        if root := await page.query_selector(":root"):
            for _ in range(2):  # The wheel takes effect some frames later.
                await root.wait_for_element_state("stable")

    async def drag(self, path: Annotated[list[str], Field(min_length=2, max_length=100)]) -> None:
        """Hold the left button down along a path: to move or draw something, or to select text.

        Args:
            path: Refs or points such as "120,45": the start, any on the way, and the end.
        """
        mouse = self._tabs.page.mouse
        await targets.move_to(self._tabs, path[0])
        points = [await targets.point(self._tabs, target) for target in path[1:]]
        await mouse.down()
        for x, y in points:
            await mouse.move(x, y, steps=_DRAG_STEPS)
        await mouse.up()

    async def let_go(self) -> None:
        """Release the keys of the last action, which a dialog or an error may have cut short."""
        while self._held:
            page, key = self._held.pop()
            if not page.is_closed():
                await page.keyboard.up(key)
