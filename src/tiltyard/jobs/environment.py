"""A job as an `Environment`."""

import asyncio
import functools
import inspect
import re
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, Literal

from pydantic import JsonValue

from tiltyard.core.agent import Agent
from tiltyard.core.environment import Attempt, Spec, check_briefing, check_snapshot
from tiltyard.core.errors import GraderError, UsageError, WorkspaceError
from tiltyard.core.grade import Grade
from tiltyard.core.interaction import Action, Observation, Task
from tiltyard.core.snapshot import File, Snapshot
from tiltyard.core.trace import Relay
from tiltyard.jobs import rubric
from tiltyard.jobs.conditions import Condition, with_cover_note
from tiltyard.jobs.consultants import Consultants, Verdict
from tiltyard.jobs.desk import Script, ScriptAgent
from tiltyard.jobs.evidence import digest
from tiltyard.jobs.faults import check_class
from tiltyard.jobs.instance import draw, first_files, secret_of
from tiltyard.jobs.job import Job
from tiltyard.jobs.journal import Imposed, Journal
from tiltyard.jobs.settings import SALT_VARIABLE, JobSettings
from tiltyard.jobs.sitting import Sitting
from tiltyard.jobs.toolkit.setup import equip
from tiltyard.jobs.work import Work
from tiltyard.sandbox.config import SandboxConfig


