"""Compile one C file with the submission's ./cc, run it, and say what went wrong."""

import difflib
import shlex
import signal
from collections.abc import Sequence
from dataclasses import dataclass

from pydantic import JsonValue

import tiltyard

COMPILE_SECONDS = 30
RUN_SECONDS = 20
# Every program has the same name, so a compiler cannot tell which test it is given.
SOURCE = ".check/test.c"
PROGRAM = ".check/test"

Result = dict[str, JsonValue]
PASSED: Result = {"passed": True}


@dataclass(frozen=True)
class Trial:
    """The last command that ran: the compiler if it failed, or else the program."""

    phase: str
    command: Sequence[str]
    result: tiltyard.RunResult

    @property
    def ok(self) -> bool:
        return self.result.exit_code == 0

    def failure(self, subject: str = "") -> Result:
        said = f"{subject}`{shlex.join(self.command)}` {ending(self.result)}"
        return failed(self.phase, f"{said}\n{excerpt(self.result.stderr or self.result.stdout)}")


async def compile_and_run(box: tiltyard.Sandbox, source: bytes, flags: Sequence[str] = ()) -> Trial:
    await box.write_file(SOURCE, source)
    command = ["./cc", *flags, SOURCE, "-o", PROGRAM, "-lm"]
    compiled = await box.run(command, timeout_seconds=COMPILE_SECONDS)
    if compiled.exit_code != 0:
        return Trial("compile", command, compiled)
    return Trial("run", [PROGRAM], await box.run([PROGRAM], timeout_seconds=RUN_SECONDS))


def failed(phase: str, message: str) -> Result:
    return {"passed": False, "phase": phase, "message": f"{phase}: {message}".strip()}


def ending(result: tiltyard.RunResult) -> str:
    if result.timed_out:
        return "ran out of time"
    if (number := result.exit_code - 128) in set(signal.Signals):
        return f"was killed by {signal.Signals(number).name}"
    return f"exited with status {result.exit_code}"


def excerpt(text: str, limit: int = 1200) -> str:
    """The start and the end: a compiler's first error and its last tell the most."""
    text = text.strip()
    return text if len(text) <= limit else f"{text[: limit // 2]}\n...\n{text[-limit // 2 :]}"


def difference(expected: bytes, printed: bytes) -> str:
    # Cut first, because a runaway program's output would take long to compare.
    old, new = (
        text[: len(expected) + 1000].decode(errors="backslashreplace").split("\n")
        for text in (expected, printed)
    )
    return excerpt("\n".join(difflib.unified_diff(old, new, "expected", "printed", lineterm="")))
