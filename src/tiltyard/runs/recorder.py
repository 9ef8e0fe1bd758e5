"""Where a rollout reports what happens, as it happens."""

from typing import Protocol

from tiltyard.core.grade import Grade
from tiltyard.runs.episode import Checkpoint, Episode, Step


class Recorder(Protocol):
    def step(self, step: Step) -> None: ...

    def finish(self, episode: Episode) -> None: ...


class CheckpointRecorder(Protocol):
    async def checkpoint(self, checkpoint: Checkpoint) -> int:
        """Keep a checkpoint, and give it a number."""

    def graded(self, number: int, grade: Grade) -> None: ...


class Unrecorded:
    def step(self, step: Step) -> None:
        pass

    def finish(self, episode: Episode) -> None:
        pass


class InMemory(Unrecorded):
    def __init__(self) -> None:
        self.steps: list[Step] = []

    def step(self, step: Step) -> None:
        self.steps.append(step)
