"""Workers ask their models through the command, which alone has the keys and keeps the pace."""

import contextlib
from collections.abc import Callable, Sequence

from tiltyard.core.interaction import ToolSpec
from tiltyard.models.chat import ChatModel, Delay, Message, Reply
from tiltyard.models.config import ModelConfig
from tiltyard.models.providers import open_model
from tiltyard.runs.executors import Anchored

_MOST_KEPT = 32  # A cmd: agent's requests may each have settings of their own.


class Models(Anchored):
    """In the command's process."""

    def __init__(self) -> None:
        self._open: dict[str, ChatModel] = {}

    async def chat(
        self,
        config: ModelConfig,
        messages: Sequence[Message],
        tools: Sequence[ToolSpec],
        asker: "_Asker",
    ) -> Reply:
        key = config.model_dump_json()
        async with contextlib.AsyncExitStack() as stack:
            model = self._open.get(key) or open_model(config)
            if key in self._open or len(self._open) < _MOST_KEPT:
                self._open[key] = model
            else:
                stack.push_async_callback(model.close)
            return await model.chat(messages, tools, asker.delayed)

    async def aclose(self) -> None:
        while self._open:
            await self._open.popitem()[1].close()


class RelayedModel:
    """On a worker."""

    def __init__(self, models: Models, config: ModelConfig) -> None:
        self._models, self._config = models, config

    async def chat(
        self,
        messages: Sequence[Message],
        tools: Sequence[ToolSpec] = (),
        on_delay: Callable[[Delay], None] | None = None,
    ) -> Reply:
        return await self._models.chat(self._config, messages, tools, _Asker(on_delay))

    async def close(self) -> None:
        pass


class _Asker(Anchored):
    def __init__(self, on_delay: Callable[[Delay], None] | None) -> None:
        self._on_delay = on_delay

    def delayed(self, delay: Delay) -> None:
        if self._on_delay:
            self._on_delay(delay)
