"""A wait for the store's lock stops every episode of the thread, and none is charged for it."""

import contextlib
import threading
import time
import weakref
from collections.abc import Iterator
from typing import Protocol

_NOTICED_SECONDS = 0.05


class Clocked(Protocol):
    def excuse(self, seconds: float) -> None: ...


class _Here(threading.local):
    def __init__(self) -> None:
        self.clocked: weakref.WeakSet[Clocked] = weakref.WeakSet()


_here = _Here()


def spare_stalls(clocked: Clocked) -> None:
    _here.clocked.add(clocked)


@contextlib.contextmanager
def stalling() -> Iterator[None]:
    began = time.monotonic()
    try:
        yield
    finally:
        if (seconds := time.monotonic() - began) > _NOTICED_SECONDS:
            for clocked in list(_here.clocked):
                clocked.excuse(seconds)
