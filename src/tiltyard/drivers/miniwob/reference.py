"""Scripts for some of the pages. They see the instruction and the tree, as any agent does."""

import re
from collections.abc import Callable, Iterator

from pydantic import JsonValue

import tiltyard
from tiltyard.drivers.browser.tree import Tree
from tiltyard.drivers.miniwob.problem import ACTION_SECONDS

Steps = Iterator[tiltyard.Action]
Script = Callable[..., Steps]

_SCRIPTS: list[tuple[re.Pattern[str], Script]] = []


class Reference:
    """It gives up on an instruction that it has no script for."""

    def __init__(self) -> None:
        self._tree = Tree()
        self._steps: Steps | None = None

    async def act(self, observation: tiltyard.Observation) -> tiltyard.Action:
        self._tree.read(observation.text)
        if self._steps is None:
            self._steps = self._script(observation.text)
        try:
            return next(self._steps, _do("submit"))
        except (LookupError, ValueError):  # another page, or a layer, under the same words
            return _do("submit")

    def _script(self, text: str) -> Steps:
        for pattern, script in _SCRIPTS:
            if match := pattern.search(text):
                return script(self._tree, *match.groups())
        return iter(())


def _for(instruction: str) -> Callable[[Script], Script]:
    def register(script: Script) -> Script:
        _SCRIPTS.append((re.compile(f"^Task: {instruction}$", re.MULTILINE), script))
        return script

    return register


def _do(name: str, **arguments: JsonValue) -> tiltyard.Action:
    return tiltyard.Action(name=name, arguments=arguments)


def _click(tree: Tree, role: str, name: str | None = None) -> tiltyard.Action:
    return _do("click", target=tree.all(role, name)[0].ref)


def _enter(tree: Tree, *texts: str) -> Steps:
    for field, text in zip(tree.all("textbox")[-len(texts) :], texts, strict=True):
        yield _do("type", ref=field.ref, text=text)
    yield _click(tree, "button")


@_for(r'Click on the "(.*)" button\.')
def _click_button(tree: Tree, name: str) -> Steps:
    yield _click(tree, "button", name)


@_for(r'Click on the link "(.*)"\.')
def _click_link(tree: Tree, name: str) -> Steps:
    yield _click(tree, "link", name)


@_for(r"Click on (Tab #\d)\.")
def _click_tab(tree: Tree, name: str) -> Steps:
    yield _click(tree, "link", name)


@_for(r'Close the dialog box by clicking the "x"\.')
def _close_dialog(tree: Tree) -> Steps:
    yield _click(tree, "button", "Close")


@_for(r"Select (.*) from the (scroll )?list and click Submit\.")
def _choose(tree: Tree, names: str, is_several: str | None) -> Steps:
    box = tree.all("listbox" if is_several else "combobox")[0]
    yield _do("select", ref=box.ref, options=[*names.split(", ")] if is_several else [names])
    yield _click(tree, "button", "Submit")


@_for(r"Select (.*) and click Submit\.")
def _tick(tree: Tree, names: str) -> Steps:
    for name in [] if names == "nothing" else names.split(", "):
        yield _click(tree, "radio" if tree.all("radio") else "checkbox", name)
    yield _click(tree, "button", "Submit")


@_for(r'Enter "(.*)" into the text field and press Submit\.')
@_for(r'Enter the username "(.*)" and the password "(.*)" into the text fields and press login\.')
def _enter_given(tree: Tree, *texts: str) -> Steps:
    return _enter(tree, *texts)


@_for(r"Enter (\d\d)/(\d\d)/(\d{4}) as the date and hit submit\.")
def _enter_date(tree: Tree, month: str, day: str, year: str) -> Steps:
    return _enter(tree, f"{year}-{month}-{day}")


@_for(r"Copy the text in the textarea below, paste it into the textbox and press Submit\.")
def _copy(tree: Tree) -> Steps:
    for field, keys in zip(tree.all("textbox"), ("ac", "v"), strict=True):
        yield _do("click", target=field.ref)
        yield from (_do("press", key=f"Control+{key}") for key in keys)
    yield _click(tree, "button", "Submit")


@_for(r"Scroll the textarea to the (top|bottom) of the text hit submit\.")
def _scroll(tree: Tree, end: str) -> Steps:
    yield _do("scroll", target=tree.all("textbox")[0].ref, down=-5000 if end == "top" else 5000)
    yield _click(tree, "button", "Submit")


@_for(r"Drag the smaller box so that it is completely inside the larger box\.")
def _drag(tree: Tree) -> Steps:
    yield _do("drag", path=[tree.all("generic", name)[0].ref for name in "sL"])
    yield _click(tree, "button", "Submit")


@_for(r'Enter an item that starts with "([^"]*)"(?: and ends with "(.*)")?\.')
def _complete(tree: Tree, start: str, end: str | None) -> Steps:
    yield _do("type", ref=tree.all("textbox")[0].ref, text=start)
    offered = tree.after(tree.all("list")[0])
    fitting = [e for e in offered if e.name.startswith(start) and e.name.endswith(end or "")]
    yield _do("click", target=fitting[0].ref)
    yield _click(tree, "button", "Submit")


@_for(r"Find the email by (.*) and click the (trash|star) icon to .*")
def _mark_email(tree: Tree, sender: str, icon: str) -> Steps:
    icons = [each for each in tree.after(tree.all("generic", sender)[0]) if each.name == icon]
    yield _do("click", target=icons[0].ref)


@_for(r"Click button ONE, wait (\d+) seconds, then click button TWO\.")
def _delay(tree: Tree, seconds: str) -> Steps:
    yield _click(tree, "button", "ONE")
    yield _do("wait", seconds=int(seconds) - ACTION_SECONDS)
    yield _click(tree, "button", "TWO")
