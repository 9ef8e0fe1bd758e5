"""An agent for guess.py. Name it as `--agent py:examples/bisecting_agent.py:Bisect`."""

import tiltyard


class Bisect:
    def __init__(self) -> None:
        self.low, self.high = 1, 100

    async def act(self, observation: tiltyard.Observation) -> tiltyard.Action:
        last = (self.low + self.high) // 2
        if observation.text.startswith("Higher."):
            self.low = last + 1
        elif observation.text.startswith("Lower."):
            self.high = last - 1
        return tiltyard.Action(name="guess", arguments={"number": (self.low + self.high) // 2})

    # With these two, the agent's memory goes into checkpoints.
    def save(self) -> list[int]:
        return [self.low, self.high]

    def load(self, memory: list[int]) -> None:
        self.low, self.high = memory
