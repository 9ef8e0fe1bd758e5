"""Awaits a call that may block for ever, such as a user's agent or a prompt."""

import asyncio
import concurrent.futures
import threading
from collections.abc import Callable
from typing import TypeVar

T = TypeVar("T")


async def on_own_thread(call: Callable[[], T]) -> T:
    """Unlike `asyncio.to_thread`, this holds up neither the shared pool nor the exit."""
    outcome: concurrent.futures.Future[T] = concurrent.futures.Future()
    outcome.set_running_or_notify_cancel()

    def work() -> None:
        try:
            outcome.set_result(call())
        except StopIteration:  # a future cannot carry it
            outcome.set_exception(RuntimeError("an iterator ran out (StopIteration)"))
        except BaseException as error:
            outcome.set_exception(error)

    threading.Thread(target=work, daemon=True).start()
    return await asyncio.wrap_future(outcome)
