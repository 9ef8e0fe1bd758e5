"""One of our environments as an OpenEnv `Environment` of tools."""

import base64
import contextlib
import functools
import logging
import os
import random
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from fastapi import FastAPI
from openenv.core.env_server import Environment, create_app, mcp_types, types

from tiltyard.core.errors import InfrastructureError, UsageError
from tiltyard.core.interaction import Action, Observation, Text
from tiltyard.interop import host_loop
from tiltyard.interop.dialogue import without_images
from tiltyard.interop.hosted import HostedEpisode
from tiltyard.interop.offer import Offer
from tiltyard.models.calls import read_call

_log = logging.getLogger("tiltyard")


class TiltyardObservation(mcp_types.CallToolObservation):
    """`result` is MCP's: `content`, a list of texts and images, and `is_error`."""

    tools: list[mcp_types.Tool] | None = None
    """Given at the start, in a new shift, and whenever they change."""
    new_shift: bool = False
    ending: str | None = None


class _Session(Environment):
    """Its methods block, and the server calls them on a thread for each session."""

    SUPPORTS_CONCURRENT_SESSIONS = True

    def __init__(self, offer: Offer, pool: Sequence[int]) -> None:
        super().__init__()
        self._offer, self._pool = offer, pool
        self._episode: HostedEpisode | None = None
        self._id: str | None = None
        self._tools: list[Any] = []

    def reset(self, seed: int | None = None, episode_id: str | None = None, **others: Any) -> Any:
        if others:
            raise UsageError(f"reset takes a seed and an episode_id, not {min(others)}.")
        seed = random.choice(self._pool) if seed is None else self._offer.check_seed(seed)
        self.close()
        self._episode = episode = HostedEpisode(self._offer, seed, "openenv")
        with _in_confidence(episode):
            seen = host_loop.wait(episode.begin())
            assert episode.record
            self._id, self._tools = episode_id or episode.record.id, []
            return self._shown(episode, "", seen)

    def step(self, action: Any, timeout_s: float | None = None, **_: Any) -> Any:
        episode = self._episode
        if isinstance(action, mcp_types.ListToolsAction):
            return mcp_types.ListToolsObservation(tools=self._tools if episode else self._preview())
        if episode is None:
            raise UsageError("No episode is open. Connect to /ws, and reset first.")
        call = read_call(None, action.tool_name, action.arguments)
        with _in_confidence(episode):
            seen = host_loop.wait(episode.step(Action(name=call.name, arguments=call.arguments)))
            return self._shown(episode, call.name, seen, bool(action.metadata.get("finish")))

    @property
    def state(self) -> Any:
        record = self._episode and self._episode.record
        return types.State(episode_id=self._id, step_count=record.steps if record else 0)

    def get_metadata(self) -> Any:
        spec = self._offer.make().spec
        return types.EnvironmentMetadata(
            name=spec.name, description=spec.description or spec.name, version=spec.version
        )

    def close(self) -> None:
        if self._episode:
            host_loop.wait(self._episode.close())

    def _preview(self) -> list[Any]:
        """Clients ask for the tools before they reset, and only an episode can tell them."""
        unrecorded = self._offer.model_copy(update={"out": None})
        episode = HostedEpisode(unrecorded, self._pool[0], "openenv")
        try:
            with _in_confidence(episode):
                return _tools(host_loop.wait(episode.begin()))
        finally:
            host_loop.wait(episode.close())

    def _shown(
        self, episode: HostedEpisode, tool: str, seen: Observation, finish: bool = False
    ) -> TiltyardObservation:
        reward = host_loop.wait(episode.grade()).reward if seen.done or finish else None
        content = [
            {"type": "text", "text": part.text}
            if isinstance(part, Text)
            else {
                "type": "image",
                "data": base64.b64encode(part.data).decode(),
                "mimeType": part.media_type,
            }
            for part in (seen if self._offer.images else without_images(seen)).parts
        ]
        before, self._tools = self._tools, _tools(seen)
        are_new = reward is None and (self._tools != before or seen.new_shift or not tool)
        return TiltyardObservation(
            tool_name=tool,
            result={"content": content, "is_error": seen.is_error},
            tools=self._tools if are_new else None,
            new_shift=seen.new_shift,
            ending=episode.observation.ending,
            done=reward is not None,
            reward=reward,
            metadata={"tiltyard": 1},  # the version of these fields
        )


def serve(env: str | os.PathLike[str], most: int, settings: Mapping[str, object]) -> FastAPI:
    offer = Offer.of(env, settings)
    offer.refuse("OpenEnv", "tokens", "system_prompt")
    app: FastAPI = create_app(
        functools.partial(_Session, offer, offer.pool()),
        mcp_types.CallToolAction,
        TiltyardObservation,
        env_name=offer.make().spec.name,
        max_concurrent_envs=most,
    )
    return app


def _tools(seen: Observation) -> list[Any]:
    return [
        mcp_types.Tool(name=tool.name, description=tool.description, input_schema=tool.parameters)
        for tool in seen.tools
    ]


@contextlib.contextmanager
def _in_confidence(episode: HostedEpisode) -> Iterator[None]:
    """Trainers show a tool's exception to the policy, and a grader's may quote the key."""
    try:
        yield
    except Exception:
        if not (record := episode.record) or not (error := record.error):
            raise
        _log.error("The episode %s failed: %s", record.id, error.message)
        raise InfrastructureError(
            f"The episode {record.id} failed in its {error.stage} ({error.type}) and has no "
            "reward. The server's log has the cause."
        ) from None
