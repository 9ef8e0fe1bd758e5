"""An episode that another framework drives, from any thread or event loop."""

import asyncio
import collections
import os
import weakref

from tiltyard.core.agent import Move
from tiltyard.core.errors import GraderError, InfrastructureError, UsageError
from tiltyard.core.grade import Grade
from tiltyard.core.interaction import Action, Observation, Task
from tiltyard.interop import host_loop
from tiltyard.interop.host_loop import on_host
from tiltyard.interop.offer import Offer
from tiltyard.runs.driven import DrivenEpisode
from tiltyard.runs.episode import Episode
from tiltyard.runs.recorder import Unrecorded
from tiltyard.runs.rollout import Rollout, new_episode
from tiltyard.runs.runner import Runner
from tiltyard.runs.store import WritableStore

# One run for each process and offer, with its attempts so far at each seed.
_runs: dict[tuple[object, ...], tuple[Runner, collections.Counter[int]]] = {}


class HostedEpisode:
    """It holds nothing until `begin`, and closes itself when it is graded, fails or is dropped.

    Our failure is raised, from then on by every call, and is never a grade.
    """

    def __init__(self, offer: Offer, seed: int, agent: str) -> None:
        self.offer, self.seed, self._agent = offer, seed, agent
        self._driven: DrivenEpisode | None = None
        self._beginning = asyncio.Lock()
        self._closing: asyncio.Task[None] | None = None
        self._is_closed = False

    @property
    def record(self) -> Episode | None:
        """With the grade's evidence, so it is for the trainer and never for the policy."""
        return self._driven.rollout.episode if self._driven else None

    @property
    def observation(self) -> Observation:
        return self._open.rollout.observation

    def require_open(self) -> None:
        if error := self._open.rollout.episode.error:
            raise InfrastructureError(error.message)
        if self._is_closed:
            raise UsageError("The episode has ended. Begin another.")

    async def begin(self) -> Observation:
        return await on_host(self._begin())

    async def step(self, move: Action | Move) -> Observation:
        return await on_host(self._step(move))

    async def grade(self) -> Grade:
        """Ends the episode if the agent did not. Asking again gives the same grade."""
        return await on_host(self._grade())

    async def fail(self, error: BaseException) -> None:
        """For a failure on the framework's side, such as its model's."""
        await on_host(self._fail(error))

    async def close(self) -> None:
        """An episode that was neither graded nor failed stays unfinished in the store."""
        await on_host(self._close())

    @property
    def _open(self) -> DrivenEpisode:
        if self._driven is None:
            raise UsageError("The episode has not begun.")
        return self._driven

    async def _begin(self) -> Observation:
        if self._driven or self._is_closed:
            raise UsageError("An episode can begin only once.")
        try:
            async with self._beginning:
                self._driven = DrivenEpisode(_rollout(self.offer, self.seed, self._agent))
                self._if_dropped = weakref.finalize(self, _close_dropped, self._driven, os.getpid())
                self._if_dropped.atexit = False  # A sandbox ends with its process.
                return await self._driven.begin()
        except BaseException:
            await self._close()
            raise

    async def _step(self, move: Action | Move) -> Observation:
        self.require_open()
        try:
            return await self._open.step(move)
        finally:
            if self._open.rollout.episode.error:
                await self._close()

    async def _grade(self) -> Grade:
        episode = self._open.rollout.episode
        if self._is_closed and not (episode.grade or episode.error):
            raise InfrastructureError("The episode was closed before it was graded.")
        try:
            episode = await self._open.finish()
        finally:
            await self._close()
        if error := episode.error:
            raise (GraderError if error.stage == "grade" else InfrastructureError)(error.message)
        assert episode.grade
        return episode.grade

    async def _fail(self, error: BaseException) -> None:
        await self._close()
        if (episode := self.record) and not (episode.grade or episode.error):
            self._open.rollout.fail(error)

    async def _close(self) -> None:
        self._is_closed = True
        async with self._beginning:
            if self._driven and not self._closing:
                self._if_dropped.detach()
                self._closing = asyncio.create_task(self._driven.close())
        if self._closing:
            await asyncio.shield(self._closing)


def _rollout(offer: Offer, seed: int, agent: str) -> Rollout:
    recipe, make = offer.recipe()
    if offer.out is None:
        environment, task = make(), Task(seed=seed, briefing=offer.briefing)
        return Rollout(
            environment, new_episode(environment, agent, task, offer.budget), Unrecorded()
        )
    key = (os.getpid(), agent, make, offer.out, offer.briefing, offer.budget, offer.system_prompt)
    if key not in _runs:
        prompt = offer.system_prompt
        run = recipe.run(
            agent, {} if prompt is None else {"system_prompt": prompt}, offer.budget, offer.briefing
        )
        store = WritableStore(offer.out)
        store.add_run(run)
        _runs[key] = Runner(store, run, make), collections.Counter()
    runner, attempts = _runs[key]
    attempts[seed] += 1
    return runner.open(seed, attempts[seed] - 1)[0]


def _close_dropped(episode: DrivenEpisode, owner: int) -> None:
    if os.getpid() == owner:  # A fork must leave its parent's sandbox alone.
        host_loop.start(episode.close())
