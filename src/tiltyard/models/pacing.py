"""One rate limit for each model, shared by every role and episode of this process."""

import asyncio
import functools
import math
import time
from collections.abc import Callable, Sequence

from tiltyard.core.interaction import ToolSpec
from tiltyard.models.chat import Delay, Message, Reply
from tiltyard.models.config import ModelConfig
from tiltyard.models.retries import Endpoint, RetryingModel

_OnDelay = Callable[[Delay], None] | None


class Turn(Delay):
    """A wait for the rate limit. Nothing has failed, and the request leaves when it is over."""


class _Pace:
    """Spaces requests evenly, since providers enforce a minute's limit over seconds."""

    def __init__(self) -> None:
        self.per_minute = math.inf
        self._booked = self._sent = -math.inf

    def book(self) -> float:
        """The seconds until the next free turn."""
        now = time.monotonic()
        self._booked = max(now, self._booked + 60 / self.per_minute)
        return self._booked - now

    async def wait(self, seconds: float) -> None:
        # After a stall of this process, several turns fall due at once.
        while (seconds := max(seconds, self._sent + 60 / self.per_minute - time.monotonic())) > 0:
            await asyncio.sleep(seconds)
            seconds = 0
        self._sent = time.monotonic()


@functools.cache
def _pace_of(provider: str, model: str, base_url: str) -> _Pace:
    return _Pace()


def obey_limit(config: ModelConfig) -> _Pace:
    """From now on. Where several limits are given for one model, the lowest holds."""
    pace = _pace_of(config.provider, config.model, (config.base_url or "").rstrip("/"))
    pace.per_minute = min(pace.per_minute, config.requests_per_minute or math.inf)
    return pace


class PacedModel:
    """Each try takes a turn. The wait is told as a delay, so no time budget is charged for it."""

    def __init__(self, endpoint: Endpoint, config: ModelConfig, key: str | None) -> None:
        self._endpoint = endpoint
        self._request = functools.partial(_Request, endpoint, config, key, obey_limit(config))

    async def chat(
        self, messages: Sequence[Message], tools: Sequence[ToolSpec] = (), on_delay: _OnDelay = None
    ) -> Reply:
        request = self._request(on_delay or (lambda delay: None))
        return await request.chat(messages, tools, request.failed)

    async def close(self) -> None:
        await self._endpoint.close()


class _Request(RetryingModel):
    def __init__(
        self,
        endpoint: Endpoint,
        config: ModelConfig,
        key: str | None,
        pace: _Pace,
        on_delay: Callable[[Delay], None],
    ) -> None:
        super().__init__(endpoint, config, key)
        self._pace, self._on_delay, self._waited = pace, on_delay, 0.0

    def failed(self, delay: Delay) -> None:
        """The wait for its turn was told already."""
        self._on_delay(Delay(cause=delay.cause, seconds=delay.seconds - self._waited))

    async def _try(self, messages: Sequence[Message], tools: Sequence[ToolSpec]) -> Reply:
        self._waited = self._pace.book()
        if self._waited:
            cause = f"{self._config.name} is held to {self._pace.per_minute:g} requests a minute"
            self._on_delay(Turn(cause=cause, seconds=self._waited))
        await self._pace.wait(self._waited)
        return await super()._try(messages, tools)
