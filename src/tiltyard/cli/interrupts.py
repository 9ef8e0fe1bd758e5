"""Ctrl-C, in the commands that can be resumed."""

import contextlib
import itertools
import os
import signal
from collections.abc import Awaitable, Iterator
from types import FrameType
from typing import TypeVar

from tiltyard.cli.output import note

T = TypeVar("T")

_SHOW_CURSOR = b"\x1b[?25h"  # which a progress bar hides


@contextlib.contextmanager
def resumable() -> Iterator[None]:
    try:
        yield
    except KeyboardInterrupt:
        note("Interrupted. To go on, run the same command with --resume.")
        raise


def run_resumably(work: Awaitable[T]) -> T:
    """The first Ctrl-C cancels the work. The second is a kill, which every store survives, where
    asyncio would raise an exception in the middle of the clearing up."""
    import asyncio

    async def main() -> T:
        if not callable(cancel := signal.getsignal(signal.SIGINT)):
            return await work
        # One handler that counts, since the second press may come while the first is handled.
        presses = itertools.count()
        signal.signal(signal.SIGINT, lambda *got: (_die if next(presses) else cancel)(*got))
        try:
            return await work
        finally:
            if not next(presses):
                signal.signal(signal.SIGINT, cancel)

    with resumable():
        return asyncio.run(main())


def _die(number: int, _: FrameType | None) -> None:
    if os.isatty(2):
        os.write(2, _SHOW_CURSOR)
    signal.signal(number, signal.SIG_DFL)
    signal.raise_signal(number)
