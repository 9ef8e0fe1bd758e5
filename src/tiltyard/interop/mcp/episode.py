"""A recorded episode as a seat, for an agent that knows nothing but its tools."""

import asyncio
import time
from collections.abc import Sequence
from typing import Any

from mcp import types
from mcp.server.lowlevel import Server
from mcp.shared.exceptions import MCPError

from tiltyard.core.agent import Move
from tiltyard.core.errors import InfrastructureError, TiltyardError, ToolError
from tiltyard.core.interaction import Action, Observation, Text, ToolSpec
from tiltyard.interop.mcp.server import content_of, mcp_server
from tiltyard.runs.driven import DrivenEpisode
from tiltyard.runs.episode import Episode

PROMPT = "request"
# A client may kill its server soon after the last reply, and many give up on a call after 60 s.
GRADING_PATIENCE_SECONDS = 45

_NO_PARAMETERS: dict[str, Any] = {"type": "object", "properties": {}}
_SUBMIT = ToolSpec(name="submit", description="End the episode.", parameters=_NO_PARAMETERS)
_ENDED = "The episode has ended. Call no more tools."
_NEW_SHIFT = "[A new shift begins. Go by this request and your files, not by what came before.]"
_NOBODY_CAME = "No client read the request or called a tool, so there is no attempt to grade."


class EpisodeSeat:
    """Takes calls in the order that they came. Nothing of the grade goes into a reply."""

    def __init__(self, episode: DrivenEpisode) -> None:
        """`episode` has begun."""
        self._episode = episode
        self._request = self._latest = episode.rollout.observation
        self._turn = asyncio.Lock()
        self._calls: set[asyncio.Task[Observation]] = set()
        self._grading: asyncio.Task[Episode] | None = None
        self._begun_at = self._used_at = time.monotonic()
        self._unclocked = 0.0
        self._attended, self._ended = asyncio.Event(), asyncio.Event()
        self.request_tool = "get_request"
        while self._request.offers(self.request_tool):
            self.request_tool += "_"

    @property
    def tools(self) -> Sequence[ToolSpec]:
        reading = ToolSpec(
            name=self.request_tool,
            description="Show what you are asked to do. Call this first. It costs no step.",
            parameters=_NO_PARAMETERS,
        )
        return (reading, *self._latest.tools, *(() if self._latest.offers("submit") else [_SUBMIT]))

    def request(self) -> Observation:
        """That of the shift now under way."""
        self._attend()
        return self._request

    async def call(self, action: Action) -> Observation:
        if action.name == self.request_tool:
            return self.request()
        self._attend()
        # A call is made whole even if its client stops waiting, or the next would overlap it.
        task = asyncio.create_task(self._call_in_turn(action))
        self._calls.add(task)
        task.add_done_callback(self._call_ended)
        return await asyncio.shield(task)

    async def until_over(self, idle_seconds: float) -> None:
        """Returns when the episode has ended, its time is up, or its agent has gone quiet."""
        await self._attended.wait()
        waits = (self._ended.wait(), self._until_quiet(idle_seconds), self._until_out_of_time())
        tasks = [asyncio.ensure_future(wait) for wait in waits]
        try:
            await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED)
        finally:
            for task in tasks:
                task.cancel()

    def finish(self) -> "asyncio.Task[Episode]":
        """End the episode as it stands, and grade it."""
        self._grading = self._grading or asyncio.create_task(self._finish())
        self._ended.set()
        return self._grading

    async def _finish(self) -> Episode:
        rollout = self._episode.rollout
        if not (self._attended.is_set() or rollout.episode.error):
            # Clients start their servers just to list the tools.
            return rollout.fail(InfrastructureError(_NOBODY_CAME))
        return await self._episode.finish()

    async def _call_in_turn(self, action: Action) -> Observation:
        async with self._turn:
            if self._grading:
                self._require_no_error()
                raise ToolError(_ENDED)
            move, self._unclocked = Move(action=action, waited_seconds=self._unclocked), 0
            try:
                observation = await self._episode.step(move)
            except TiltyardError:
                self.finish()
                self._require_no_error()
                raise
            if not observation.done:
                return self._take_in(observation)
            await asyncio.wait([self.finish()], timeout=GRADING_PATIENCE_SECONDS)
            return observation.with_note(f"[{_ENDED}]")

    def _take_in(self, observation: Observation) -> Observation:
        changed, self._latest = observation.tools != self._latest.tools, observation
        if observation.new_shift:
            self._request = observation
            observation = observation.with_note(_NEW_SHIFT)
        if changed:  # Many clients ignore the notification.
            names = ", ".join(tool.name for tool in self.tools)
            observation = observation.with_note(f"[The tools have changed. They are: {names}.]")
        return observation

    def _require_no_error(self) -> None:
        if error := self._episode.rollout.episode.error:
            raise InfrastructureError(error.message)

    def _attend(self) -> None:
        self._used_at = time.monotonic()
        if not self._attended.is_set():  # The agent's time begins now.
            self._unclocked = self._used_at - self._begun_at
            self._attended.set()

    def _call_ended(self, task: "asyncio.Task[Observation]") -> None:
        self._calls.discard(task)
        self._used_at = time.monotonic()
        if not task.cancelled():
            task.exception()  # Its client may be gone, and the episode has the error.

    async def _until_quiet(self, seconds: float) -> None:
        while (left := seconds if self._calls else self._used_at + seconds - time.monotonic()) > 0:
            await asyncio.sleep(left)

    async def _until_out_of_time(self) -> None:
        """Its background processes must not work on while the agent makes no call."""
        rollout = self._episode.rollout
        while (left := rollout.seconds_left()) is not None:
            await asyncio.sleep(left + self._unclocked)
            async with self._turn:
                if self._grading or (rollout.seconds_left() or 0) + self._unclocked <= 0:
                    if not self._grading:
                        rollout.end_out_of_time()
                        self.finish()
                    return
        await self._ended.wait()


def episode_server(seat: EpisodeSeat, name: str) -> Server[Any]:
    """Also offers the request as a prompt, which a person can pick in a client's menu."""
    instructions = (
        f"This server has a task for you. Call {seat.request_tool} to read it, do it with this "
        "server's tools alone, and end with submit."
    )

    async def list_prompts(*_: object) -> types.ListPromptsResult:
        return types.ListPromptsResult(prompts=[types.Prompt(name=PROMPT, description="The task.")])

    async def get_prompt(_: object, params: types.GetPromptRequestParams) -> types.GetPromptResult:
        if params.name != PROMPT:
            raise MCPError(types.INVALID_PARAMS, f"The only prompt is {PROMPT!r}.")
        parts = (*seat.request().parts, Text(text=f"Use the tools of the server {name} alone."))
        messages = [types.PromptMessage(role="user", content=content_of(part)) for part in parts]
        return types.GetPromptResult(messages=messages)

    server = mcp_server(seat, name, instructions)
    server.add_request_handler("prompts/list", types.PaginatedRequestParams, list_prompts)
    server.add_request_handler("prompts/get", types.GetPromptRequestParams, get_prompt)
    return server
