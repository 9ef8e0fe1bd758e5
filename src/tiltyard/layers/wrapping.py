"""A layer at work in an episode, and the frozen environment at the centre."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

from pydantic import JsonValue

from tiltyard.core.agent import Agent, Stallable
from tiltyard.core.environment import Environment, HasReference, Spec, Witness
from tiltyard.core.errors import UsageError
from tiltyard.core.grade import Grade
from tiltyard.core.interaction import Action, Observation, Task
from tiltyard.core.snapshot import Snapshot
from tiltyard.core.trace import Layered, Relay, Relays, Trace
from tiltyard.core.value import Value
from tiltyard.jobs.conditions import Condition
from tiltyard.jobs.environment import JobEnvironment
from tiltyard.layers.layer import Layer

_SUBMITTED = Observation(ending="submitted")


class Around(NamedTuple):
    """What the layers further out hand inwards as an episode begins."""

    trace: list[Trace]
    relay: Relay | None = None
    conditions: tuple[Condition, ...] = ()

    def through(self, inner: Relay) -> "Around":
        if (outer := self.relay) is None:
            return self._replace(relay=inner)
        return self._replace(relay=lambda action, go: outer(action, lambda a: inner(a, go)))


class _Envelope(Value):
    """A snapshot's state under one layer."""

    layer_format: Literal[1] = 1
    layer: str
    digest: str
    own: JsonValue
    inner: JsonValue


class Wrapping:
    """It changes nothing. Each kind of layer overrides what it does change."""

    spec: Spec

    def __init__(self, layer: Layer, inner: "Wrapping") -> None:
        self.layer, self.inner, self.spec = layer, inner, inner.spec
        self.centre: Centre = inner.centre

    async def begin(self, task: Task, snapshot: Snapshot | None, around: Around) -> Observation:
        """A layer that a snapshot was not taken under begins afresh at that snapshot."""
        return await self.inner.begin(task, snapshot, around)

    async def step(self, action: Action) -> Observation:
        return await self.inner.step(action)

    def witness(self, shown: Observation) -> None:
        self.inner.witness(shown)

    async def grade(self) -> Grade:
        return await self.inner.grade()

    async def snapshot(self) -> Snapshot:
        return await self.inner.snapshot()

    async def close(self) -> None:
        await self.inner.close()

    def coping(self, agent: Agent) -> Agent:
        """A script for the frozen environment, made to do what the layers ask of a careful agent.

        It goes by what it observes.
        """
        return self.inner.coping(agent)

    def reference(self) -> Agent:
        return self.coping(self.centre.own_reference())

    def centres(self) -> Sequence["Centre"]:
        return self.inner.centres()

    @property
    def ended_itself(self) -> bool:
        """Whether the episode ended in a way that the frozen environment knows of."""
        return self.inner.ended_itself

    @property
    def outage(self) -> str | None:
        return self.inner.outage

    def _sealed(self, inner: Snapshot, own: JsonValue) -> Snapshot:
        envelope = _Envelope.model_construct(
            layer=self.layer.kind, digest=self.layer.digest, own=own, inner=inner.state
        )
        return inner.model_copy(update={"state": dict(envelope)})

    def _opened(self, snapshot: Snapshot | None) -> tuple[JsonValue, Snapshot | None]:
        """This layer's own state, if the snapshot has it, and the rest."""
        envelope = snapshot and _envelope(snapshot)
        if snapshot and envelope and envelope.digest == self.layer.digest:
            return envelope.own, snapshot.model_copy(update={"state": envelope.inner})
        return None, snapshot


class Centre(Wrapping):
    """Gives the layers one interface to any environment. `tools` are those it offered first."""

    def __init__(self, environment: Environment) -> None:
        self.environment, self.centre = environment, self
        self.spec = environment.spec
        self.listener = environment if isinstance(environment, Witness) else None
        self.tools: set[str] = set()
        self._layers = environment if isinstance(environment, Layered) else None
        self._trace: list[Trace] = []
        self._takes_submit = self._ended_itself = False

    async def begin(self, task: Task, snapshot: Snapshot | None, around: Around) -> Observation:
        environment = self.environment
        if snapshot and not self._layers and (envelope := _envelope(snapshot)):
            raise UsageError(
                f"The snapshot was taken under a {envelope.layer} layer that this stack lacks, "
                "or has in another place or with other settings."
            )
        if isinstance(environment, Relays):
            environment.relay_through(around.relay)
        if isinstance(environment, JobEnvironment):
            environment.impose(around.conditions)
        self._trace, self._takes_submit = around.trace, self._layers is not None
        first = await (environment.restore(snapshot) if snapshot else environment.reset(task))
        self._note(first)
        self.tools = {"submit", *(tool.name for tool in first.tools)}
        return first

    async def step(self, action: Action) -> Observation:
        if not self._takes_submit and action.name == "submit":
            return _SUBMITTED
        observation = await self.environment.step(action)
        self._note(observation)
        return observation

    def witness(self, shown: Observation) -> None:
        if self.listener:
            self.listener.witness(shown)

    async def grade(self) -> Grade:
        return await self.environment.grade()

    async def snapshot(self) -> Snapshot:
        return await self.environment.snapshot()

    async def close(self) -> None:
        await self.environment.close()

    def coping(self, agent: Agent) -> Agent:
        return agent

    def own_reference(self) -> Agent:
        if not isinstance(self.environment, HasReference) or self.spec.reference == "none":
            raise UsageError(f"{self.spec.name} offers no reference.")
        return self.environment.reference()

    def centres(self) -> Sequence["Centre"]:
        return [self]

    @property
    def ended_itself(self) -> bool:
        return self._ended_itself

    @property
    def outage(self) -> str | None:
        return self.environment.outage if isinstance(self.environment, Stallable) else None

    def _note(self, observation: Observation) -> None:
        if not isinstance(observation, Observation):
            raise TypeError(f"An environment must return an Observation, not {observation!r:.80}")
        if not self._takes_submit:
            self._takes_submit = observation.offers("submit")
        self._ended_itself = observation.ending is not None
        if self._layers:
            self._trace += self._layers.take_trace()
            self._ended_itself &= not self._layers.cut_short


def _envelope(snapshot: Snapshot) -> _Envelope | None:
    state = snapshot.state
    if not isinstance(state, dict) or "layer_format" not in state:
        return None
    if state["layer_format"] != 1:
        raise UsageError("The snapshot's layers are of a later format. Upgrade Tiltyard.")
    return _Envelope.model_validate(state)
