"""python -m benchmarks.speed [--only ROW ...]

Prints a Markdown table. The exit status is 1 if a target was missed or could not be measured.
"""

import argparse
import asyncio
import os
import platform
import sys
import time
from collections.abc import Iterable

from benchmarks.speed import episodes, growth, jobs, sandboxes, sessions, start_up
from benchmarks.speed.peers import PeerError
from benchmarks.speed.table import Line, markdown

# The kernel takes a while to clear a thousand sandboxes away, so they come last.
ROWS = {
    row.__name__: row
    for row in (
        *(episodes.episode, sessions.session, sandboxes.sandbox, sandboxes.fork, jobs.reset),
        *(episodes.cores, growth.growth, growth.memory, start_up.start, sandboxes.idle),
    )
}


async def measure(names: Iterable[str]) -> list[Line]:
    lines = []
    for name in names:
        began = time.monotonic()
        try:
            async for line in ROWS[name]():
                lines.append(line)
        except PeerError as error:
            print(f"A peer cannot be run: {error}", file=sys.stderr)
            lines.append(Line(f"`{name}`, beside its peers"))
        print(f"{name} took {time.monotonic() - began:.0f} s", file=sys.stderr)
    return lines


def main() -> int:
    parser = argparse.ArgumentParser(usage=__doc__)
    parser.add_argument("--only", nargs="+", action="extend", choices=ROWS, help="Just these rows.")
    names = parser.parse_args().only or ROWS
    os.environ["TILTYARD_SANDBOX"] = "bubblewrap"
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # or every start would compile
    load = os.getloadavg()[0]
    lines = asyncio.run(measure(names))
    print(markdown(lines))
    print(
        f"\nOn {len(os.sched_getaffinity(0))} cores of {platform.machine()}, Linux "
        f"{platform.release().partition('-')[0]}, Python {platform.python_version()}, as "
        f"{'an ordinary user' if os.geteuid() else 'root'}. The load at the start was {load:.1f}."
    )
    return int(any(line.held is False or not line.ours for line in lines))


if __name__ == "__main__":
    sys.exit(main())
