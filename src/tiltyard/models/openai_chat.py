"""Chat Completions, as OpenAI and compatible servers speak it."""

import base64
import itertools
import json
import re
from collections.abc import Iterator, Sequence
from typing import Any

import openai

from tiltyard.core.agent import Usage
from tiltyard.core.interaction import Image, Part, Text, ToolSpec
from tiltyard.models.calls import read_call, read_text, sendable_arguments, sendable_name
from tiltyard.models.chat import (
    AssistantMessage,
    Message,
    Reply,
    Stop,
    SystemMessage,
    ToolResult,
    UserMessage,
)
from tiltyard.models.config import ModelConfig
from tiltyard.models.faults import TransientError, broken_exchange, http_error
from tiltyard.models.retries import CONNECT_SECONDS
from tiltyard.models.tokens import estimate_tokens, message_tokens

Json = dict[str, Any]

_STOPS: dict[str, Stop] = {"length": "cut", "content_filter": "refused"}
_THINKING_FIELDS = ("reasoning_content", "reasoning", "reasoning_details")
# Some servers report the model's own doing as an HTTP error.
_REFUSED = re.compile(r'"code":\s*"(content_filter|content_policy_violation|invalid_prompt)"')
_GARBLED = re.compile(
    r"Failed to parse (input at pos|tool call arguments)"  # llama.cpp
    r"|error parsing tool call|tool_use_failed"  # Ollama, Groq
)


class OpenAIEndpoint:
    def __init__(self, config: ModelConfig, key: str) -> None:
        self._config = config
        self._client = openai.AsyncOpenAI(
            api_key=key,
            base_url=config.base_url,
            max_retries=0,
            timeout=openai.Timeout(None, connect=CONNECT_SECONDS),
        )

    async def request(self, messages: Sequence[Message], tools: Sequence[ToolSpec]) -> Reply:
        body = self._body(messages, tools)
        try:
            # As text, because compatible servers stray from the client's own types.
            text = await self._client.post("/chat/completions", body=body, cast_to=str)
        except openai.APIStatusError as error:
            text, status = error.response.text, error.status_code
            if _REFUSED.search(text) or _GARBLED.search(text):
                reply = Reply(stop="refused" if _REFUSED.search(text) else "garbled")
                return _with_usage(reply, messages, tools)
            raise http_error(status, text, error.response.headers) from None
        except openai.APIError as error:
            raise broken_exchange(error) from None
        try:
            return _with_usage(_read_reply(json.loads(text)), messages, tools)
        except (ValueError, LookupError, TypeError, AttributeError):
            raise TransientError(f"the reply is no chat completion: {text!r}") from None

    async def close(self) -> None:
        await self._client.close()

    def _body(self, messages: Sequence[Message], tools: Sequence[ToolSpec]) -> Json:
        config = self._config
        # OpenAI's newer models refuse the old name, and Ollama ignores the new one.
        hosted = self._client.base_url.host.endswith((".openai.com", ".azure.com"))
        body: Json = {
            "model": config.model,
            "messages": list(_write_messages(messages)),
            "tools": [{"type": "function", "function": tool.model_dump()} for tool in tools],
            "temperature": config.temperature,
            "max_completion_tokens" if hosted else "max_tokens": config.max_output_tokens,
            **config.extra,
        }
        if not body["tools"]:
            body |= dict.fromkeys(("tools", "tool_choice", "parallel_tool_calls"))
        return {name: value for name, value in body.items() if value is not None}


def _write_messages(messages: Sequence[Message]) -> Iterator[Json]:
    for _, group in itertools.groupby(messages, key=type):
        # A tool message holds only text, and nothing may come between the results of one turn.
        images: list[Part] = []
        for message in group:
            if isinstance(message, SystemMessage):
                yield {"role": "system", "content": message.text}
            elif isinstance(message, UserMessage):
                yield {"role": "user", "content": _write_content(message.parts)}
            elif isinstance(message, AssistantMessage):
                yield _write_assistant(message)
            else:
                yield _write_result(message)
                if shown := [part for part in message.parts if isinstance(part, Image)]:
                    images += [Text(text=f"From {message.name} ({message.call_id}):"), *shown]
        if images:
            yield {"role": "user", "content": _write_content(images)}


