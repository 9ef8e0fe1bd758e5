"""The client's blocking twin, for scripts and for notebooks, whose own loop is already running."""

import asyncio
import functools
import os
import threading
from collections.abc import Coroutine
from typing import Any, Self, TypeVar

from tiltyard.projects.report import Report
from tiltyard.server.client import Client, Session, connect, connect_session
from tiltyard.server.wire import DEFAULT_SESSION_SECONDS

T = TypeVar("T")


class _Blocking:
    def __init__(self, twin: Client | Session) -> None:
        self._twin = twin

    def test(self, name: str = "", **arguments: object) -> Any:
        return _wait(self._twin.test(name, **arguments))

    def report(self, name: str = "", **arguments: object) -> Report:
        return _wait(self._twin.report(name, **arguments))

    def close(self) -> None:
        _wait(self._twin.close())

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


class SyncSession(_Blocking):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.session_id, self.timeout_seconds = session.session_id, session.timeout_seconds


class SyncClient(_Blocking):
    def __init__(self, client: Client) -> None:
        super().__init__(client)
        self._client = client
        self.schema, self.tests, self.has_setup = client.schema, client.tests, client.has_setup

    def session(
        self, timeout_seconds: float = DEFAULT_SESSION_SECONDS, **arguments: object
    ) -> SyncSession:
        return SyncSession(_wait(self._client.session(timeout_seconds, **arguments)))


def connect_sync(
    url: str, timeout_seconds: float | None = None, *, token: str | None = None
) -> SyncClient:
    """`connect`, without `await`."""
    return SyncClient(_wait(connect(url, timeout_seconds, token=token)))


def connect_session_sync(url: str, **arguments: Any) -> SyncSession:
    """`connect_session`, without `await`."""
    return SyncSession(_wait(connect_session(url, **arguments)))


def _wait(work: Coroutine[Any, Any, T]) -> T:
    future = asyncio.run_coroutine_threadsafe(work, _loop(os.getpid()))
    try:
        return future.result()
    finally:
        future.cancel()


@functools.cache
def _loop(pid: int) -> asyncio.AbstractEventLoop:
    loop = asyncio.new_event_loop()
    threading.Thread(target=loop.run_forever, name="tiltyard-client", daemon=True).start()
    return loop
