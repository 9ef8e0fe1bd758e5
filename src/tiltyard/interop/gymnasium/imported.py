"""A Gymnasium environment of text as one of ours: `gym:ID` or `gym:module:ID`."""

import asyncio
import contextlib
import functools
import json
from collections.abc import Callable, Mapping
from concurrent.futures import ThreadPoolExecutor
from typing import Any, TypeVar

import gymnasium
from gymnasium import spaces
from pydantic import JsonValue

from tiltyard.core.environment import EnvironmentFactory, Spec
from tiltyard.core.errors import UsageError
from tiltyard.core.interaction import Action, Observation, Text, ToolSpec
from tiltyard.core.value import as_text
from tiltyard.interop.foreign import ForeignEnvironment, Outcome, refusal
from tiltyard.interop.foreign_settings import ForeignSettings

__all__ = ["factory"]

T = TypeVar("T")


class _Settings(ForeignSettings):
    """`make` holds further arguments of `gymnasium.make`, each written as `make.NAME=JSON`."""

    make: dict[str, JsonValue] = {}


def factory(rest: str) -> EnvironmentFactory:
    id, _, query = rest.partition("?")
    settings = _Settings.of_query(query, f"gym:{id}")
    arguments: dict[str, Any] = {"disable_env_checker": True, **settings.make}
    try:
        sample = gymnasium.make(id, **arguments)
    except Exception as error:
        raise UsageError(f"Gymnasium cannot make {id!r}: {error}") from error
    with contextlib.closing(sample):
        renders = not _is_text(sample.observation_space)
        if renders and "ansi" not in sample.metadata.get("render_modes", ()):
            raise UsageError(
                f"gym:{id} is no text environment: it observes {_kind(sample.observation_space)}, "
                'and has no render mode "ansi".'
            )
        tool, theirs = _tool(sample.action_space, id), sample.spec
    assert theirs
    spec = Spec(
        name=f"gym:{theirs.id}",
        version=settings.version("1"),
        description=f"Gymnasium's {theirs.id}.",
        restore=settings.restore or ("none" if theirs.nondeterministic else "replay"),
    )
    arguments |= {"render_mode": "ansi"} if renders else {}
    make = functools.partial(gymnasium.make, id, **arguments)
    game = functools.partial(_Game, make, tool, renders, settings.reset)
    return functools.partial(ForeignEnvironment, spec, settings, game)


class _Game:
    """It lives on one thread of its own, since it blocks and may be bound to its thread."""

    def __init__(
        self,
        make: Callable[[], gymnasium.Env[Any, Any]],
        tool: ToolSpec,
        renders: bool,
        options: Mapping[str, JsonValue],
    ) -> None:
        self._make, self._tools, self._renders, self._options = make, (tool,), renders, options
        self._thread = ThreadPoolExecutor(1)
        self._closing = contextlib.ExitStack()
        self._is_busy = False

    async def open(self, seed: int) -> Outcome:
        def reset() -> Outcome:
            self._env = self._closing.enter_context(self._make())
            seen, _ = self._env.reset(seed=seed, options=dict(self._options) or None)
            return Outcome(self._shown(seen))

        return await self._call(reset)

    async def act(self, action: Action) -> Outcome:
        assert isinstance(action.arguments, dict)
        space, move = self._env.action_space, action.arguments.get("action")
        if action.arguments.keys() != {"action"}:
            return Outcome(refusal('act takes one argument, "action".', self._tools))
        if isinstance(space, spaces.Discrete):
            is_valid = type(move) is int and space.start <= move < space.start + space.n
        else:
            is_valid = isinstance(move, str) and space.contains(move)
        if not is_valid:
            return Outcome(refusal(f"the action {move!r:.80} is not in {space}.", self._tools))

        def step() -> Outcome:
            seen, reward, terminated, truncated, _ = self._env.step(move)
            ending = "terminal" if terminated else "out_of_budget" if truncated else None
            return Outcome(self._shown(seen).model_copy(update={"ending": ending}), float(reward))

        return await self._call(step)

    async def settle(self) -> None:
        pass

    async def close(self) -> None:
        closed = self._thread.submit(self._closing.close)
        self._thread.shutdown(wait=False)
        if not self._is_busy:  # A call that outlasted the budget is not waited for.
            await asyncio.wrap_future(closed)

    async def _call(self, work: Callable[[], T]) -> T:
        future = self._thread.submit(work)
        try:
            return await asyncio.wrap_future(future)
        finally:
            self._is_busy = not future.done()

    def _shown(self, seen: object) -> Observation:
        """Its `info` is never shown, since it may hold the answer."""
        shown = self._env.render() if self._renders else seen
        if not isinstance(shown, str):
            shown = json.dumps(shown, ensure_ascii=False, default=lambda array: array.tolist())
        return Observation(parts=(Text(text=as_text(shown)),), tools=self._tools)


def _is_text(space: gymnasium.Space[Any]) -> bool:
    """Also a space of a package's own whose samples are text, and one with text among its parts."""
    if isinstance(space, spaces.Dict | spaces.Tuple):
        return any(map(_is_text, space.values() if isinstance(space, spaces.Dict) else space))
    try:
        return isinstance(space, spaces.Text) or isinstance(space.sample(), str)
    except NotImplementedError:
        return space.contains("text")


def _tool(space: gymnasium.Space[Any], id: str) -> ToolSpec:
    schema: dict[str, JsonValue] = {"type": "string"}
    if isinstance(space, spaces.Discrete):
        first = int(space.start)
        schema = {"type": "integer", "minimum": first, "maximum": first + int(space.n) - 1}
    elif isinstance(space, spaces.Dict | spaces.Tuple) or not _is_text(space):
        raise UsageError(
            f"gym:{id} takes {_kind(space)} for an action. Only text or Discrete will do."
        )
    parameters: dict[str, JsonValue] = {"type": "object", "properties": {"action": schema}}
    parameters |= {"required": ["action"], "additionalProperties": False}
    return ToolSpec(name="act", description="Take one action.", parameters=parameters)


def _kind(space: gymnasium.Space[Any]) -> str:
    return f"a {type(space).__name__}"
