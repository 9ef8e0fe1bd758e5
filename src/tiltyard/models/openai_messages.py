"""Messages and tools in the form of Chat Completions."""

import base64
import itertools
import json
from collections.abc import Iterator, Sequence
from typing import Any

from tiltyard.core.interaction import Image, Part, Text, ToolSpec
from tiltyard.models.calls import read_call, read_text, sendable_arguments, sendable_name
from tiltyard.models.chat import AssistantMessage, Message, SystemMessage, ToolResult, UserMessage

Json = dict[str, Any]

_THINKING_FIELDS = ("reasoning_content", "reasoning", "reasoning_details")


def write_tools(tools: Sequence[ToolSpec]) -> list[Json]:
    return [{"type": "function", "function": tool.model_dump()} for tool in tools]


def write_messages(messages: Sequence[Message]) -> Iterator[Json]:
    for _, group in itertools.groupby(messages, key=type):
        # A tool message holds only text, and nothing may come between the results of one turn.
        images: list[Part] = []
        for message in group:
            if isinstance(message, SystemMessage):
                yield {"role": "system", "content": message.text}
            elif isinstance(message, UserMessage):
                yield {"role": "user", "content": _write_content(message.parts)}
            elif isinstance(message, AssistantMessage):
                yield write_assistant(message)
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


def write_assistant(message: AssistantMessage) -> Json:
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


def read_assistant(message: Json) -> AssistantMessage:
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
