"""Plays the audit's episodes, all through the one rollout loop."""

import asyncio
import functools
import hashlib
from collections import Counter
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, field

from tiltyard.audit.actions import SUBMIT
from tiltyard.audit.report import Check, brief, by_seed, count, lines
from tiltyard.audit.settings import AuditSettings
from tiltyard.core.agent import Agent, Move
from tiltyard.core.canary import canaries_in
from tiltyard.core.environment import Environment, EnvironmentFactory, HasReference
from tiltyard.core.grade import Grade, Requirement
from tiltyard.core.interaction import Action, Observation, Task, ToolSpec
from tiltyard.core.snapshot import Snapshot
from tiltyard.runs.episode import Budget, Failure, Step
from tiltyard.runs.executors import Work, execute_or_fail
from tiltyard.runs.recorder import InMemory
from tiltyard.runs.rollout import Rollout, new_episode

_BUDGET = Budget(steps=10_000)


@dataclass
class Played:
    """One episode. `snapshots` are by the number of steps taken, and `last` is after grading."""

    seed: int
    name: str
    steps: Sequence[Step] = ()
    grade: Grade | None = None
    second_grade: Grade | None = None
    error: Failure | None = None
    snapshots: dict[int, Snapshot] = field(default_factory=dict)
    last: Snapshot | None = None

    def __str__(self) -> str:
        return f"seed {self.seed}, {self.name}"

    @property
    def failed(self) -> list[Requirement]:
        """Those that it missed by their own check."""
        listed = self.grade.requirements if self.grade else ()
        return [r for r in listed if not r.met and not r.blocked]

    @functools.cached_property
    def actions(self) -> list[Action]:
        return [step.move.action for step in self.steps if step.move]

    @functools.cached_property
    def tools(self) -> dict[str, ToolSpec]:
        return {tool.name: tool for step in self.steps for tool in step.observation.tools}

    @functools.cached_property
    def seen(self) -> str:
        return "\n".join(step.observation.text for step in self.steps)

    @functools.cached_property
    def deliverables(self) -> dict[str, bytes]:
        """The files that it made or changed."""
        first, last = _contents(self.snapshots.get(0)), _contents(self.last)
        return {path: data for path, data in last.items() if first.get(path) != data}

    @functools.cached_property
    def opening(self) -> dict[str, str]:
        """A digest of each thing that the agent had at the start."""
        parts = {f"the file {p}": data for p, data in _contents(self.snapshots.get(0)).items()}
        for step in self.steps[:1]:
            parts["the first observation"] = step.observation.model_dump_json().encode()
        return {name: hashlib.sha256(data).hexdigest() for name, data in parts.items()}


def _contents(snapshot: Snapshot | None) -> dict[str, bytes]:
    files = snapshot.files if snapshot else ()
    return {f.path.decode(errors="replace"): f.data for f in files if f.kind == "file"}


class _Watched:
    """An environment that may begin at a snapshot, and notes in `played` what a loop does not."""

    def __init__(
        self, inner: Environment, played: Played, start: Snapshot | None, keep: Collection[int]
    ) -> None:
        self.spec = inner.spec
        self._inner, self._played, self._start = inner, played, start
        self._keep = keep if self.spec.restore != "none" else ()
        self._steps = 0
        self.snapshot, self.restore, self.close = inner.snapshot, inner.restore, inner.close

    async def reset(self, task: Task | int) -> Observation:
        first = self._inner.restore(self._start) if self._start else self._inner.reset(task)
        return await self._keeping(await first)

    async def step(self, action: Action) -> Observation:
        self._steps += 1
        observation = await self._inner.step(action)
        if action == SUBMIT and observation.is_error:  # It wants an answer, and none will come.
            observation = observation.model_copy(update={"ending": "submitted"})
        return await self._keeping(observation)

    async def grade(self) -> Grade:
        grade = await self._inner.grade()
        self._played.second_grade = await self._inner.grade()
        if -1 in self._keep:
            self._played.last = await self._inner.snapshot()
        return grade

    async def _keeping(self, observation: Observation) -> Observation:
        if self._steps in self._keep:
            self._played.snapshots[self._steps] = await self._inner.snapshot()
        return observation


