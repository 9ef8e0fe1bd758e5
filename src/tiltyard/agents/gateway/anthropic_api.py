"""The server's side of Anthropic's Messages API."""

import json
import secrets
from collections.abc import Iterator

from tiltyard.agents.gateway.request import (
    Json,
    Refusal,
    Request,
    image_of,
    refuse_other_fields,
    unsupported,
)
from tiltyard.core.interaction import Part, Text, ToolSpec
from tiltyard.models.calls import read_call, sendable_arguments
from tiltyard.models.chat import (
    AssistantMessage,
    Message,
    Reply,
    SystemMessage,
    ToolResult,
    UserMessage,
)

_KNOWN = (
    *("model", "messages", "system", "tools", "stream", "temperature", "max_tokens"),
    *("stop_sequences", "top_p", "tool_choice", "metadata", "cache_control"),
)
_REASONS = {"cut": "max_tokens", "refused": "refusal"}


def read(body: Json) -> Request:
    refuse_other_fields(body, (*_KNOWN, *(["thinking"] if _thinks_not(body) else [])))
    system = [SystemMessage(text=_text(_blocks(body["system"])))] if body.get("system") else []
    names: dict[str, str] = {}
    options = {"stop": body.get("stop_sequences"), "top_p": body.get("top_p")}
    options |= _choice(body.get("tool_choice") or {"type": "auto"})
    return Request(
        messages=(*system, *(one for turn in body["messages"] for one in _messages(turn, names))),
        tools=tuple(map(_tool, body.get("tools") or ())),
        temperature=body.get("temperature"),
        max_output_tokens=body.get("max_tokens"),
        options={name: value for name, value in options.items() if value is not None},
    )


def write(reply: Reply, model: str) -> Json:
    said, usage = reply.message, reply.usage
    content: list[Json] = [{"type": "text", "text": said.text}] if said.text else []
    content += [
        {"type": "tool_use", "id": call.id, "name": call.name, "input": sendable_arguments(call)}
        for call in said.calls
    ]
    return {
        "id": f"msg_{secrets.token_hex(8)}",
        "type": "message",
        "role": "assistant",
        "model": model,
        "content": content,
        "stop_reason": _REASONS.get(reply.stop, "tool_use" if said.calls else "end_turn"),
        "stop_sequence": None,
        "usage": {
            "input_tokens": usage.input_tokens - usage.cached_tokens,
            "cache_read_input_tokens": usage.cached_tokens,
            "output_tokens": usage.output_tokens,
        },
    }


def stream(whole: Json, body: Json) -> str:
    opening: Json = {**whole, "content": [], "stop_reason": None}
    events: list[Json] = [{"type": "message_start", "message": opening}]
    for index, block in enumerate(whole["content"]):
        if block["type"] == "text":
            empty, delta = {**block, "text": ""}, {**block, "type": "text_delta"}
        else:
            empty = {**block, "input": {}}
            delta = {"type": "input_json_delta", "partial_json": json.dumps(block["input"])}
        events += [
            {"type": "content_block_start", "index": index, "content_block": empty},
            {"type": "content_block_delta", "index": index, "delta": delta},
            {"type": "content_block_stop", "index": index},
        ]
    ending = {"stop_reason": whole["stop_reason"], "stop_sequence": None}
    events.append({"type": "message_delta", "delta": ending, "usage": whole["usage"]})
    events.append({"type": "message_stop"})
    return "".join(f"event: {event['type']}\ndata: {json.dumps(event)}\n\n" for event in events)


def error(refusal: Refusal) -> Json:
    return {"type": "error", "error": {"type": "invalid_request_error", "message": str(refusal)}}


def _thinks_not(body: Json) -> bool:
    return body.get("thinking") == {"type": "disabled"}


def _choice(choice: Json) -> Json:
    named = {"type": "function", "function": {"name": choice.get("name")}}
    chosen = {"auto": None, "any": "required", "none": "none", "tool": named}[choice["type"]]
    parallel = False if choice.get("disable_parallel_tool_use") else None
    return {"tool_choice": chosen, "parallel_tool_calls": parallel}


def _messages(turn: Json, names: dict[str, str]) -> Iterator[Message]:
    blocks = _blocks(turn["content"])
    if turn["role"] == "assistant":
        uses = [block for block in blocks if block["type"] == "tool_use"]
        calls = tuple(read_call(use["id"], use["name"], use["input"]) for use in uses)
        names.update({call.id: call.name for call in calls})
        yield AssistantMessage(text=_text([b for b in blocks if b not in uses]), calls=calls)
        return
    if turn["role"] != "user":
        raise unsupported(f"the role {turn['role']!r}")
    for block in blocks:
        if block["type"] == "tool_result":
            yield ToolResult(
                call_id=block["tool_use_id"],
                name=names.get(block["tool_use_id"], "unknown"),
                parts=tuple(map(_part, _blocks(block.get("content") or ""))),
                is_error=bool(block.get("is_error")),
            )
    if parts := tuple(_part(block) for block in blocks if block["type"] != "tool_result"):
        yield UserMessage(parts=parts)


def _blocks(content: str | list[Json]) -> list[Json]:
    return [{"type": "text", "text": content}] if isinstance(content, str) else content


def _text(blocks: list[Json]) -> str:
    for block in blocks:
        if block["type"] != "text":
            raise unsupported(f"content of the type {block['type']!r} here")
    return "\n".join(block["text"] for block in blocks)


def _part(block: Json) -> Part:
    if block["type"] != "image":
        return Text(text=_text([block]))
    if block["source"]["type"] != "base64":
        raise unsupported("an image by its address. Send it in base64")
    return image_of(block["source"]["data"], block["source"]["media_type"])


def _tool(tool: Json) -> ToolSpec:
    if tool.get("type") not in (None, "custom"):
        raise unsupported(f"tools of the type {tool['type']!r}")
    description = tool.get("description") or ""
    return ToolSpec(name=tool["name"], description=description, parameters=tool["input_schema"])
