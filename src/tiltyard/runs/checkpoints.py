"""When an episode is checkpointed, and the grading of its checkpoints along the way."""

import asyncio
import contextlib
import contextvars
import logging

from tiltyard.core.environment import EnvironmentFactory
from tiltyard.core.snapshot import Snapshot
from tiltyard.runs.episode import Checkpoint
from tiltyard.runs.recorder import CheckpointRecorder

_log = logging.getLogger("tiltyard")


class Checkpoints:
    """
    Args:
        fork: Makes the environment in which a checkpoint is graded. None grades none.
        every_seconds: By default a tenth of the time so far, from one minute to ten.
    """

    def __init__(
        self,
        recorder: CheckpointRecorder,
        fork: EnvironmentFactory | None,
        every_seconds: float | None = None,
    ) -> None:
        self._recorder, self._fork, self._every_seconds = recorder, fork, every_seconds
        self._waiting: tuple[int, Snapshot] | None = None
        self._grading: asyncio.Task[None] | None = None
        # From before the episode, so that a fork gets nothing that is meant for the agent.
        self._context = contextvars.copy_context()

    def next_after(self, seconds: float) -> float:
        return seconds + (self._every_seconds or min(max(seconds / 10, 60), 600))

    async def keep(self, checkpoint: Checkpoint) -> None:
        """The agent does not wait for the grade. If grading falls behind, the latest is next."""
        number = await self._recorder.checkpoint(checkpoint)
        if self._fork and not checkpoint.observation.done:
            self._waiting = (number, checkpoint.snapshot)
            if self._grading is None or self._grading.done():
                grading = self._grade_waiting(self._fork)
                self._grading = asyncio.create_task(grading, context=self._context.copy())

    async def settle(self) -> None:
        if self._grading:
            await self._grading

    async def abandon(self) -> None:
        if self._grading:
            self._grading.cancel()
            await asyncio.wait([self._grading])

    async def _grade_waiting(self, fork: EnvironmentFactory) -> None:
        while self._waiting:
            (number, snapshot), self._waiting = self._waiting, None
            try:
                async with contextlib.AsyncExitStack() as stack:
                    environment = fork()
                    stack.push_async_callback(environment.close)
                    await environment.restore(snapshot)
                    self._recorder.graded(number, await environment.grade())
            except Exception as error:
                _log.warning("A checkpoint is kept without a grade: %s", error)
