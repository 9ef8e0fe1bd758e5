"""A Harbor task, or a folder of them, as an environment. A step is a shift."""

import asyncio
import functools
import hashlib
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path

from tiltyard.core.agent import Agent
from tiltyard.core.driver import Driver, Listed
from tiltyard.core.environment import EnvironmentFactory, Spec
from tiltyard.core.errors import UsageError
from tiltyard.core.grade import Grade
from tiltyard.core.interaction import Action, Observation, Text
from tiltyard.core.snapshot import File, Snapshot
from tiltyard.interop.harbor_import.bridge import Bridge
from tiltyard.interop.harbor_import.machines import placement
from tiltyard.interop.harbor_import.options import split_source
from tiltyard.interop.harbor_import.reference import Reference
from tiltyard.interop.harbor_import.rewards import grade_of
from tiltyard.interop.harbor_import.task import HarborTask
from tiltyard.interop.harbor_import.task_set import Read, read_all
from tiltyard.interop.harbor_import.trial import Trial
from tiltyard.interop.harbor_import.turn import Turn

_SUBMIT = Action(name="submit")
_TIME_UP = "The agent's time ran out."


def factory(path: str) -> EnvironmentFactory:
    """In a folder of tasks, one that is refused keeps its seed, and its episodes are errors."""
    folder, options = split_source(path)
    read = read_all(folder, options)
    tasks = [task for task in read.values() if isinstance(task, HarborTask)]
    content = [(name, getattr(task, "digest", "")) for name, task in read.items()]
    grading = (options.reward, options.processes)
    about = tasks[0].config.task.get("description") if len(read) == 1 else None

    class Tasks(HarborEnvironment):
        spec = Spec(
            name=folder.name,
            version=hashlib.sha256(repr((content, grading)).encode()).hexdigest()[:12],
            kind="driver",
            description=str(about or "Imported from Harbor."),
            reference="full" if any(step.solution for t in tasks for step in t.steps) else "none",
            restore="replay",
        )

        @classmethod
        def read_tasks(cls, data: Path | None) -> Sequence[Listed[Read]]:
            return [Listed(name, task) for name, task in read.items()]

    return functools.partial(Tasks, tasks)


