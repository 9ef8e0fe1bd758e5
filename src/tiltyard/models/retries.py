"""Makes a chat model of an endpoint that fails now and then."""

import asyncio
import logging
import random
import re
import time
from collections.abc import Callable, Sequence
from typing import Protocol

from tiltyard.core.interaction import ToolSpec
from tiltyard.models.calls import read_text, with_fresh_ids
from tiltyard.models.chat import Delay, Message, Reply
from tiltyard.models.config import ModelConfig
from tiltyard.models.faults import ModelError, TransientError

MAX_BACKOFF_SECONDS = 60
MAX_RETRY_AFTER_SECONDS = 3600
CONNECT_SECONDS = 15

logger = logging.getLogger(__name__)


class Endpoint(Protocol):
    """One provider's wire format."""

    async def request(self, messages: Sequence[Message], tools: Sequence[ToolSpec]) -> Reply:
        """Try once. Every failure is a `ModelError`."""

    async def close(self) -> None:
        """Close the connections."""


class RetryingModel:
    """`key` is only held to be kept out of messages, since servers quote it in their errors."""

    def __init__(self, endpoint: Endpoint, config: ModelConfig, key: str | None) -> None:
        self._endpoint = endpoint
        self._config = config
        self._key = key

    async def chat(
        self,
        messages: Sequence[Message],
        tools: Sequence[ToolSpec] = (),
        on_delay: Callable[[Delay], None] | None = None,
    ) -> Reply:
        backoff, tries = self._config.backoff_seconds, 0
        while True:
            started, tries = time.monotonic(), tries + 1
            try:
                return await self._try(messages, tools)
            except TransientError as error:
                cause, asked = self._describe(error), error.retry_after
            except ModelError as error:
                raise type(error)(self._describe(error)) from None
            if tries > self._config.retries:
                raise ModelError(f"{cause} (gave up after try {tries})")
            if asked > MAX_RETRY_AFTER_SECONDS:
                raise ModelError(f"{cause} (it asks for a wait of {asked:.0f} s)")
            # The jitter comes on top of Retry-After, or a run's episodes would all return at once.
            pause = asked + backoff * random.uniform(0.5, 1)
            logger.warning("%s (trying again in %.1f s)", cause, pause)
            if on_delay:
                on_delay(Delay(cause=cause, seconds=time.monotonic() - started + pause))
            await asyncio.sleep(pause)
            backoff = min(2 * backoff, MAX_BACKOFF_SECONDS)

    async def close(self) -> None:
        await self._endpoint.close()

    async def _try(self, messages: Sequence[Message], tools: Sequence[ToolSpec]) -> Reply:
        # An SDK's own timeout is between bytes, which a trickling server never reaches.
        try:
            async with asyncio.timeout(self._config.timeout_seconds):
                reply = await self._endpoint.request(messages, tools)
        except TimeoutError:
            raise TransientError(f"no reply within {self._config.timeout_seconds:g} s") from None
        return reply.model_copy(update={"message": with_fresh_ids(reply.message, messages)})

    def _describe(self, error: ModelError) -> str:
        cause = read_text(str(error))
        if self._key:
            # A dummy key such as "x" must not be found inside every word.
            whole = r"{}" if len(self._key) >= 8 else r"(?<!\w){}(?!\w)"
            cause = re.sub(whole.format(re.escape(self._key)), "[key]", cause)
        where = f" at {self._config.base_url}" if self._config.base_url else ""
        return f"{self._config.name}{where}: {' '.join(cause.split()):.600}"