class JobEnvironment:
    def __init__(self, job: type[Job], settings: JobSettings | None = None) -> None:
        self.job, self.settings, self.spec = job, settings or JobSettings(), _spec(job)
        self._consultants = Consultants(self.settings)
        self._open_sitting: Sitting | None = None
        self._grade: Grade | None = None
        self._grading = asyncio.Lock()
        self._relay: Relay | None = None
        self._conditions: Sequence[Condition] = ()

    async def reset(self, task: Task | int) -> Observation:
        spec, task = self.spec, Task.of(task)
        check_briefing(spec, task.briefing)
        salt = self.settings.salt_fingerprint
        journal = Journal(environment=spec.name, version=spec.version, task=task, salt=salt)
        return await self._begin(journal, None)

    async def restore(self, snapshot: Snapshot) -> Observation:
        try:
            journal = Journal.model_validate(snapshot.state)
        except ValueError:
            raise UsageError("That is not a snapshot of a job.") from None
        check_snapshot(self.spec, journal.environment, journal.version)
        if journal.salt != self.settings.salt_fingerprint:
            made = "another salt" if journal.salt else "no salt"
            raise UsageError(f"The snapshot was made with {made}. Check {SALT_VARIABLE}.")
        return await self._begin(journal, snapshot.files)

    async def step(self, action: Action) -> Observation:
        if self._sitting.journal.ending:
            raise UsageError("The episode has ended. Call reset to begin another.")
        return await self._sitting.step(action)

    @property
    def outage(self) -> str | None:
        return self._consultants.outage

    def witness(self, shown: Observation) -> None:
        self._sitting.sight.witness(shown)

    def relay_through(self, relay: Relay | None) -> None:
        self._relay = relay

    def impose(self, conditions: Sequence[Condition]) -> None:
        """For the next episode. One that is restored comes under them from where it stands."""
        self._conditions = conditions

    async def snapshot(self) -> Snapshot:
        return await self._sitting.snapshot()

    async def grade(self) -> Grade:
        async with self._grading:
            self._grade = self._grade or await self._grade_now(self._sitting)
            return self._grade

    async def close(self) -> None:
        sitting, self._open_sitting = self._open_sitting, None
        try:
            if sitting:
                await sitting.close()
        finally:
            await self._consultants.close()

    def reference(self) -> Agent:
        if not self.job.solutions:
            raise UsageError(f"{self.spec.name} has no reference. Put a script in its solutions.")
        return ScriptAgent(self.job.solutions[0])

    def attempts(self) -> Sequence[Attempt]:
        scripts: dict[Literal["solution", "shortcut", "mistake"], Sequence[Script]] = {
            "solution": self.job.solutions[1:],
            "shortcut": self.job.shortcuts,
            "mistake": self.job.mistakes,
        }
        return [
            Attempt(script.__name__.replace("_", "-"), role, functools.partial(ScriptAgent, script))
            for role, listed in scripts.items()
            for script in listed
        ]

    async def prepare(self, source: Path | None, report: Callable[[str], None]) -> None:
        from tiltyard.jobs.matching import offline

        equip(self.job.sandbox)
        if self.settings.matcher is None and draw(self.job, b"").people:
            await asyncio.to_thread(offline.prepare, report)

    @property
    def _sitting(self) -> Sitting:
        if self._open_sitting is None:
            raise UsageError("No episode is open. Call reset first.")
        return self._open_sitting

    async def _begin(self, journal: Journal, files: Sequence[File] | None) -> Observation:
        await self.close()
        secret = secret_of(self.spec.name, journal.task.seed, self.settings.secret)
        had = [each.condition for each in journal.imposed]
        since = None if files is None else len(journal.deeds)
        new = [condition for condition in self._conditions if condition not in had]
        journal.imposed += [Imposed(condition=condition, since=since) for condition in new]
        if files is None:
            files, digests = first_files(self.job, secret)
            if any(condition.cover_notes for condition in new):
                files = tuple(map(with_cover_note, files))
                digests = {file.path.decode(): digest(file.data) for file in files}
            journal.given.update(digests)
        job = draw(self.job, secret, journal.conditions(None))
        for condition in new:
            condition.check(job.people)
        sitting = Sitting(job, journal, self._consultants, self._relay)
        try:
            observation = await sitting.open(_sandbox_config(self.job), files)
        except BaseException:
            await sitting.close()
            raise
        self._open_sitting, self._grade = sitting, None
        return observation

    async def _grade_now(self, sitting: Sitting) -> Grade:
        await sitting.settle()
        await sitting.end()
        world, journal = sitting.world, sitting.journal
        workspace: Sequence[File] | WorkspaceError
        try:
            workspace = (await sitting.sandbox.snapshot()).files
        except WorkspaceError as error:
            workspace = error
        world.run_out()
        work = Work(journal, world.calls, workspace, _sandbox_config(self.job))
        judging = journal.judged or self.settings.judge is not None
        grade = await rubric.grade(self.job.rubric, world.job, work, self._judge, judging)
        journal.judged = judging
        told: list[JsonValue] = [
            {"person": message.sender, "fact": fact, "time": message.time.isoformat()}
            for message in world.job.received
            for fact in message.facts
        ]
        details = {"left_at": journal.now.isoformat(), "calls": len(world.calls), "released": told}
        return grade.model_copy(update={"details": details})

    async def _judge(self, question: str, text: str) -> Verdict:
        async def ask() -> dict[str, Any]:
            if self.settings.judge is None:
                raise GraderError("No verdict on this question is recorded, and there is no judge.")
            return dict(await self._consultants.verdict(self.settings.judge, question, text))

        if not text.strip():
            return Verdict(answer=False, reason="The agent wrote nothing to judge.")
        key = f"verdict {digest(repr((question, text)).encode())}"
        return Verdict(**await self._sitting.journal.once(key, ask))


def _spec(job: type[Job]) -> Spec:
    name = job.name or re.sub(r"(?<=[a-z0-9])(?=[A-Z])", "-", job.__name__).lower()
    check_class(job)
    return Spec(
        name=name,
        version=str(job.version),
        kind="job",
        description=inspect.cleandoc(job.__doc__ or "").partition("\n")[0],
        capabilities=rubric.capabilities_of(job.rubric),
        briefings=("request",) if job.rules is Job.rules else ("request", "rules"),
        reference="full" if job.solutions else "none",
        restore="exact",
    )


def _sandbox_config(job: type[Job]) -> SandboxConfig:
    source = Path(job.draw.__code__.co_filename).parent
    return equip(job.sandbox.model_copy(update={"hidden": (*job.sandbox.hidden, source)}))
