"""Open games, spread over a few worker processes that outlast the episodes."""

import asyncio
import concurrent.futures
import contextlib
import functools
import json
import os
import queue
import signal
import subprocess
import sys
import tempfile
import threading
import weakref
from pathlib import Path
from typing import Any, NamedTuple

from tiltyard import InfrastructureError, UsageError

_MOST_WORKERS = 16
_GAMES_IN_A_LIFE = 200  # A worker grows a little with each game.
_lock = threading.Lock()
_Reply = concurrent.futures.Future[dict[str, Any]]


class Turn(NamedTuple):
    """What the game said, and the commands that it now admits."""

    text: str
    commands: list[str]
    won: bool


class Game:
    """One game, from `start` until it is closed or forgotten."""

    def __init__(self, file: Path) -> None:
        self._file = file
        self._worker, self._number = _seat()
        self.close = weakref.finalize(self, self._worker.leave, self._number)
        self.close.atexit = False  # A worker ends when its input does.

    async def start(self) -> tuple[Turn, list[str]]:
        """The opening, and the templates of the game's commands."""
        reply = await self._ask("open", str(self._file))
        if "malformed" in reply:
            raise UsageError(f"{self._file} is not a game that loads. {reply['malformed']}")
        return Turn(*reply["turn"]), reply["forms"]

    async def step(self, command: str) -> Turn:
        return Turn(*(await self._ask("step", command))["turn"])

    async def plan(self) -> list[str]:
        """The planner's way to win from here. It is empty if there is none."""
        return list((await self._ask("plan"))["plan"])

    async def _ask(self, verb: str, argument: str = "") -> dict[str, Any]:
        if not self.close.alive:  # Its worker may have gone, and would never answer.
            raise UsageError("The game has been closed.")
        reply = await asyncio.wrap_future(self._worker.send(verb, self._number, argument))
        if "error" in reply:
            raise InfrastructureError(f"ALFWorld's engine failed on {self._file}. {reply['error']}")
        return reply


class _Worker:
    """One thread does all the talking, so a cancelled call cannot mix up the replies."""

    def __init__(self) -> None:
        self.games: set[int] = set()
        self.seated = 0
        self._log = tempfile.TemporaryFile()  # noqa: SIM115
        # Unlike an executor, this queue may be used by a finalizer, at any moment.
        self._calls: queue.SimpleQueue[tuple[object, _Reply] | None] = queue.SimpleQueue()
        self._process = subprocess.Popen(
            [sys.executable, "-P", Path(__file__).with_name("worker.py")],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=self._log,
            # The engine walks through sets, whose order must not differ between runs.
            env={**os.environ, "PYTHONHASHSEED": "0", "OPENBLAS_NUM_THREADS": "1"},
            start_new_session=True,
        )
        threading.Thread(target=self._talk, name="alfworld", daemon=True).start()

    @property
    def takes_games(self) -> bool:
        return self.seated < _GAMES_IN_A_LIFE and self._process.poll() is None

    def send(self, *request: object) -> _Reply:
        self._calls.put((request, reply := _Reply()))
        return reply

    def leave(self, game: int) -> None:
        self.games.discard(game)
        self.send("close", game, "")
        self.stop_if_done()

    def stop_if_done(self) -> None:
        if not self.takes_games and not self.games:
            self._calls.put(None)

    def _talk(self) -> None:
        while call := self._calls.get():
            request, reply = call
            if reply.set_running_or_notify_cancel():
                try:
                    reply.set_result(self._exchange(request))
                except Exception as error:
                    reply.set_exception(error)
        self._process.communicate()
        self._log.close()

    def _exchange(self, request: object) -> dict[str, Any]:
        process = self._process
        assert process.stdin and process.stdout
        with contextlib.suppress(OSError):
            process.stdin.write(json.dumps(request).encode() + b"\n")
            process.stdin.flush()
        if (line := process.stdout.readline()).endswith(b"\n"):
            return dict(json.loads(line))
        if (status := process.wait()) == -signal.SIGPROF:
            return {"error": "Its process took too long over one call."}
        self._log.seek(0)
        last = self._log.read()[-500:].decode(errors="replace").strip()
        return {"error": f"Its process ended with status {status}. {last}".strip()}


@functools.cache
def _workers(pid: int) -> list[_Worker]:
    """A forked process must not talk to its parent's."""
    return []


def _seat() -> tuple[_Worker, int]:
    with _lock:
        workers = _workers(os.getpid())
        for spent in [worker for worker in workers if not worker.takes_games]:
            workers.remove(spent)
            spent.stop_if_done()
        if len(workers) < min(_cores(), _MOST_WORKERS) and all(w.games for w in workers):
            workers.append(_Worker())
        worker = min(workers, key=lambda worker: len(worker.games))
        worker.games.add(number := worker.seated)
        worker.seated += 1
        return worker, number


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1
