"""What the server holds open for its clients, each until it has been idle too long."""

import asyncio
import contextlib
import secrets
from collections.abc import Awaitable, Callable, Iterator
from contextvars import ContextVar
from dataclasses import dataclass
from typing import Protocol, TypeVar

from tiltyard.core.errors import NotFoundError
from tiltyard.server.wire import BusyError


class Closable(Protocol):
    async def close(self) -> None: ...


T = TypeVar("T", bound=Closable)

_reservation: ContextVar[contextlib.ExitStack | None] = ContextVar("reservation", default=None)


@dataclass
class _Lease:
    held: Closable
    idle_seconds: float
    users: int = 0
    timer: asyncio.TimerHandle | None = None


class Leases:
    def __init__(self, capacity: int) -> None:
        self._capacity = capacity
        self._leases: dict[str, _Lease] = {}
        self._opening = 0
        self._closing: set[asyncio.Task[None]] = set()

    async def add(self, open_one: Callable[[], Awaitable[T]], idle_seconds: float) -> str:
        with self.slot():
            held = await open_one()
        id = secrets.token_hex(16)
        self._leases[id] = _Lease(held, idle_seconds)
        self._start_timer(id)
        return id

    @contextlib.contextmanager
    def slot(self) -> Iterator[None]:
        """Count something short-lived against the capacity."""
        if reservation := _reservation.get():
            reservation.close()
        if len(self._leases) + self._opening >= self._capacity:
            raise BusyError(f"The server has {self._capacity} sessions open. Try again later.")
        self._opening += 1
        try:
            yield
        finally:
            self._opening -= 1

    @contextlib.contextmanager
    def reserved(self) -> Iterator[None]:
        """Hold a slot, which the next `slot` or `add` in this context takes over."""
        with contextlib.ExitStack() as reservation:
            reservation.enter_context(self.slot())
            token = _reservation.set(reservation)
            try:
                yield
            finally:
                _reservation.reset(token)

    @contextlib.contextmanager
    def use(self, id: str, kind: type[T]) -> Iterator[T]:
        """Nothing expires while it is in use."""
        lease = self._leases.get(id)
        if lease is None or not isinstance(lease.held, kind):
            raise NotFoundError(f"{id!r} is not open here. It was closed, or it expired.")
        if lease.timer:
            lease.timer.cancel()
        lease.users += 1
        try:
            yield lease.held
        finally:
            lease.users -= 1
            if not lease.users and id in self._leases:
                self._start_timer(id)

    async def remove(self, id: str, kind: type[Closable]) -> None:
        with self.use(id, kind):
            closing = self._expire(id)
        await asyncio.shield(closing)

    async def close(self) -> None:
        for id in list(self._leases):
            self._expire(id)
        await asyncio.gather(*self._closing, return_exceptions=True)

    def _start_timer(self, id: str) -> None:
        lease = self._leases[id]
        lease.timer = asyncio.get_running_loop().call_later(lease.idle_seconds, self._expire, id)

    def _expire(self, id: str) -> asyncio.Task[None]:
        lease = self._leases.pop(id)
        if lease.timer:
            lease.timer.cancel()
        closing = asyncio.create_task(lease.held.close())
        self._closing.add(closing)
        closing.add_done_callback(self._closing.discard)
        return closing
