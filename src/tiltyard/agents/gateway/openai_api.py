"""The server's side of Chat Completions."""

import json
import re
import secrets
import time

from tiltyard.agents.gateway.request import (
    Json,
    Refusal,
    Request,
    image_of,
    refuse_other_fields,
    unsupported,
)
from tiltyard.core.interaction import Part, Text, ToolSpec
from tiltyard.models.chat import Message, Reply, SystemMessage, ToolCall, ToolResult, UserMessage
from tiltyard.models.openai_messages import read_assistant

_READ = ("model", "messages", "tools", "stream", "stream_options", "temperature")
_LENGTHS = ("max_completion_tokens", "max_tokens")
_PASSED_ON = (
    *("stop", "tool_choice", "parallel_tool_calls", "response_format", "reasoning_effort"),
    *("verbosity", "top_p", "seed", "presence_penalty", "frequency_penalty"),
)
_BOOKKEEPING = ("user", "metadata", "store", "safety_identifier", "prompt_cache_key")
_DEFAULTS = {
    "n": 1,
    "logprobs": False,
    "tool_choice": "auto",
    "parallel_tool_calls": True,
    "top_p": 1,
    "presence_penalty": 0,
    "frequency_penalty": 0,
    "response_format": {"type": "text"},
}
_REASONS = {"cut": "length", "refused": "content_filter"}


def read(body: Json) -> Request:
    body = {name: value for name, value in body.items() if value not in (None, _DEFAULTS.get(name))}
    refuse_other_fields(body, (*_READ, *_LENGTHS, *_PASSED_ON, *_BOOKKEEPING))
    names: dict[str, str] = {}
    return Request(
        messages=tuple(_message(message, names) for message in body["messages"]),
        tools=tuple(map(_tool, body.get("tools", ()))),
        temperature=body.get("temperature"),
        max_output_tokens=next((body[name] for name in _LENGTHS if name in body), None),
        options={name: body[name] for name in _PASSED_ON if name in body},
    )


def write(reply: Reply, model: str) -> Json:
    said, usage = reply.message, reply.usage
    message: Json = {"role": "assistant", "content": said.text or (None if said.calls else "")}
    if said.calls:
        message["tool_calls"] = [_write_call(call) for call in said.calls]
    reason = _REASONS.get(reply.stop, "tool_calls" if said.calls else "stop")
    return {
        "id": f"chatcmpl-{secrets.token_hex(8)}",
        "object": "chat.completion",
        "created": int(time.time()),
        "model": model,
        "choices": [{"index": 0, "message": message, "finish_reason": reason}],
        "usage": {
            "prompt_tokens": usage.input_tokens,
            "completion_tokens": usage.output_tokens,
            "total_tokens": usage.tokens,
            "prompt_tokens_details": {"cached_tokens": usage.cached_tokens},
        },
    }


def stream(whole: Json, body: Json) -> str:
    frame = {**whole, "object": "chat.completion.chunk", "usage": None}
    (choice,) = whole["choices"]
    delta = choice["message"]
    for index, call in enumerate(delta.get("tool_calls", ())):
        call["index"] = index
    chunks: list[Json] = [
        {**frame, "choices": [{"index": 0, "delta": said, "finish_reason": reason}]}
        for said, reason in ((delta, None), ({}, choice["finish_reason"]))
    ]
    if isinstance(options := body.get("stream_options"), dict) and options.get("include_usage"):
        chunks.append({**frame, "choices": [], "usage": whole["usage"]})
    return "".join(f"data: {data}\n\n" for data in (*map(json.dumps, chunks), "[DONE]"))


def error(refusal: Refusal) -> Json:
    said = {"message": str(refusal), "type": "invalid_request_error", "code": refusal.code}
    return {"error": said}


def _message(message: Json, names: dict[str, str]) -> Message:
    role = message["role"]
    if role == "assistant":
        # Only what the provider itself said is sent back as its thinking.
        said = read_assistant(message).model_copy(update={"native": None})
        names.update({call.id: call.name for call in said.calls})
        return said
    content = message.get("content") or ""
    parts = (Text(text=content),) if isinstance(content, str) else tuple(map(_part, content))
    if role == "user":
        return UserMessage(parts=parts)
    if role == "tool":
        id = message["tool_call_id"]
        return ToolResult(call_id=id, name=names.get(id, "unknown"), parts=parts)
    texts = [part.text for part in parts if isinstance(part, Text)]
    if role not in ("system", "developer") or len(texts) < len(parts):
        raise unsupported(f"this message of the role {role!r}")
    return SystemMessage(text="\n".join(texts))


def _part(part: Json) -> Part:
    if part["type"] == "text":
        return Text(text=part["text"])
    if part["type"] != "image_url":
        raise unsupported(f"content of the type {part['type']!r}")
    if not (found := re.fullmatch(r"data:(image/[\w.+-]+);base64,(.*)", part["image_url"]["url"])):
        raise unsupported("an image by its address. Send it as a data: URL")
    return image_of(found[2], found[1])


def _tool(tool: Json) -> ToolSpec:
    if tool["type"] != "function":
        raise unsupported(f"tools of the type {tool['type']!r}")
    function = tool["function"]
    return ToolSpec(
        name=function["name"],
        description=function.get("description") or "",
        parameters=function.get("parameters") or {"type": "object", "properties": {}},
    )


def _write_call(call: ToolCall) -> Json:
    raw = call.arguments
    arguments = raw if isinstance(raw, str) else json.dumps(raw, ensure_ascii=False)
    function = {"name": call.name, "arguments": arguments}
    return {"id": call.id, "type": "function", "function": function}
