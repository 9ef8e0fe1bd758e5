"""What every benchmark with a fixed list of tasks has in common."""

import abc
import asyncio
import collections
import importlib.util
from collections.abc import Sequence
from pathlib import Path
from typing import Any, Generic, Literal, NamedTuple, Self, TypeVar

from pydantic import JsonValue

from tiltyard.core.environment import Spec, check_briefing, check_snapshot
from tiltyard.core.errors import UsageError, suggest
from tiltyard.core.grade import Grade
from tiltyard.core.interaction import Action, Ending, Observation, Task, Text
from tiltyard.core.snapshot import Snapshot
from tiltyard.core.value import Value

T = TypeVar("T")


class Need(NamedTuple):
    """Something that a driver needs. If it is missing, `detail` says how to get it."""

    name: str
    ok: bool
    detail: str

    @classmethod
    def module(cls, module: str, install: str) -> Self:
        """A top-level Python module, which is looked for and not imported."""
        found = importlib.util.find_spec(module) is not None
        return cls(module, found, "It is installed." if found else f"Run: {install}")


class Listed(NamedTuple, Generic[T]):
    """A task under its published id, with the splits it is in, the narrowest first."""

    id: str
    task: T
    splits: tuple[str, ...] = ()


class _Saved(Value):
    format: Literal[1] = 1
    environment: str
    version: str
    task: str
    ending: Ending | None
    actions: tuple[Action, ...]
    own: JsonValue


class _Tasks(NamedTuple):
    listed: Sequence[Listed[Any]]
    seeds: dict[str, int]


_read: dict[object, _Tasks] = {}


