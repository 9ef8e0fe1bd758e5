"""Another framework's environment as one of ours: its grade, and its restore by replay."""

import hashlib
from collections.abc import Callable
from typing import Literal, NamedTuple, Protocol

from tiltyard.core.environment import Spec, check_briefing, check_snapshot
from tiltyard.core.errors import InfrastructureError, UsageError, suggest
from tiltyard.core.grade import Grade
from tiltyard.core.interaction import Action, Ending, Observation, Task, Text, ToolSpec
from tiltyard.core.snapshot import Snapshot
from tiltyard.core.value import Value, as_text
from tiltyard.interop.foreign_settings import ForeignSettings
from tiltyard.models.calls import read_call

_SUBMIT = ToolSpec(
    name="submit",
    description="Stop before the task has ended by itself.",
    parameters={"type": "object", "properties": {}},
)


class Outcome(NamedTuple):
    seen: Observation
    reward: float | None = None


class Game(Protocol):
    """One episode on the other side. The agent's mistakes are observations."""

    async def open(self, seed: int) -> Outcome: ...

    async def act(self, action: Action) -> Outcome:
        """It is given only calls of its own tools, with an object for arguments."""

    async def settle(self) -> float | None:
        """The last reward of an episode that is cut short, if the other side can tell it."""

    async def close(self) -> None: ...


class _Saved(Value):
    """`trail` is a digest of all that the other side has answered."""

    format: Literal[1] = 1
    environment: str
    version: str
    seed: int
    actions: tuple[Action, ...] = ()
    trail: str = ""
    ending: Ending | None = None


class ForeignEnvironment:
    def __init__(self, spec: Spec, settings: ForeignSettings, make: Callable[[], Game]) -> None:
        self.spec, self._settings, self._make = spec, settings, make
        self._game: Game | None = None

    async def reset(self, task: Task | int) -> Observation:
        spec, task = self.spec, Task.of(task)
        check_briefing(spec, task.briefing)
        await self.close()
        self._game = game = self._make()
        self._saved = _Saved(environment=spec.name, version=spec.version, seed=task.seed)
        self._actions: list[Action] = []
        self._rewards: list[float] = []
        self._grade: Grade | None = None
        self._has_ended = False
        try:
            first = await game.open(task.seed)
        except BaseException:
            await self.close()
            raise
        # A reward that comes with the reset was not earned, unless it is the only one.
        seen = self._take(first if first.seen.done else Outcome(first.seen))
        request = [Text(text=self._settings.request)] if self._settings.request else []
        return seen.model_copy(update={"parts": (*request, *seen.parts)})

    async def step(self, action: Action) -> Observation:
        game, tools = self._open, self._last.tools
        if self._saved.ending:
            raise UsageError("The episode has ended. Call reset to begin another.")
        if not self._last.offers(action.name):
            if action.name == "submit":
                self._saved = self._saved.model_copy(update={"ending": "submitted"})
                return Observation(parts=(Text(text="Submitted."),), ending="submitted")
            hint = suggest(action.name, (tool.name for tool in tools))
            return _with_submit(refusal(f"unknown tool {action.name!r}. {hint}", tools))
        arguments = read_call(None, action.name, action.arguments).arguments
        if isinstance(arguments, str):
            return _with_submit(refusal("the arguments must be one JSON object.", tools))
        action = Action(name=action.name, arguments=arguments)
        outcome = await game.act(action)
        self._actions.append(action)
        return self._take(outcome)

    async def grade(self) -> Grade:
        game = self._open
        self._saved = self._saved.model_copy(update={"ending": self._saved.ending or "submitted"})
        if self._grade is None:
            if not self._has_ended and (last := await game.settle()) is not None:
                self._rewards.append(last)
                self._has_ended = True
            self._grade = self._settings.grade(self._rewards, self._has_ended)
        return self._grade

    async def snapshot(self) -> Snapshot:
        if self._open and self.spec.restore == "none":
            raise UsageError(
                f"{self.spec.name} cannot be snapshotted. If a seed and its actions always give "
                "the same episode, add restore=replay to the ENV."
            )
        saved = self._saved.model_copy(update={"actions": tuple(self._actions)})
        return Snapshot(state=saved.model_dump(mode="json"))

    async def restore(self, snapshot: Snapshot) -> Observation:
        spec = self.spec
        try:
            saved = _Saved.of_json(snapshot.state)
        except ValueError:
            raise UsageError(f"That is not a snapshot of {spec.name}.") from None
        check_snapshot(spec, saved.environment, saved.version)
        first = seen = await self.reset(saved.seed)
        for action in saved.actions:
            seen = seen if seen.done else await self.step(action)
        if self._saved.trail != saved.trail:
            await self.close()
            raise InfrastructureError(
                f"{spec.name} answered the same seed and actions otherwise this time, so it "
                "cannot be restored by replay. Add restore=none to the ENV."
            )
        self._saved = saved
        if saved.ending:
            return Observation(parts=(Text(text="The episode has ended."),), ending=saved.ending)
        if not saved.actions:
            return first
        note = Text(text=f"[{len(saved.actions)} actions have been taken. The last one showed:]")
        return Observation(parts=(*first.parts, note, *seen.parts), tools=seen.tools)

    async def close(self) -> None:
        game, self._game = self._game, None
        if game:
            await game.close()

    @property
    def _open(self) -> Game:
        if self._game is None:
            raise UsageError("No episode is open. Call reset first.")
        return self._game

    def _take(self, outcome: Outcome) -> Observation:
        seen, reward = outcome
        self._last, self._has_ended = seen, seen.done
        if reward is not None:
            self._rewards.append(reward)
        answered = f"{self._saved.trail}{seen.model_dump_json()}{reward}"
        trail = hashlib.sha256(answered.encode()).hexdigest()
        self._saved = self._saved.model_copy(update={"trail": trail, "ending": seen.ending})
        return _with_submit(seen)


def refusal(why: str, tools: tuple[ToolSpec, ...]) -> Observation:
    return Observation(parts=(Text(text=as_text(f"Error: {why}")),), tools=tools, is_error=True)


def _with_submit(seen: Observation) -> Observation:
    if seen.done or seen.offers("submit"):
        return seen.model_copy(update={"tools": ()}) if seen.done else seen
    return seen.model_copy(update={"tools": (*seen.tools, _SUBMIT)})
