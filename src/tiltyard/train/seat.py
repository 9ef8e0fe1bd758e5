"""One of a training's episodes, to be played wherever its environment is."""

from collections.abc import Callable
from typing import NamedTuple, Self

from tiltyard.core.environment import EnvironmentFactory
from tiltyard.core.interaction import Task
from tiltyard.runs.episode import Budget, Checkpoint, Episode, Failure
from tiltyard.runs.executors import Work, execute_or_fail
from tiltyard.runs.recorder import InMemory, Recorder, Unrecorded
from tiltyard.runs.rollout import AgentFactory, Rollout, new_episode
from tiltyard.train.settings import TrainSettings


class Seat(NamedTuple):
    make: EnvironmentFactory
    agent: str
    task: Task
    budget: Budget

    @classmethod
    def of(cls, make: EnvironmentFactory, settings: TrainSettings, seed: int) -> Self:
        task = Task(seed=seed, briefing=settings.briefing)
        return cls(make, settings.model, task, settings.budget)

    def open(self, recorder: Recorder) -> Rollout:
        environment = self.make()
        episode = new_episode(environment, self.agent, self.task, self.budget)
        return Rollout(environment, episode, recorder)

    async def play(self, make_agent: AgentFactory, start: Checkpoint | None) -> Episode:
        return await self.open(Unrecorded()).play(make_agent, start)

    async def with_trajectory(self, make_agent: AgentFactory) -> Episode:
        recorder = InMemory()
        episode = await self.open(recorder).play(make_agent)
        return episode.model_copy(update={"trajectory": tuple(recorder.steps)})

    async def unless_lost(self, prepare: Callable[[], Work[Episode]]) -> Episode:
        """The episode that the work plays, or one in error."""
        outcome = await execute_or_fail(self.make, prepare)
        if isinstance(outcome, Failure):
            return self.open(Unrecorded()).episode.model_copy(update={"error": outcome})
        return outcome
