"""The reference. Upstream publishes answers and no programs, so its program holds the answers."""

import asyncio
import base64
import hashlib
from collections.abc import Callable

import tiltyard
from tiltyard.drivers.spreadsheetbench.grading import INPUT
from tiltyard.drivers.spreadsheetbench.questions import Question

_LOOK_UP = """\
import base64, hashlib, pathlib, sys

answers = {answers!r}
given, wanted = map(pathlib.Path, sys.argv[1:])
wanted.write_bytes(base64.b64decode(answers[hashlib.sha256(given.read_bytes()).hexdigest()]))
"""


class Reference:
    """The answers travel with `submit`, which no Setup replays, so a head start shows none."""

    def __init__(self, question: Callable[[], Question]) -> None:
        self._question = question
        self._has_looked = False

    async def act(self, observation: tiltyard.Observation) -> tiltyard.Action:
        if not self._has_looked:
            self._has_looked = True
            return tiltyard.Action(
                name="bash", arguments={"command": f"readdoc {INPUT} | head -20"}
            )
        note = "The program looks up the published answer to each input."
        program = await asyncio.to_thread(_program, self._question())
        return tiltyard.Action(name="submit", arguments={"note": note, "program": program})


def _program(question: Question) -> str:
    answers = {
        hashlib.sha256(pair.input.read_bytes()).hexdigest(): base64.b64encode(
            pair.answer.read_bytes()
        )
        for pair in question.pairs()
    }
    return _LOOK_UP.format(answers=answers)
