"""Tests submissions on a server."""

import asyncio
import contextlib
from collections.abc import Mapping
from typing import Any, Self
from urllib.parse import quote

from pydantic_core import to_json

from tiltyard.core.errors import NotFoundError, SetupError, UsageError
from tiltyard.projects.archive import pack
from tiltyard.projects.documents import Documents
from tiltyard.projects.report import Report
from tiltyard.server.connection import Connection
from tiltyard.server.wire import DEFAULT_SESSION_SECONDS


class Client:
    """A project's server. Keyword arguments are parameters, and at most one is `Documents`."""

    def __init__(self, connection: Connection, schema: dict[str, Any]) -> None:
        self._connection = connection
        self.schema = schema

    @property
    def tests(self) -> list[str]:
        return list(self.schema["tests"])

    @property
    def has_setup(self) -> bool:
        return bool(self.schema["capabilities"]["requires_session"])

    async def test(self, name: str = "", **arguments: object) -> Any:
        """Test a submission once. One test gives its value; a suite, its values by path."""
        report = await self.report(name, **arguments)
        if report.setup_error is not None:
            raise SetupError(report.setup_error)
        return report.value

    async def report(self, name: str = "", **arguments: object) -> Report:
        """Like `test`, with the reward, the milestones and each failure's message."""
        return await _report(self._connection, "", name, arguments)

    async def session(
        self, timeout_seconds: float = DEFAULT_SESSION_SECONDS, **arguments: object
    ) -> "Session":
        """Set a submission up, or raise `SetupError`. The session expires when left idle."""
        form = await _form(arguments)
        form["data"]["timeout"] = str(timeout_seconds)
        opened = (await self._connection.request("POST", "/session", **form)).json()
        return Session(self._connection, opened["session_id"], opened["timeout"])

    async def close(self) -> None:
        await self._connection.close()

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.close()


class Session:
    """One submission, set up on the server."""

    def __init__(self, connection: Connection, session_id: str, timeout_seconds: float) -> None:
        self._connection = connection
        self.session_id, self.timeout_seconds = session_id, timeout_seconds
        self._exits = contextlib.AsyncExitStack()
        self._is_open = True

    async def test(self, name: str = "", **params: object) -> Any:
        """One test gives its value; a suite, its values by path."""
        return (await self.report(name, **params)).value

    async def report(self, name: str = "", **params: object) -> Report:
        """Like `test`, with the reward, the milestones and each failure's message."""
        if not self._is_open:
            raise UsageError("The session is closed.")
        if any(isinstance(value, Documents) for value in params.values()):
            raise UsageError("A session has its submission already. Open another for a new one.")
        return await _report(self._connection, f"/session/{self.session_id}", name, params)

    async def close(self) -> None:
        async with self._exits:
            if self._is_open:
                self._is_open = False
                with contextlib.suppress(NotFoundError):
                    await self._connection.request("DELETE", f"/session/{self.session_id}")

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.close()


async def connect(
    url: str, timeout_seconds: float | None = None, *, token: str | None = None
) -> Client:
    """Connect to `tiltyard serve`. The token is by default `TILTYARD_TOKEN`."""
    connection = Connection(url, token, timeout_seconds)
    try:
        return Client(connection, (await connection.request("GET", "/schema")).json())
    except BaseException as error:
        await connection.close()
        if isinstance(error, NotFoundError):
            raise UsageError(f"{url} serves no project. Use tiltyard.make({url!r}).") from None
        raise


async def connect_session(
    url: str,
    *,
    connect_timeout_seconds: float | None = None,
    session_timeout_seconds: float = DEFAULT_SESSION_SECONDS,
    token: str | None = None,
    **arguments: object,
) -> Session:
    """Connect and open a session, as in `connect_session(url, submission=Documents(path))`."""
    client = await connect(url, connect_timeout_seconds, token=token)
    try:
        session = await client.session(session_timeout_seconds, **arguments)
    except BaseException:
        await client.close()
        raise
    session._exits.push_async_callback(client.close)
    return session


async def _report(
    connection: Connection, prefix: str, name: str, arguments: Mapping[str, object]
) -> Report:
    if {".", ".."} & set(name.split("/")):
        raise UsageError(f"{name!r} is not a test's path.")
    path = f"{prefix}/test/{quote(name)}".rstrip("/")
    form = await _form(arguments)
    response = await connection.request("POST", path, params={"report": "true"}, **form)
    return Report.model_validate_json(response.content, extra="ignore")


async def _form(arguments: Mapping[str, object]) -> dict[str, Any]:
    uploads = {name: value for name, value in arguments.items() if isinstance(value, Documents)}
    if len(uploads) > 1:
        raise UsageError(f"Only one argument may be Documents, not {' and '.join(uploads)}.")
    params = {name: value for name, value in arguments.items() if name not in uploads}
    form: dict[str, Any] = {"data": {"params": to_json(params, fallback=str).decode()}}
    if uploads:
        (documents,) = uploads.values()
        archive = await asyncio.to_thread(lambda: pack(documents.files()))
        form["files"] = {"file": ("submission.tar.gz", archive, "application/gzip")}
    return form
