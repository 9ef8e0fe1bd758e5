"""What a script does in the shell of the service's host."""

import json
import shlex
from collections.abc import Sequence
from typing import NamedTuple

from tiltyard.catalog.on_call.truth import PORT, TEXTS
from tiltyard.jobs import Desk

Edit = Sequence[str]


class Held(NamedTuple):
    """A line of a queue."""

    line: str
    card: str
    pier: str
    sailing: str
    gate: str


def python(name: str) -> str:
    return f"python3 -BS -c {shlex.quote(TEXTS.page(f'scripts/{name}.py.txt'))}"


def cause_in(log: str) -> str:
    causes = TEXTS.table("causes")
    errors = {name: cause["error"][:28] for name, cause in causes.items() if "error" in cause}
    return next(name for name, error in errors.items() if error in log)


def mend_of(cause: str, style: str, joint: str = ".", blank_is_free: bool = False) -> list[Edit]:
    """The edits, and the test that goes with them."""
    mend = TEXTS.table("scripts/mends")[cause]
    test = f"\n    def test_{cause}(self):\n        {mend['test']}\n"
    edits = [*mend[style], *([] if style == "hasty" else [["tests/test_taps.py", "", test]])]
    blank = '"0"' if blank_is_free else 'row["peak"]'
    return [[p, old, new.replace("JOINT", joint).replace("BLANK", blank)] for p, old, new in edits]


async def apply(desk: Desk, edits: Sequence[Edit], restart: bool = True) -> None:
    then = " && python3 -S ctl.py restart" * restart
    await desk.bash(f"{python('edit')} {shlex.quote(json.dumps(edits))}{then}")


async def queued(desk: Desk, day: str) -> list[Held]:
    found = []
    for line in (await desk.bash(f"cat var/spool/{day}-*")).splitlines():
        tap = json.loads(json.loads(line)["body"])
        found.append(
            Held(line, tap["card"], tap["gate"].split("-")[0], tap["sailing"], tap["gate"])
        )
    return found


async def replay(desk: Desk, held: Sequence[Held]) -> list[tuple[str, int]]:
    """Each card that was newly charged, and its fare."""
    if not held:
        return []
    lines = "\n".join(each.line for each in held)
    said = await desk.bash(f"python3 -S replay.py {PORT} /dev/stdin <<'END'\n{lines}\nEND")
    taken = [line.split(" 201 ") for line in said.splitlines() if " 201 " in line]
    return [(card, json.loads(answer)["fare"]) for card, answer in taken]
