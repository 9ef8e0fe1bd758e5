"""The service `world`: it holds the episode, and answers the agent and Harbor."""

import asyncio
import contextlib
import json
import logging
import os
import resource
import socket
from collections.abc import AsyncIterator, Awaitable, Callable, Sequence
from pathlib import Path

from tiltyard.core.errors import InfrastructureError, ToolError
from tiltyard.core.interaction import Action, Observation, Text, ToolSpec
from tiltyard.core.snapshot import Snapshot
from tiltyard.interop.harbor_export.plan import (
    PART_VARIABLE,
    PORT,
    Part,
    Places,
    Plan,
    drive,
    opening_digest,
)
from tiltyard.interop.harbor_export.world.seat import WorldSeat
from tiltyard.interop.harbor_export.world.shared_sandbox import SharedSandbox
from tiltyard.interop.harbor_export.world.shell_service import ShellService
from tiltyard.jobs.shell_line import ShellLine
from tiltyard.sandbox.backends import Opener, opening_for_agents
from tiltyard.sandbox.config import SandboxConfig
from tiltyard.sandbox.sockets import listener_at
from tiltyard.whole_files import write_whole

SHELL_TOOLS = frozenset({"bash", "read_file", "write_file", "edit_file", "view"})

_log = logging.getLogger("tiltyard")
_Serve = Callable[[asyncio.StreamReader, asyncio.StreamWriter], Awaitable[None]]


class Sidecar:
    seat: WorldSeat

    def __init__(self, places: Places, part: Part) -> None:
        self._places, self._part = places, part
        self._plan = Plan.read(places.bundle)
        self._shell = ShellService(places.shell)
        self._sandbox: SharedSandbox | None = None
        self._line = ShellLine((), self._answer_shell, places.main / "tools.sock")

    @contextlib.asynccontextmanager
    async def running(self) -> AsyncIterator[WorldSeat]:
        places = self._places
        episode = drive(self._plan.environment(places.bundle), self._part.task)
        async with contextlib.AsyncExitStack() as stack:
            stack.enter_context(opening_for_agents(self._opener))
            stack.push_async_callback(self._shell.close)
            stack.push_async_callback(episode.close)
            if opening_digest(await episode.begin()) != self._part.opening:
                raise InfrastructureError(
                    "This image draws another task than the one in the instruction. "
                    "Use a base image with the Python and the libraries of the export."
                )
            self.seat = WorldSeat(episode, self._part.steps, self._sandbox, self._offer)
            await self._line.open()
            stack.callback(self._line.close)
            stack.callback((await _listen(places.main / "reading.sock", self._reading)).close)
            stack.callback((await _listen(places.handover / "close.sock", self._close_step)).close)
            yield self.seat

    def _opener(self, usual: Opener) -> Opener:
        async def open_shared(config: SandboxConfig, snapshot: Snapshot | None) -> SharedSandbox:
            folder = self._places.workspace
            self._sandbox = await SharedSandbox.open(config, snapshot, usual, self._shell, folder)
            return self._sandbox

        return open_shared

    def _offer(self, tools: Sequence[ToolSpec]) -> None:
        """A shell has no use for the shell and file tools, and cannot show a picture.

        But only the world's `bash` reaches a job's service.
        """
        hidden = SHELL_TOOLS - {"bash"} if self._plan.has_service else SHELL_TOOLS
        self._line.offer(t for t in tools if not (self._sandbox and t.name in hidden))

    async def _answer_shell(self, action: Action) -> tuple[Observation, Sequence[str]]:
        try:
            seen = await self.seat.call(action, piped=True)
        except ToolError:
            raise
        except Exception as error:  # the cause may hold an answer
            _log.error("The tool %s failed: %s", action.name, error)
            raise ToolError("the environment failed, through no fault of yours. Stop.") from None
        result = seen.model_copy(update={"parts": seen.parts[:1]})
        unseen = "[An image. Call the tool by MCP to see it.]"
        return result, [p.text if isinstance(p, Text) else unseen for p in seen.parts[1:]]

    async def _reading(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        """`readdoc` says which paths it reads without their pictures, and then that it is done."""
        with contextlib.suppress(OSError, ValueError, TypeError, RecursionError):
            paths = [str(path) for path in json.loads(await reader.readline())]
            if self._sandbox:
                with self._sandbox.access.for_text(paths):
                    writer.write(b"\n")
                    await reader.readline()
        writer.close()

    async def _close_step(self, _: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        """The verifier gives a reward only if it finds this file, so our failure leaves none."""
        state = self._places.state
        try:
            state.unlink(missing_ok=True)
            handover = await self.seat.close_step()
            write_whole(state, handover.model_dump_json() if handover else "{}")
            writer.write(b"ok")
        except Exception as error:
            _log.exception("The step could not be closed")
            writer.write(f"{type(error).__name__}: {error}".encode(errors="replace"))
        writer.close()


async def _listen(path: Path, serve: _Serve) -> asyncio.Server:
    return await asyncio.start_unix_server(serve, sock=listener_at(path), limit=1 << 22)


async def _serve() -> None:
    import uvicorn

    from tiltyard.interop.mcp.server import LOOPBACK, http_app, mcp_server

    places, part = Places(), Part.model_validate_json(os.environ[PART_VARIABLE])
    async with Sidecar(places, part).running() as seat:
        app = http_app(mcp_server(seat, "world"), ("world", *LOOPBACK))
        server = uvicorn.Server(uvicorn.Config(app, log_level="warning", lifespan="on"))
        with socket.create_server(("", PORT)) as listener:
            (places.handover / "ready").touch()
            await server.serve([listener])


if __name__ == "__main__":
    _, most = resource.getrlimit(resource.RLIMIT_NOFILE)  # each given file is held open
    resource.setrlimit(resource.RLIMIT_NOFILE, (most, most))
    asyncio.run(_serve())
