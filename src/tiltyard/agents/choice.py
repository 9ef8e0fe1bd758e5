"""From an `--agent` value to what makes that agent for each episode."""

import contextlib
import difflib
from collections.abc import AsyncIterator, Callable, Mapping, Sequence
from typing import NamedTuple

from pydantic import JsonValue

from tiltyard.agents.command import CommandAgent
from tiltyard.agents.fittings import Fittings
from tiltyard.agents.model import ModelAgent
from tiltyard.agents.python import PythonAgents
from tiltyard.core.agent import Agent
from tiltyard.core.environment import Environment, HasReference
from tiltyard.core.errors import UsageError
from tiltyard.core.interaction import Action, Observation
from tiltyard.models.config import ModelConfig
from tiltyard.models.providers import open_model
from tiltyard.sandbox.config import Mount


class ChosenAgent(NamedTuple):
    make: Callable[[Environment], Agent]
    settings: dict[str, JsonValue]
    fit: Callable[[], Fittings] | None = None
    mounts: Sequence[Mount] = ()


class EmptyAgent:
    """Does nothing, which every environment should grade as 0."""

    async def act(self, observation: Observation) -> Action:
        return Action(name="submit")


@contextlib.asynccontextmanager
async def open_agent(
    name: str, environment: Environment, model_settings: Mapping[str, object]
) -> AsyncIterator[ChosenAgent]:
    """Raises `UsageError` before any episode if the agent cannot play `environment`."""
    kind, _, rest = name.partition(":")
    if name == "empty":
        yield ChosenAgent(lambda _: EmptyAgent(), {})
    elif name == "reference":
        if not isinstance(environment, HasReference) or environment.spec.reference == "none":
            raise _no_reference(environment)
        yield ChosenAgent(reference_of, {})
    elif kind == "cmd":
        async with open_command(rest, {}, ()) as command:
            yield command
    elif kind == "py":
        yield ChosenAgent(PythonAgents(rest), {})
    else:
        if near := difflib.get_close_matches(name, ["reference", "empty"], cutoff=0.75):
            raise UsageError(f"There is no agent {name!r}. Did you mean {near[0]!r}?")
        config = ModelConfig.parse({**model_settings, "name": name}, "The model")
        async with contextlib.AsyncExitStack() as stack:
            opened = _Opened(config)
            stack.push_async_callback(opened.model.close)
            yield ChosenAgent(lambda _: ModelAgent(opened.model, config), _stored(config))


@contextlib.asynccontextmanager
async def open_command(
    command: str, model_settings: Mapping[str, object], mounts: Sequence[Mount]
) -> AsyncIterator[ChosenAgent]:
    """With a model or mounts, the agent's `fit` must be given to the runner."""
    if not command.strip():
        raise UsageError("cmd: needs a command, as in 'cmd:make all'.")
    shown: dict[str, JsonValue] = {"mounts": [f"{m.source}:{m.target}" for m in mounts]}
    shown = shown if mounts else {}
    if not model_settings:
        fit = (lambda: Fittings(mounts, None)) if mounts else None
        yield ChosenAgent(lambda _: CommandAgent(command), shown, fit, mounts)
        return
    from tiltyard.agents.gateway.gateway import Gateway
    from tiltyard.agents.gateway.upstream import Upstream

    config = _model_of_a_command(model_settings)
    async with contextlib.AsyncExitStack() as stack:
        opened = _Opened(config)
        stack.push_async_callback(opened.model.close)
        yield ChosenAgent(
            lambda _: CommandAgent(command, has_gateway=True),
            {**_stored(config), **shown},
            lambda: Fittings(mounts, Gateway(Upstream(opened.model, config))),
            mounts,
        )


class _Opened:
    """Another process opens the model anew, so its key is never sent."""

    def __init__(self, config: ModelConfig) -> None:
        self._config, self.model = config, open_model(config)

    def __reduce__(self) -> tuple[object, ...]:
        return _Opened, (self._config,)


def _stored(config: ModelConfig) -> dict[str, JsonValue]:
    """The pace changes no episode, so runs that differ in it can be compared."""
    return config.model_dump(mode="json", exclude_defaults=True, exclude={"requests_per_minute"})


def _model_of_a_command(settings: Mapping[str, object]) -> ModelConfig:
    if "name" not in settings:
        raise UsageError("Name the cmd: agent's model with --model.")
    for name in sorted({"system_prompt", "context_tokens"} & settings.keys()):
        raise UsageError(f"A cmd: agent keeps its own conversation, so leave out model.{name}.")
    return ModelConfig.parse(settings, "The model")


def reference_of(environment: Environment) -> Agent:
    if not isinstance(environment, HasReference):
        raise _no_reference(environment)
    return environment.reference()


def _no_reference(environment: Environment) -> UsageError:
    return UsageError(f"{environment.spec.name} offers no reference. Choose another agent.")
