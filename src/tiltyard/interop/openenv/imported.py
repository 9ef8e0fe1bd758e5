"""A running OpenEnv server as one of our environments: `openenv:URL`."""

import base64
import functools
import json
import re
from collections.abc import Iterator
from typing import Any
from urllib.parse import urlsplit

import httpx
from pydantic import Field

from tiltyard.core.environment import EnvironmentFactory, Spec
from tiltyard.core.errors import InfrastructureError, UsageError
from tiltyard.core.interaction import Action, Image, Observation, Part, Text, ToolSpec
from tiltyard.core.value import as_text
from tiltyard.interop.foreign import ForeignEnvironment, Outcome, refusal
from tiltyard.interop.foreign_settings import ForeignSettings
from tiltyard.interop.openenv.connection import Connection, RefusedError

__all__ = ["factory"]

Json = dict[str, Any]

_TAKES_TOOLS = ("Action", "CallToolAction", "ListToolsAction")  # the titles of such schemas


class _Settings(ForeignSettings):
    """`wait` is in seconds: for an answer, and for a place on a server that is full."""

    wait: float = Field(default=600, gt=0)


def factory(rest: str) -> EnvironmentFactory:
    url, _, query = rest.partition("?")
    if not re.match(r"https?://[^/]", url) or "@" in urlsplit(url).netloc:
        raise UsageError("Write the ENV as in openenv:http://127.0.0.1:8000, with no password.")
    url = url.rstrip("/")
    settings = _Settings.of_query(query, f"openenv:{url}")
    if "seed" in settings.reset:
        raise UsageError(f"openenv:{url}: the seed is the episode's. Choose it with --seeds.")
    try:
        with httpx.Client(base_url=url, timeout=30) as http:
            about, schema = (http.get(p).raise_for_status().json() for p in ("metadata", "schema"))
        spec = Spec(
            name=f"openenv:{about['name']}",
            version=settings.version(about.get("version") or "1"),
            description=about["description"],
            restore=settings.restore or "none",
        )
        tool = _tool(schema["action"])
    except (httpx.HTTPError, httpx.InvalidURL, ValueError, LookupError, TypeError) as error:
        cause = str(error).partition("\n")[0]
        raise UsageError(f"No OpenEnv server answers at {url}: {cause}") from None
    game = functools.partial(_Game, url, tool, settings)
    return functools.partial(ForeignEnvironment, spec, settings, game)


class _Game:
    """A server has either one kind of action, which is then the one tool, or tools of its own."""

    def __init__(self, url: str, tool: ToolSpec | None, settings: _Settings) -> None:
        self._connection, self._settings = Connection(url, settings.wait), settings
        self._has_tools = tool is None
        self._tools: tuple[ToolSpec, ...] = (tool,) if tool else ()
        self._is_ours = False

    async def open(self, seed: int) -> Outcome:
        first = await self._connection.open({**self._settings.reset, "seed": seed})
        self._is_ours = "tiltyard" in (first.get("metadata") or {})
        if self._has_tools and not self._is_ours:
            listed = await self._connection.ask("step", {"type": "list_tools"})
            self._tools = _specs(listed["observation"]["tools"])
        return self._outcome(first)

    async def act(self, action: Action) -> Outcome:
        assert isinstance(action.arguments, dict)
        call = {"type": "call_tool", "tool_name": action.name, "arguments": action.arguments}
        try:
            data = call if self._has_tools else action.arguments
            return self._outcome(await self._connection.ask("step", data))
        except RefusedError as error:
            return Outcome(refusal(f"wrong arguments for {action.name}: {error}", self._tools))

    async def settle(self) -> float | None:
        if not self._is_ours:
            return None
        call = {"type": "call_tool", "tool_name": "submit", "metadata": {"finish": True}}
        return self._outcome(await self._connection.ask("step", call)).reward

    async def close(self) -> None:
        await self._connection.close()

    def _outcome(self, answer: Json) -> Outcome:
        # Metadata is for the trainer, and may hold the answer.
        fields = {key: value for key, value in answer["observation"].items() if key != "metadata"}
        error, ending = fields.get("error") if self._has_tools else None, None
        if isinstance(error, dict) and error.get("error_type") == "transport_error":
            raise InfrastructureError(f"The server could not reach its tool: {error['message']}")
        if answer.get("done"):
            ending = fields["ending"] if self._is_ours else "terminal"
        if self._is_ours and fields["tools"] is not None:
            self._tools = _specs(fields["tools"])
        result = fields.get("result")
        seen = Observation(
            parts=tuple(_parts(fields, self._has_tools)),
            tools=self._tools,
            is_error=bool(error or (isinstance(result, dict) and result.get("is_error") is True)),
            new_shift=self._is_ours and fields["new_shift"],
            ending=ending,
        )
        return Outcome(seen, None if answer.get("reward") is None else float(answer["reward"]))


def _tool(schema: Json) -> ToolSpec | None:
    if schema.get("title") in _TAKES_TOOLS:
        return None
    parameters = {
        key: value for key, value in schema.items() if key not in ("title", "description")
    }
    fields = schema.get("properties", {})
    parameters["properties"] = {name: each for name, each in fields.items() if name != "metadata"}
    description = schema.get("description") or "Take one action."
    return ToolSpec(name="act", description=description, parameters=parameters)


def _specs(tools: list[Json]) -> tuple[ToolSpec, ...]:
    return tuple(
        ToolSpec(name=t["name"], description=t["description"], parameters=t["input_schema"])
        for t in tools
    )


def _parts(fields: Json, has_tools: bool) -> Iterator[Part]:
    shown: Any = fields
    if has_tools and "tool_name" in fields:
        shown = f"Error: {fields['error']['message']}" if fields.get("error") else fields["result"]
    elif len(fields) == 1 and isinstance(only := next(iter(fields.values())), str):
        shown = only
    blocks = shown.get("content") if has_tools and isinstance(shown, dict) else None
    for block in blocks if isinstance(blocks, list) else [shown]:
        kind = block.get("type") if blocks and isinstance(block, dict) else None
        if kind == "image":
            yield Image(data=base64.b64decode(block["data"]), media_type=block["mimeType"])
        elif kind == "text" or isinstance(block, str):
            yield Text(text=as_text(block["text"] if kind else block))
        elif block not in ({}, None):
            yield Text(text=as_text(json.dumps(block, ensure_ascii=False)))
