"""Any model of pydantic-ai as an endpoint, through its direct API."""

import dataclasses
import json
from collections.abc import Awaitable, Callable, Sequence

from pydantic_ai import messages as ai
from pydantic_ai.direct import model_request
from pydantic_ai.exceptions import ModelHTTPError, UserError
from pydantic_ai.models import Model, ModelRequestParameters
from pydantic_ai.settings import ModelSettings
from pydantic_ai.tools import ToolDefinition

from tiltyard.core.agent import Usage
from tiltyard.core.interaction import Part, Text, ToolSpec
from tiltyard.models.calls import read_call, read_text, sendable_arguments, sendable_name
from tiltyard.models.chat import AssistantMessage, Message, Reply, Stop, SystemMessage, UserMessage
from tiltyard.models.config import ModelConfig
from tiltyard.models.faults import (
    ModelError,
    TransientError,
    broken_exchange,
    http_error,
    with_causes,
)

_STOPS: dict[str | None, Stop] = {"length": "cut", "content_filter": "refused", "error": "garbled"}


class DirectEndpoint:
    """`is_final` picks out the SDK's own exceptions that no retry can mend."""

    def __init__(
        self,
        model: Model,
        config: ModelConfig,
        close: Callable[[], Awaitable[None]],
        is_final: Callable[[Exception], bool] = lambda _: False,
    ) -> None:
        self._model = model
        self._close = close
        self._is_final = is_final
        self._settings = ModelSettings()
        if config.temperature is not None:
            self._settings["temperature"] = config.temperature
        if config.max_output_tokens is not None:
            self._settings["max_tokens"] = config.max_output_tokens

    async def request(self, messages: Sequence[Message], tools: Sequence[ToolSpec]) -> Reply:
        history = _write_messages(messages)
        definitions = [
            ToolDefinition(
                name=tool.name,
                description=tool.description,
                parameters_json_schema=tool.parameters,
                strict=False,
            )
            for tool in tools
        ]
        try:
            response = await model_request(
                self._model,
                history,
                model_settings=self._settings,
                model_request_parameters=ModelRequestParameters(function_tools=definitions),
                instrument=False,
            )
        except ModelHTTPError as error:
            body = json.dumps(error.body, default=str)
            raise http_error(error.status_code, body, error.headers) from None
        except Exception as error:
            # On half a reply the SDKs raise whatever their parsers happen to trip over.
            if isinstance(error, UserError) or self._is_final(error):
                raise ModelError(with_causes(error)) from None
            raise broken_exchange(error) from None
        return _read_reply(response)

    async def close(self) -> None:
        await self._close()


def _write_messages(messages: Sequence[Message]) -> list[ai.ModelMessage]:
    history: list[ai.ModelMessage] = []
    for message in messages:
        part: ai.ModelRequestPart
        if isinstance(message, AssistantMessage):
            history.append(_write_assistant(message))
            continue
        if isinstance(message, SystemMessage):
            part = ai.SystemPromptPart(message.text)
        elif isinstance(message, UserMessage):
            part = ai.UserPromptPart(_write_content(message.parts))
        else:
            content = _write_content(message.parts)
            part = ai.ToolReturnPart(
                tool_name=sendable_name(message.name),
                content=content,
                tool_call_id=message.call_id,
                outcome="failed" if message.is_error else "success",
            )
        # The results of one turn must travel in one message.
        if history and isinstance(last := history[-1], ai.ModelRequest):
            last.parts = [*last.parts, part]
        else:
            history.append(ai.ModelRequest(parts=[part]))
    return history


def _write_content(parts: Sequence[Part]) -> str | list[str | ai.BinaryContent]:
    if len(texts := [part.text for part in parts if isinstance(part, Text)]) == len(parts):
        return "\n".join(texts)
    return [
        p.text if isinstance(p, Text) else ai.BinaryContent(p.data, media_type=p.media_type)
        for p in parts
    ]


def _write_assistant(message: AssistantMessage) -> ai.ModelResponse:
    calls = [
        ai.ToolCallPart(sendable_name(call.name), sendable_arguments(call), call.id)
        for call in message.calls
    ]
    if message.native is None:
        said = [ai.TextPart(message.text)] if message.text.strip() else []
        return ai.ModelResponse(parts=[*said, *calls])
    [response] = ai.ModelMessagesTypeAdapter.validate_python([message.native])
    assert isinstance(response, ai.ModelResponse)
    parts: list[ai.ModelResponsePart] = []
    for part in response.parts:
        if isinstance(part, ai.ToolCallPart):
            # Gemini's thought signature rides on the call that it belongs to.
            part = dataclasses.replace(
                calls.pop(0),
                provider_name=part.provider_name,
                provider_details=part.provider_details,
            )
        if not isinstance(part, ai.TextPart) or part.content.strip() or part.provider_details:
            parts.append(part)
    return dataclasses.replace(response, parts=parts)


def _read_reply(response: ai.ModelResponse) -> Reply:
    reason = response.finish_reason or (response.provider_details or {}).get("finish_reason")
    if not reason:
        raise TransientError("the reply ended without a reason for stopping")
    calls = tuple(read_call(c.tool_call_id, c.tool_name, c.args) for c in response.tool_calls)
    kept = dataclasses.replace(response, parts=[_native_part(part) for part in response.parts])
    [native] = ai.ModelMessagesTypeAdapter.dump_python([kept], mode="json", exclude_none=True)
    del native["usage"]
    return Reply(
        message=AssistantMessage(text=kept.text or "", calls=calls, native=native),
        stop=_STOPS.get(response.finish_reason, "finished"),
        usage=Usage(
            input_tokens=response.usage.input_tokens,
            output_tokens=response.usage.output_tokens,
            cached_tokens=response.usage.cache_read_tokens,
        ),
    )


def _native_part(part: ai.ModelResponsePart) -> ai.ModelResponsePart:
    if isinstance(part, ai.ToolCallPart):
        # The call itself is kept once, in `calls`, and put back when the message is sent.
        return ai.ToolCallPart(
            "", provider_name=part.provider_name, provider_details=part.provider_details
        )
    if isinstance(part, ai.TextPart | ai.ThinkingPart):
        return dataclasses.replace(part, content=read_text(part.content))
    return part
