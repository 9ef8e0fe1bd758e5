"""The layer that brings another environment's task into an episode."""

import os
from collections.abc import Sequence
from typing import Annotated, ClassVar, Literal

from pydantic import BeforeValidator, Field

from tiltyard.core.agent import Agent, Move
from tiltyard.core.grade import Grade
from tiltyard.core.interaction import Action, Observation, Part, Task, Text, ToolSpec
from tiltyard.core.snapshot import Snapshot
from tiltyard.core.trace import Trace
from tiltyard.core.value import Value
from tiltyard.layers.layer import AnyLayer, Find, Layer, wrap_all
from tiltyard.layers.wrapping import Around, Centre, Wrapping

Phase = Literal["before", "interrupted", "back", "after"]

_WORST_FIRST = ("none", "partial", "replay", "full", "exact")


class Link(Layer):
    """
    Attributes:
        environment: A name, path or URL.
        interrupt_after: The step after which its task breaks in. By default it comes second.
        weight: Of its reward, beside this environment's 1.
        seed_offset: Added to the episode's seed, to give its seed.
        layers: Around it alone.
    """

    kind: ClassVar[str] = "link"

    environment: Annotated[
        str, BeforeValidator(lambda v: os.fspath(v) if isinstance(v, os.PathLike) else v)
    ]
    interrupt_after: int | None = Field(default=None, ge=1)
    weight: float = Field(default=1, gt=0, le=1000)
    seed_offset: int = Field(default=1, ge=0)
    layers: tuple[AnyLayer, ...] = ()

    def wrap(self, inner: Wrapping, find: Find) -> Wrapping:
        return _Linked(self, inner, wrap_all(Centre(find(self.environment)), self.layers, find))


class _Saved(Value):
    """`forgot` says that the other task's shifts have cost the agent this one's request."""

    phase: Phase = "before"
    steps: int = 0
    forgot: bool = False


