"""SpreadsheetBench: write one program that does what a forum's user asked, on each workbook."""

import asyncio
import contextlib
from collections.abc import Sequence
from pathlib import Path

import tiltyard
from tiltyard.drivers.spreadsheetbench import sandboxes
from tiltyard.drivers.spreadsheetbench.grading import (
    COMMAND,
    INPUT,
    PROGRAM,
    grade_program,
    read_cases,
)
from tiltyard.drivers.spreadsheetbench.questions import Question, read_questions
from tiltyard.drivers.spreadsheetbench.reference import Reference
from tiltyard.drivers.spreadsheetbench.sets import REPOSITORY

_REQUEST = Path(__file__).with_name("request.txt")


class SpreadsheetBench(tiltyard.Driver[Question]):
    spec = tiltyard.Spec(
        name="spreadsheetbench",
        kind="driver",
        description="Answer a question from an Excel forum with one program for all its workbooks.",
        capabilities=("agentic-coding", "unstated-requirements"),
        splits=("full", "verified", "sample", "unverified"),
        reference="full",
        restore="exact",
    )

    def __init__(self, data: Path | None = None) -> None:
        super().__init__(data)
        self._held = contextlib.AsyncExitStack()

    @classmethod
    def needs(cls, data: Path | None) -> Sequence[tiltyard.Need]:
        return [*sandboxes.needs(), tiltyard.Need("data", *_state_of(data))]

    @classmethod
    def read_tasks(cls, data: Path | None) -> Sequence[tiltyard.Listed[Question]]:
        return read_questions(data)

    async def begin(self, task: Question, saved: tiltyard.Snapshot | None) -> tiltyard.Observation:
        self._cases = await asyncio.to_thread(read_cases, task)
        self._config = await asyncio.to_thread(sandboxes.sandbox_config, task.source.parent)
        request = _REQUEST.read_text(encoding="utf-8").format(
            instruction=task.instruction,
            kind=task.kind,
            position=task.position,
            command=COMMAND,
            seconds=self._config.limits.timeout_seconds,
            libraries=await sandboxes.libraries(self._config),
        )
        self._sandbox = await self._held.enter_async_context(
            tiltyard.open_sandbox(self._config, snapshot=saved, for_agent=True)
        )
        if saved is None:
            await self._sandbox.write_file(INPUT, self._cases[0].input)
        self._tools = tiltyard.Toolbox([*tiltyard.ShellTools(self._sandbox).all(), self.submit])
        return tiltyard.Observation(parts=(tiltyard.Text(text=request),), tools=self._tools.specs)

    async def act(self, action: tiltyard.Action) -> tiltyard.Observation:
        return await self._tools.call(action)

    async def submit(self, note: str = "", program: str = "") -> tiltyard.Observation:
        """Hand in /workspace/solution.py, and end the task.

        Args:
            note: What you want to tell the person who asked.
            program: The text to save as solution.py first, if you have not written that file.
        """
        await self._sandbox.kill_processes()
        if program:
            await self._sandbox.write_file(PROGRAM, program)
        return tiltyard.Observation(parts=(tiltyard.Text(text="Submitted."),), ending="submitted")

    async def score(self) -> tiltyard.Grade:
        await self._sandbox.kill_processes()
        requirements = await grade_program(self._sandbox, self._cases, self._config)
        passed = [int(requirement.met) for requirement in requirements]
        return tiltyard.Grade.of(
            requirements,
            details={
                "instruction_type": self.task.kind,
                "test_case_results": [*passed],
                "soft_restriction": sum(passed) / len(passed),
                "hard_restriction": min(passed),
            },
        )

    async def save(self) -> tiltyard.Snapshot:
        return await self._sandbox.snapshot()

    async def free(self) -> None:
        await self._held.aclose()

    def reference(self) -> tiltyard.Agent:
        return Reference(lambda: self.task)


def _state_of(data: Path | None) -> tuple[bool, str]:
    if data is None:
        return True, f"It comes from {REPOSITORY} on the Hugging Face hub, or from --data PATH."
    if not data.exists():
        return False, f"{data} does not exist. Leave out --data to get {REPOSITORY} from the hub."
    try:
        listed = read_questions(data.resolve())
    except tiltyard.TiltyardError as error:
        return False, str(error)
    faults = []
    for each in listed:
        try:
            each.task.areas()
            each.task.pairs()
        except tiltyard.UsageError as error:
            faults.append(str(error))
    if faults:
        return False, f"{len(faults)} of {len(listed)} tasks cannot be run. {' '.join(faults[:3])}"
    return True, "Each task has its workbooks."
