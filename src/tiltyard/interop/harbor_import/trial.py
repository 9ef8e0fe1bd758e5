"""One attempt at a task: its machine, its steps and their verdicts, in Harbor's order."""

import asyncio
import contextlib
import posixpath
import time
from collections.abc import Iterable

from tiltyard.agents.gateway import door
from tiltyard.core.errors import GraderError, SandboxError, UsageError, WorkspaceError
from tiltyard.core.snapshot import File
from tiltyard.interop.harbor_import import contents, verifier
from tiltyard.interop.harbor_import.artifacts import PUBLISHED, Collection
from tiltyard.interop.harbor_import.config import MAIN, Collect, Healthcheck
from tiltyard.interop.harbor_import.machines import placement
from tiltyard.interop.harbor_import.machines.containers import ComposeMachine
from tiltyard.interop.harbor_import.machines.machine import Machine
from tiltyard.interop.harbor_import.rewards import Verdict
from tiltyard.interop.harbor_import.task import HarborTask, Step
from tiltyard.sandbox.backends import open_sandbox
from tiltyard.sandbox.config import Mount, SandboxConfig
from tiltyard.sandbox.protocol import Sandbox

SOLUTION = "/solution"


class Trial:
    """`open`, then for each step `prepare`, `begin_turn`, `end_turn` and `verify`.

    `sandbox` is `machine` as the agent has it, with whatever the run has added for agents.
    """

    machine: Machine
    sandbox: Sandbox

    def __init__(self, task: HarborTask) -> None:
        self.task = task
        self.verdicts: list[Verdict] = []
        self.notes: list[str] = []
        self.where = ""
        self._has_gateway = False
        self._given_tests: tuple[File, ...] = ()
        self._census: frozenset[str] | None = None
        self._spared: frozenset[str] | None = None

    @property
    def step(self) -> Step:
        return self.task.steps[len(self.verdicts)]

    @property
    def is_last_step(self) -> bool:
        return self.step is self.task.steps[-1]

    @property
    def is_over(self) -> bool:
        done = list(zip(self.verdicts, self.task.steps, strict=False))
        stopped = any(verdict.falls_short_of(step.least_rewards) for verdict, step in done)
        return stopped or len(done) == len(self.task.steps)

    async def open(self, mounts: Iterable[Mount]) -> None:
        plan = self.task.machine

        async def opener(config: SandboxConfig) -> Machine:
            self._has_gateway = any(mount.target == door.FOLDER for mount in config.mounts)
            self.machine = await placement.start(plan, config)
            return self.machine

        self.where = (await placement.place(plan)).where
        config = SandboxConfig(opener=opener, mounts=tuple(mounts))
        self.sandbox = await open_sandbox(config, for_agent=True)
        if not hasattr(self, "machine"):
            raise UsageError(f"{self.task.folder} is a Harbor task, and runs only in its image.")
        await self._await_health(plan.section.healthcheck)
        if not (self.step.name or self.step.verifier.machine):
            self._given_tests = (await self.machine.take(verifier.TESTS))[1:]
        if {self.machine.user, *(step.user for step in self.task.steps)} - {None, "root", "0"}:
            await self.machine.arrange("folder", "777", SOLUTION)  # for the reference to fill

    async def prepare(self) -> None:
        machine, step = self.machine, self.step
        machine.user = step.user or machine.image.user
        await machine.set_online(self.task.machine.online)
        if not self.verdicts and (tried := await machine.run(["bash", "-c", ":"])).exit_code:
            raise SandboxError(f"The task's image cannot run bash: {tried.stderr.strip()}")
        if step.files:
            await machine.put(machine.workdir, contents.files_in(step.files))
        if step.files and (step.files / "setup.sh").exists():
            seconds = self.task.machine.section.build_timeout_sec
            script = posixpath.join(machine.workdir, "setup.sh")
            result = await machine.run(["bash", script], timeout_seconds=seconds)
            if result.exit_code:
                how = "timed out" if result.timed_out else f"exited with {result.exit_code}"
                said = result.stderr.strip()[-1000:]
                raise SandboxError(f"The setup.sh of the step {step.name} {how}. {said}".strip())
        await self._await_health(step.healthcheck)

    async def begin_turn(self) -> None:
        await self.machine.set_online(self.step.online)
        self._census = await self.machine.census()

    async def end_turn(self) -> None:
        census, self._census = self._census, None
        if census is not None and await self._end_processes(census):
            self._spared = self._spared or census
            self.notes.append("The agent's processes were left running.")

    async def verify(self) -> None:
        try:
            await self._verify()
        except GraderError as error:  # A collect command that failed may be the cause.
            raise GraderError(" ".join([str(error), *self.notes])) from None

    async def _verify(self) -> None:
        machine, step, where = self.machine, self.step, self.where
        await self.end_turn()
        await machine.set_online(self.task.machine.online)
        artifacts = await self._collect(Collection(step.artifacts))
        if plan := step.verifier.machine:
            where = (await placement.place(plan)).where
            if self.is_last_step:
                await self.sandbox.close()
            rewards, output = await verifier.separately(step.verifier, artifacts)
        else:
            census = await machine.census()
            rewards, output = await verifier.in_place(
                machine, step.verifier, self._given_tests, self._spared
            )
            await self._end_processes(census)
        if not self.is_last_step:
            await machine.arrange("empty", "777", PUBLISHED, "/logs/agent")
        notes = (*self.notes, *artifacts.notes)
        self.notes = []
        self.verdicts.append(
            Verdict(step=step.name, rewards=rewards, output=output, sandbox=where, notes=notes)
        )

    async def close(self) -> None:
        for name in ("sandbox", "machine"):
            if opened := getattr(self, name, None):
                await opened.close()

    async def _end_processes(self, census: frozenset[str]) -> bool:
        """Whether any was spared. A task may ask for a server, which its verifier then calls."""
        if self._has_gateway:
            await self.machine.kill_since(census, title="gateway")  # That listener is ours.
        new, policy = await self.machine.census() - census, self.task.options.processes
        serves = any(each.startswith("socket") for each in new)
        if policy == "kill" or (policy == "servers" and not serves):
            await self.machine.kill_since(census)
            return False
        return bool(new)

    async def _collect(self, artifacts: Collection) -> Collection:
        machine, step = self.machine, self.step
        is_separate = step.verifier.machine is not None
        in_sidecars = [hook for hook in step.collect if hook.service != MAIN]
        for hook in step.collect:
            if hook.service == MAIN:
                await self._run_hook(hook)
        if is_separate:
            await artifacts.gather(machine, from_main=True)
        if isinstance(machine, ComposeMachine) and (in_sidecars or artifacts.has_sidecars):
            if is_separate and self.is_last_step:
                await machine.stop_main()
            for hook in in_sidecars:
                await self._run_hook(hook)
            if is_separate:
                await artifacts.gather(machine, from_main=False)
        return artifacts

    async def _run_hook(self, hook: Collect) -> None:
        """As in Harbor, one that fails is noted, and the verifier decides what that costs."""
        machine = self.machine
        if isinstance(machine, ComposeMachine) and hook.service != MAIN:
            fault = await machine.run_in_service(hook)
        else:
            command, user = ["bash", "-c", hook.command], hook.user or machine.image.user
            result = await machine.run(command, user=user, timeout_seconds=hook.timeout_sec)
            fault = f"exit code {result.exit_code}. {result.stderr}" if result.exit_code else ""
        if fault:
            self.notes.append(f"Collecting with {hook.command!r} failed: {fault.strip()[-300:]}")

    async def _await_health(self, check: Healthcheck | None) -> None:
        began, failures = time.monotonic(), 0
        while check:
            is_starting = time.monotonic() - began < check.start_period_sec
            command = ["bash", "-c", check.command]
            if not (await self.machine.run(command, timeout_seconds=check.timeout_sec)).exit_code:
                return
            failures += not is_starting
            if failures >= max(check.retries, 1):
                raise SandboxError(f"The task's healthcheck did not pass: {check.command}")
            await asyncio.sleep(check.start_interval_sec if is_starting else check.interval_sec)

    async def work(self) -> tuple[File, ...]:
        """The working folder, if it is small. It is there to be looked at, and not restored."""
        with contextlib.suppress(WorkspaceError):
            if self.machine.workdir != "/":
                return (await self.machine.take(self.machine.workdir, 32 << 20, 5000))[1:]
        return ()
