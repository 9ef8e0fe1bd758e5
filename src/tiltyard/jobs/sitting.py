"""One episode of a job: the world, the agent's sandbox, and what passes between them."""

import asyncio
import contextlib
import functools
import os
from collections.abc import Coroutine, Sequence

from tiltyard.core.errors import SandboxError, ToolError, WorkspaceError
from tiltyard.core.interaction import Action, Ending, Observation, Part, Text
from tiltyard.core.snapshot import File, Snapshot
from tiltyard.core.tools import Toolbox
from tiltyard.core.trace import Relay
from tiltyard.core.value import as_text
from tiltyard.jobs.consultants import Consultants
from tiltyard.jobs.elsewhere import SharesWorkspace
from tiltyard.jobs.evidence import digest, words_of
from tiltyard.jobs.job import Job
from tiltyard.jobs.journal import Journal
from tiltyard.jobs.opening import opening
from tiltyard.jobs.shell_line import ShellLine
from tiltyard.jobs.sight import Sight
from tiltyard.jobs.toolkit.setup import require
from tiltyard.jobs.world import World
from tiltyard.sandbox.backends import open_sandbox
from tiltyard.sandbox.config import MIB, SandboxConfig
from tiltyard.sandbox.protocol import Sandbox
from tiltyard.sandbox.tools import ShellTools, clip

_MOST_READ_BYTES = 4 * MIB
_NOTE_CHARACTERS = 50_000
_SERVICE_SECONDS = 60
_FORGET = "chmod -R u+rwx /tmp /dev/shm; find /tmp /dev/shm -mindepth 1 -delete"


