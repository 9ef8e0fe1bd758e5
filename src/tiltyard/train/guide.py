"""The reference's episodes, as the model would have to say them."""

import asyncio
import logging
from collections.abc import Sequence

from tiltyard.agents.choice import reference_of
from tiltyard.core.environment import EnvironmentFactory
from tiltyard.core.errors import InfrastructureError
from tiltyard.train.dialect import Dialect
from tiltyard.train.groups import Played
from tiltyard.train.policy import Tokens, demonstrated
from tiltyard.train.seat import Seat
from tiltyard.train.settings import TrainSettings

_log = logging.getLogger("tiltyard")


class Guide:
    def __init__(
        self, make: EnvironmentFactory, dialect: Dialect, settings: TrainSettings, context: int
    ) -> None:
        self._make, self._dialect, self._settings, self._context = make, dialect, settings, context
        self._room = asyncio.Semaphore(settings.concurrency)

    async def play(self, seed: int) -> Played:
        seat = Seat.of(self._make, self._settings, seed)._replace(agent="reference")
        async with self._room:
            episode = await seat.unless_lost(lambda: lambda: seat.with_trajectory(reference_of))
        most, shifts = self._context, demonstrated(self._dialect, episode.trajectory)
        return Played(episode, [Tokens(shift.ids[:most], shift.mask[:most]) for shift in shifts])

    async def examples(self, seeds: Sequence[int]) -> list[Sequence[Tokens]]:
        """Those that earned something. A partial reference gives up on some tasks."""
        played = await asyncio.gather(*map(self.play, seeds))
        for seed, each in zip(seeds, played, strict=True):
            if error := each.episode.error:
                raise InfrastructureError(f"The reference failed on seed {seed}: {error.message}")
        return [each.shifts for each in played if each.reward and each.shifts]

    async def join(self, played: Sequence[Played]) -> list[Played]:
        """The reference takes the worst place in each group in which it beats every episode."""
        size = self._settings.group
        groups = (self._join(list(played[at : at + size])) for at in range(0, len(played), size))
        return [each for group in await asyncio.gather(*groups) for each in group]

    async def _join(self, group: list[Played]) -> list[Played]:
        rewards = {n: each.reward for n, each in enumerate(group) if each.reward is not None}
        if len(rewards) > 1 and (best := max(rewards.values())) < 1:
            shown = await self.play(group[0].episode.task.seed)
            if error := shown.episode.error:
                _log.warning("The guide failed, and joins no group: %s", error.message)
            elif (shown.reward or 0) > best:
                group[min(rewards, key=rewards.__getitem__)] = shown
        return group
