"""The one interface behind everything an agent can work in."""

import inspect
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Literal, NamedTuple, Protocol, runtime_checkable

from tiltyard.core.agent import Agent
from tiltyard.core.errors import UsageError, suggest
from tiltyard.core.grade import Grade
from tiltyard.core.interaction import Action, Observation, Task
from tiltyard.core.snapshot import Snapshot
from tiltyard.core.value import Value


class Spec(Value):
    """What an environment is. Change `version` whenever a seed's task or its grading changes.

    `tasks` is how many there are, if they are a fixed list. A seed is then an index into it.
    """

    name: str
    version: str = "1"
    kind: Literal["project", "job", "driver", "game"] = "game"
    description: str = ""
    capabilities: tuple[str, ...] = ()
    splits: tuple[str, ...] = ()
    briefings: tuple[str, ...] = ("request",)
    reference: Literal["full", "partial", "none"] = "none"
    restore: Literal["exact", "replay", "none"] = "none"
    tasks: int | None = None


def check_briefing(spec: Spec, briefing: str) -> None:
    if briefing not in spec.briefings:
        hint = suggest(briefing, spec.briefings)
        raise UsageError(f"{spec.name} has no briefing {briefing!r}. {hint}")


def check_snapshot(spec: Spec, name: str, version: str) -> None:
    if (name, version) != (spec.name, spec.version):
        raise UsageError(
            f"The snapshot is of {name} version {version}, "
            f"not of {spec.name} version {spec.version}."
        )


@runtime_checkable
class Environment(Protocol):
    """One episode at a time. `reset` or `restore` begins one; `close` frees what it holds."""

    spec: Spec

    async def reset(self, task: Task | int) -> Observation:
        """Begin an episode. An int is a seed."""

    async def step(self, action: Action) -> Observation:
        """Apply one action. The agent's mistakes are observations; only ours are raised."""

    async def grade(self) -> Grade:
        """End the episode and grade it. Asking again gives the same grade."""

    async def snapshot(self) -> Snapshot:
        """The state now; the episode goes on. A project may be asked in the middle of a step."""

    async def restore(self, snapshot: Snapshot) -> Observation:
        """Begin an episode from a snapshot."""

    async def close(self) -> None:
        """Free everything. Safe to call twice."""


EnvironmentFactory = Callable[[], Environment]


@runtime_checkable
class NamesTasks(Protocol):
    def task_id(self, seed: int) -> str | None:
        """The name of a seed's task. Two seeds with one name are one task."""


@runtime_checkable
class HasSplits(Protocol):
    def splits_of(self, seed: int) -> Sequence[str]:
        """Those of `spec.splits` that a seed's task is in, the narrowest first."""


def splits_of(environment: Environment, seed: int) -> Sequence[str]:
    if environment.spec.splits and isinstance(environment, HasSplits):
        return environment.splits_of(seed)
    return ()


def task_of(environment: Environment, task: Task | int) -> Task:
    """`task`, with its id and split if the environment has them for it."""
    task = Task.of(task)
    if task.id is not None or not isinstance(environment, NamesTasks):
        return task
    try:  # An environment may use so plain a name for something else.
        inspect.signature(environment.task_id).bind(task.seed)
    except (TypeError, ValueError):
        return task
    id = environment.task_id(task.seed)
    split = task.split or next(iter(splits_of(environment, task.seed)), None)
    return task.model_copy(update={"id": None if id is None else str(id), "split": split})


@runtime_checkable
class HasReference(Protocol):
    """An environment that knows a solution."""

    def reference(self) -> Agent:
        """An agent that solves any task by actions alone, from what it observes."""


class Attempt(NamedTuple):
    """A scripted way to play, for the audit.

    A solution must earn 1, a shortcut little, and a mistake shows that a requirement can fail.
    """

    name: str
    role: Literal["solution", "shortcut", "mistake"]
    make: Callable[[], Agent]


@runtime_checkable
class HasAttempts(Protocol):
    def attempts(self) -> Sequence[Attempt]:
        """Those beside the reference."""


@runtime_checkable
class HasOracle(Protocol):
    def oracle(self) -> EnvironmentFactory | None:
        """The same tests, with means that an agent lacks and a reference that earns 1 by them."""


@runtime_checkable
class HasKeys(Protocol):
    def answer_keys(self) -> Mapping[str, Path]:
        """The files and folders that the agent must never see, by name. Each needs a canary."""


@runtime_checkable
class Witness(Protocol):
    """An environment whose grade depends on what reached the agent."""

    def witness(self, shown: Observation) -> None:
        """Told by a wrapper what the agent got in place of the latest observation."""


@runtime_checkable
class Timed(Protocol):
    """An environment with a deadline of its own on the wall clock."""

    def excuse(self, seconds: float) -> None:
        """The agent lost this long to its provider's faults, and must not be charged for it."""


@runtime_checkable
class Preparable(Protocol):
    """An environment that needs downloads or builds before its first episode."""

    async def prepare(self, source: Path | None, report: Callable[[str], None]) -> None:
        """Fill the cache, from the folder `source` if one is given, reporting each stage."""
