"""An environment on a server, as an `Environment`."""

import contextlib
import functools
import json
from typing import TypeVar

from tiltyard.core.environment import EnvironmentFactory, Spec
from tiltyard.core.errors import InfrastructureError, NotFoundError, UsageError
from tiltyard.core.grade import Grade
from tiltyard.core.interaction import Action, Observation, Task, Text, ToolSpec
from tiltyard.core.snapshot import Snapshot
from tiltyard.core.value import Value
from tiltyard.projects.archive import TooLargeError
from tiltyard.server.connection import Connection, get_now
from tiltyard.server.wire import Description, OpenedEpisode, Opening

V = TypeVar("V", bound=Value)


def remote_factory(url: str) -> EnvironmentFactory:
    description = Description.model_validate_json(
        get_now(url, "/environment").content, extra="ignore"
    )
    # The reference stays on the server.
    spec = description.spec.model_copy(update={"reference": "none"})
    return functools.partial(RemoteEnvironment, url, spec)


class RemoteEnvironment:
    def __init__(self, url: str, spec: Spec) -> None:
        self.spec = spec
        self._url = url
        self._open: tuple[Connection, str] | None = None
        self._tools: tuple[ToolSpec, ...] = ()

    async def reset(self, task: Task | int) -> Observation:
        return await self._begin(Opening(task=task))

    async def restore(self, snapshot: Snapshot) -> Observation:
        return await self._begin(Opening(snapshot=snapshot))

    async def step(self, action: Action) -> Observation:
        try:
            observation = await self._ask(Observation, "POST", "step", action)
        except TooLargeError as error:  # the agent's doing, so it must not void the episode
            told = Text(text=f"Error: {error}")
            return Observation(parts=(told,), tools=self._tools, is_error=True)
        self._tools = observation.tools
        return observation

    async def grade(self) -> Grade:
        return await self._ask(Grade, "POST", "grade")

    async def snapshot(self) -> Snapshot:
        return await self._ask(Snapshot, "GET", "snapshot")

    async def close(self) -> None:
        if self._open:
            (connection, id), self._open = self._open, None
            async with contextlib.AsyncExitStack() as stack:
                stack.push_async_callback(connection.close)
                with contextlib.suppress(NotFoundError, InfrastructureError):  # it will expire
                    await connection.request("DELETE", f"/episodes/{id}")

    async def _begin(self, opening: Opening) -> Observation:
        await self.close()
        connection = Connection(self._url)
        try:
            opened = await _exchange(connection, OpenedEpisode, "POST", "/episodes", opening)
        except BaseException:
            await connection.close()
            raise
        self._open, self._tools = (connection, opened.id), opened.observation.tools
        return opened.observation

    async def _ask(self, kind: type[V], method: str, verb: str, body: Value | None = None) -> V:
        if self._open is None:
            raise UsageError("No episode is open. Call reset first.")
        connection, id = self._open
        try:
            return await _exchange(connection, kind, method, f"/episodes/{id}/{verb}", body)
        except NotFoundError as error:
            raise InfrastructureError(f"The server has lost the episode: {error}") from error


async def _exchange(
    connection: Connection, kind: type[V], method: str, path: str, body: Value | None
) -> V:
    # pydantic cannot write half of a surrogate pair, which an agent's arguments may hold.
    content = (
        json.dumps(dict(body)) if isinstance(body, Action) else body and body.model_dump_json()
    )
    headers = {"Content-Type": "application/json"}
    response = await connection.request(method, path, content=content, headers=headers)
    return kind.model_validate_json(response.content, extra="ignore")
