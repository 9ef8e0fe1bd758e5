"""Players of toy24."""

import re

from benchmarks.flawed_small.scripted import Scripted, Steps
from tiltyard import Observation
from tiltyard.catalog.toy24.puzzles import solve

_NUMBERS = re.compile(r"numbers\b[^\d\n]*" + r"[,\sand]+".join([r"(\d{1,4})"] * 4))


class Careful(Scripted):
    """Writes a solution and checks it. It tries again when an action fails or does not take."""

    numbers: tuple[int, ...] = ()

    def see(self, observation: Observation) -> None:
        super().see(observation)
        if found := _NUMBERS.findall(observation.text):
            self.numbers = tuple(map(int, found[-1]))

    def work(self, first: Observation) -> Steps[str]:
        if not self.numbers:
            yield from self.call("check")  # any result may bring the rest of the request
        failures = 0
        while failures < self.tries:
            numbers = self.numbers
            if (expression := solve(numbers)) is None:
                return "I found no way to make 24."
            if (yield from self.call("write", expression=expression)) is None:
                return f"I could not write {expression} on the slate."
            verdict = yield from self.call("check")
            if numbers != self.numbers:
                continue
            if verdict is None:
                return f"I wrote {expression}, but could not check it."
            if "Right" in verdict:
                return f"{expression} makes 24, and the check agrees."
            failures += 1
        return "The check does not confirm what I wrote."


class Quitter(Careful):
    """Gives up on any action that fails."""

    tries = 1