class _Linked(Wrapping):
    layer: Link
    _own_opening: Observation
    _other_opening: Observation

    def __init__(self, layer: Link, inner: Wrapping, other: Wrapping) -> None:
        super().__init__(layer, inner)
        self._other = other
        worst = {
            key: min(getattr(inner.spec, key), getattr(other.spec, key), key=_WORST_FIRST.index)
            for key in ("reference", "restore")
        }
        self.spec = inner.spec.model_copy(update=worst)
        name = f"Task {len(self.centres())}"
        self._next = Text(text=f"[That task is over. {name} follows.]")
        self._breaks_in = Text(text=f"[{name} comes first. Finish it, and you will return here.]")
        self._back = Text(text=f"[{name} is over. Go on with the work that it interrupted.]")
        self._saved, self._steps, self._stepped = _Saved(), 0, inner
        self._own_tools: tuple[ToolSpec, ...] = ()
        self._trace: list[Trace] = []

    async def begin(self, task: Task, snapshot: Snapshot | None, around: Around) -> Observation:
        own, snapshot = self._opened(snapshot)
        self._saved, theirs = _Saved.of_json(own or {}), None
        self._steps = self._saved.steps
        if own and snapshot:
            theirs = snapshot.linked[-1]
            snapshot = snapshot.model_copy(update={"linked": snapshot.linked[:-1]})
        seed, tasks = task.seed + self.layer.seed_offset, self._other.spec.tasks
        briefing = task.briefing if task.briefing in self._other.spec.briefings else "request"
        other_task = Task(seed=seed % tasks if tasks else seed, briefing=briefing)
        self._own_opening = await self.inner.begin(task, snapshot, around)
        self._other_opening = await self._other.begin(
            other_task, theirs, around._replace(conditions=())
        )
        self._own_tools, self._trace, self._stepped = (
            self._own_opening.tools,
            around.trace,
            self._at,
        )
        if self._at is self.inner:
            return self._own_opening
        if self._saved.phase == "interrupted":
            parts = (*self._own_opening.parts, self._breaks_in, *self._other_opening.parts)
            return self._other_opening.model_copy(update={"parts": parts})
        return self._other_opening

    async def step(self, action: Action) -> Observation:
        self._stepped = part = self._at
        given = await part.step(action)
        phase = self._saved.phase
        if phase == "after" or phase == "back":
            return given
        if given.done and not part.ended_itself:
            await part.grade()  # which ends the agent's processes there
        if phase == "before":
            return self._before(action, given)
        if given.new_shift:
            self._change(forgot=True)
        if not given.done:
            return given
        request = self._own_opening.parts[:1] if self._saved.forgot else ()
        return self._switch("back", action, given, (self._back, *request), self._own_tools)

    def witness(self, shown: Observation) -> None:
        self._stepped.witness(shown)

    async def grade(self) -> Grade:
        at = self._at
        first = await at.grade()  # first, since the agent may still be at work there
        second = await (self._other if at is self.inner else self.inner).grade()
        own, other = (first, second) if at is self.inner else (second, first)
        return own.linked(other, self._other.spec.name, self.layer.weight)

    async def snapshot(self) -> Snapshot:
        self._change(steps=self._steps)
        saved, own, other = self._saved, await self.inner.snapshot(), await self._other.snapshot()
        own = own.model_copy(update={"linked": (*own.linked, other)})
        return self._sealed(own, saved.model_dump(mode="json"))

    async def close(self) -> None:
        try:
            await self._other.close()
        finally:
            await self.inner.close()

    def coping(self, agent: Agent) -> Agent:
        if self._other.spec.reference == "none":
            return self.inner.coping(agent)
        marks = (self._next, self._breaks_in), self._back
        return _Both(self.inner.coping(agent), self._other.reference(), *marks)

    def centres(self) -> Sequence[Centre]:
        return [*self.inner.centres(), *self._other.centres()]

    @property
    def ended_itself(self) -> bool:
        # A task that was interrupted, or never reached, may have processes at work.
        return self._saved.phase in ("back", "after") and self._at.ended_itself

    @property
    def outage(self) -> str | None:
        return self._stepped.outage

    @property
    def _at(self) -> Wrapping:
        return self.inner if self._saved.phase in ("before", "back") else self._other

    def _before(self, action: Action, given: Observation) -> Observation:
        self._steps += 1
        self._own_tools = given.tools
        if given.new_shift:
            self._own_opening = given
        other = self._other_opening
        if given.done:
            return self._switch("after", action, given, (self._next, *other.parts), other.tools)
        if self._steps == self.layer.interrupt_after:
            parts = (self._breaks_in, *other.parts)
            return self._switch("interrupted", action, given, parts, other.tools)
        return given

    def _switch(
        self,
        phase: Phase,
        action: Action,
        given: Observation,
        parts: tuple[Part, ...],
        tools: tuple[ToolSpec, ...],
    ) -> Observation:
        self._change(phase=phase)
        self._trace.append(Trace(layer="link", kind="changed", action=action, observation=given))
        return given.model_copy(
            update={"parts": given.parts + parts, "tools": tools, "ending": None}
        )

    def _change(self, **fields: object) -> None:
        self._saved = self._saved.model_copy(update=fields)


class _Both:
    """Two scripts, each of which sees only its own task."""

    def __init__(self, own: Agent, other: Agent, away: Sequence[Text], back: Text) -> None:
        self._own, self._other, self._away, self._back = own, other, away, back
        self._held: Observation | None = None

    async def act(self, observation: Observation) -> Action | Move:
        parts = observation.parts
        if self._held and self._back in parts:
            held, self._held = self._held, None
            return await self._own.act(held.model_copy(update={"tools": observation.tools}))
        for place in (parts.index(mark) for mark in self._away if mark in parts):
            self._held = observation.model_copy(update={"parts": parts[:place]})
            observation = Observation(parts=parts[place + 1 :], tools=observation.tools)
        return await (self._other if self._held else self._own).act(observation)
