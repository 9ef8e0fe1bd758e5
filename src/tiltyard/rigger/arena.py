"""Plays a round's episodes into the rig's store.

An episode's id follows from who plays what, so a round that is run again finds what it played.
"""

import asyncio
import hashlib
import json
from collections.abc import Awaitable, Callable, Iterable, Mapping, Sequence
from typing import NamedTuple, Protocol, TypeVar

from pydantic import JsonValue

from tiltyard.agents.choice import ChosenAgent
from tiltyard.core.agent import Agent
from tiltyard.core.environment import Environment, EnvironmentFactory, HasReference
from tiltyard.layers.environment import LayeredEnvironment
from tiltyard.layers.layer import Layer
from tiltyard.rigger.records import Spent
from tiltyard.rigger.settings import RigSettings
from tiltyard.rigger.spending import Spending
from tiltyard.runs.episode import Budget, Episode
from tiltyard.runs.rollout import AgentFactory
from tiltyard.runs.runner import Runner, Watcher, lasting
from tiltyard.runs.store import Run, WritableStore

T = TypeVar("T")
Layers = Sequence[Layer]

SCRIPT = "script: "
_REFERENCE_BUDGET = Budget(steps=10_000)


class Source(Protocol):
    """Makes the environment that is rigged. `layers` are those that it has already."""

    @property
    def layers(self) -> Layers: ...

    def factory(self, layers: Iterable[Layer] = ()) -> EnvironmentFactory: ...

    def run(
        self,
        agent: str,
        agent_settings: Mapping[str, JsonValue],
        budget: Budget,
        briefing: str = "request",
        layers: Layers = (),
    ) -> Run: ...


class Draw(NamedTuple):
    """A seed. Once all have been used, they come round again as further attempts."""

    seed: int
    attempt: int = 0


class Policy(NamedTuple):
    """`for_draw` is for an agent whose luck can be fixed. A draw's rollouts with layers and without
    then differ only by the layers, and the sequential test needs fewer of them.
    """

    name: str
    agent: ChosenAgent
    for_draw: Callable[[Draw], AgentFactory] | None = None


class Arena:
    def __init__(
        self,
        source: Source,
        store: WritableStore,
        settings: RigSettings,
        spending: Spending,
        policy: Policy,
        round_number: int,
    ) -> None:
        self.settings, self.store, self.spending = settings, store, spending
        self._source, self._policy, self._round = source, policy, round_number
        sample = source.factory()()
        self.spec = sample.spec
        self.has_reference = self.spec.reference != "none" and isinstance(sample, HasReference)
        self._stored = {run.id for run in store.runs()}
        self._runners: dict[str, Runner] = {}
        self._playing: dict[tuple[str, Draw], asyncio.Lock] = {}
        self._tried: set[tuple[str, Draw]] = set()
        self._room = asyncio.Semaphore(settings.concurrency)

    def check(self, layers: Layers) -> None:
        """Raise a `UsageError` if they cannot be put around this environment."""
        self._source.factory(layers)

    async def rollout(self, layers: Layers, draw: Draw) -> Episode:
        name, agent, for_draw = self._policy
        runner = self._runner(name, agent.settings, self.settings.budget, layers)
        return await self._play(runner, for_draw(draw) if for_draw else agent.make, draw)

    async def rollouts(self, layers: Layers, draws: Iterable[Draw]) -> list[Episode]:
        return await together(self.rollout(layers, draw) for draw in draws)

    async def reference(self, layers: Layers, seed: int) -> Episode:
        def make(environment: Environment) -> Agent:
            assert isinstance(environment, HasReference)
            return environment.reference()

        runner = self._runner(f"{SCRIPT}reference", {}, _REFERENCE_BUDGET, layers)
        return await self._play(runner, make, Draw(seed))

    async def script(
        self, name: str, agent: Agent, layers: Layers, seed: int, steps: int
    ) -> Episode:
        """`agent` does what the layers ask of a careful one. `name` must tell it from any other."""

        def make(environment: Environment) -> Agent:
            return (
                environment.coping(agent) if isinstance(environment, LayeredEnvironment) else agent
            )

        runner = self._runner(SCRIPT + name, {}, Budget(steps=steps), layers)
        return await self._play(runner, make, Draw(seed))

    def _runner(
        self, name: str, settings: Mapping[str, JsonValue], budget: Budget, layers: Layers
    ) -> Runner:
        what = [name, lasting(settings), budget.model_dump(), [layer.digest for layer in layers]]
        id = f"r{self._round}.{hashlib.sha256(json.dumps(what).encode()).hexdigest()[:10]}"
        if id not in self._runners:
            run = self._source.run(name, settings, budget, self.settings.briefing, layers)
            run = run.model_copy(update={"id": id})
            if id not in self._stored:
                self.store.add_run(run)
            make = self._source.factory(layers)
            watcher = Watcher() if name.startswith(SCRIPT) else self.spending
            self._runners[id] = Runner(self.store, run, make, None, watcher, checkpoints=False)
        return self._runners[id]

    async def _play(self, runner: Runner, make: AgentFactory, draw: Draw) -> Episode:
        key = runner.run.id, draw
        async with self._playing.setdefault(key, asyncio.Lock()), self._room:
            episode = self.store.find(runner.run.id, *draw)
            if not (episode and (episode.grade or key in self._tried)):
                episode = await self._play_anew(runner, make, draw)
                self._tried.add(key)
        await asyncio.sleep(0)  # an environment that never waits must not block Ctrl-C
        return self.store.episode(episode.id)

    async def _play_anew(self, runner: Runner, make: AgentFactory, draw: Draw) -> Episode:
        if runner.run.agent.startswith(SCRIPT):
            self.spending.add(Spent(scripted=1))
        else:
            self.spending.check(for_a_rollout=True)
            self.spending.add(Spent(rollouts=1))
        return await runner.play(make, *draw)


async def together(work: Iterable[Awaitable[T]]) -> list[T]:
    """All of it is finished before a failure is raised, so that nothing paid for is lost."""
    done: list[T] = []
    for result in await asyncio.gather(*work, return_exceptions=True):
        if isinstance(result, BaseException):
            raise result
        done.append(result)
    return done
