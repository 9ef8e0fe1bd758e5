"""Whether an environment keeps the protocol, whatever its reward is worth."""

import collections
import functools
from collections.abc import Awaitable, Callable, Iterator

from tiltyard.audit.actions import Replay
from tiltyard.audit.bench import Bench, Played
from tiltyard.audit.report import Check, Report, brief, lines
from tiltyard.audit.settings import AuditSettings
from tiltyard.core.environment import EnvironmentFactory, splits_of, task_of
from tiltyard.core.errors import UsageError
from tiltyard.core.interaction import Action, Observation, Task
from tiltyard.core.snapshot import Snapshot

_PROMISES = {
    "tasks": "Each task has an id of its own and known splits, and no seed lies past the last.",
    "start": "A seed always gives the same request, with tools that a model can call.",
    "mistakes": "An unknown tool and wrong arguments are answered, and the episode goes on.",
    "grade": "An empty attempt is graded, and asking again gives the same grade.",
    "reference": "The reference earns what the spec says, and more than an empty attempt.",
    "restore": "A snapshot survives JSON, and the same actions from it earn the same.",
    "close": "It can be closed before a reset, closed twice, and used again.",
}


async def check_protocol(make: EnvironmentFactory, settings: AuditSettings) -> Report:
    checker = _Checker(Bench(make, settings))
    await checker.attempt("tasks", checker.tasks)
    await checker.attempt("close", functools.partial(checker.close, settings.seeds[0]))
    for seed in settings.seeds:
        await checker.play(seed)
    checks = tuple(checker.checks())
    return Report(
        ok=all(check.ok is not False for check in checks),
        environment=checker.bench.spec,
        seeds=settings.seeds,
        episodes=checker.bench.episodes,
        checks=checks,
    )


class _Checker:
    def __init__(self, bench: Bench) -> None:
        self.bench = bench
        self._faults: dict[str, list[str]] = {}

    def checks(self) -> Iterator[Check]:
        for name, promise in _PROMISES.items():
            if (faults := self._faults.get(name)) is None:
                yield Check(name=name, ok=None, detail="Its spec or an earlier fault rules it out.")
            else:
                yield Check(name=name, ok=not faults, detail=lines(promise, faults))

    async def attempt(self, name: str, work: Callable[[], Awaitable[None]]) -> None:
        try:
            await work()
        except Exception as error:
            self._expect(name, False, f"{type(error).__name__}: {brief(str(error))}")

    async def tasks(self) -> None:
        environment, spec = self.bench.make(), self.bench.spec
        if spec.tasks is None:
            return
        ids = collections.Counter(task_of(environment, seed).id for seed in range(spec.tasks))
        repeated = [id for id, times in ids.items() if id is not None and times > 1]
        self._expect("tasks", not repeated, f"Several seeds have the id {repeated[:1]}.")
        splits = {name for seed in range(spec.tasks) for name in splits_of(environment, seed)}
        unknown = sorted(splits - set(spec.splits))
        self._expect("tasks", not unknown, f"spec.splits lacks {unknown}.")
        try:
            await environment.reset(spec.tasks)
            self._expect("tasks", False, f"The seed {spec.tasks} must raise a UsageError.")
        except UsageError:
            pass
        finally:
            await environment.close()

    async def close(self, seed: int) -> None:
        environment = self.bench.make()
        try:
            for _ in range(2):
                await environment.close()
                await environment.reset(Task(seed=seed, briefing=self.bench.settings.briefing))
                await environment.close()
        finally:
            await environment.close()
        self._expect("close", True)

    async def play(self, seed: int) -> None:
        empty = await self.bench.play(seed, "an empty attempt", functools.partial(Replay, ()))
        if not self._went_well("grade" if empty.steps else "start", empty):
            return
        same = empty.grade == empty.second_grade
        self._expect("grade", same, f"{empty}: a second grade() gave another grade.")
        first = empty.steps[0].observation
        self._expect("start", True)
        for fault in _faults_of(first):
            self._expect("start", False, f"seed {seed}: {fault}")
        wrong = await self._mistakes(seed, first)
        if wrong.steps:
            same = wrong.steps[0].observation == first
            self._expect("start", same, f"seed {seed}: a second reset showed something else.")
        longest = await self._reference(empty) or wrong
        if self.bench.spec.restore != "none" and longest.grade:
            await self.attempt("restore", functools.partial(self._restore, longest))

    async def _mistakes(self, seed: int, first: Observation) -> Played:
        actions = [Action(name="no_such_tool")]
        for tool in [tool for tool in first.tools if tool.name != "submit"][:1]:
            actions += [
                Action(name=tool.name, arguments="{not JSON"),
                Action(name=tool.name, arguments={"no_such_argument": 1}),
            ]
        played = await self.bench.play(seed, "mistakes", functools.partial(Replay, actions))
        if self._went_well("mistakes", played):
            for action, step in zip(actions, played.steps[1:], strict=False):
                told = step.observation.is_error and not step.observation.done
                fault = f"seed {seed}: {action!r} must get is_error, and not end the episode."
                self._expect("mistakes", told, fault)
        return played

    async def _reference(self, empty: Played) -> Played | None:
        if (kind := self.bench.spec.reference) == "none":
            return None
        played = await self.bench.reference(empty.seed)
        if self._went_well("reference", played) and played.grade and empty.grade:
            reward, least = played.grade.reward, empty.grade.reward
            enough = kind == "partial" or (reward == 1 and least < 1)
            fault = f"{played}: it earned {reward:.3f}, and an empty attempt {least:.3f}."
            self._expect("reference", enough, fault)
        return played

    async def _restore(self, played: Played) -> None:
        half, seed = len(played.actions) // 2, played.seed
        whole = functools.partial(Replay, played.actions)
        kept = await self.bench.play(seed, "with snapshots", whole, keep=(half, -1))
        if not self._went_well("restore", kept) or not (kept.last and half in kept.snapshots):
            return
        starts = {
            f"restored at step {half}": (kept.snapshots[half], played.actions[half:]),
            "restored after its grade": (kept.last, []),
        }
        for name, (snapshot, rest) in starts.items():
            start = Snapshot.model_validate_json(snapshot.model_dump_json())
            again = await self.bench.play(seed, name, functools.partial(Replay, rest), start=start)
            if self._went_well("restore", again) and again.grade and played.grade:
                got, was = again.grade.reward, played.grade.reward
                self._expect("restore", got == was, f"{again}: it earned {got}, not {was}.")

    def _went_well(self, name: str, played: Played) -> bool:
        error = played.error
        fault = error and f"{played}, in {error.stage}: {brief(error.message)}"
        self._expect(name, not error, fault or "")
        return not error

    def _expect(self, name: str, holds: bool, fault: str = "") -> None:
        self._faults.setdefault(name, []).extend(() if holds else (fault,))


def _faults_of(first: Observation) -> Iterator[str]:
    if first.done or not first.parts or not first.tools:
        yield "the first observation needs a request and tools, and must not be an ending."
    if len({tool.name for tool in first.tools}) < len(first.tools):
        yield "two tools have one name."
    for tool in first.tools:
        if tool.parameters.get("type") != "object" or not tool.description:
            yield f"the tool {tool.name} needs a description, and a schema of the type object."
