"""Where an episode is played: in this process, or on a cluster's worker.

The rollout loop goes to its environment. So the work that runs it is pickled, with all that it
holds. What must not be copied, such as a store or a model's weights, is `Anchored`.
"""

from collections.abc import Awaitable, Callable
from typing import TypeVar

from tiltyard.core.agent import Agent, Move
from tiltyard.core.environment import Environment, EnvironmentFactory
from tiltyard.core.errors import InfrastructureError
from tiltyard.core.interaction import Action, Observation
from tiltyard.runs.episode import Failure

T = TypeVar("T")
Work = Callable[[], Awaitable[T]]


class WorkerLostError(InfrastructureError):
    """A worker or its node died."""


class Anchored:
    """Stays in its process. Work that holds it calls its public methods from afar: it awaits
    those that are async, and gets no result from the others."""


class Executor:
    """An environment factory whose episodes are played elsewhere."""

    async def execute(self, prepare: Callable[[], Work[T]]) -> T:
        raise NotImplementedError


async def execute(make: EnvironmentFactory, prepare: Callable[[], Work[T]]) -> T:
    """Do some work where the environments of `make` are played.

    `prepare` is called again after a worker is lost. Too many losses raise `WorkerLostError`.
    """
    return await (make.execute(prepare) if isinstance(make, Executor) else prepare()())


async def execute_or_fail(make: EnvironmentFactory, prepare: Callable[[], Work[T]]) -> T | Failure:
    """Like `execute`, but too many losses are the episode's failure, and not the command's."""
    try:
        return await execute(make, prepare)
    except WorkerLostError as error:
        return Failure.of("step", error)


class AgentsHere:
    """An agent factory whose agents think in this process, wherever the episode is played."""

    def __init__(self, new_agent: Callable[[], Agent]) -> None:
        self._new_agent = new_agent

    def __call__(self, environment: Environment) -> Agent:
        return self._new_agent()

    def __reduce__(self) -> tuple[object, ...]:
        agent = _AnchoredAgent(self._new_agent())
        return AgentsHere, (lambda: agent,)


class _AnchoredAgent(Anchored):
    def __init__(self, agent: Agent) -> None:
        self._agent = agent

    async def act(self, observation: Observation) -> Action | Move:
        return await self._agent.act(observation)
