"""WebArena-Verified as an environment."""

import asyncio
import contextlib
import json
import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import tiltyard
from tiltyard.drivers.browser.chromium import Chromium, browser_needs
from tiltyard.drivers.browser.tabs import Tabs
from tiltyard.drivers.browser.window import Window
from tiltyard.drivers.webarena import config, grading, login
from tiltyard.drivers.webarena.config import Assignment
from tiltyard.drivers.webarena.pace import UntilQuiet
from tiltyard.drivers.webarena.reference import Reference
from tiltyard.drivers.webarena.request import request_for
from tiltyard.drivers.webarena.sites import afresh, check_still_up

_WINDOW, _MOST_TABS = (1280, 720), 10
# The evaluator ignores these, and they are most of the bytes.
_NOT_AN_ASSET = re.compile(r"^(?![^?#;]*\.(css|js|png|jpe?g|gif|svg|woff2?|ttf|ico|webp)([?#]|$))")
_GIVE_A_CONFIG = (
    "Host the sites (see: webarena-verified env start --help), and give upstream's config.json "
    "with their URLs as --data."
)


class WebArena(tiltyard.Driver[Assignment]):
    spec = tiltyard.Spec(
        name="webarena",
        kind="driver",
        description="WebArena-Verified: 812 tasks in a real browser, on sites that you host.",
        capabilities=("stateful-tool-use", "planning-ahead", "long-horizon"),
        splits=("hard", "non-hard"),
        reference="partial",
    )

    def __init__(self, data: Path | None = None) -> None:
        super().__init__(data)
        self._held = contextlib.AsyncExitStack()

    @classmethod
    def needs(cls, data: Path | None) -> Sequence[tiltyard.Need]:
        package = tiltyard.Need.module("webarena_verified", config.INSTALL)
        needs = [package, *browser_needs("webarena")]
        try:
            file, _ = config.locate(data)
            sites = config.read_sites(file) if file and package.ok else {}
        except tiltyard.UsageError as error:
            return [*needs, tiltyard.Need("sites", False, str(error))]
        found = ", ".join(f"{site.name} at {site.url}" for site in sites.values())
        return [*needs, tiltyard.Need("sites", bool(found), found or _GIVE_A_CONFIG)]

    @classmethod
    def read_tasks(cls, data: Path | None) -> Sequence[tiltyard.Listed[Assignment]]:
        return config.read(data)

    async def begin(
        self, task: Assignment, saved: tiltyard.Snapshot | None
    ) -> tiltyard.Observation:
        if missing := sorted(set(task.site_names) - {site.name for site in task.sites}):
            raise tiltyard.UsageError(
                f"Task {task.published['task_id']} needs a URL for {' and '.join(missing)}. "
                + _GIVE_A_CONFIG
            )
        self._answer = ""
        self._entries: list[dict[str, Any]] | None = None
        await self._held.enter_async_context(afresh(task.sites))
        urls = [url for site in task.sites for url in (site.url, *site.also_allowed)]
        chromium = Chromium("webarena", urls)
        self._held.push_async_callback(chromium.close)
        await chromium.start()
        self._har = chromium.folder / "network.har"
        with chromium.opening(" or ".join(site.url for site in task.sites)):
            self._tabs = await self._signed_in(chromium, task)
            pace = UntilQuiet(self._tabs)
            await self._open_start_pages(task)
            await pace.settle()
        self._window = Window(self._tabs, pace, self.submit)
        return await self._window.show(request_for(task))

    async def act(self, action: tiltyard.Action) -> tiltyard.Observation:
        return await self._window.act(action)

    def submit(self, note: str | dict[str, Any] = "") -> tiltyard.Observation:
        """End the task.

        Args:
            note: The JSON object with task_type, status, retrieved_data and error_details.
        """
        self._answer = note if isinstance(note, str) else json.dumps(note)
        return tiltyard.Observation(parts=(tiltyard.Text(text="Submitted."),), ending="submitted")

    async def score(self) -> tiltyard.Grade:
        if self._entries is None:
            self._entries = await self._recorded()
        grade = await grading.grade(self.task, self._answer, self._entries, self._tabs.refused)
        if grade.reward < 1:
            await check_still_up(self.task.sites, self._entries)
        return grade

    async def free(self) -> None:
        await self._held.aclose()

    def reference(self) -> tiltyard.Agent:
        return Reference(lambda: self.task)

    async def _signed_in(self, chromium: Chromium, task: Assignment) -> Tabs:
        # In a context of its own, so that the record holds none of these requests.
        state = None
        if by_form := [site for site in task.sites if site.login and not site.login_by_header]:
            lobby = await chromium.new_context(*_WINDOW)
            for site in by_form:
                await login.sign_in(lobby, site)
            state = await lobby.storage_state()
            await lobby.close()
        context = await chromium.new_context(
            *_WINDOW,
            storage_state=state,
            record_har_path=self._har,
            record_har_content="embed",
            record_har_url_filter=_NOT_AN_ASSET,
        )
        for site in task.sites:
            if site.login_by_header:
                await login.sign_in_by_header(context, site)
        return Tabs(chromium, context, _MOST_TABS)

    async def _open_start_pages(self, task: Assignment) -> None:
        tabs = self._tabs
        for url in task.published["start_urls"]:
            page = await tabs.open()
            await login.visit(page, task.render(url))
            for site in task.sites:
                if site.login_by_header:
                    await login.check_signed_in(page, site)
        tabs.page = tabs.pages[0]
        await tabs.page.bring_to_front()

    async def _recorded(self) -> list[dict[str, Any]]:
        from playwright.async_api import Error

        self._tabs.check()
        try:
            await self._tabs.context.close()  # which writes the file
            har = await asyncio.to_thread(lambda: json.loads(self._har.read_bytes()))
        except (Error, OSError, ValueError) as error:
            raise tiltyard.InfrastructureError(f"The HAR file was not written: {error}") from error
        return list(har["log"]["entries"])
