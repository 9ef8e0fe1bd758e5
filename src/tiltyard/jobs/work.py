"""What the agent did and left behind, as a rubric sees it."""

import functools
import os
from collections import defaultdict
from collections.abc import Callable, Hashable, Mapping, Sequence
from typing import Any, NamedTuple, TypeVar, cast

from tiltyard.core.errors import UsageError, WorkspaceError
from tiltyard.core.snapshot import File, Snapshot
from tiltyard.jobs.evidence import Call, Evidence, Ground, digest
from tiltyard.jobs.job import as_bytes, checked_path
from tiltyard.jobs.journal import Journal
from tiltyard.jobs.reading.deliverables import Deliverables
from tiltyard.jobs.reading.errors import DeliverableError
from tiltyard.jobs.reading.prose import Prose
from tiltyard.jobs.reading.table import Table
from tiltyard.sandbox.backends import open_sandbox
from tiltyard.sandbox.config import SandboxConfig
from tiltyard.sandbox.protocol import RunResult

LUCKY_SHARE = 0.25
_COMPLAINT_CHARACTERS = 300
_MOST_HOPS = 40  # as in Linux

T = TypeVar("T")
Outcome = tuple[bool | float, str]


def faultless(faults: Sequence[str], otherwise: str) -> Outcome:
    """Met if there are no faults. The evidence is their sentences, or else `otherwise`."""
    return not faults, " ".join(faults) or otherwise


class Trial(NamedTuple):
    """How the agent's program ran on unseen inputs, and the files that it wrote."""

    result: RunResult
    files: Deliverables

    def ran_cleanly(self) -> Outcome:
        """Whether the program ended with status 0, and if not, the end of its complaint."""
        result = self.result
        if result.timed_out:
            return False, "The program did not finish in time."
        complaint = " ".join((result.stderr or result.stdout).split())[-_COMPLAINT_CHARACTERS:]
        ending = f"The program ended with status {result.exit_code}."
        return (False, f"{ending} {complaint}".strip()) if result.exit_code else (True, ending)

    def files_with(self, path: str) -> Deliverables:
        """Its files, however it ended. Without `path`, the check fails and says how it ended."""
        try:
            self.files.data(path)
        except DeliverableError as error:
            raise DeliverableError(f"{error} {self.ran_cleanly()[1]}") from None
        return self.files