class Driver(abc.ABC, Generic[T]):
    """An `Environment` over a benchmark's tasks. A seed is an index into `read_tasks`.

    It keeps the order of calls, the one grade and the snapshot's envelope. With
    `restore="replay"` in its `spec` it also restores, by playing the actions again.
    """

    spec: Spec

    def __init__(self, data: Path | None = None) -> None:
        self.data = None if data is None else _absolute(Path(data).expanduser())
        self._tasks = self._read_once(self.data)
        self.spec = type(self).spec.model_copy(update={"tasks": len(self._tasks.listed)})
        self._current: Listed[T] | None = None
        self._actions: list[Action] = []
        self._ending: Ending | None = None
        self._grade: Grade | None = None
        self._grading = asyncio.Lock()

    @classmethod
    def needs(cls, data: Path | None) -> Sequence[Need]:
        """For `tiltyard doctor`. It is quick, downloads nothing and does not raise."""
        return ()

    @classmethod
    @abc.abstractmethod
    def read_tasks(cls, data: Path | None) -> Sequence[Listed[T]]:
        """All of them, in a fixed order. A `UsageError` names the file and the cause."""

    @abc.abstractmethod
    async def begin(self, task: T, saved: Snapshot | None) -> Observation:
        """Open an episode. `saved` is what `save` gave, and only with `restore="exact"`."""

    @abc.abstractmethod
    async def act(self, action: Action) -> Observation:
        """As `Environment.step`, in an episode that is open and has not ended."""

    @abc.abstractmethod
    async def score(self) -> Grade:
        """The benchmark's own verdict. Once it has given one, it is not asked again."""

    async def save(self) -> Snapshot:
        """The state, with `restore="exact"`. It may be asked for after `score`."""
        raise UsageError(f"{self.spec.name} restores exactly, so it must define save.")

    async def free(self) -> None:
        """Free what `begin` took, even if it failed half-way. It may be called twice."""

    @property
    def task(self) -> T:
        """That of the open episode."""
        return self._open.task

    def task_id(self, seed: int) -> str | None:
        listed = self._tasks.listed
        return listed[seed].id if 0 <= seed < len(listed) else None

    def splits_of(self, seed: int) -> tuple[str, ...]:
        listed = self._tasks.listed
        return listed[seed].splits if 0 <= seed < len(listed) else ()

    async def reset(self, task: Task | int) -> Observation:
        task = Task.of(task)
        check_briefing(self.spec, task.briefing)
        return await self._begin(self._find(task.id, task.seed), None)

    async def step(self, action: Action) -> Observation:
        if self._open and self._ending:
            raise UsageError("The episode has ended. Call reset to begin another.")
        observation = await self.act(action)
        if self.spec.restore == "replay":
            self._actions.append(action)
        self._ending = observation.ending
        return observation

    async def grade(self) -> Grade:
        async with self._grading:
            if self._grade is None and self._open:
                self._ending = self._ending or "submitted"
                self._grade = await self.score()
            assert self._grade is not None
            return self._grade

    async def snapshot(self) -> Snapshot:
        spec, id = self.spec, self._open.id
        if spec.restore == "none":
            raise UsageError(f"{spec.name} cannot be snapshotted.")
        own = await self.save() if spec.restore == "exact" else Snapshot()
        saved = _Saved(
            environment=spec.name,
            version=spec.version,
            task=id,
            ending=self._ending,
            actions=tuple(self._actions),
            own=own.state,
        )
        return own.model_copy(update={"state": saved.model_dump(mode="json")})

    async def restore(self, snapshot: Snapshot) -> Observation:
        spec = self.spec
        try:
            saved = _Saved.of_json(snapshot.state)
        except ValueError:
            raise UsageError(f"That is not a snapshot of {spec.name}.") from None
        check_snapshot(spec, saved.environment, saved.version)
        own = snapshot.model_copy(update={"state": saved.own}) if spec.restore == "exact" else None
        first = shown = await self._begin(self._find(saved.task, 0), own)
        for action in saved.actions:
            shown = await self.step(action)
        self._ending = saved.ending
        if saved.ending:
            return Observation(parts=(Text(text="The episode has ended."),), ending=saved.ending)
        if not saved.actions:
            return first
        note = Text(text=f"[{len(saved.actions)} actions have been taken. The last one showed:]")
        return Observation(parts=(*first.parts, note, *shown.parts), tools=shown.tools)

    async def close(self) -> None:
        self._current = None
        await self.free()

    @property
    def _open(self) -> Listed[T]:
        if self._current is None:
            raise UsageError("No episode is open. Call reset first.")
        return self._current

    async def _begin(self, listed: Listed[T], saved: Snapshot | None) -> Observation:
        await self.close()
        self._current, self._actions, self._ending, self._grade = listed, [], None, None
        try:
            first = await self.begin(listed.task, saved)
        except BaseException:
            await self.close()
            raise
        self._ending = first.ending
        return first

    def _find(self, id: str | None, seed: int) -> Listed[T]:
        listed, seeds = self._tasks
        if id is not None and id not in seeds:
            raise UsageError(f"{self.spec.name} has no task {id!r}. {suggest(id, seeds)}")
        if id is None and not 0 <= seed < len(listed):
            raise UsageError(f"{self.spec.name} has the seeds 0-{len(listed) - 1}, not {seed}.")
        return listed[seed if id is None else seeds[id]]

    @classmethod
    def _read_once(cls, data: Path | None) -> _Tasks:
        if data is not None and not data.exists():
            raise UsageError(f"{data} does not exist. See: tiltyard doctor {cls.spec.name}")
        status = data.stat() if data else None
        key = (cls, data, status and (status.st_mtime_ns, status.st_size))
        if key not in _read:
            listed, where = tuple(cls.read_tasks(data)), data or cls.spec.name
            if not listed:
                raise UsageError(f"{where} holds no task.")
            [(id, times)] = collections.Counter(each.id for each in listed).most_common(1)
            if times > 1:
                raise UsageError(f"{where} has the task {id!r} {times} times.")
            _read[key] = _Tasks(listed, {each.id: seed for seed, each in enumerate(listed)})
        return _read[key]


def _absolute(path: Path) -> Path:
    """A file keeps its name and neighbours: in the hub's cache it is a link to a nameless blob."""
    return path.resolve() if path.is_dir() else path.parent.resolve() / path.name
