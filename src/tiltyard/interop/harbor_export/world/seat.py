"""The agent's place in the episode, across Harbor's steps."""

import asyncio
import contextlib
from collections.abc import Callable, Sequence

from tiltyard.core.errors import InfrastructureError, ToolError
from tiltyard.core.interaction import Action, Observation, Text, ToolSpec
from tiltyard.interop.harbor_export.plan import Handover
from tiltyard.interop.harbor_export.world.shared_sandbox import SharedSandbox
from tiltyard.runs.driven import DrivenEpisode

BRIEFING = ToolSpec(
    name="briefing",
    description="Show what you were told as this shift began. It takes no time.",
    parameters={"type": "object", "properties": {}},
)
END_SHIFT = Action(name="end_shift")
SHIFT_TRIES = 3  # a flaky tool fails twice in a row at most

_ENDED = "The episode has ended. There is nothing left to do, so stop now."
_SHIFT_OVER = "The shift has ended. Stop now: the next one begins with a new instruction."
_READ_FIRST = "Error: that call was not made. A new shift has begun, so first read this."
_LAST_CALL_SECONDS = 30


class WorldSeat:
    """`steps` is how many Harbor will run. A new shift is held back until the next of them."""

    def __init__(
        self,
        episode: DrivenEpisode,
        steps: int,
        sandbox: SharedSandbox | None,
        on_tools: Callable[[Sequence[ToolSpec]], None],
    ) -> None:
        self._episode, self._steps_left, self._sandbox = episode, steps, sandbox
        self._on_tools = on_tools
        self._briefing = episode.rollout.observation
        self._offer(self._briefing)
        self._turn = asyncio.Lock()
        self._calls: set[asyncio.Task[Observation]] = set()
        self._has_ended = self._is_off_shift = self._is_unread = False

    @property
    def tools(self) -> Sequence[ToolSpec]:
        return self._tools

    async def call(self, action: Action, piped: bool = False) -> Observation:
        """It is made whole even if the caller hangs up."""
        task = asyncio.create_task(self._call(action, piped))
        self._calls.add(task)
        task.add_done_callback(self._calls.discard)
        return await asyncio.shield(task)

    async def close_step(self) -> Handover | None:
        """Harbor's agent has stopped. After the last step, this gives the episode as it ended."""
        self._steps_left -= 1
        if self._sandbox and not self._is_off_shift:  # or all that runs is the next shift's service
            await self._sandbox.kill_processes()
        if self._steps_left > 0:
            async with self._turn:
                await self._begin_shift()
            self._require_no_error()
            return None
        with contextlib.suppress(TimeoutError):  # a project's tests may be under way
            await asyncio.wait_for(self._turn.acquire(), _LAST_CALL_SECONDS)
        await self._end()
        return await self._handover()

    async def _call(self, action: Action, piped: bool) -> Observation:
        async with self._turn:
            if self._has_ended or self._is_off_shift:
                raise ToolError(_ENDED if self._has_ended else _SHIFT_OVER)
            is_unread, self._is_unread = self._is_unread, False
            if action.name == BRIEFING.name:
                text = Text(text=self._briefing.text)  # in one part, so that a shell prints it all
                images = [part for part in self._briefing.parts if not isinstance(part, Text)]
                return Observation(parts=(text, *images))
            if is_unread:
                parts = (Text(text=_READ_FIRST), *self._briefing.parts)
                return Observation(parts=parts, is_error=True)
            seen = await self._step(action, piped)
            if seen.done:
                return seen.with_note(_ENDED)
            if seen.new_shift and self._steps_left > 1:
                self._is_off_shift = True
                return Observation(parts=(Text(text=_SHIFT_OVER),))
            return seen

    async def _step(self, action: Action, piped: bool = False) -> Observation:
        if self._sandbox:
            self._sandbox.piped = piped
        seen = await self._episode.step(action)
        self._offer(seen)
        if seen.new_shift:
            self._briefing = seen
        if seen.done:
            await self._end()
        return seen

    async def _begin_shift(self) -> None:
        """An agent that stopped without `end_shift` has left all the same."""
        for _ in range(SHIFT_TRIES):
            can_leave = self._episode.rollout.observation.offers(END_SHIFT.name)
            if can_leave and not (self._has_ended or self._is_off_shift):
                self._is_off_shift = (await self._step(END_SHIFT)).new_shift
        self._is_off_shift, self._is_unread = False, True

    async def _end(self) -> None:
        if not self._has_ended:
            self._has_ended = True
            if self._sandbox:
                await self._sandbox.freeze()

    async def _handover(self) -> Handover:
        self._require_no_error()
        environment, task = self._episode.rollout.environment, self._episode.rollout.episode.task
        if environment.spec.restore == "exact":
            unreadable = self._sandbox.unreadable if self._sandbox else None
            return Handover(task=task, snapshot=await environment.snapshot(), unreadable=unreadable)
        grade = (await self._episode.finish()).grade
        self._require_no_error()
        return Handover(task=task, grade=grade)

    def _offer(self, seen: Observation) -> None:
        if seen.tools or seen is self._briefing:
            self._tools = (*seen.tools, BRIEFING)
            self._on_tools(self._tools)

    def _require_no_error(self) -> None:
        if error := self._episode.rollout.episode.error:
            raise InfrastructureError(error.message)
