"""Tells a real interruption from code that merely raised something other than an `Exception`."""

import asyncio


def is_interruption(error: BaseException) -> bool:
    """False for `SystemExit`, `pytest.fail`, or the cancellation of some other task."""
    if isinstance(error, asyncio.CancelledError):
        task = asyncio.current_task()
        return task is None or task.cancelling() > 0
    return isinstance(error, KeyboardInterrupt | GeneratorExit)
