"""A command's workers: started, checked, shared out, and replaced when they are lost."""

import asyncio
import contextlib
import logging
import pickle
from collections.abc import AsyncIterator, Callable
from typing import Any, TypeVar

import ray
from ray import cloudpickle

from tiltyard.cluster import actor
from tiltyard.cluster.line import Line
from tiltyard.cluster.worker import Orders
from tiltyard.core.errors import InfrastructureError, UsageError
from tiltyard.runs.executors import Executor, Work, WorkerLostError

T = TypeVar("T")

_PATIENCE_SECONDS = 120
_STRAGGLER_SECONDS = 20
_TRIES = 3
_STOP_SECONDS = 40

_log = logging.getLogger("tiltyard")


class Pool(Executor):
    """Each worker takes a CPU, and plays up to `places` episodes at once."""

    def __init__(
        self, orders: Orders, archive: bytes, places: int, new_line: Callable[[], Line]
    ) -> None:
        cloudpickle.register_pickle_by_value(actor)
        # With task events, the head would keep a record of each batch of messages.
        options = {"num_cpus": 1, "scheduling_strategy": "SPREAD", "enable_task_events": False}
        self._kind = ray.remote(**options)(actor.TiltyardWorker)
        self._orders, self._archive = pickle.dumps(orders), ray.put(archive)
        self._edition, self._places, self._new_line = actor.edition(), places, new_line
        self._loads: dict[Line, int] = {}
        self._changed, self._last_try = asyncio.Condition(), asyncio.Lock()
        self._fault: Exception | None = None

    @contextlib.asynccontextmanager
    async def running(self, size: int, at_first: int) -> AsyncIterator[None]:
        """Waits for `at_first` workers, so that an unfit node is named before any episode."""
        keepers = [asyncio.create_task(self._keep_a_worker()) for _ in range(size)]
        try:
            await self._until(lambda: bool(self._loads))
            await self._until(lambda: len(self._loads) >= at_first, _STRAGGLER_SECONDS)
            yield
        finally:
            for keeper in keepers:
                keeper.cancel()
            await asyncio.wait(keepers)

    async def execute(self, prepare: Callable[[], Work[T]]) -> T:
        for _ in range(_TRIES - 1):
            with contextlib.suppress(WorkerLostError):
                return await self._try(prepare)
        # One at a time, or an episode that kills its worker takes the same neighbours each time.
        async with self._last_try:
            try:
                return await self._try(prepare)
            except WorkerLostError as error:
                raise WorkerLostError(f"Its worker was lost {_TRIES} times. {error}") from None

    async def _try(self, prepare: Callable[[], Work[T]]) -> T:
        loads = self._loads
        while min(loads.values(), default=self._places) >= self._places or self._fault:
            await self._until(lambda: any(load < self._places for load in loads.values()))
        line = min(loads, key=loads.__getitem__)
        loads[line] += 1
        try:
            return await line.call(prepare())
        finally:
            if line in loads:
                loads[line] -= 1
                async with self._changed:
                    self._changed.notify()

    async def _until(self, holds: Callable[[], bool], seconds: float = _PATIENCE_SECONDS) -> None:
        """Gives up waiting after a while, and raises if there is then no worker."""
        async with self._changed:
            had_none = not self._loads
            with contextlib.suppress(TimeoutError):
                async with asyncio.timeout(seconds):
                    await self._changed.wait_for(
                        lambda: self._fault or holds() or not (self._loads or had_none)
                    )
        if self._fault:
            raise self._fault
        if had_none and not self._loads:
            raise InfrastructureError(
                f"The cluster had no CPU for a worker in {seconds:g} s. See `ray status`."
            )

    async def _keep_a_worker(self) -> None:
        try:
            failures = 0
            while True:
                try:
                    await self._use(self._kind.remote())
                    failures = 0
                except ray.exceptions.RayError as error:
                    if (failures := failures + 1) == _TRIES:
                        raise InfrastructureError(f"No worker would start: {error}") from None
        except Exception as error:
            self._fault = error
            await self._announce()

    async def _use(self, worker: Any) -> None:
        """Until it is lost."""
        line, has_started = self._new_line(), False
        why = WorkerLostError("The command is ending.")
        try:
            node, edition = await worker.identify.remote()
            if edition != self._edition:
                raise UsageError(
                    f"The node {node} has {f'Tiltyard {edition}' if edition else 'no Tiltyard'}, "
                    f"and this machine has {self._edition}. Install the same on every node."
                )
            has_started = True
            if fault := await worker.start.remote(self._orders, [self._archive]):
                raise UsageError(f"The node {node} cannot play the episodes. {fault}")
            self._loads[line] = 0
            await self._announce()
            lost = await _carry(line, worker)
            why = WorkerLostError(f"On {node}: {' '.join(str(lost).split()):.600}")
            _log.warning("A worker on %s was lost. Episodes to go on: %d.", node, self._loads[line])
            has_started = False
        finally:
            self._loads.pop(line, None)
            await line.break_off(why)
            await self._announce()
            if has_started:
                with contextlib.suppress(ray.exceptions.RayError, TimeoutError):
                    await asyncio.wait_for(worker.stop.remote(), _STOP_SECONDS)
            ray.kill(worker)

    async def _announce(self) -> None:
        async with self._changed:
            self._changed.notify_all()


async def _carry(line: Line, worker: Any) -> BaseException:
    """One batch at a time each way keeps the order. Gives the error that ends it."""

    async def there() -> None:
        while True:
            await worker.give.remote(await line.take())

    async def back() -> None:
        while True:
            line.receive(await worker.take.remote())

    try:
        async with asyncio.TaskGroup() as group:
            group.create_task(there())
            group.create_task(back())
    except ExceptionGroup as errors:
        return errors.exceptions[0]
    raise AssertionError("Neither ends by itself.")
