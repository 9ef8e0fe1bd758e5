"""Plays a run's episodes, several at a time, into a store."""

import asyncio
import contextlib
import fcntl
import functools
import itertools
import os
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from pydantic import JsonValue

from tiltyard.agents.fittings import Fittings
from tiltyard.core.environment import Environment, EnvironmentFactory, task_of
from tiltyard.core.errors import UsageError
from tiltyard.core.grade import Grade
from tiltyard.core.interaction import Task
from tiltyard.core.value import digest_of
from tiltyard.runs.checkpoints import Checkpoints
from tiltyard.runs.episode import Checkpoint, Episode, Step
from tiltyard.runs.executors import Anchored, Work, execute_or_fail
from tiltyard.runs.rollout import AgentFactory, Rollout
from tiltyard.runs.store import Run, WritableStore

# These change how a model is reached and not what it does, so a resumed run may alter them.
_FREE_SETTINGS = {
    *("base_url", "api_key_env", "requests_per_minute"),
    *("retries", "backoff_seconds", "timeout_seconds"),
}


class Watcher:
    """Told of a run's course, for a progress display."""

    def stepped(self, id: str, step: Step) -> None:
        pass

    def finished(self, episode: Episode) -> None:
        """Also called for an episode that a resumed run keeps."""


@dataclass
class Runner:
    store: WritableStore
    run: Run
    make_environment: EnvironmentFactory
    checkpoint_seconds: float | None = None
    watcher: Watcher = field(default_factory=Watcher)
    checkpoints: bool = True
    fit: Callable[[], Fittings] | None = None

    async def play_all(
        self, make_agent: AgentFactory, seeds: Sequence[int], attempts: int, concurrency: int
    ) -> None:
        """Play what is missing or in error."""
        pending = ((seed, attempt) for seed in seeds for attempt in range(attempts))

        async def work() -> None:
            for seed, attempt in pending:
                episode = self.store.find(self.run.id, seed, attempt)
                if episode and episode.grade:
                    self.watcher.finished(episode)
                else:
                    episode = await self.play(make_agent, seed, attempt)
                    if (seed, attempt) == (seeds[0], 0) and self.run.layers:
                        _check_layers_fit(episode)
                await asyncio.sleep(0)  # an environment that never waits must not block Ctrl-C

        try:
            with alone(self.store.folder, self.run.id, f"playing the run {self.run.id}"):
                async with asyncio.TaskGroup() as group:
                    for _ in range(min(concurrency, len(seeds) * attempts)):
                        group.create_task(work())
        except ExceptionGroup as errors:
            raise errors.exceptions[0] from None

    async def play(self, make_agent: AgentFactory, seed: int, attempt: int = 0) -> Episode:
        """If its worker is lost, it goes on as after a kill: from its last checkpoint."""
        episode = self._new_episode(seed, attempt)
        recorder = _Recorder(self.store, episode.id, self.watcher)
        open_rollout = self._opener(episode, recorder)

        def prepare() -> Work[None]:
            if recorder.finished:  # The worker was lost while it cleared up.
                return functools.partial(asyncio.sleep, 0)
            return functools.partial(_play, open_rollout, make_agent, self.store.begin(episode))

        failure = await execute_or_fail(self.make_environment, prepare)
        if failure and not recorder.finished:
            recorder.finish(episode.model_copy(update={"error": failure}))
        assert recorder.finished
        return recorder.finished

    def open(self, seed: int, attempt: int = 0) -> tuple[Rollout, Checkpoint | None]:
        """A rollout that records into the store, and the checkpoint it may go on from."""
        episode = self._new_episode(seed, attempt)
        rollout = self._opener(episode, _Recorder(self.store, episode.id, self.watcher))()
        return rollout, self.store.begin(episode)

    def episodes(self, seeds: Sequence[int], attempts: int) -> Iterator[Episode]:
        for seed, attempt in itertools.product(seeds, range(attempts)):
            if episode := self.store.find(self.run.id, seed, attempt):
                yield episode

    @functools.cached_property
    def _sample(self) -> Environment:
        return self.make_environment()

    def _new_episode(self, seed: int, attempt: int) -> Episode:
        run = self.run
        return Episode(
            id=f"{run.id}-{seed}-{attempt}",
            run=run.id,
            environment=run.environment,
            task=task_of(self._sample, Task(seed=seed, briefing=run.briefing)),
            attempt=attempt,
            agent=run.agent,
            budget=run.budget,
        )

    def _opener(self, episode: Episode, recorder: "_Recorder") -> Callable[[], Rollout]:
        settings = self.checkpoints, self.checkpoint_seconds, self.fit
        return functools.partial(_open, self.make_environment, episode, recorder, *settings)