class HarborEnvironment(Driver[Read]):
    _trial: Trial

    def __init__(self, tasks: Sequence[HarborTask]) -> None:
        super().__init__()
        self._runnable = tasks
        self._bridge: Bridge | None = None
        self._turn: Turn | None = None
        self._handover: asyncio.Task[Observation] | None = None
        self._timeout: asyncio.Timeout | None = None
        self._work: tuple[File, ...] = ()
        self._is_replaying = self._was_cut = False

    def reference(self) -> Agent:
        return Reference(self._runnable)

    def answer_keys(self) -> Mapping[str, Path]:
        return {
            str(folder.relative_to(task.folder.parent)): folder
            for task in self._runnable
            for folder in (task.folder / "tests", *sorted(task.folder.glob("steps/*/tests")))
            if folder.is_dir()
        }

    async def prepare(self, source: Path | None, report: Callable[[str], None]) -> None:
        if source:
            raise UsageError("A Harbor task's images come from Docker, and not from a folder.")
        for task in self._runnable:
            machines = {"the agent": task.machine}
            for step in task.steps:
                if step.verifier.machine:
                    whose = f"the verifier{step.name and ' of '}{step.name}"
                    machines[whose] = step.verifier.machine
            for who, plan in machines.items():
                report(f"{task.folder.name}: {who} runs on {(await placement.place(plan)).where}.")

    async def begin(self, task: Read, saved: Snapshot | None) -> Observation:
        if isinstance(task, str):
            raise UsageError(task)
        self._trial, self._work = Trial(task), ()
        self._bridge = Bridge() if task.servers else None
        await self._trial.open([self._bridge.mount] if self._bridge else [])
        return await self._begin_step()

    async def step(self, action: Action) -> Observation:
        """When a step's time is up, a `submit` is put on record, so that a replay ends it too."""
        if self._turn is None or self._is_replaying or self._turn.seconds_left is None:
            return await super().step(action)
        self._was_cut = self._turn.seconds_left <= 0
        if not self._was_cut:
            left = self._turn.seconds_left
            shown = await super().step(action)
            if not self._was_cut:
                return shown
            if action.name == "bash" and isinstance(action.arguments, dict):
                # A replay must not give the command the time that it lacked.
                arguments = {**action.arguments, "timeout_seconds": max(left, 0.001)}
                self._actions[-1] = Action(name="bash", arguments=arguments)
        self._trial.notes.append(_TIME_UP)
        shown = await super().step(_SUBMIT)
        if shown.ending != "submitted":
            return shown
        self._ending = "out_of_budget"
        return Observation(parts=(Text(text="[The task is out of time.]"),), ending=self._ending)

    def excuse(self, seconds: float) -> None:
        if self._turn:
            self._turn.excuse(seconds)
        if (timeout := self._timeout) and (when := timeout.when()) and not timeout.expired():
            timeout.reschedule(when + seconds)

    async def act(self, action: Action) -> Observation:
        assert self._turn
        step, left = self._trial.step, self._turn.seconds_left
        if action.name == "submit" or self._is_replaying:
            left = None if action.name == "submit" else step.seconds
        try:
            async with asyncio.timeout(left) as deadline:
                self._timeout = deadline
                result = await self._turn.call(action)
        except TimeoutError:
            if not deadline.expired():
                raise
            self._was_cut = True
            return Observation()
        finally:
            self._timeout = None
        if not result.done:
            return result
        # Shielded: if the run's own budget ends here, the step must still get its one verdict.
        self._handover = asyncio.create_task(self._hand_over(result))
        return await asyncio.shield(self._handover)

    async def score(self) -> Grade:
        """Steps that the agent never reached are run without it, so leaving early gains nothing."""
        trial = self._trial
        if self._handover:
            await self._handover
        await self._end_turn()
        while not trial.is_over:
            await trial.verify()
            if not trial.is_over:
                await trial.prepare()
        await trial.close()
        task = trial.task
        strategy = task.config.multi_step_reward_strategy
        return grade_of(trial.verdicts, strategy, task.options.reward, trial.where)

    async def snapshot(self) -> Snapshot:
        saved = await super().snapshot()
        files = await self._trial.work() if self._turn else self._work
        return saved.model_copy(update={"files": files})

    async def restore(self, snapshot: Snapshot) -> Observation:
        self._is_replaying = True
        try:
            shown = await super().restore(snapshot)
        finally:
            self._is_replaying = False
        if shown.done or not (self._turn and self._trial.verdicts):
            return shown
        return self._turn.briefing()  # not that of the first step

    async def free(self) -> None:
        handover, self._handover = self._handover, None
        if handover:
            handover.cancel()
            await asyncio.gather(handover, return_exceptions=True)
        turn, bridge, self._turn, self._bridge = self._turn, self._bridge, None, None
        try:
            if turn:
                await turn.close()
        finally:
            if bridge:
                bridge.close()
            if hasattr(self, "_trial"):
                await self._trial.close()

    async def _begin_step(self) -> Observation:
        await self._trial.prepare()
        self._turn = Turn(self._trial, self._bridge, names_task=len(self._runnable) > 1)
        await self._turn.begin()
        return self._turn.briefing()

    async def _end_turn(self) -> None:
        turn, self._turn = self._turn, None
        if turn:
            await turn.close()
            await self._trial.end_turn()
            self._work = await self._trial.work()

    async def _hand_over(self, submitted: Observation) -> Observation:
        await self._end_turn()
        if self._trial.is_last_step:
            return submitted
        await self._trial.verify()
        if self._trial.is_over:
            return Observation(parts=(Text(text="The task ends here."),), ending="terminal")
        return (await self._begin_step()).model_copy(update={"new_shift": True})
