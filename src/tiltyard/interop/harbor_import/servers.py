"""The tools of a task's MCP servers, which are reached from inside the agent's machine."""

import asyncio
import base64
import collections
import contextlib
import json
import re
import time
import urllib.parse
from collections.abc import AsyncIterator, Collection, Sequence
from typing import Any

import anyio
import httpx2
import mcp
from mcp import types
from mcp.client.sse import sse_client
from mcp.client.streamable_http import streamable_http_client
from mcp.shared.message import SessionMessage

from tiltyard.core.errors import SandboxError
from tiltyard.core.interaction import Image, Observation, Text, ToolSpec
from tiltyard.interop.harbor_import.bridge import Bridge
from tiltyard.interop.harbor_import.config import McpServer
from tiltyard.interop.harbor_import.machines.machine import Machine

_START_SECONDS = 60


class Connection:
    """The SDK's client must be entered and left in one task, so it has a task of its own."""

    def __init__(self, server: McpServer, machine: Machine, bridge: Bridge) -> None:
        self.server, self._machine, self._bridge = server, machine, bridge
        self.tools: list[types.Tool] = []
        self._holding: asyncio.Task[None] | None = None
        self._leave = asyncio.Event()

    async def open(self, patience_seconds: float = _START_SECONDS) -> None:
        """A service may not listen yet when its container has started."""
        deadline = time.monotonic() + (patience_seconds if self.server.url else 0)
        while True:
            self._leave = asyncio.Event()
            entered: asyncio.Future[mcp.Client] = asyncio.get_running_loop().create_future()
            self._holding = asyncio.create_task(self._hold(entered))
            try:
                self._client = await asyncio.wait_for(entered, _START_SECONDS)
                return await self._list()
            except Exception as error:
                await self.close()
                if time.monotonic() >= deadline:
                    raise self._lost(error) from None
            await asyncio.sleep(0.2)

    async def call(self, name: str, arguments: dict[str, Any]) -> Observation:
        try:
            if not self._holding or self._holding.done():
                await self.open(patience_seconds=0)
            result = await self._client.call_tool(name, arguments)
            await self._list()
        except Exception as error:
            if isinstance(error, mcp.MCPError) and error.code != types.CONNECTION_CLOSED:
                return Observation(parts=(Text(text=f"Error: {error}"),), is_error=True)
            await self.close()
            lost = error if isinstance(error, SandboxError) else self._lost(error)
            host = urllib.parse.urlsplit(self.server.url).hostname
            if host not in (None, "localhost", "127.0.0.1"):
                raise lost from None
            # It runs where the agent can stop it, which must not excuse the episode.
            return Observation(parts=(Text(text=f"Error: {lost}"),), is_error=True)
        parts = [_part(block) for block in result.content]
        parts = parts or [Text(text=json.dumps(result.structured_content or "Done."))]
        return Observation(parts=tuple(parts), is_error=bool(result.is_error))

    async def close(self) -> None:
        holding, self._holding = self._holding, None
        self._leave.set()
        if holding and (await asyncio.wait([holding], timeout=5))[1]:
            holding.cancel()
            await asyncio.wait([holding])

    async def _list(self) -> None:
        page = await self._client.list_tools()
        self.tools = list(page.tools)
        while page.next_cursor:
            page = await self._client.list_tools(cursor=page.next_cursor)
            self.tools += page.tools

    async def _hold(self, entered: asyncio.Future[mcp.Client]) -> None:
        transport = self._over_http() if self.server.url else self._over_stdio()
        try:
            async with mcp.Client(
                transport, mode="legacy", cache=None, validate_tool_results=False
            ) as client:
                entered.set_result(client)
                await self._leave.wait()
        except Exception as error:
            if not entered.done():
                entered.set_exception(error)

    @contextlib.asynccontextmanager
    async def _over_http(self) -> AsyncIterator[Any]:
        server, url = self.server, urllib.parse.urlsplit(self.server.url)
        port = url.port or (443 if url.scheme == "https" else 80)
        async with self._bridge.socket_to(self._machine, url.hostname or "", port) as path:

            def client(*_: object, **__: object) -> httpx2.AsyncClient:
                route = httpx2.AsyncHTTPTransport(uds=str(path), verify=url.scheme == "https")
                settings: dict[str, Any] = {"timeout": None, "follow_redirects": True}
                return httpx2.AsyncClient(transport=route, headers=server.headers, **settings)

            if server.transport == "sse":
                async with sse_client(server.url, httpx_client_factory=client) as streams:
                    yield streams
            else:
                async with (
                    client() as http,
                    streamable_http_client(server.url, http_client=http) as streams,
                ):
                    yield streams

    @contextlib.asynccontextmanager
    async def _over_stdio(self) -> AsyncIterator[Any]:
        command = (self.server.command, *self.server.args)
        heard, to_client = anyio.create_memory_object_stream[SessionMessage]()
        from_client, said = anyio.create_memory_object_stream[SessionMessage]()

        async def listen(reader: asyncio.StreamReader) -> None:
            with heard, contextlib.suppress(OSError, anyio.BrokenResourceError):
                async for line in reader:
                    with contextlib.suppress(ValueError):  # a server may print anything
                        message = types.jsonrpc_message_adapter.validate_json(line, by_name=False)
                        await heard.send(SessionMessage(message))

        async def speak(writer: asyncio.StreamWriter) -> None:
            with said:
                async for each in said:
                    line = each.message.model_dump_json(by_alias=True, exclude_unset=True)
                    writer.write(line.encode() + b"\n")

        async with (
            self._bridge.streams(self._machine, "attach", *command) as (reader, writer),
            anyio.create_task_group() as group,
        ):
            group.start_soon(listen, reader)
            group.start_soon(speak, writer)
            yield to_client, from_client
            group.cancel_scope.cancel()

    def _lost(self, error: BaseException) -> SandboxError:
        while isinstance(error, BaseExceptionGroup):
            error = error.exceptions[0]
        where = self.server.url or self.server.command
        why = str(error) or type(error).__name__
        return SandboxError(f"The MCP server {self.server.name} ({where}) does not answer: {why}")


def offered(
    connections: Sequence[Connection], taken: Collection[str]
) -> dict[str, tuple[ToolSpec, Connection, str]]:
    """A tool keeps its name unless another has it, and is then `SERVER__TOOL`."""
    uses = collections.Counter([*taken, *(tool.name for c in connections for tool in c.tools)])
    tools = {}
    for connection in connections:
        for tool in connection.tools:
            name = tool.name if uses[tool.name] == 1 else f"{connection.server.name}__{tool.name}"
            name = re.sub(r"[^A-Za-z0-9_-]", "_", name)
            about = tool.description or ""
            spec = ToolSpec(name=name, description=about, parameters=tool.input_schema)
            tools[name] = (spec, connection, tool.name)
    return tools


def _part(block: Any) -> Text | Image:
    if block.type == "image":
        return Image(data=base64.b64decode(block.data), media_type=block.mime_type)
    text = getattr(getattr(block, "resource", block), "text", None)
    uri = getattr(getattr(block, "resource", block), "uri", "")
    return Text(text=f"[{block.type} {uri} cannot be shown]" if text is None else text)
