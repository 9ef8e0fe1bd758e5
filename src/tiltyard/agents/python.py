"""`py:module:object`, an agent that the user wrote."""

import copy
import importlib
import importlib.util
import inspect
import operator
import os
import sys
from collections.abc import Callable
from pathlib import Path
from types import ModuleType
from typing import Any

from tiltyard.core.agent import Agent, Move
from tiltyard.core.blocking import on_own_thread
from tiltyard.core.environment import Environment
from tiltyard.core.errors import UsageError
from tiltyard.core.interaction import Action, Observation


class PythonAgents:
    """An agent factory. Another process loads its `target` anew."""

    def __init__(self, target: str) -> None:
        self.target, self._make = target, load_agent(target)

    def __call__(self, environment: Environment) -> Agent:
        return self._make()


def folder_of(target: str) -> Path | None:
    """That holds an agent's code, unless it is installed."""
    where = target.rpartition(":")[0]
    if where.endswith(".py"):
        return Path(os.path.abspath(where)).parent
    top = Path.cwd() / where.partition(".")[0]
    return top.parent if top.is_dir() or top.with_suffix(".py").is_file() else None


def load_agent(target: str) -> Callable[[], Agent]:
    """What makes a fresh agent for each episode, from `module:object` or `file.py:object`.

    The object is a class or other factory, an agent (which is copied), or a function from an
    observation to an action.
    """
    where, _, name = target.rpartition(":")
    if not where or not name:
        raise UsageError(f"Write py:{target} as py:module:object or py:file.py:object.")
    try:
        found = operator.attrgetter(name)(_import(where))
    except Exception as error:
        raise UsageError(f"Cannot load py:{target}: {type(error).__name__}: {error}") from error
    if hasattr(found, "act") and not inspect.isclass(found):
        return lambda: _adapted(copy.deepcopy(found), target)
    if inspect.isclass(found) and not hasattr(found, "act"):
        raise UsageError(f"py:{target} has no method act(observation).")
    if _accepts(found):
        return lambda: _adapted(found(), target)
    if not inspect.isclass(found) and _accepts(found, "observation"):
        return lambda: _FunctionAgent(found)
    raise UsageError(
        f"py:{target} is no agent. Give a class that takes no arguments and has a method "
        "act(observation), or a function of the observation."
    )


class _FunctionAgent:
    def __init__(self, function: Callable[[Observation], Any]) -> None:
        self._function = function

    async def act(self, observation: Observation) -> Action | Move:
        if inspect.iscoroutinefunction(self._function):
            chosen: Action | Move = await self._function(observation)
        else:  # on a thread, so that other episodes and the time budget go on
            chosen = await on_own_thread(lambda: self._function(observation))
        return chosen


class _BlockingAgent(_FunctionAgent):
    def __init__(self, agent: Any) -> None:
        super().__init__(agent.act)
        for name in ("save", "load"):
            if hasattr(agent, name):
                setattr(self, name, getattr(agent, name))


def _adapted(agent: Any, target: str) -> Agent:
    if not hasattr(agent, "act"):
        raise UsageError(f"py:{target} gave {agent!r:.80}, which has no method act(observation).")
    return agent if inspect.iscoroutinefunction(agent.act) else _BlockingAgent(agent)


def _accepts(function: Any, *arguments: object) -> bool:
    try:
        inspect.signature(function).bind(*arguments)
    except (TypeError, ValueError):
        return False
    return True


def _import(where: str) -> ModuleType:
    is_file = where.endswith(".py")
    folder = str(Path(where).resolve().parent if is_file else Path.cwd())
    if folder not in sys.path:
        sys.path.append(folder)
    spec = is_file and importlib.util.spec_from_file_location(f"_agent_{Path(where).stem}", where)
    if not spec or not spec.loader:
        return importlib.import_module(where)
    module = sys.modules[spec.name] = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module
