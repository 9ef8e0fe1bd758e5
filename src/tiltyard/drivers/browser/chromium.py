"""One episode's Chromium: finding it, starting it behind a gate, and leaving nothing of it."""

import asyncio
import contextlib
import os
import secrets
import shutil
import tempfile
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any

import tiltyard
from tiltyard.drivers.browser.gate import Gate
from tiltyard.drivers.browser.playwright_server import distrust_server, playwright_server

if TYPE_CHECKING:
    from playwright.async_api import Browser, BrowserContext, CDPSession

SETTING, SANDBOX_SETTING = "TILTYARD_CHROMIUM", "TILTYARD_CHROMIUM_SANDBOX"
# The shell is Chromium less its windows and menus, and starts in a fraction of the time.
_NAMES = ("chromium-headless-shell", "chromium", "chromium-browser", "google-chrome")
_FLAGS = (
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-gpu",
    "--disable-quic",
    "--disable-smooth-scrolling",
    "--disable-sync",
    "--enable-automation",  # so that it tells its command line
    "--no-first-run",
    # The gate looks names up, and nothing leaves by UDP.
    "--host-resolver-rules=MAP * ~NOTFOUND , EXCLUDE 127.0.0.1",
    "--force-webrtc-ip-handling-policy=disable_non_proxied_udp",
    "--webrtc-ip-handling-policy=disable_non_proxied_udp",
)
# It reads folders up to an empty line, or until we are killed. A dying browser may still write.
_JANITOR = """
while { IFS= read -r folder || { sleep 5; false; }; } && [ -n "$folder" ]; do
    set -- "$@" "$folder"
done
for try in 1 2 3 4 5; do rm -rf "$@" && exit; sleep 1; done
"""
_PROFILE_FLAG = "--user-data-dir="
_START_SECONDS, _STOP_SECONDS = 120, 60


def browser_needs(extra: str) -> list[tiltyard.Need]:
    named = os.environ.get(SETTING)
    found = next(filter(None, map(shutil.which, [named] if named else _NAMES)), None)
    advice = (
        f"Install it (apt-get install chromium-headless-shell), or name the program in {SETTING}."
    )
    if named:
        advice = f"{SETTING} is {named}, which is not a program."
    return [
        tiltyard.Need.module("playwright", f"pip install 'tiltyard[{extra}]'"),
        tiltyard.Need("chromium", found is not None, found or advice),
    ]


def require(needs: Iterable[tiltyard.Need]) -> None:
    for need in needs:
        if not need.ok:
            raise tiltyard.UsageError(f"{need.name} is missing. {need.detail}")


def first_line(error: BaseException) -> str:
    """Playwright's further lines quote the page's source, which is not for the agent."""
    return (str(error).strip() or type(error).__name__).splitlines()[0]


class Chromium:
    """Episodes share no browser, since its contexts would share a clipboard and a crash."""

    def __init__(self, extra: str, urls: Iterable[str]) -> None:
        self.gate = Gate(urls)
        self.folder = Path(tempfile.gettempdir(), f"tiltyard-browser-{secrets.token_hex(4)}")
        self._extra = extra
        self._browser: Browser | None = None
        self._session: CDPSession | None = None
        self._held = contextlib.AsyncExitStack()
        self._starting: asyncio.Task[None] | None = None
        self._stopping: asyncio.Task[None] | None = None

    @property
    def is_running(self) -> bool:
        return self._browser is not None and bool(self._browser.is_connected())

    async def start(self) -> None:
        require(needs := browser_needs(self._extra))
        # Playwright loses track of a process whose start is cancelled.
        self._starting = asyncio.create_task(self._start(needs[-1].detail))
        await asyncio.shield(self._starting)

    async def new_context(self, width: int, height: int, **options: Any) -> "BrowserContext":
        assert self._browser
        return await self._browser.new_context(
            viewport={"width": width, "height": height},
            locale="en-US",
            timezone_id="UTC",
            accept_downloads=False,
            **options,
        )

    async def count_tabs(self) -> int:
        """Also those that Playwright does not report yet, since their first page has not come."""
        assert self._session
        targets = (await self._session.send("Target.getTargets"))["targetInfos"]
        return sum(t["type"] == "page" and not t["url"].startswith("chrome:") for t in targets)

    async def responds(self) -> bool:
        """`is_running` learns of a crash late, and never if it was Playwright's own."""
        try:
            await asyncio.wait_for(self.count_tabs(), _STOP_SECONDS)
        except Exception:
            return False
        return True

    @contextlib.contextmanager
    def opening(self, what: str) -> Iterator[None]:
        """Whatever goes wrong before the agent's first action is our failure."""
        from playwright.async_api import Error

        try:
            yield
        except Error as error:
            why = self.gate.outage or first_line(error)
            if "ERR_SOCKS" in why:
                why = "it leads to another host or port than those allowed."
            raise tiltyard.InfrastructureError(f"{what} did not open: {why}") from error

    async def close(self) -> None:
        self._stopping = self._stopping or asyncio.create_task(self._stop())
        await asyncio.shield(self._stopping)

    async def _start(self, program: str) -> None:
        janitor = await self._make_folder()
        port = await self.gate.open()
        self._held.push_async_callback(self.gate.close)
        playwright = await self._held.enter_async_context(playwright_server())
        sandboxed = os.geteuid() != 0 and os.environ.get(SANDBOX_SETTING) != "0"
        home = str(self.folder)
        try:
            self._browser = await playwright.chromium.launch(
                executable_path=program,
                args=list(_FLAGS),
                proxy={"server": f"socks5://127.0.0.1:{port}", "bypass": "<-loopback>"},
                env={"PATH": os.environ.get("PATH", os.defpath), "HOME": home, "TMPDIR": home},
                artifacts_dir=self.folder / "artifacts",
                chromium_sandbox=sandboxed,
                handle_sigint=False,
                timeout=_START_SECONDS * 1000,
            )
            self._session = await self._browser.new_browser_cdp_session()
            command = (await self._session.send("Browser.getBrowserCommandLine"))["arguments"]
        except Exception as error:  # A lost server raises no class of its own.
            distrust_server()
            message = f"{program} did not start: {first_line(error)}"
            if sandboxed and "sandbox" in str(error).lower():
                message += f" If its own sandbox cannot work here, set {SANDBOX_SETTING}=0."
            raise tiltyard.InfrastructureError(message) from error
        # Playwright chooses the profile's folder, and leaves it behind after a crash.
        for flag in command:
            if flag.startswith(_PROFILE_FLAG) and "playwright_" in Path(flag).name:
                janitor.write(os.fsencode(flag.removeprefix(_PROFILE_FLAG)) + b"\n")

    async def _make_folder(self) -> asyncio.StreamWriter:
        """Gives the input of the process that will remove it."""
        self.folder.mkdir(mode=0o700)
        janitor = await asyncio.create_subprocess_exec(
            *("sh", "-c", _JANITOR, "tiltyard-janitor", self.folder),
            stdin=asyncio.subprocess.PIPE,
            stdout=asyncio.subprocess.DEVNULL,
            stderr=asyncio.subprocess.DEVNULL,
            start_new_session=True,
        )
        self._held.push_async_callback(janitor.communicate, b"\n")
        assert janitor.stdin
        return janitor.stdin

    async def _stop(self) -> None:
        if self._starting:
            await asyncio.gather(self._starting, return_exceptions=True)
        if self._browser:
            # Playwright kills one that will not close.
            with contextlib.suppress(Exception):
                await asyncio.wait_for(self._browser.close(), _STOP_SECONDS)
        await self._held.aclose()
