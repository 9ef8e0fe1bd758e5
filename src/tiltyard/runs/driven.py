"""An episode whose actions arrive from outside: over HTTP, or from a person at a terminal."""

import asyncio
from collections.abc import Awaitable
from typing import TypeVar

from tiltyard.core.agent import Move
from tiltyard.core.errors import InfrastructureError, UsageError
from tiltyard.core.interaction import Action, Observation
from tiltyard.core.snapshot import Snapshot
from tiltyard.runs.episode import Episode
from tiltyard.runs.rollout import Rollout

T = TypeVar("T")


class DrivenEpisode:
    """Takes one action at a time. After our failure, every call raises `InfrastructureError`."""

    def __init__(self, rollout: Rollout) -> None:
        self.rollout = rollout
        self._turn = asyncio.Lock()
        self._stepping: asyncio.Task[Observation] | None = None

    async def begin(self, snapshot: Snapshot | None = None) -> Observation:
        return await self._guarded(self.rollout.begin(snapshot))

    async def step(self, action: Action | Move) -> Observation:
        move = Move(action=action) if isinstance(action, Action) else action
        async with self._turn:
            self._require_no_error()
            if self.rollout.observation.done:
                raise UsageError("The episode has ended, and can only be graded.")
            self._stepping = asyncio.create_task(self._guarded(self.rollout.step(move)))
            await asyncio.wait([self._stepping])
            if self._stepping.cancelled():
                raise UsageError("The episode ended during this step.")
            return self._stepping.result()

    async def finish(self) -> Episode:
        """End the episode, cutting short a step under way. It then has a grade or an error."""
        await self._interrupt()
        async with self._turn:
            episode = self.rollout.episode
            if episode.grade or episode.error:
                return episode
            try:
                return await self.rollout.finish()
            except Exception as error:
                return self.rollout.fail(error)

    async def close(self) -> None:
        await self._interrupt()
        await self.rollout.close()

    async def _interrupt(self) -> None:
        if self._stepping and self._stepping.cancel():
            await asyncio.wait([self._stepping])

    async def _guarded(self, work: Awaitable[T]) -> T:
        try:
            return await work
        except Exception as error:
            failure = self.rollout.fail(error).error
            if isinstance(error, UsageError | InfrastructureError):
                raise
            raise InfrastructureError(failure and failure.message) from error

    def _require_no_error(self) -> None:
        if error := self.rollout.episode.error:
            raise InfrastructureError(error.message)
