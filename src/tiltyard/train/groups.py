"""Plays the episodes of one step, through the one rollout loop."""

import asyncio
import contextlib
import functools
import random
from collections.abc import Callable, Sequence
from typing import NamedTuple

from tiltyard.core.agent import Move
from tiltyard.core.environment import EnvironmentFactory
from tiltyard.core.interaction import Observation
from tiltyard.runs.episode import Checkpoint, Episode
from tiltyard.runs.executors import AgentsHere, Anchored, Work, WorkerLostError, execute
from tiltyard.runs.recorder import Unrecorded
from tiltyard.train.policy import TokenAgent, Tokens
from tiltyard.train.seat import Seat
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
        agents: list[TokenAgent] = []

        def prepare() -> Work[Episode]:
            agents.append(agent := self._new_agent(key))
            if fork:
                agent.taking_up(fork.agent).see_instead(fork.checkpoint.observation)
            start = fork.checkpoint if fork else None
            return functools.partial(seat.play, AgentsHere(lambda: agent), start)

        seat = Seat.of(self._make, self._settings, seed)
        async with self._room:
            episode = await seat.unless_lost(prepare)
        shifts = agents[-1].transcript.shifts
        return Played(episode, [shift for shift in shifts if any(shift.mask)])

    async def _lead(self, seed: int, key: object) -> _Fork | None:
        """The point is drawn anew for each group, or the first steps would never be trained."""
        settings = self._settings
        steps = random.Random(repr((settings.seed, key))).randint(0, settings.fork_after or 0)
        seat, leaders = Seat.of(self._make, settings, seed), list[_Leader]()

        def prepare() -> Work[None]:
            leaders.append(_Leader(lambda: self._new_agent(key)))
            return functools.partial(_lead, seat, leaders[-1], steps)

        async with self._room:
            with contextlib.suppress(WorkerLostError):
                await execute(self._make, prepare)
        return leaders[-1].fork


class _Leader(Anchored):
    def __init__(self, new_agent: Callable[[], TokenAgent]) -> None:
        self._new_agent, self._agent = new_agent, new_agent()
        self.fork: _Fork | None = None

    def reached(self, checkpoint: Checkpoint) -> None:
        self.fork = _Fork(checkpoint, self._new_agent().taking_up(self._agent))

    async def act(self, observation: Observation) -> Move:
        return await self._agent.act(observation)


async def _lead(seat: Seat, leader: _Leader, steps: int) -> None:
    rollout = seat.open(Unrecorded())
    try:
        with contextlib.suppress(Exception):  # If it fails the members too, they report it.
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
                leader.reached(checkpoint)
                if so_far.steps >= steps:
                    break
                seen = await rollout.step(await leader.act(seen))
    finally:
        await rollout.close()
