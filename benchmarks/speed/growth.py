"""Ten times the steps, files or episodes. Each episode is graded and stored."""

import functools
from collections.abc import AsyncIterator

from benchmarks.speed.episodes import TYPIST
from benchmarks.speed.playing import ANSWER, PROJECT, player, run_command
from benchmarks.speed.table import Line, times
from benchmarks.speed.timing import medians

_MOST = 12
_MIB = 1 << 20


async def growth() -> AsyncIterator[Line]:
    def steps(count: int) -> list[str]:
        return [ANSWER, *(f"echo {number}" for number in range(count - 1))]

    def files(count: int) -> list[str]:
        """Each is new to the store."""
        fill = f"for n in $(seq {count - 1}); do printf %2048s $now$n > $n; done"
        return [f"{ANSWER}; now=$(date +%s%N); {fill}"]

    for env, unit, commands, few in (
        (PROJECT, "steps of a project", steps, 100),
        ("hospital-ward", "steps of a job", steps, 40),
        (PROJECT, "files", files, 500),
    ):
        with player(env) as play:
            works = (functools.partial(play, *commands(count)) for count in (few, 10 * few))
            small, large = await medians(3, *works)
        yield times(f"{10 * few:,} {unit}", large, f"{few}", small, _MOST)
    small, large = (count * run_command(PROJECT, TYPIST, count).seconds for count in (80, 800))
    yield times("800 episodes", large, "80", small, _MOST)


async def memory() -> AsyncIterator[Line]:
    """On a game without a sandbox, since a leak needs many episodes to show."""
    small, large = (run_command("toy24", "reference", n).peak_bytes / _MIB for n in (500, 5000))
    yield Line(
        "The runner's peak memory in 5,000 episodes",
        f"{large:.1f} MiB",
        f"500: {small:.1f} MiB",
        f"{large / small:.2f} times",
        "at most 1.05",
        large / small <= 1.05,
    )
