"""The one event loop on which a process hosts its episodes for other frameworks.

A sandbox and a store belong to one loop. Frameworks call from pools of threads, from loops of
their own, and from a new loop for every task.
"""

import asyncio
import concurrent.futures
import os
import threading
from collections.abc import Coroutine
from typing import Any, TypeVar

T = TypeVar("T")

_loops: dict[int, asyncio.AbstractEventLoop] = {}  # by process, as a fork has no threads


def start(work: Coroutine[Any, Any, T]) -> concurrent.futures.Future[T]:
    return asyncio.run_coroutine_threadsafe(work, _loop())


def wait(work: Coroutine[Any, Any, T]) -> T:
    """Blocks this thread, whether or not it runs a loop of its own."""
    future = start(work)
    try:
        return future.result()
    finally:
        future.cancel()


async def on_host(work: Coroutine[Any, Any, T]) -> T:
    if asyncio.get_running_loop() is _loop():
        return await work
    return await asyncio.wrap_future(start(work))


def _loop() -> asyncio.AbstractEventLoop:
    if loop := _loops.get(pid := os.getpid()):
        return loop
    new = asyncio.new_event_loop()
    if (loop := _loops.setdefault(pid, new)) is new:
        threading.Thread(target=new.run_forever, name="tiltyard-host", daemon=True).start()
    else:
        new.close()
    return loop
