"""A site that its user hosts, and putting it back as it was before an episode."""

import asyncio
import contextlib
import fcntl
import hashlib
import os
import signal
import tempfile
from collections.abc import AsyncIterator, Iterable
from typing import Any, NamedTuple

import httpx

import tiltyard

RESET_SECONDS = 1800
_DOWN = (502, 503, 504)


class Site(NamedTuple):
    """
    Attributes:
        urls: All that the evaluator takes for this site. The browser gets only `url`.
        also_allowed: Services that its pages need, such as a map's tiles.
    """

    name: str
    url: str
    urls: tuple[str, ...]
    login: tuple[str, str] | None
    login_by_header: bool
    also_allowed: tuple[str, ...]
    reset_command: str | None

    @property
    def placeholder(self) -> str:
        return f"__{self.name.upper()}__"


@contextlib.asynccontextmanager
async def afresh(sites: Iterable[Site]) -> AsyncIterator[None]:
    """Reset each site that has a command for it, and keep other episodes off it meanwhile."""
    # In one order, so that two episodes cannot each hold a site that the other waits for.
    commands = sorted(
        {site.url: site.reset_command for site in sites if site.reset_command}.items()
    )
    async with contextlib.AsyncExitStack() as held:
        for url, _ in commands:
            await held.enter_async_context(_alone_on(url))
        for url, command in commands:
            await _reset(url, command)
        yield


async def check_still_up(sites: Iterable[Site], entries: Iterable[dict[str, Any]]) -> None:
    """A site that failed in the HAR's `entries`, and fails now, is not the agent's fault."""
    failed = [entry["request"]["url"] for entry in entries if entry["response"]["status"] in _DOWN]
    for site in sites:
        if any(url.startswith(site.url) for url in failed):
            try:
                async with httpx.AsyncClient(trust_env=False, timeout=60) as client:
                    is_down = (await client.get(site.url)).status_code in _DOWN
            except httpx.TransportError:
                is_down = True
            if is_down:
                raise tiltyard.InfrastructureError(f"{site.url} went down during the episode.")


@contextlib.asynccontextmanager
async def _alone_on(url: str) -> AsyncIterator[None]:
    folder = tiltyard.cache_folder("webarena")
    folder.mkdir(parents=True, exist_ok=True)
    with (folder / f"{hashlib.sha256(url.encode()).hexdigest()[:16]}.lock").open("a") as lock:
        while True:
            try:
                fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
                break
            except BlockingIOError:
                await asyncio.sleep(0.2)
        yield


async def _reset(url: str, command: str) -> None:
    # A file, since a server that the command leaves running would hold a pipe open.
    with tempfile.TemporaryFile() as output:
        process = await asyncio.create_subprocess_shell(
            command,
            stdin=asyncio.subprocess.DEVNULL,
            stdout=output,
            stderr=output,
            start_new_session=True,
        )
        try:
            status = await asyncio.wait_for(process.wait(), RESET_SECONDS)
        except TimeoutError:
            raise tiltyard.InfrastructureError(
                f"The reset_command of {url} did not end in {RESET_SECONDS} s."
            ) from None
        finally:
            if process.returncode is None:
                with contextlib.suppress(ProcessLookupError):
                    os.killpg(process.pid, signal.SIGKILL)
                await process.wait()
        if status:
            output.seek(0)
            said = output.read()[-500:].decode(errors="replace").strip()
            raise tiltyard.InfrastructureError(
                f"The reset_command of {url} ended with status {status}: {said}"
            )
