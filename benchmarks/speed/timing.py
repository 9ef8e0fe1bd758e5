"""Medians of work that takes turns, so that all of it meets the same noise."""

import statistics
import subprocess
import time
from collections.abc import Awaitable, Callable, Sequence

Work = Callable[[], Awaitable[object]]

BARE_BWRAP = ("bwrap", "--unshare-all", "--ro-bind", "/", "/", "/bin/true")


async def medians(rounds: int, *works: Work) -> list[float]:
    """In seconds. A first round warms up and is not counted."""
    taken: list[list[float]] = [[] for _ in works]
    for _ in range(rounds + 1):
        for work, seconds in zip(works, taken, strict=True):
            began = time.perf_counter()
            await work()
            seconds.append(time.perf_counter() - began)
    return [statistics.median(seconds[1:]) for seconds in taken]


def program(*argv: str) -> Work:
    async def run() -> None:
        subprocess.run(argv, check=True, stdout=subprocess.DEVNULL)

    return run


def require(is_so: object, otherwise: object) -> None:
    """Work that failed must not pass for work that was quick."""
    if not is_so:
        raise RuntimeError(f"The measured work failed: {otherwise}")


def on_cores(cores: Sequence[int]) -> list[str]:
    """What to put before a command. With no cores it runs on all."""
    return ["taskset", "--cpu-list", ",".join(map(str, cores))] if cores else []


bare_bwrap = program(*BARE_BWRAP)
