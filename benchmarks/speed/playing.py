"""Plays stored episodes of the trivial task, as `tiltyard run` does."""

import contextlib
import itertools
import subprocess
import sys
import tempfile
from collections.abc import Awaitable, Callable, Iterable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import tiltyard
from benchmarks.speed.peers import TRIVIAL
from benchmarks.speed.timing import on_cores, require
from tiltyard.lookup import Recipe
from tiltyard.runs.runner import Runner
from tiltyard.runs.store import WritableStore

PROJECT = str(TRIVIAL / "project.py")
ANSWER = "echo done > answer"

_AT_ONCE = 8
# It tells its own peak, since the one that `wait4` gives is never below its parent's.
_COMMAND = """
import atexit, pathlib, tiltyard.cli.main
atexit.register(lambda: print(pathlib.Path("/proc/self/status").read_text()))
tiltyard.cli.main.main()
"""


class Typist:
    """Runs the commands, and submits."""

    def __init__(self, commands: Iterable[str] = (ANSWER,)) -> None:
        self._actions = (tiltyard.Action(name="bash", arguments={"command": c}) for c in commands)

    async def act(self, observation: tiltyard.Observation) -> tiltyard.Action:
        require(not observation.is_error, observation.text)
        return next(self._actions, tiltyard.Action(name="submit"))


@contextlib.contextmanager
def player(env: str) -> Iterator[Callable[..., Awaitable[tiltyard.Episode]]]:
    """A function that plays one episode of the given commands on seed 0, into a new store."""
    recipe, attempts = Recipe(env=env), itertools.count()
    with tempfile.TemporaryDirectory() as folder, WritableStore(folder) as store:
        run = recipe.run("typist", {}, tiltyard.Budget(steps=None))
        store.add_run(run)
        runner = Runner(store, run, recipe.factory())

        async def play(*commands: str) -> tiltyard.Episode:
            rollout, _ = runner.open(0, next(attempts))
            episode = await rollout.play(lambda _: Typist(commands))
            require(episode.steps == len(commands) + 1 and episode.grade, episode)
            require(env != PROJECT or episode.reward == 1, episode)
            return episode

        yield play


class Measured(NamedTuple):
    """`seconds` is that of one episode, without the command's start-up."""

    seconds: float
    peak_bytes: int


def run_command(
    env: str, agent: str, episodes: int, cores: Sequence[int] = (), workers: int = 1
) -> Measured:
    """`tiltyard run`, on all cores or on those given."""
    with tempfile.TemporaryDirectory() as folder, tempfile.TemporaryFile() as said:
        argv = [*on_cores(cores), sys.executable, "-c", _COMMAND, "run", env, "--agent", agent]
        argv += [
            "--seeds",
            f"1-{episodes}",
            "--concurrency",
            str(_AT_ONCE),
            "--out",
            folder,
            "--json",
        ]
        argv += ["--workers", str(workers)]
        done = subprocess.run(argv, stdout=said, stderr=said, cwd=Path(__file__).parents[2])
        said.seek(0)
        text = said.read().decode()
        require(not done.returncode, text[:2000])
        with tiltyard.Store(folder) as store:
            reward = 0 if agent == "empty" else 1
            began = sorted(each.started_at for each in store.episodes() if each.reward == reward)
    require(len(began) == episodes, f"{len(began)} of {episodes} episodes earned {reward}.")
    peak_kb = int(text.rpartition("VmHWM:")[2].split()[0])
    warm = began[_AT_ONCE : 1 - _AT_ONCE]  # whole batches, since episodes tend to start together
    return Measured((warm[-1] - warm[0]).total_seconds() / (len(warm) - 1), 1024 * peak_kb)
