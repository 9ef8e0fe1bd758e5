"""What the agent points at: an element by its ref, or a point of the window."""

import re
from typing import TYPE_CHECKING

import tiltyard
from tiltyard.drivers.browser.tabs import Tabs

if TYPE_CHECKING:
    from playwright.async_api import Locator

_REF = re.compile(r"(f\d{1,9})?e\d{1,9}", re.ASCII)
_POINT = re.compile(r"(\d{1,5}(?:\.\d+)?) *, *(\d{1,5}(?:\.\d+)?)", re.ASCII)
_STEADY_MILLISECONDS = 3000


def is_ref(target: str) -> bool:
    return _REF.fullmatch(target) is not None


async def element(tabs: Tabs, ref: str) -> "Locator":
    from playwright.async_api import Error

    # Anything but a bare ref would be a selector, with which the page's source can be probed.
    if not is_ref(ref):
        raise tiltyard.ToolError(f"{ref!r:.80} is not a ref. A ref looks like e12.")
    found = tabs.page.locator(f"aria-ref={ref}")
    try:
        is_there = await found.count()
    except Error:  # of a frame that has gone
        is_there = False
    if not is_there:
        raise tiltyard.ToolError(f"The page has no {ref}. Use a ref from the latest view of it.")
    return found


async def reach(tabs: Tabs, ref: str) -> "Locator":
    """Bring the mouse to an element. One that is covered or restless is aimed at all the same."""
    from playwright.async_api import TimeoutError

    found = await element(tabs, ref)
    try:
        await found.hover(timeout=_STEADY_MILLISECONDS)
    except TimeoutError as error:
        if "intercepts pointer events" in str(error):
            tabs.notes.append(f"Something lies over {ref}, and the mouse met that.")
        await found.hover(force=True)
    return found


async def point(tabs: Tabs, target: str) -> tuple[float, float]:
    """The point itself, or the middle of the element as it lies now."""
    if is_ref(target):
        found = await element(tabs, target)
        if not (box := await found.bounding_box()):
            raise tiltyard.ToolError(f"{target} is not visible.")
        return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
    if not (match := _POINT.fullmatch(target.strip())):
        raise tiltyard.ToolError(f'{target!r:.80} is neither a ref (e12) nor a point ("120,45").')
    x, y, size = float(match[1]), float(match[2]), tabs.page.viewport_size
    assert size
    if x >= size["width"] or y >= size["height"]:
        raise tiltyard.ToolError(
            f"{target} is outside the {size['width']}x{size['height']} window."
        )
    return x, y


async def move_to(tabs: Tabs, target: str) -> None:
    if is_ref(target):
        await reach(tabs, target)
    else:
        await tabs.page.mouse.move(*await point(tabs, target))
