"""MiniWoB++ as an environment."""

from collections.abc import Sequence
from pathlib import Path

import tiltyard
from tiltyard.drivers.browser.chromium import Chromium, browser_needs
from tiltyard.drivers.browser.tabs import Tabs
from tiltyard.drivers.browser.window import Window
from tiltyard.drivers.miniwob import pages
from tiltyard.drivers.miniwob.problem import ACTION_SECONDS, Problem
from tiltyard.drivers.miniwob.reference import Reference

_WINDOW = (500, 320)
_HOW = (
    "Do it on the page below, which ends the episode once you have answered. Each element has a "
    "ref and a box: x, y, width, height. There is no time limit. The page's clock moves only "
    f"when you wait, and by {ACTION_SECONDS} s after each use of the mouse or keyboard."
)


class MiniWoB(tiltyard.Driver[pages.Instance]):
    spec = tiltyard.Spec(
        name="miniwob",
        kind="driver",
        description="MiniWoB++: 130 small web tasks in a real browser, each graded by its page.",
        capabilities=("stateful-tool-use", "multimodal-records"),
        splits=("train", "test", "unregistered"),
        reference="partial",
        restore="replay",
    )
    _chromium: Chromium | None = None

    @classmethod
    def needs(cls, data: Path | None) -> Sequence[tiltyard.Need]:
        has_own_pages = data is not None and (data.is_dir() or data.suffix == ".html")
        package = [] if has_own_pages else [tiltyard.Need.module("miniwob", pages.INSTALL)]
        return [*package, *browser_needs("miniwob")]

    @classmethod
    def read_tasks(cls, data: Path | None) -> Sequence[tiltyard.Listed[pages.Instance]]:
        return pages.list_instances(data)

    async def begin(
        self, task: pages.Instance, saved: tiltyard.Snapshot | None
    ) -> tiltyard.Observation:
        self._chromium = chromium = Chromium("miniwob", urls=())
        await chromium.start()
        with chromium.opening(str(task.page)):
            tabs = Tabs(chromium, await chromium.new_context(*_WINDOW), most=1)
            self._problem = Problem(tabs, task)
            instruction = await self._problem.start()
        self._window = Window(tabs, self._problem, self.submit, boxes=True)
        return await self._window.show(f"Task: {instruction}\n\n{_HOW}\n")

    async def act(self, action: tiltyard.Action) -> tiltyard.Observation:
        shown = await self._window.act(action)
        if shown.done or not (await self._problem.verdict()).done:
            return shown
        over = tiltyard.Text(text="The page has ended the task.")
        return tiltyard.Observation(parts=(over,), ending="terminal")

    def submit(self, note: str = "") -> tiltyard.Observation:
        """Give up. To answer, use the page: its own buttons end the task.

        Args:
            note: Anything you want to say. It is not graded.
        """
        return tiltyard.Observation(parts=(tiltyard.Text(text="Ended."),), ending="submitted")

    async def score(self) -> tiltyard.Grade:
        done, raw, evidence = await self._problem.verdict()
        earned = tiltyard.Requirement(id="page", earned=min(max(raw, 0), 1), evidence=evidence)
        page = self.task.page.stem
        return tiltyard.Grade.of([earned], {"page": page, "finished": done, "raw_reward": raw})

    async def free(self) -> None:
        if self._chromium:
            await self._chromium.close()

    def reference(self) -> tiltyard.Agent:
        return Reference()
