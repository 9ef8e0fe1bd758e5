"""What a sandbox costs, beside the floor, in one run: python benchmarks/sandbox.py

Each figure is a median. Ours and the floor take turns, so that both meet the same noise.
"""

import asyncio
import statistics
import subprocess
import sys
import time
from collections.abc import Awaitable, Callable

import tiltyard

ROUNDS = 500
BARE_BWRAP = ["bwrap", "--unshare-all", "--ro-bind", "/", "/", "/bin/true"]
BARE_SHELL = ["/bin/sh", "-c", "true"]


async def compare(
    name: str, ours: Callable[[], Awaitable[None]], floor: list[str], target: float
) -> bool:
    our_times, floor_times = [], []
    for _ in range(ROUNDS):
        began = time.perf_counter()
        await ours()
        between = time.perf_counter()
        subprocess.run(floor, check=True)
        our_times.append(between - began)
        floor_times.append(time.perf_counter() - between)
    our_ms, floor_ms = (1000 * statistics.median(times) for times in (our_times, floor_times))
    ratio = our_ms / floor_ms
    print(f"{name:<32}{our_ms:>7.2f} ms{floor_ms:>7.2f} ms{ratio:>8.2f}{target:>8.0f}")
    return ratio <= target


async def run_true(sandbox: tiltyard.Sandbox) -> None:
    if (await sandbox.run("true")).exit_code:
        raise SystemExit("The command failed.")


async def open_run_close() -> None:
    async with tiltyard.open_sandbox(backend="bubblewrap") as sandbox:
        await run_true(sandbox)


async def main() -> int:
    print(f"{'':<32}{'ours':>10}{'floor':>10}{'ratio':>8}{'target':>8}")
    met = [await compare("open, one command, close", open_run_close, BARE_BWRAP, 3)]
    async with tiltyard.open_sandbox(backend="bubblewrap") as sandbox:
        name = "a command in an open sandbox"
        met.append(await compare(name, lambda: run_true(sandbox), BARE_SHELL, 2))
    return 0 if all(met) else 1


if __name__ == "__main__":
    sys.exit(asyncio.run(main()))
