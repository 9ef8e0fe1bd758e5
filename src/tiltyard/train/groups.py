"""Plays the episodes of one step, through the one rollout loop."""

import asyncio
import random
from collections.abc import Callable, Sequence
from typing import NamedTuple

from tiltyard.core.environment import EnvironmentFactory
from tiltyard.core.interaction import Task
from tiltyard.runs.episode import Checkpoint, Episode
from tiltyard.runs.recorder import InMemory
from tiltyard.runs.rollout import Rollout, new_episode
from tiltyard.train.policy import TokenAgent, Tokens
from tiltyard.train.settings import TrainSettings


class Played(NamedTuple):
    episode: Episode
    shifts: Sequence[Tokens]

    @property
    def reward(self) -> float | None:
        """None if it must not be learnt from: after our error, or where a rule failed."""
        return None if self.episode.faults else self.episode.reward


class _Fork(NamedTuple):
    checkpoint: Checkpoint
    agent: TokenAgent


class Groups:
    """`new_agent` takes a key that is the same for the same episode of the same step."""

    def __init__(
        self,
        make: EnvironmentFactory,
        new_agent: Callable[[object], TokenAgent],
        settings: TrainSettings,
    ) -> None:
        self._make, self._new_agent, self._settings = make, new_agent, settings
        self._room = asyncio.Semaphore(settings.concurrency)

    async def play(self, step: int, seeds: Sequence[int]) -> list[Played]:
        """A group for each seed, one after another in the list."""
        groups = (self._group(seed, (step, number)) for number, seed in enumerate(seeds))
        return [played for group in await asyncio.gather(*groups) for played in group]

    async def _group(self, seed: int, key: object) -> list[Played]:
        fork = None if self._settings.fork_after is None else await self._lead(seed, key)
        members = (self._member(seed, (key, n), fork) for n in range(self._settings.group))
        return await asyncio.gather(*members)

    async def _member(self, seed: int, key: object, fork: _Fork | None) -> Played:
        agent = self._new_agent(key)
        if fork:
            agent.taking_up(fork.agent).see_instead(fork.checkpoint.observation)
        async with self._room:
            episode = await self._open(seed).play(
                lambda _: agent, fork.checkpoint if fork else None
            )
        return Played(episode, [shift for shift in agent.transcript.shifts if any(shift.mask)])

    async def _lead(self, seed: int, key: object) -> _Fork | None:
        """The point is drawn anew for each group, or the first steps would never be trained."""
        settings = self._settings
        steps = random.Random(repr((settings.seed, key))).randint(0, settings.fork_after or 0)
        agent, fork = self._new_agent(key), None
        async with self._room:
            rollout = self._open(seed)
            try:
                seen = await rollout.begin()
                while not seen.done and not rollout.episode.faults:
                    so_far = rollout.episode
                    checkpoint = Checkpoint(
                        steps=so_far.steps,
                        seconds=so_far.seconds,
                        usage=so_far.usage,
                        observation=seen,
                        snapshot=await rollout.environment.snapshot(),
                    )
                    fork = _Fork(checkpoint, self._new_agent(key).taking_up(agent))
                    if so_far.steps >= steps:
                        break
                    seen = await rollout.step(await agent.act(seen))
            except Exception:  # If it fails the members too, they report it.
                return fork
            finally:
                await rollout.close()
        return fork

    def _open(self, seed: int) -> Rollout:
        environment, settings = self._make(), self._settings
        task = Task(seed=seed, briefing=settings.briefing)
        episode = new_episode(environment, settings.model, task, settings.budget)
        return Rollout(environment, episode, InMemory())
