"""Runs the agent's program on each of a task's workbooks, and grades what it writes."""

import zipfile
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import tiltyard
from tiltyard.drivers.spreadsheetbench import recalculation
from tiltyard.drivers.spreadsheetbench.answers import Answer, read_answer
from tiltyard.drivers.spreadsheetbench.questions import Question

PROGRAM, INPUT, OUTPUT = "solution.py", "input.xlsx", "output.xlsx"
COMMAND = f"python3 {PROGRAM} {INPUT} {OUTPUT}"
_MAX_FILE_BYTES = 64 * 1024 * 1024


class Case(NamedTuple):
    input: bytes
    answer: Answer


class _Run(NamedTuple):
    output: bytes | None
    remark: str


def read_cases(question: Question) -> list[Case]:
    areas = question.areas()
    return [Case(_input(pair.input), read_answer(pair.answer, areas)) for pair in question.pairs()]


async def grade_program(
    workspace: tiltyard.Sandbox, cases: Sequence[Case], config: tiltyard.SandboxConfig
) -> list[tiltyard.Requirement]:
    """One for each workbook. Its cap makes the reward upstream's hard score."""
    try:
        program = await workspace.read_file(PROGRAM, _MAX_FILE_BYTES)
    except tiltyard.WorkspaceError as error:
        return [_requirement(index, str(error), blocked=True) for index in range(len(cases))]
    runs = [await _run(program, case.input, config) for case in cases]
    outputs = {index: run.output for index, run in enumerate(runs) if run.output is not None}
    readings: dict[int, recalculation.Reading] = {}
    # The answers' first sheets need not have one name.
    for areas in dict.fromkeys(cases[index].answer.areas for index in outputs):
        alike = {i: output for i, output in outputs.items() if cases[i].answer.areas == areas}
        read = await recalculation.read(list(alike.values()), areas, config)
        readings.update(zip(alike, read, strict=True))
    requirements = []
    for index, (case, run) in enumerate(zip(cases, runs, strict=True)):
        if index not in readings:
            requirements.append(_requirement(index, run.remark, blocked=True))
            continue
        fault = await case.answer.fault_in(readings[index], config)
        if fault and readings[index].recalculated is None and readings[index].saved is not None:
            fault += " LibreOffice failed on the output, so it was read as it was saved."
        requirements.append(_requirement(index, fault and f"{fault} {run.remark}".strip()))
    return requirements


async def _run(program: bytes, workbook: bytes, config: tiltyard.SandboxConfig) -> _Run:
    """As upstream does, take an output that is there, however the program ended."""
    async with tiltyard.open_sandbox(config) as sandbox:
        await sandbox.write_file(PROGRAM, program)
        await sandbox.write_file(INPUT, workbook)
        result = await sandbox.run(COMMAND)
        await sandbox.kill_processes()
        remark = ""
        if result.timed_out:
            remark = f"{PROGRAM} was stopped after {config.limits.timeout_seconds:g} s."
        elif result.exit_code:
            remark = f"{PROGRAM} ended with exit code {result.exit_code}. {result.stderr[-400:]}"
        try:
            return _Run(await sandbox.read_file(OUTPUT, _MAX_FILE_BYTES), remark)
        except tiltyard.WorkspaceError as error:
            return _Run(None, f"{error} {remark}".strip())


def _requirement(index: int, fault: str | None, blocked: bool = False) -> tiltyard.Requirement:
    return tiltyard.Requirement(
        id=f"workbook-{index + 1}",
        kind="workbook",
        earned=0 if fault else 1,
        cap=0,
        evidence=fault or "Every cell at the answer position matches.",
        blocked=blocked,
    )


def _input(path: Path) -> bytes:
    try:
        workbook = path.read_bytes()
    except OSError as error:
        raise tiltyard.UsageError(f"Cannot read {path}: {error.strerror}.") from None
    if not zipfile.is_zipfile(path):
        raise tiltyard.UsageError(f"{path} is not an xlsx workbook.")
    return workbook
