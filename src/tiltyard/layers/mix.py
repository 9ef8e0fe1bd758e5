"""One of several stacks for each seed. A curriculum is one."""

import bisect
import itertools
from collections.abc import Sequence
from typing import ClassVar

from pydantic import Field

from tiltyard.core.agent import Agent
from tiltyard.core.grade import Grade
from tiltyard.core.interaction import Action, Observation, Task
from tiltyard.core.snapshot import Snapshot
from tiltyard.core.value import Config
from tiltyard.layers.layer import AnyLayer, Find, Layer, wrap_all
from tiltyard.layers.wrapping import Around, Centre, Wrapping


class Choice(Config):
    """With no layers, it is the environment as it is. `name` is for the reader."""

    name: str = ""
    weight: float = Field(default=1, gt=0)
    layers: tuple[AnyLayer, ...] = ()


class Mix(Layer):
    kind: ClassVar[str] = "mix"

    choices: tuple[Choice, ...] = Field(min_length=1)

    def choose(self, task: Task) -> int:
        edges = list(itertools.accumulate(choice.weight for choice in self.choices))
        return bisect.bisect(edges, self.draw(task) * edges[-1])

    def wrap(self, inner: Wrapping, find: Find) -> Wrapping:
        return _Mixed(self, inner, [wrap_all(inner, each.layers, find) for each in self.choices])

    def __str__(self) -> str:
        whole = sum(choice.weight for choice in self.choices)
        shares = (
            f"{choice.weight / whole:.0%} {' + '.join(map(str, choice.layers)) or 'as it is'}"
            for choice in self.choices
        )
        return f"mix({', '.join(shares)})"


class _Mixed(Wrapping):
    layer: Mix

    def __init__(self, layer: Mix, inner: Wrapping, stacks: Sequence[Wrapping]) -> None:
        super().__init__(layer, inner)
        self._stacks = stacks
        self._chosen: int | None = None
        for key in ("reference", "restore"):
            if any(getattr(stack.spec, key) == "none" for stack in stacks):
                self.spec = self.spec.model_copy(update={key: "none"})

    async def begin(self, task: Task, snapshot: Snapshot | None, around: Around) -> Observation:
        own, snapshot = self._opened(snapshot)
        if self._chosen is not None:
            await self.close()
        self._chosen = own if isinstance(own, int) else self.layer.choose(task)
        return await self._stack.begin(task, snapshot, around)

    async def step(self, action: Action) -> Observation:
        return await self._stack.step(action)

    def witness(self, shown: Observation) -> None:
        self._stack.witness(shown)

    async def grade(self) -> Grade:
        return await self._stack.grade()

    async def snapshot(self) -> Snapshot:
        return self._sealed(await self._stack.snapshot(), self._chosen)

    async def close(self) -> None:
        await self._stack.close()

    def coping(self, agent: Agent) -> Agent:
        if self._chosen is not None:
            return self._stack.coping(agent)
        for stack in self._stacks:  # Not knowing the seed, it is ready for any.
            agent = stack.coping(agent)
        return agent

    def centres(self) -> Sequence[Centre]:
        return list(dict.fromkeys(centre for stack in self._stacks for centre in stack.centres()))

    @property
    def ended_itself(self) -> bool:
        return self._stack.ended_itself

    @property
    def outage(self) -> str | None:
        return self._stack.outage

    @property
    def _stack(self) -> Wrapping:
        return self.inner if self._chosen is None else self._stacks[self._chosen]
