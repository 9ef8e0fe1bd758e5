"""Asks the run's one model for a program, and decides whose fault a failure is."""

import contextlib
from collections.abc import Callable
from typing import Any

from tiltyard.agents.gateway.request import Json, Refusal, Request, unsupported
from tiltyard.core.interaction import Text
from tiltyard.models.chat import ChatModel, Delay, Reply, UserMessage
from tiltyard.models.config import ModelConfig
from tiltyard.models.faults import ContextOverflowError, ImageRefusedError, RequestRefusedError
from tiltyard.models.providers import open_model

# Programs tell an overflow by its wording, so this has both OpenAI's and Anthropic's.
_TOO_LONG = "The prompt is too long for this model's maximum context length."
_PROBE = (UserMessage(parts=(Text(text="Reply with OK."),)),)


class Upstream:
    """Shared by a run's episodes. The run's settings come before a program's."""

    def __init__(self, model: ChatModel, config: ModelConfig) -> None:
        self._model, self.config = model, config

    async def ask(self, request: Request, on_delay: Callable[[Delay], None]) -> Reply:
        """Raises a `Refusal` if the program is at fault, and else a `ModelError`."""
        async with contextlib.AsyncExitStack() as stack:
            model = self._model
            if changes := self._changes(request):
                model = open_model(self.config.model_copy(update=changes))
                stack.push_async_callback(model.close)
            try:
                return await model.chat(request.messages, request.tools, on_delay)
            except ContextOverflowError as error:
                raise Refusal(f"{_TOO_LONG} {error}", code="context_length_exceeded") from None
            except ImageRefusedError as error:
                raise Refusal(str(error)) from None
            except RequestRefusedError as error:
                # Providers answer so to an empty account too. Then a plain request fails as well.
                await self._model.chat(_PROBE, (), on_delay)
                raise Refusal(str(error)) from None

    def _changes(self, request: Request) -> Json:
        config, changes = self.config, {}
        for name in ("temperature", "max_output_tokens"):
            if getattr(config, name) is None and (asked := getattr(request, name)) is not None:
                changes[name] = asked
        if config.manual_folder:
            changes = {}  # A person has neither.
        if options := self._as_provider_names(request.options):
            changes["extra"] = {**options, **config.extra}
        return changes

    def _as_provider_names(self, options: Json) -> Json:
        provider = None if self.config.manual_folder else self.config.provider
        if provider == "openai":
            return options
        renamed: Json = {}
        for name, value in options.items():
            match provider, name:
                case "anthropic", "top_p":
                    renamed[name] = value
                case "anthropic", "stop":
                    renamed["stop_sequences"] = [value] if isinstance(value, str) else value
                case "anthropic", "tool_choice":
                    renamed[name] = _anthropic_choice(value)
                case _:
                    raise unsupported(f"the field {name!r} with {self.config.name}")
        return renamed


def _anthropic_choice(choice: Any) -> Json:
    match choice:
        case "required" | "none":
            return {"type": "any" if choice == "required" else choice}
        case {"function": {"name": name}}:
            return {"type": "tool", "name": name}
    raise unsupported(f"the tool_choice {choice!r}")
