"""The browser as an agent meets it: an action goes in, and the page comes out."""

import contextlib
from collections.abc import Callable
from typing import Annotated, Any, Protocol

from pydantic import Field

import tiltyard
from tiltyard.drivers.browser.input_tools import InputTools
from tiltyard.drivers.browser.navigation_tools import NavigationTools
from tiltyard.drivers.browser.tabs import Tabs
from tiltyard.drivers.browser.view import View

_WITH_A_DIALOG = ("answer_dialog", "read", "submit")
_ONLY_LOOK = ("read", "screenshot", "submit")


class Pace(Protocol):
    """How time passes for the pages."""

    async def settle(self) -> None:
        """Let them respond to an action."""

    async def wait(self, seconds: float) -> None:
        """Let them run."""


class Window:
    """The tools for several tabs are offered if `tabs` may have several."""

    def __init__(
        self, tabs: Tabs, pace: Pace, submit: Callable[..., Any], *, boxes: bool = False
    ) -> None:
        self._tabs, self._pace, self._view = tabs, pace, View(tabs, boxes=boxes)
        self._input = InputTools(tabs)
        navigation = NavigationTools(tabs).all if tabs.most > 1 else ()
        own = (self.read, self.screenshot, self.wait, self.answer_dialog)
        self._toolbox = tiltyard.Toolbox([*self._input.all, *navigation, *own, submit])

    async def show(self, heading: str = "", *, is_error: bool = False) -> tiltyard.Observation:
        texts = filter(None, [heading, await self._view.describe()])
        # A page's text may hold half of a surrogate pair, which cannot be stored.
        parts = tuple(tiltyard.Text(text=text.encode(errors="replace").decode()) for text in texts)
        return tiltyard.Observation(parts=parts, tools=self._toolbox.specs, is_error=is_error)

    async def act(self, action: tiltyard.Action) -> tiltyard.Observation:
        tabs = self._tabs
        tabs.check()
        if tabs.dialog and action.name not in _WITH_A_DIALOG:
            return await self.show("Error: a dialog must be answered first.", is_error=True)
        if action.name in _ONLY_LOOK:
            return await self._toolbox.call(action)
        call = self._toolbox.call(action)
        try:
            result = await (call if tabs.dialog else tabs.attempt(call))
        except tiltyard.ToolError as error:
            fault = f"Error: {error}"
        else:
            fault = result.text if result and result.is_error else ""
        with contextlib.suppress(tiltyard.ToolError):  # The view will say what is wrong.
            if not tabs.dialog:
                await tabs.attempt(self._input.let_go())
            if not tabs.dialog and action.name != "wait":
                await tabs.attempt(self._pace.settle())
        return await self.show(fault, is_error=bool(fault))

    async def read(self, part: Annotated[int, Field(ge=1)] = 1) -> str:
        """Show the page's accessibility tree again, or a further part of a long one."""
        return await self._view.describe(part)

    async def screenshot(self) -> tiltyard.Image | str:
        """Show a picture of the window. Its pixels are the points that the other tools take."""
        data = await self._tabs.attempt(self._tabs.page.screenshot(animations="disabled"))
        return tiltyard.Image(data=data) if data else await self._view.describe()

    async def wait(self, seconds: Annotated[float, Field(gt=0, le=30)] = 1) -> None:
        """Let the page run, and then show it."""
        await self._pace.wait(seconds)

    async def answer_dialog(self, accept: bool, text: str = "") -> None:
        """Answer a confirm or prompt dialog of the browser.

        Args:
            accept: True for OK, false for Cancel.
            text: What to enter in a prompt.
        """
        if not self._tabs.dialog:
            raise tiltyard.ToolError("No dialog of the browser is open.")
        await self._tabs.answer(accept, text)
