"""A frozen environment in its layers, as an `Environment`."""

import functools
from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path

from tiltyard.core.agent import Agent
from tiltyard.core.environment import (
    Attempt,
    Environment,
    HasAttempts,
    HasKeys,
    Preparable,
    Timed,
    splits_of,
    task_of,
)
from tiltyard.core.errors import UsageError
from tiltyard.core.grade import Grade
from tiltyard.core.interaction import Action, Observation, Task
from tiltyard.core.snapshot import Snapshot
from tiltyard.core.trace import Trace
from tiltyard.layers.layer import Find, Layer, wrap_all
from tiltyard.layers.wrapping import Around, Centre, Wrapping


class LayeredEnvironment:
    """The first of `layers` is the innermost."""

    def __init__(self, frozen: Environment, layers: Iterable[Layer], find: Find) -> None:
        self.frozen, self.layers = frozen, tuple(layers)
        self._outermost: Wrapping = wrap_all(Centre(frozen), self.layers, find)
        self.spec = self._outermost.spec
        self._trace: list[Trace] = []
        self._why_no_step: str | None = "No episode is open. Call reset first."

    async def reset(self, task: Task | int) -> Observation:
        return await self._begin(task_of(self.frozen, task), None)

    async def restore(self, snapshot: Snapshot) -> Observation:
        return await self._begin(Task(), snapshot)

    async def step(self, action: Action) -> Observation:
        if self._why_no_step:
            raise UsageError(self._why_no_step)
        observation = await self._outermost.step(action)
        if observation.ending:
            self._end()
        return observation

    async def grade(self) -> Grade:
        self._end()
        return await self._outermost.grade()

    async def snapshot(self) -> Snapshot:
        return await self._outermost.snapshot()

    async def close(self) -> None:
        await self._outermost.close()

    def witness(self, shown: Observation) -> None:
        self._outermost.witness(shown)

    def excuse(self, seconds: float) -> None:
        if isinstance(self.frozen, Timed):
            self.frozen.excuse(seconds)

    def take_trace(self) -> tuple[Trace, ...]:
        taken = tuple(self._trace)
        self._trace.clear()
        return taken

    @property
    def cut_short(self) -> bool:
        return not self._outermost.ended_itself

    @property
    def outage(self) -> str | None:
        return self._outermost.outage

    def task_id(self, seed: int) -> str | None:
        return task_of(self.frozen, seed).id

    def splits_of(self, seed: int) -> Sequence[str]:
        return splits_of(self.frozen, seed)

    def reference(self) -> Agent:
        return self._outermost.reference()

    def attempts(self) -> Sequence[Attempt]:
        listed = self.frozen.attempts() if isinstance(self.frozen, HasAttempts) else ()
        return [
            each._replace(make=functools.partial(self._make_coping, each.make)) for each in listed
        ]

    def answer_keys(self) -> Mapping[str, Path]:
        return self.frozen.answer_keys() if isinstance(self.frozen, HasKeys) else {}

    async def prepare(self, source: Path | None, report: Callable[[str], None]) -> None:
        for centre in self._outermost.centres():
            if isinstance(centre.environment, Preparable):
                await centre.environment.prepare(source, report)

    def coping(self, agent: Agent) -> Agent:
        return self._outermost.coping(agent)

    def _make_coping(self, make: Callable[[], Agent]) -> Agent:
        return self.coping(make())

    async def _begin(self, task: Task, snapshot: Snapshot | None) -> Observation:
        self._trace.clear()
        self._why_no_step = "The episode did not begin. Call reset again."
        first = await self._outermost.begin(task, snapshot, Around(self._trace))
        self._why_no_step = None
        if first.done:
            self._end()
        return first

    def _end(self) -> None:
        self._why_no_step = "The episode has ended. Call reset to begin another."
