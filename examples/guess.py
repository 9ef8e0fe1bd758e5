"""A whole `Environment` by hand: guess a number, with one tool and no sandbox."""

import random

import tiltyard


class Guess:
    spec = tiltyard.Spec(name="guess", description="Guess a number.", restore="exact")

    def __init__(self) -> None:
        self._tools = tiltyard.Toolbox([self.guess])
        self._secret, self._found = 0, False

    def guess(self, number: int) -> tiltyard.Observation | str:
        """Guess the number."""
        if number != self._secret:
            return "Higher." if number < self._secret else "Lower."
        self._found = True
        return tiltyard.Observation(parts=(tiltyard.Text(text="Right."),), ending="terminal")

    async def reset(self, task: tiltyard.Task | int) -> tiltyard.Observation:
        secret = random.Random(tiltyard.Task.of(task).seed).randint(1, 100)
        return await self.restore(tiltyard.Snapshot(state=[secret, False]))

    async def step(self, action: tiltyard.Action) -> tiltyard.Observation:
        return await self._tools.call(action)

    async def grade(self) -> tiltyard.Grade:
        return tiltyard.Grade.of([tiltyard.Requirement(id="found", earned=float(self._found))])

    async def snapshot(self) -> tiltyard.Snapshot:
        return tiltyard.Snapshot(state=[self._secret, self._found])

    async def restore(self, snapshot: tiltyard.Snapshot) -> tiltyard.Observation:
        self._secret, self._found = snapshot.state
        request = tiltyard.Text(text="Guess my number, from 1 to 100.")
        return tiltyard.Observation(parts=(request,), tools=self._tools.specs)

    async def close(self) -> None:
        pass
