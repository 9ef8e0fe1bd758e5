"""The line by which `tool` in the agent's shell reaches the job: a socket in the sandbox."""

import asyncio
import contextlib
import json
from collections.abc import Awaitable, Callable, Iterable, Sequence
from pathlib import Path
from typing import Any

from tiltyard.core.errors import ToolError, suggest
from tiltyard.core.interaction import Action, Observation, Text, ToolSpec
from tiltyard.sandbox.config import MIB, Mount
from tiltyard.sandbox.folders import scratch_path
from tiltyard.sandbox.sockets import listener_at

SOCKET = "/opt/tools.sock"

_MOST_BYTES = MIB
_MOST_CALLERS = 64
_READ_SECONDS = 30
_USAGE = (
    'Usage: tool NAME \'{"key": "value"}\', or tool NAME key=value ..., or tool NAME - with the '
    "JSON on standard input.\n`tool NAME --help` shows its parameters. The result goes to "
    "standard output; the time and new messages go to standard error."
)

Answer = Callable[[Action], Awaitable[tuple[Observation, Sequence[str]]]]


class ShellLine:
    """A request is the command's arguments, ended by NULs. A reply is three fields likewise."""

    def __init__(self, tools: Sequence[ToolSpec], answer: Answer, path: Path | None = None) -> None:
        self.offer(tools)
        self._answer, self._path = answer, path or scratch_path()
        self._server: asyncio.Server | None = None
        self._callers: dict[asyncio.StreamWriter, asyncio.Task[Any] | None] = {}

    def offer(self, tools: Iterable[ToolSpec]) -> None:
        self._tools = {tool.name: tool for tool in tools}

    async def open(self) -> Mount:
        self._server = await asyncio.start_unix_server(self._serve, sock=listener_at(self._path))
        return Mount(source=self._path, target=SOCKET)

    def close(self) -> None:
        if self._server:
            self._server.close()
        for writer, task in self._callers.items():
            writer.transport.abort()
            if task:
                task.cancel()
        self._path.unlink(missing_ok=True)

    async def _serve(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        self._callers[writer] = asyncio.current_task()
        try:
            with contextlib.suppress(OSError, asyncio.CancelledError):  # a time-out or `close` too
                if len(self._callers) <= _MOST_CALLERS:
                    code, out, err = await self._reply(reader)
                    writer.write(f"{code}\0{err.replace(chr(0), '')}\0{out}".encode())
                    async with asyncio.timeout(_READ_SECONDS):
                        await writer.drain()
        finally:
            del self._callers[writer]
            writer.close()

    async def _reply(self, reader: asyncio.StreamReader) -> tuple[int, str, str]:
        try:
            async with asyncio.timeout(_READ_SECONDS):
                await reader.readexactly(_MOST_BYTES + 1)
            return 2, "", f"Error: a call may have at most {_MOST_BYTES:,} bytes."
        except asyncio.IncompleteReadError as whole:
            words = whole.partial.decode(errors="replace").split("\0")[:-1]
        try:
            if not words or words[0] in ("-h", "--help", "help"):
                return 0, "\n".join([_USAGE, "", *map(_summary, self._tools.values())]), ""
            tool = self._find(words[0])
            if words[1:] in (["--help"], ["-h"]):
                return 0, json.dumps(tool.model_dump(), indent=1, ensure_ascii=False), ""
            result, notices = await self._answer(_action(tool, words[1:]))
        except ToolError as error:
            return 2, "", f"Error: {error}"
        text = "\n".join(
            part.text if isinstance(part, Text) else "[An image. Call the tool directly to see it.]"
            for part in result.parts
        )
        if result.is_error:
            return 1, "", "\n".join([text, *notices])
        return 0, text, "\n".join(notices)

    def _find(self, name: str) -> ToolSpec:
        if name not in self._tools:
            raise ToolError(f"unknown tool {name!r:.80}. {suggest(name[:80], self._tools)}")
        return self._tools[name]


def _action(tool: ToolSpec, words: Sequence[str]) -> Action:
    if len(words) == 1 and words[0].lstrip().startswith("{"):
        return Action(name=tool.name, arguments=words[0])
    schemas: Any = tool.parameters.get("properties", {})
    arguments: dict[str, Any] = {}
    for word in words:
        key, equals, value = word.removeprefix("--").partition("=")
        if not equals:
            raise ToolError(f"{word!r:.80} is neither JSON nor key=value. {_USAGE}")
        arguments[key] = value
        # Validation reads numbers and booleans from text, so only a structure needs parsing.
        if value.startswith(("[", "{")) and schemas.get(key, {}).get("type") != "string":
            with contextlib.suppress(ValueError, RecursionError):
                arguments[key] = json.loads(value)
    return Action(name=tool.name, arguments=json.dumps(arguments))


def _summary(tool: ToolSpec) -> str:
    schemas: Any = tool.parameters.get("properties", {})
    return f"{tool.name}({', '.join(schemas)}): {tool.description}"