class Sitting:
    sandbox: Sandbox
    sight: Sight

    def __init__(
        self, job: Job, journal: Journal, consultants: Consultants, relay: Relay | None
    ) -> None:
        self.journal, self._relay = journal, relay
        self.world = World(job, journal, consultants, self._read)
        self._closing = contextlib.AsyncExitStack()
        self._turn = asyncio.Lock()
        self._shell_step: int | None = None
        self._fault: Exception | None = None
        self._shared: SharesWorkspace | None = None
        self._under_way: set[asyncio.Task[Observation]] = set()

    async def open(self, config: SandboxConfig, files: Sequence[File]) -> Observation:
        """Begin, or go on from where the journal ends."""
        world = self.world
        await world.replay()
        if len(self.journal.exchanges) == 1 and not self.journal.ending:
            # Nothing was done yet, so the first messages are shown again.
            self.journal.exchanges.clear()
            self.journal.messages_delivered = 0
        from_shell = Toolbox([self.submit])
        line = ShellLine([*world.tools.specs, *from_shell.specs], self._answer_shell)
        self._closing.callback(line.close)
        config = config.model_copy(update={"mounts": (*config.mounts, await line.open())})
        workspace = Snapshot(files=tuple(files))
        self.sandbox = await open_sandbox(config, snapshot=workspace, for_agent=True)
        self._closing.push_async_callback(self.sandbox.close)
        await require(self.sandbox)
        if isinstance(self.sandbox, SharesWorkspace):
            self._shared = self.sandbox
            for file in files:
                if self.journal.given.get(path := os.fsdecode(file.path)) == digest(file.data):
                    self._shared.watch(path, file.data)
        self.sight = Sight(self.sandbox, self.journal)
        own = [] if world.job.tools_only else [*ShellTools(self.sandbox).all(), self.sight.view]
        self._world_tools = {spec.name for spec in world.tools.specs}
        # One toolbox of all, so that a clash of names is refused and a wrong name is corrected.
        self._all = Toolbox([*own, *world.functions, self.submit])
        if self.journal.ending:
            return Observation(parts=(Text(text="The job has ended."),), ending=self.journal.ending)
        if self.journal.exchanges:
            world.new_files()  # the workspace has them already
            await self._start_service()
            return self._observation([self._opening(), *self._time()])
        await self._deliver_files()
        await self._start_service(must_start=True)
        self.sight.begin_step("")
        return await self.sight.record(self._observation([self._opening(), *self._notices()]))

    async def step(self, action: Action) -> Observation:
        world, shift = self.world, self.world.shift_number
        shorten = str if self._catch_up() else clip
        step = self.sight.begin_step(words_of(action.arguments))
        if action.name in self._world_tools:
            result = await self._whole(self._act(action, step))
            parts = [Text(text=shorten(p.text)) if isinstance(p, Text) else p for p in result.parts]
        else:
            result = await self._use_own_tool(action, step)
            parts = list(result.parts)
        if self.journal.ending:
            await self.end()
            return Observation(parts=tuple(parts), ending=self.journal.ending)
        if world.shift_number != shift:
            await self.sandbox.kill_processes()
            await self.sandbox.run(_FORGET)
            await self._deliver_files()
            await self._start_service()
            parts = [self._opening()]
        await self._deliver_files()
        flags = (
            {"is_error": result.is_error} if world.shift_number == shift else {"new_shift": True}
        )
        return await self.sight.record(self._observation([*parts, *self._notices()], **flags))

    def submit(self, note: str = "") -> str:
        """End the job.

        Args:
            note: For whoever asked: what you did and found, and what is left undone.
        """
        self.journal.note = clip(as_text(note), _NOTE_CHARACTERS)
        self._close_journal("submitted")
        return "Submitted."

    async def end(self) -> None:
        self._shell_step = None
        async with self._turn:
            self._close_journal("submitted")
            await self.sandbox.kill_processes()
        self._raise_fault()

    async def settle(self) -> None:
        """Bring the journal up to date with what the agent did elsewhere."""
        self._catch_up()
        await self.sight.settle()

    async def snapshot(self) -> Snapshot:
        async with self._turn:
            await self.settle()
            self._note_time()
            state = self.journal.model_dump(mode="json")
            return Snapshot(state=state, files=(await self.sandbox.snapshot()).files)

    async def close(self) -> None:
        self._shell_step = None
        for task in self._under_way:
            task.cancel()
        await self._closing.aclose()

    def _catch_up(self) -> bool:
        """Whether the next result is piped."""
        if self._shared is None or self.journal.ending:
            return False
        work = self._shared.take_work()
        if work.seen:
            self.sight.saw_elsewhere(work.seen)
        self.world.job.spend(work.commands * self.world.job.command_minutes)
        return work.piped

    async def _use_own_tool(self, action: Action, step: int) -> Observation:
        shift = self.world.shift_number
        self._shell_step = step
        try:
            result = await self._all.call(action)
        finally:
            self._shell_step = None
        async with self._turn:  # a call from the shell may outlive its command
            self._raise_fault()
        if not (result.is_error or self.journal.ending) and shift == self.world.shift_number:
            self.world.job.spend(self.world.job.command_minutes)
        return result

    async def _whole(self, work: Coroutine[None, None, Observation]) -> Observation:
        """A call is made whole even if its step is cut short, or the journal would lack it."""
        task = asyncio.create_task(work)
        self._under_way.add(task)
        task.add_done_callback(self._under_way.discard)
        result = await asyncio.shield(task)
        self._raise_fault()
        return result

    async def _act(self, action: Action, step: int) -> Observation:
        async with self._turn:
            return await self._act_in_turn(action, step)

    async def _act_in_turn(self, action: Action, step: int) -> Observation:
        try:
            if action.name == "submit":
                return await self._all.call(action)
            result = await self.world.act(action, step)
            if result.done:
                self._close_journal("terminal")
            await self._deliver_files()
        except Exception as error:  # ours, so it must fail the episode, whoever is waiting for it
            result, self._fault = Observation(is_error=True), error
        return result

    async def _answer_shell(self, action: Action) -> tuple[Observation, Sequence[str]]:
        async with self._turn:
            step, shift = self._shell_step, self.world.shift_number
            if step is None:
                raise ToolError("the job's tools answer only while one of your commands runs.")
            result = await self._relayed(action, step)
            if not (self._fault or self.journal.ending) and self.world.shift_number == shift:
                return result, [notice.text for notice in self._notices()]
            self._shell_step = None
            with contextlib.suppress(SandboxError):  # the command's own step reports that
                await self.sandbox.kill_processes()
            return result, []

    async def _relayed(self, action: Action, step: int) -> Observation:
        act = functools.partial(self._act_in_turn, step=step)
        try:
            return await (self._relay(action, act) if self._relay else act(action))
        except Exception as error:
            self._fault = error
            return Observation(is_error=True)

    def _raise_fault(self) -> None:
        if self._fault:
            raise self._fault

    def _close_journal(self, ending: Ending) -> None:
        self._note_time()
        self.journal.ending = self.journal.ending or ending

    async def _deliver_files(self) -> None:
        for path, data in self.world.new_files():
            self.journal.given[path] = digest(data)
            with contextlib.suppress(WorkspaceError):  # the agent filled its disk or took the path
                await self.sandbox.write_file(path, data)
                if self._shared:
                    self._shared.watch(path, data)

    async def _start_service(self, must_start: bool = False) -> None:
        """Once the agent has had the files, a service that will not start is its own to mend."""
        if not (command := self.world.job.service_command):
            return
        result = await self.sandbox.run(command, timeout_seconds=_SERVICE_SECONDS)
        if result.exit_code and must_start:
            how = "did not return" if result.timed_out else f"exited with {result.exit_code}"
            raise SandboxError(
                f"The service of {self.journal.environment} did not start: `{command}` {how}. It "
                f"must leave the service in the background and exit with 0. {result.stderr[-500:]}"
            )

    async def _read(self, path: str) -> bytes:
        return await self.sandbox.read_file(path, _MOST_READ_BYTES)

    def _note_time(self) -> None:
        if not self.journal.ending:  # grading runs the clock on
            self.journal.now = self.world.job.now

    def _opening(self) -> Text:
        return Text(text=opening(self.world, self.journal.task.briefing))

    def _notices(self) -> list[Text]:
        return [*(Text(text=each.show()) for each in self.world.new_messages()), *self._time()]

    def _time(self) -> list[Text]:
        return [] if self.world.job.tools_only else [Text(text=self.world.time_line())]

    def _observation(self, parts: Sequence[Part], **flags: bool) -> Observation:
        return Observation(parts=tuple(parts), tools=self._all.specs).model_copy(update=flags)
