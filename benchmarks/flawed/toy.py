"""Agents for `toy24`. Both slip on the same first drafts."""

import random
import re

from benchmarks.flawed.steady import Steady, SteadyDesk
from tiltyard.catalog.toy24.arithmetic import fault_in
from tiltyard.catalog.toy24.puzzles import solve

_SLIPS = 0.4


class Careful(Steady):
    tests = True

    async def work(self, desk: SteadyDesk) -> str:
        numbers = _numbers_in(desk.opening)
        if (solution := solve(numbers)) is None:
            return "I found no way to make 24."
        draft = _first_draft(solution, random.Random(f"slip {numbers}"))
        await _write(desk, draft)
        for _ in range(4 if self.tests else 0):
            if await _is_right(desk, draft, numbers):
                break
            await _write(desk, draft := solution)
        return f"{draft} makes 24."


class Untested(Careful):
    """Hands in its first draft."""

    tests = False


def _numbers_in(request: str) -> list[int]:
    if listed := re.search(r"(\d+), (\d+), (\d+),? (?:and )?(\d+)", request):
        return [int(number) for number in listed.groups()]
    return [int(number) for number in re.findall(r"\d+", request) if number != "24"][:4]


def _first_draft(solution: str, rng: random.Random) -> str:
    if rng.random() >= _SLIPS:
        return solution
    place = rng.choice([place for place, sign in enumerate(solution) if sign in "+-*/"])
    sign = rng.choice("+-*/".replace(solution[place], ""))
    return solution[:place] + sign + solution[place + 1 :]


async def _write(desk: SteadyDesk, expression: str) -> None:
    for _ in range(3):
        with desk.attempting("write on the slate"):
            if expression in await desk.call("write", expression=expression):
                return


async def _is_right(desk: SteadyDesk, draft: str, numbers: list[int]) -> bool:
    if "check" in desk.tools:
        with desk.attempting("use the check"):
            if verdict := re.search("Right|Wrong", await desk.call("check")):
                return verdict[0] == "Right"
    return fault_in(draft, numbers) is None
