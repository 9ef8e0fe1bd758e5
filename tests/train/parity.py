"""A game in which a model with random weights earns 0 or 1, so that it has a gradient."""

import tiltyard
from tiltyard import Observation, Text


class Parity:
    """The reward is whether the note has an even length. `next_shift` begins a new shift."""

    spec = tiltyard.Spec(name="parity", restore="exact")

    def __init__(self):
        self.tools = tiltyard.Toolbox([self.count, self.next_shift, self.submit])

    def count(self) -> str:
        """Count on."""
        self.state["count"] += 1
        return f"The count is {self.state['count']}. <|im_end|>"

    def next_shift(self) -> Observation:
        """Forget."""
        return Observation(parts=(Text(text="A new day."),), new_shift=True)

    def submit(self, note: str = "") -> Observation:
        """End."""
        self.state["note"] = note
        return Observation(ending="submitted")

    async def reset(self, task):
        state = {"task": tiltyard.Task.of(task).seed, "count": 0, "note": ""}
        return await self.restore(tiltyard.Snapshot(state=state))

    async def restore(self, snapshot):
        self.state = dict(snapshot.state)
        request = Text(text=f"This is task {self.state['task']}.")
        return Observation(parts=(request,), tools=self.tools.specs)

    async def step(self, action):
        return await self.tools.call(action)

    async def snapshot(self):
        return tiltyard.Snapshot(state=dict(self.state))

    async def grade(self):
        if self.state["note"] == "outage":
            raise tiltyard.InfrastructureError("The grader is down.")
        even = tiltyard.Requirement(id="even", earned=1 - len(self.state["note"]) % 2)
        return tiltyard.Grade.of([even], details=self.state["count"])

    async def close(self):
        pass
