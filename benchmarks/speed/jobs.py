"""The reset of each whole job in the catalog. The slowest is what counts."""

import statistics
import sys
import time
from collections.abc import AsyncIterator

import tiltyard
from benchmarks.speed.table import Line, spell
from tiltyard.core.registry import registered
from tiltyard.jobs.environment import JobEnvironment

_SEEDS = (1, 2, 3)


async def reset() -> AsyncIterator[Line]:
    new, seen = {}, {}
    for name, entry in registered().items():
        if entry.module.startswith("tiltyard.catalog.") and _is_whole_job(name):
            await _reset(name, 0)  # A process imports the writers of files once.
            new[name] = statistics.median([await _reset(name, seed) for seed in _SEEDS])
            seen[name] = statistics.median([await _reset(name, seed) for seed in _SEEDS * 3])
            print(f"  {name}: {spell(new[name])}, and {spell(seen[name])}", file=sys.stderr)
    for seed, taken, most in (("a new seed", new, 1), ("a seed seen before", seen, 0.05)):
        worst, second = sorted(taken, key=taken.__getitem__, reverse=True)[:2]
        yield Line(
            f"Reset the slowest of {len(taken)} jobs on {seed}: `{worst}`",
            spell(taken[worst]),
            f"next, `{second}`: {spell(taken[second])}",
            target=f"at most {spell(most)}",
            held=taken[worst] <= most,
        )


def _is_whole_job(name: str) -> bool:
    environment = tiltyard.make(name)
    return isinstance(environment, JobEnvironment) and not environment.job.tools_only


async def _reset(name: str, seed: int) -> float:
    environment = tiltyard.make(name)
    try:
        began = time.perf_counter()
        await environment.reset(seed)
        return time.perf_counter() - began
    finally:
        await environment.close()