@dataclass(frozen=True)
class _Trial:
    """One episode, to be played wherever its environment is."""

    make: EnvironmentFactory
    task: Task
    name: str
    start: Snapshot | None
    keep: Collection[int]

    async def play(self, agent: Callable[[Environment], Agent]) -> Played:
        environment = self.make()
        played, rollout = self._open(environment)
        episode = await rollout.play(lambda _: agent(environment))
        played.grade, played.error = episode.grade, episode.error
        return played

    async def drive(self, actions: Sequence[Action], grade: bool) -> Played:
        played, rollout = self._open(self.make())
        try:
            await rollout.begin()
            for action in actions:
                if not rollout.observation.done:
                    await rollout.step(Move(action=action))
            if grade:
                played.grade = (await rollout.finish()).grade
        except Exception as error:
            played.error = rollout.fail(error).error
        finally:
            await rollout.close()
        return played

    def reference(self, played_in: Environment) -> Agent:
        """It comes from an environment that is never reset, so there is nothing to peek at.
        But a driver's may be the solution that was published with the open task."""
        source = played_in if played_in.spec.kind == "driver" else self.make()
        if not isinstance(source, HasReference):
            raise TypeError(f"{source.spec.name} has no method reference")
        return source.reference()

    def _open(self, inner: Environment) -> tuple[Played, Rollout]:
        recorder = InMemory()
        played = Played(self.task.seed, self.name, recorder.steps)
        environment = _Watched(inner, played, self.start, self.keep)
        episode = new_episode(environment, self.name, self.task, _BUDGET)
        return played, Rollout(environment, episode, recorder)


class Bench:
    """Every episode is also searched for canaries, and graded twice."""

    def __init__(self, make: EnvironmentFactory, settings: AuditSettings) -> None:
        self.make, self.settings, self.spec = make, settings, make().spec
        self.episodes = 0
        self.errors: list[tuple[str, Failure]] = []
        self.leaks: list[str] = []
        self.graded_otherwise: list[Played] = []
        self._room = asyncio.Semaphore(settings.concurrency)

    async def play(
        self,
        seed: int,
        name: str,
        agent: Callable[[], Agent],
        *,
        start: Snapshot | None = None,
        keep: Collection[int] = (),
    ) -> Played:
        """`keep` says after how many steps to take snapshots; -1 is after grading."""
        trial = _Trial(self.make, self._task(seed), name, start, keep)
        return self._search(await self._run(trial, lambda: trial.play(lambda _: agent())))

    async def reference(
        self,
        seed: int,
        name: str = "reference",
        *,
        keep: Collection[int] = (),
        make: EnvironmentFactory | None = None,
    ) -> Played:
        trial = _Trial(make or self.make, self._task(seed), name, None, keep)
        return self._search(await self._run(trial, lambda: trial.play(trial.reference)))

    async def drive(
        self,
        seed: int,
        name: str,
        actions: Sequence[Action] = (),
        *,
        start: Snapshot | None = None,
        keep: Collection[int] = (),
        grade: bool = False,
    ) -> Played:
        """Take `actions` and no others. It is not searched, and is graded only if asked."""
        trial = _Trial(self.make, self._task(seed), name, start, keep)
        return await self._run(trial, lambda: trial.drive(actions, grade))

    def check(self) -> Check:
        if not self.errors:
            detail = f"None of {count(self.episodes, 'episode')} ended in error."
            return Check(name="no-errors", ok=True, detail=detail)
        errors = sorted(self.errors, key=lambda error: by_seed(error[0]))
        first = {(e.stage, e.message): where for where, e in reversed(errors)}
        times = Counter((error.stage, error.message) for _, error in errors)
        faults = [
            f"{first[stage, message]}{f' and {n - 1} more' if n > 1 else ''}, "
            f"in {stage}: {brief(message)}"
            for (stage, message), n in times.items()
        ]
        lead = (
            f"{len(self.errors)} of {count(self.episodes, 'episode')} ended in error, and count "
            "in no other check. Whatever an agent does must be graded."
        )
        figures = {"first_traceback": errors[0][1].traceback}
        return Check(name="no-errors", ok=False, detail=lines(lead, faults), figures={**figures})

    def _task(self, seed: int) -> Task:
        return Task(seed=seed, briefing=self.settings.briefing)

    async def _run(self, trial: _Trial, work: Work[Played]) -> Played:
        async with self._room:
            played = await execute_or_fail(self.make, lambda: work)
        if isinstance(played, Failure):
            played = Played(trial.task.seed, trial.name, error=played)
        self.episodes += 1
        if played.error:
            self.errors.append((str(played), played.error))
        elif played.grade != played.second_grade:
            self.graded_otherwise.append(
                Played(played.seed, played.name, (), played.grade, played.second_grade)
            )
        return played

    def _search(self, played: Played) -> Played:
        for step in played.steps:
            if canaries_in(step.observation.text):
                what = f"the result of {step.move.action.name}" if step.move else "the request"
                self.leaks.append(f"{played}: {what}, at step {step.number}")
                break
        for tool in played.tools.values():
            if canaries_in(tool.model_dump_json()):
                self.leaks.append(f"the description of the tool {tool.name}")
        return played
