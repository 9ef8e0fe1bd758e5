"""Offers a seat's tools by MCP, on the official SDK."""

import base64
import logging
from collections.abc import Sequence
from typing import Any, Protocol

from mcp import types
from mcp.server.context import ServerRequestContext
from mcp.server.lowlevel import NotificationOptions, Server
from mcp.server.models import InitializationOptions
from mcp.server.subscriptions import InMemorySubscriptionBus, ListenHandler, ToolsListChanged
from mcp.server.transport_security import TransportSecuritySettings
from mcp.shared.exceptions import MCPError
from starlette.applications import Starlette

from tiltyard.core.errors import ToolError, UsageError
from tiltyard.core.interaction import Action, Observation, Part, Text, ToolSpec
from tiltyard.core.value import as_text

LOOPBACK = ("127.0.0.1", "localhost", "[::1]")
MAX_REQUEST_BYTES = 100 * 2**20
# The cause stays in our log: a traceback or a grader's message may hold an answer.
_OUR_FAILURE = "The environment failed, through no fault of yours. Stop here."

_log = logging.getLogger("tiltyard")
_Context = ServerRequestContext[Any]


class Seat(Protocol):
    """An agent's place in an episode. Calls may arrive at the same time."""

    @property
    def tools(self) -> Sequence[ToolSpec]:
        """Those on offer now."""

    async def call(self, action: Action) -> Observation:
        """The agent is told a `ToolError` or `UsageError`, and of any other only that it arose."""


class _Server(Server[Any]):
    def create_initialization_options(self, *_: Any, **__: Any) -> InitializationOptions:
        """The SDK's HTTP transport passes no options, and would say that tools never change."""
        return super().create_initialization_options(NotificationOptions(tools_changed=True))


def mcp_server(seat: Seat, name: str, instructions: str = "") -> Server[Any]:
    """A server whose tools are the seat's. It tells the client when they change."""
    changes = InMemorySubscriptionBus()

    async def list_tools(_: _Context, __: object) -> types.ListToolsResult:
        return types.ListToolsResult(tools=[_tool(spec) for spec in seat.tools])

    async def call_tool(
        context: _Context, params: types.CallToolRequestParams
    ) -> types.CallToolResult:
        before = tuple(seat.tools)
        observation = await _call(seat, Action(name=params.name, arguments=params.arguments or {}))
        if tuple(seat.tools) != before:
            await changes.publish(ToolsListChanged())
            await context.session.send_tool_list_changed()  # for clients from before 2026-07-28
        parts = observation.parts or (Text(text="(no output)"),)
        return types.CallToolResult(
            content=[content_of(part) for part in parts], is_error=observation.is_error
        )

    server = _Server(
        name,
        instructions=instructions or None,
        on_list_tools=list_tools,
        on_call_tool=call_tool,
        on_subscriptions_listen=ListenHandler(changes),
    )
    server.middleware.clear()  # the SDK's OpenTelemetry spans
    return server


def http_app(server: Server[Any], allowed_hosts: Sequence[str] | None = LOOPBACK) -> Starlette:
    """Streamable HTTP at /mcp. One POST, with no handshake, is answered with one JSON document.

    `allowed_hosts` are the names that it answers to, on any port. None leaves that check, and the
    check of a web page's origin, to the caller. The app's lifespan must be run.
    """
    hosts = [form for host in allowed_hosts or () for form in (host, f"{host}:*")]
    security = TransportSecuritySettings(
        enable_dns_rebinding_protection=allowed_hosts is not None,
        allowed_hosts=hosts,
        allowed_origins=[f"http://{host}" for host in hosts],
    )
    return server.streamable_http_app(
        json_response=True,
        stateless_http=True,
        transport_security=security,
        max_request_body_size=MAX_REQUEST_BYTES,
    )


def content_of(part: Part) -> types.TextContent | types.ImageContent:
    if isinstance(part, Text):
        return types.TextContent(type="text", text=as_text(part.text))
    data = base64.b64encode(part.data).decode()
    return types.ImageContent(type="image", data=data, mime_type=part.media_type)


def _tool(spec: ToolSpec) -> types.Tool:
    schema = {"type": "object", **spec.parameters}
    return types.Tool(name=spec.name, description=spec.description, input_schema=schema)


async def _call(seat: Seat, action: Action) -> Observation:
    try:
        return await seat.call(action)
    except (ToolError, UsageError) as error:
        return Observation(parts=(Text(text=f"Error: {error}"),), is_error=True)
    except Exception as error:
        _log.error("The tool %s failed: %s: %s", action.name, type(error).__name__, error)
        raise MCPError(types.INTERNAL_ERROR, _OUR_FAILURE) from None
