"""The layer that changes where an episode starts."""

import json
from typing import ClassVar, Self

from pydantic import Field, field_validator, model_validator

from tiltyard.core.agent import Agent, Move
from tiltyard.core.errors import UsageError, suggest
from tiltyard.core.grade import Grade
from tiltyard.core.interaction import Action, Observation, Part, Task, Text
from tiltyard.core.snapshot import Snapshot
from tiltyard.core.trace import Proceed, Trace
from tiltyard.core.value import Value, as_text
from tiltyard.layers.coping import action_of
from tiltyard.layers.layer import Layer
from tiltyard.layers.wrapping import Around, Wrapping
from tiltyard.sandbox.tools import clip

_BEGUN = Text(text="[The work has been begun. These steps were taken, with these results.]")
_YOUR_TURN = Text(text="[You go on from here.]")


class Setup(Layer):
    """Starts from `snapshot`, then takes `actions`, then the reference's first `reference_steps`.

    Attributes:
        seed: The one task that it fits, if it was taken from an episode.
        show: Whether the agent is shown those steps and their results.
    """

    kind: ClassVar[str] = "setup"

    actions: tuple[Action, ...] = ()
    snapshot: Snapshot | None = Field(default=None, repr=False)
    reference_steps: int = Field(default=0, ge=0)
    seed: int | None = None
    show: bool = True

    @field_validator("snapshot", mode="before")
    @classmethod
    def _is_json(cls, given: object) -> object:
        return Snapshot.of_json(given) if isinstance(given, dict) else given

    @model_validator(mode="after")
    def _changes_the_start(self) -> Self:
        if not (self.actions or self.snapshot or self.reference_steps) and self.seed is None:
            raise ValueError("give actions, a snapshot or reference_steps")
        return self

    def wrap(self, inner: Wrapping, find: object) -> Wrapping:
        if self.snapshot and inner.spec.restore == "none":
            raise UsageError(f"{inner.spec.name} has no snapshots. Give the Setup actions.")
        if self.snapshot and self.seed is None and inner.spec.kind != "project":
            raise UsageError("A snapshot is of one task. Give the Setup that task's seed too.")
        if self.reference_steps and inner.spec.reference == "none":
            raise UsageError(f"{inner.spec.name} has no reference whose steps a Setup could take.")
        return _SetUp(self, inner)

    def __str__(self) -> str:
        done = [
            "a snapshot" * bool(self.snapshot),
            f"{len(self.actions)} actions" * bool(self.actions),
            f"{self.reference_steps} steps of the reference" * bool(self.reference_steps),
        ]
        return f"setup({', '.join(filter(None, done))})"


class _Saved(Value):
    at_start: float = 0
    recap: tuple[Part, ...] = ()