def _write_result(result: ToolResult) -> Json:
    lines = [p.text if isinstance(p, Text) else "[An image follows below.]" for p in result.parts]
    return {"role": "tool", "tool_call_id": result.call_id, "content": "\n".join(lines)}


def _write_content(parts: Sequence[Part]) -> str | list[Json]:
    if len(texts := [part.text for part in parts if isinstance(part, Text)]) == len(parts):
        return "\n".join(texts)
    return [
        {"type": "text", "text": part.text}
        if isinstance(part, Text)
        else {"type": "image_url", "image_url": {"url": _data_url(part)}}
        for part in parts
    ]


def _data_url(image: Image) -> str:
    return f"data:{image.media_type};base64,{base64.b64encode(image.data).decode()}"


def _write_assistant(message: AssistantMessage) -> Json:
    native: Json = message.native if isinstance(message.native, dict) else {}
    written = {"role": "assistant", "content": message.text, **native.get("thinking", {})}
    for number, call in enumerate(message.calls):
        arguments = json.dumps(sendable_arguments(call), ensure_ascii=False)
        function = {"name": sendable_name(call.name), "arguments": arguments}
        entry = {"id": call.id, "type": "function", "function": function}
        if signature := native.get("signatures", {}).get(str(number)):
            entry["extra_content"] = signature
        written.setdefault("tool_calls", []).append(entry)
    return written


def _read_reply(body: Json) -> Reply:
    if error := body.get("error"):
        code = error.get("code", 200) if isinstance(error, dict) else 200
        raise http_error(code if code in range(400, 600) else 200, json.dumps(error))
    choice = body["choices"][0]
    message, reason = _read_assistant(choice["message"]), choice.get("finish_reason")
    if reason in ("error", "abort") or not (reason or message.text or message.calls):
        raise TransientError(f"the reply was not finished (finish_reason {reason!r})")
    usage = body.get("usage") or {}
    return Reply(
        message=message,
        stop="refused" if choice["message"].get("refusal") else _STOPS.get(reason, "finished"),
        usage=Usage(
            input_tokens=usage.get("prompt_tokens") or 0,
            output_tokens=usage.get("completion_tokens") or 0,
            cached_tokens=(usage.get("prompt_tokens_details") or {}).get("cached_tokens") or 0,
        ),
    )


def _read_assistant(message: Json) -> AssistantMessage:
    content = message.get("content") or message.get("refusal")
    if isinstance(content, list):
        content = "".join(part.get("text", "") for part in content)
    calls, signatures = [], {}
    for number, call in enumerate(message.get("tool_calls") or ()):
        function = call.get("function") or {}
        calls.append(read_call(call.get("id"), function.get("name"), function.get("arguments")))
        if call.get("extra_content"):
            signatures[str(number)] = call["extra_content"]
    thinking = {field: message[field] for field in _THINKING_FIELDS if message.get(field)}
    native = json.dumps({"thinking": thinking, "signatures": signatures}, ensure_ascii=False)
    return AssistantMessage(
        text=read_text(content),
        calls=tuple(calls),
        native=json.loads(read_text(native)) if thinking or signatures else None,
    )


def _with_usage(reply: Reply, messages: Sequence[Message], tools: Sequence[ToolSpec]) -> Reply:
    """Where a server counts nothing, an estimate keeps the token budget in force."""
    if reply.usage.tokens:
        return reply
    usage = Usage(
        input_tokens=estimate_tokens(messages, tools), output_tokens=message_tokens(reply.message)
    )
    return reply.model_copy(update={"usage": usage})
