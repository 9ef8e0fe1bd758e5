"""What a `cmd:` agent's sandbox gets for one episode: its program, and a gateway to its model."""

import contextlib
import functools
from collections.abc import AsyncIterator, Callable, Sequence
from typing import TYPE_CHECKING

from tiltyard.agents.gateway import door
from tiltyard.core.errors import SandboxError, UsageError
from tiltyard.core.snapshot import Snapshot
from tiltyard.models.transcript import ModelCall
from tiltyard.sandbox.backends import Opener, opening_for_agents
from tiltyard.sandbox.config import Mount, SandboxConfig
from tiltyard.sandbox.protocol import Sandbox

if TYPE_CHECKING:
    from tiltyard.agents.gateway.gateway import Gateway


class OutOfTokens(Exception):
    """The program asked for more with its budget spent."""


class Fittings:
    def __init__(self, mounts: Sequence[Mount], gateway: "Gateway | None") -> None:
        self._mounts, self._gateway = tuple(mounts), gateway
        self._are_fitted = False

    @contextlib.asynccontextmanager
    async def installed(self) -> AsyncIterator[None]:
        """In each agent's sandbox that this task opens."""
        async with contextlib.AsyncExitStack() as stack:
            if self._gateway:
                self._mounts += (await stack.enter_async_context(self._gateway.opened()),)
            with opening_for_agents(lambda usual: functools.partial(self._open, usual)):
                yield

    def in_use(
        self, tokens_left: int | None, on_delay: Callable[[float], None]
    ) -> contextlib.AbstractAsyncContextManager[None]:
        """Around one step. See `Gateway.serving`."""
        if not self._are_fitted:
            raise UsageError(
                "A cmd: agent's model and mounts need a sandbox on this machine, opened with "
                "for_agent=True, and this environment has none."
            )
        gateway = self._gateway
        return gateway.serving(tokens_left, on_delay) if gateway else contextlib.nullcontext()

    @property
    def has_gateway(self) -> bool:
        return self._gateway is not None

    @property
    def outage(self) -> str | None:
        return self._gateway.outage if self._gateway else None

    @property
    def calls(self) -> tuple[ModelCall, ...]:
        """Those that have not been taken."""
        return self._gateway.calls if self._gateway else ()

    def take_calls(self) -> tuple[ModelCall, ...]:
        return self._gateway.take_calls() if self._gateway else ()

    async def _open(self, usual: Opener, config: SandboxConfig, files: Snapshot | None) -> Sandbox:
        fitted = config.model_copy(update={"mounts": (*config.mounts, *self._mounts)})
        sandbox = await usual(fitted, files)
        # Forks are made from this, and graders work in forks.
        sandbox.config = sandbox.config.model_copy(update={"mounts": config.mounts})
        try:
            if self._gateway and (tried := await sandbox.run(door.TRY)).exit_code:
                raise SandboxError(f"The sandbox cannot reach the gateway: {tried.stderr.strip()}")
        except BaseException:
            await sandbox.close()
            raise
        self._are_fitted = True
        return sandbox
