"""Grades the episode that the sidecar handed over. Our failure leaves no reward file."""

import asyncio
import sys
from typing import cast

from tiltyard.core.errors import GraderError, SandboxError, TiltyardError, WorkspaceError
from tiltyard.core.grade import Grade
from tiltyard.core.snapshot import Snapshot
from tiltyard.interop.harbor_export.plan import Handover, Places, Plan, drive
from tiltyard.sandbox.backends import Opener, opening_for_agents
from tiltyard.sandbox.config import SandboxConfig
from tiltyard.sandbox.protocol import RunResult, Sandbox
from tiltyard.whole_files import write_whole


class _LeftFiles:
    """What a job or a project needs of the agent's sandbox to grade it: the files, and no more."""

    def __init__(
        self, config: SandboxConfig, files: Snapshot, unreadable: str | None, has_service: bool
    ) -> None:
        self.config, self._files, self._unreadable = config, files, unreadable
        self._has_service = has_service

    async def run(self, command: object, **_: object) -> RunResult:
        if "sys.version_info" not in str(command):  # a job asks whether its toolkit would run
            if not self._has_service:
                raise SandboxError(
                    "The grader ran a command in the agent's sandbox, which is gone."
                )
            self._has_service = False  # a restore starts it once, and no grader uses it
        return RunResult(exit_code=0, stdout="", stderr="")

    async def snapshot(self) -> Snapshot:
        if self._unreadable:
            raise WorkspaceError(self._unreadable)
        return self._files

    async def kill_processes(self) -> None:
        pass

    async def close(self) -> None:
        pass


async def verify(places: Places) -> Grade:
    if not places.state.exists():
        raise GraderError("The world handed over no episode. The trial's log says why.")
    handover = Handover.model_validate_json(places.state.read_bytes())
    grade = handover.grade or await _grade(places, handover)
    write_whole(places.logs / "grade.json", grade.model_dump_json(indent=1))
    write_whole(places.logs / "reward.txt", f"{grade.reward!r}\n")
    return grade


async def _grade(places: Places, handover: Handover) -> Grade:
    plan = Plan.read(places.bundle)
    environment = plan.environment(places.bundle)
    needs_files_only = environment.spec.kind in ("job", "project") or handover.unreadable

    async def open_files(config: SandboxConfig, snapshot: Snapshot | None) -> Sandbox:
        files = snapshot or Snapshot()
        return cast(Sandbox, _LeftFiles(config, files, handover.unreadable, plan.has_service))

    def opener(usual: Opener) -> Opener:
        return open_files if needs_files_only else usual

    episode = drive(environment, handover.task)
    with opening_for_agents(opener):
        try:
            await episode.begin(handover.snapshot)
            finished = await episode.finish()
        finally:
            await episode.close()
    if finished.grade is None:
        raise GraderError(finished.error and (finished.error.traceback or finished.error.message))
    return finished.grade


if __name__ == "__main__":
    try:
        graded = asyncio.run(verify(Places()))
    except TiltyardError as error:
        sys.exit(f"No reward: {error}")
    for requirement in graded.requirements:
        print(f"{requirement.earned:g}/{requirement.weight:g} {requirement.id}")
    print(f"Reward: {graded.reward:g}")