class _SetUp(Wrapping):
    layer: Setup

    def __init__(self, layer: Setup, inner: Wrapping) -> None:
        super().__init__(layer, inner)
        self._saved = _Saved()
        self._is_replaying = self._has_stepped = False
        self._begun: tuple[Agent, Observation] | None = None

    async def begin(self, task: Task, snapshot: Snapshot | None, around: Around) -> Observation:
        own, snapshot = self._opened(snapshot)
        self._begun, self._has_stepped = None, False
        around = self._unheard_in_replay(around)
        if own:
            self._saved = _Saved.of_json(own)
            first = await self.inner.begin(task, snapshot, around)
            return first.model_copy(update={"parts": first.parts + self._saved.recap})
        if not snapshot and self.layer.seed not in (None, task.seed):
            raise UsageError(f"The Setup is for seed {self.layer.seed}, not for seed {task.seed}.")
        # Grading ends an episode, so the start is reached twice.
        await self._reach(task, snapshot, around._replace(trace=[]))
        at_start = (await self.inner.grade()).reward
        opening, recap, last = await self._reach(task, snapshot, around)
        self._saved = _Saved(at_start=at_start, recap=recap)
        return Observation(parts=opening + recap, tools=last.tools)

    async def step(self, action: Action) -> Observation:
        self._has_stepped = True
        observation = await self.inner.step(action)
        if observation.new_shift:
            self._saved = _Saved(at_start=self._saved.at_start)
        return observation

    def witness(self, shown: Observation) -> None:
        # The opening is not the result of the last step that was replayed.
        if self._has_stepped:
            self.inner.witness(shown)

    async def grade(self) -> Grade:
        return (await self.inner.grade()).model_copy(update={"at_start": self._saved.at_start})

    async def snapshot(self) -> Snapshot:
        return self._sealed(await self.inner.snapshot(), self._saved.model_dump(mode="json"))

    def coping(self, agent: Agent) -> Agent:
        if self._begun:
            return _GoingOn(*self._begun)
        return _GoingOn(self.inner.coping(agent), None)

    async def _reach(
        self, task: Task, snapshot: Snapshot | None, around: Around
    ) -> tuple[tuple[Part, ...], tuple[Part, ...], Observation]:
        """The latest shift's opening, what is shown of the steps since, and the last result."""
        layer, self._is_replaying = self.layer, True
        first = last = await self.inner.begin(task, layer.snapshot or snapshot, around)
        if layer.snapshot:
            around.trace.append(Trace(layer=layer.kind, kind="replayed", detail="From a snapshot."))
        recap: list[Part] = []
        reference = self.inner.reference() if layer.reference_steps else None
        for number in range(len(layer.actions) + layer.reference_steps):
            if last.done:
                break
            if number < len(layer.actions):
                action = self._checked(layer.actions[number], last)
            else:
                assert reference
                seen = first if number == len(layer.actions) else last
                action = action_of(await reference.act(seen))
                if action.name == "submit":
                    reference = _Submitting(action)
                    break
            last = await self.inner.step(action)
            trace = Trace(layer=layer.kind, kind="replayed", action=action, observation=last)
            around.trace.append(trace)
            if last.new_shift:
                first, recap = last, []
            elif layer.show:
                recap += [_spelt(action), *last.parts]
            else:
                self.inner.witness(Observation())
        if last.done:
            raise UsageError("The Setup ends the episode, so nothing is left for the agent to do.")
        self._is_replaying, self._begun = False, (reference, last) if reference else None
        return first.parts, (_BEGUN, *recap, _YOUR_TURN) if recap else (), last

    def _checked(self, action: Action, seen: Observation) -> Action:
        """An episode's own mistakes are replayed as they were made."""
        if self.layer.seed is None and action.name != "submit" and not seen.offers(action.name):
            hint = suggest(action.name, [tool.name for tool in seen.tools])
            raise UsageError(f"The Setup calls {action.name!r}, which is not on offer. {hint}")
        return action

    def _unheard_in_replay(self, around: Around) -> Around:
        """The layers further out begin only when the Setup is done."""
        if (outer := around.relay) is None:
            return around

        async def relay(action: Action, proceed: Proceed) -> Observation:
            return await (proceed(action) if self._is_replaying else outer(action, proceed))

        return around._replace(relay=relay)


def _spelt(action: Action) -> Text:
    arguments = json.dumps(action.arguments, ensure_ascii=False)
    return Text(text=as_text(f"[{action.name} {clip(arguments, 2000)}]"))


class _Submitting:
    def __init__(self, action: Action) -> None:
        self._action = action

    async def act(self, observation: Observation) -> Action:
        return self._action


class _GoingOn:
    """A script that took the Setup's steps goes on from `last`. Any other skips the recap."""

    def __init__(self, agent: Agent, last: Observation | None) -> None:
        self._agent, self._last, self._is_first = agent, last, True

    async def act(self, observation: Observation) -> Action | Move:
        if self._is_first and self._last:
            observation = self._last
        elif self._is_first and _BEGUN in observation.parts:
            parts = observation.parts[: observation.parts.index(_BEGUN)]
            observation = observation.model_copy(update={"parts": parts})
        self._is_first = False
        return await self._agent.act(observation)