def _open(
    make: EnvironmentFactory,
    episode: Episode,
    recorder: "_Recorder",
    with_checkpoints: bool,
    every_seconds: float | None,
    fit: Callable[[], Fittings] | None,
) -> Rollout:
    fork = make if episode.environment.kind == "project" else None
    checkpoints = Checkpoints(recorder, fork, every_seconds) if with_checkpoints else None
    return Rollout(make(), episode, recorder, checkpoints, fit() if fit else None)


async def _play(
    open_rollout: Callable[[], Rollout], make_agent: AgentFactory, checkpoint: Checkpoint | None
) -> None:
    await open_rollout().play(make_agent, checkpoint)


def _check_layers_fit(first: Episode) -> None:
    """A layer that names an unknown tool shows only at a reset, and would fail every episode."""
    if (error := first.error) and (error.stage, error.type) == ("reset", UsageError.__name__):
        raise UsageError(error.message)


@contextlib.contextmanager
def alone(store: Path, name: str, doing: str) -> Iterator[None]:
    (store / "locks").mkdir(exist_ok=True)
    with open(store / "locks" / name, "w") as lock:
        try:
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            raise UsageError(f"Another process is {doing}.") from None
        yield


def run_to_resume(store: WritableStore, wanted: Run) -> Run | None:
    """The latest run like `wanted`. Episodes played under other settings are never mixed in."""
    similar = [
        run
        for run in reversed(store.runs())
        if (run.environment.name, run.agent) == (wanted.environment.name, wanted.agent)
        and not _are_other_files(run.source, wanted.source)
        and (run.condition == wanted.condition or run.layers == wanted.layers)
    ]
    for run in similar:
        if _identity(run) == _identity(wanted):
            return run
    if not similar:
        return None
    had, asked = _identity(similar[0]), _identity(wanted)
    key = next(key for key in [*had, *asked] if had.get(key) != asked.get(key))
    raise UsageError(
        f"Cannot resume the run {similar[0].id}: its {key} was {had.get(key)!r}, not "
        f"{asked.get(key)!r}. Use the same settings, or leave out --resume to start a new run."
    )


def lasting(agent_settings: Mapping[str, JsonValue]) -> dict[str, JsonValue]:
    """Those that must stay the same when a run is resumed."""
    return {name: value for name, value in agent_settings.items() if name not in _FREE_SETTINGS}


def _are_other_files(first: str, second: str) -> bool:
    """Two folders may have one name. An environment that was moved is still the same."""
    return os.path.isfile(first) and os.path.isfile(second) and not os.path.samefile(first, second)


def _identity(run: Run) -> dict[str, object]:
    layers = digest_of(run.layers)[:8]
    return {
        "environment version": run.environment.version,
        "digest of layers": layers,
        "briefing": run.briefing,
        **run.environment_settings,
        **{f"budget of {name}": value for name, value in run.budget},
        **lasting(run.agent_settings),
    }


@dataclass
class _Recorder(Anchored):
    store: WritableStore
    id: str
    watcher: Watcher
    finished: Episode | None = None

    def step(self, step: Step) -> None:
        self.store.add_step(self.id, step)
        self.watcher.stepped(self.id, step)

    async def checkpoint(self, checkpoint: Checkpoint) -> int:
        return await self.store.add_checkpoint(self.id, checkpoint)

    def graded(self, number: int, grade: Grade) -> None:
        self.store.grade_checkpoint(number, grade)

    def finish(self, episode: Episode) -> None:
        self.store.finish(episode)
        self.finished = episode
        self.watcher.finished(episode)