class Work:
    """
    Attributes:
        calls: Every use of the job's tools that was accepted, in order.
        refused: Those that ended in an error.
        note: The final note. It is empty if the agent never submitted.
    """

    def __init__(
        self,
        journal: Journal,
        calls: Sequence[Call],
        workspace: Sequence[File] | WorkspaceError,
        sandbox: SandboxConfig,
    ) -> None:
        self._given = journal.given
        self._fault = workspace if isinstance(workspace, WorkspaceError) else None
        self._workspace = () if isinstance(workspace, WorkspaceError) else tuple(workspace)
        self._evidence, self._sandbox = Evidence(journal.exchanges, calls, self._given), sandbox
        self._trials: dict[str, Trial] = {}
        self._kept: dict[Hashable, object] = {}
        self.calls = [call for call in calls if not call.failed]
        self.refused = [call for call in calls if call.failed]
        self.note = Prose(journal.note or "")

    @functools.cached_property
    def changed(self) -> dict[str, bytes]:
        """The files that the agent made or changed, by path."""
        digest_of = functools.cache(digest)  # many links may lead to one file
        given = self._given
        return {
            path: data
            for path, data in self._files.items()
            if path not in given or given[path] != digest_of(data)
        }

    @property
    def removed(self) -> list[str]:
        """The paths of given files that are gone."""
        return [path for path in self._given if path not in self._files]

    def folder(self, path: str) -> dict[str, bytes]:
        """Every file that is reached from a folder, changed or not, through links too."""
        links, inside = {}, defaultdict[str, dict[str, None]](dict)
        for file in self._workspace:
            name = file.path.decode(errors="replace")
            parts = name.split("/")
            for depth, part in enumerate(parts):
                inside["/".join(parts[:depth])][part] = None
            if file.kind == "link":
                links[name] = file.data.decode(errors="replace")
        found, pending = {}, [(path, path)]
        while pending:
            shown, name = pending.pop()
            real = _resolved(name, links)
            if real in self._files:
                found[shown] = self._files[real]
            # Each folder is entered once, since links may form a loop.
            pending += [(f"{shown}/{x}", f"{real}/{x}") for x in inside.pop(real, ())]
        return found

    def once(self, key: Hashable, make: Callable[[], T]) -> T:
        """What `make` gives, kept under `key` for the other checks of this grading."""
        if key not in self._kept:
            self._kept[key] = make()
        return cast(T, self._kept[key])

    def called(self, tool: str) -> list[Call]:
        return [call for call in self.calls if call.tool == tool]

    def data(self, path: str) -> bytes:
        """A deliverable. If it cannot be read, the check fails with the reason."""
        return self._deliverables.data(path)

    def table(self, path: str, columns: Mapping[str, Sequence[str]] | Sequence[str]) -> Table:
        return self._deliverables.table(path, columns)

    def prose(self, path: str) -> Prose:
        return self._deliverables.prose(path)

    def knew(self, ground: Ground, by: Call | None = None, cited_in: str = "") -> str | None:
        """How `ground` had reached the agent when it made the call `by`, or else by the end.

        For a decision that is made in a deliverable, pass its text as `cited_in`.
        """
        return self._evidence.route(ground, by, f"{cited_in}\n{'' if by else self.note.text}")

    def credit(
        self, outcome: Outcome, *grounds: Ground, by: Call | None = None, cited_in: str = ""
    ) -> Outcome:
        """`outcome` if every ground had reached the agent. A lucky guess keeps a quarter."""
        if not isinstance(outcome, tuple):
            raise UsageError(f"credit takes a score and its evidence, not {outcome!r:.80}.")
        score, evidence = outcome
        if not score:
            return outcome
        routes = [(ground.what, self.knew(ground, by, cited_in)) for ground in grounds]
        if missed := [what for what, route in routes if route is None]:
            luck = f"But {' and '.join(missed)} had not reached the agent, so it was a guess."
            return score * LUCKY_SHARE, f"{evidence} {luck}"
        return score, " ".join([evidence, *(f"Ground: {what}, {how}." for what, how in routes)])

    async def run_unseen(
        self, command: str, inputs: Mapping[str, bytes | str], timeout_seconds: float = 60
    ) -> Trial:
        """Run `command` in a fresh sandbox, on a copy of the workspace with `inputs` put in.

        The job's tools are not there. The same command and inputs are run only once.
        """
        files = {checked_path(path): as_bytes(data) for path, data in inputs.items()}
        key = repr((command, files, timeout_seconds))
        if key not in self._trials:
            self._require_workspace()
            try:
                self._trials[key] = await self._run(command, files, timeout_seconds)
            except WorkspaceError as error:
                raise DeliverableError(f"The program could not be run: {error}") from None
        return self._trials[key]

    async def _run(self, command: str, inputs: Mapping[str, bytes], seconds: float) -> Trial:
        async with open_sandbox(self._sandbox, snapshot=Snapshot(files=self._workspace)) as box:
            for path, data in inputs.items():
                await box.write_file(path, data)
            before = {file.path: file for file in (await box.snapshot()).files}
            result = await box.run(command, timeout_seconds=seconds)
            await box.kill_processes()
            after = (await box.snapshot()).files
        # By the time too, since an output may rightly equal the one that the agent left there.
        written = [file for file in after if before.get(file.path) != file]
        return Trial(result, Deliverables(_contents(written)))

    @functools.cached_property
    def _files(self) -> dict[str, bytes]:
        self._require_workspace()
        return _contents(self._workspace)

    @functools.cached_property
    def _deliverables(self) -> Deliverables:
        return Deliverables(self.changed)

    def _require_workspace(self) -> None:
        if self._fault:
            raise DeliverableError(str(self._fault))


def _resolved(path: str, links: Mapping[str, str]) -> str:
    """Where a path of the workspace leads. It is absolute only if that is outside."""
    here, ahead, hops = "/workspace", path.split("/")[::-1], 0
    while ahead:
        step = os.path.normpath(os.path.join(here, ahead.pop()))
        if hops < _MOST_HOPS and (target := links.get(step.removeprefix("/workspace/"))):
            here, hops = "/" if target.startswith("/") else here, hops + 1
            ahead += target.split("/")[::-1]
        else:
            here = step
    return "" if here == "/workspace" else here.removeprefix("/workspace/")


def _contents(files: Sequence[File]) -> dict[str, bytes]:
    """Links that stay inside the workspace count as what they point at."""
    found: dict[Any, bytes] = {file.path: file.data for file in files if file.kind == "file"}
    for file in files:
        target = file.data
        if file.kind == "link":
            joined = os.path.join(b"/workspace", os.path.dirname(file.path), target)
            target = os.path.normpath(joined).removeprefix(b"/workspace/")
        if file.kind in ("link", "hardlink") and target in found:
            found[file.path] = found[target]
    return {path.decode(errors="replace"): data for path, data in found.items()}
