"""Anthropic's Messages API with thinking on, whole or as server-sent events."""

import base64
import json
import re
from collections.abc import Iterator

from tests.models.wire import (
    CACHED_TOKENS,
    KEY,
    OUTPUT_TOKENS,
    Json,
    Request,
    Response,
    Say,
    Seen,
    require,
)

THINKING = {"type": "thinking", "thinking": "Let me see.", "signature": "c2lnbmVk"}
_ERRORS = {
    401: "authentication_error",
    403: "permission_error",
    404: "not_found_error",
    413: "request_too_large",
    429: "rate_limit_error",
    500: "api_error",
    529: "overloaded_error",
}


class Anthropic:
    model = "claude-sonnet-4-6"

    def read(self, request: Request) -> Seen:
        body = request.body
        require(request.path.partition("?")[0] == "/v1/messages", "Not found", 404)
        require(request.headers.get("authorization") == f"Bearer {KEY}", "invalid API key", 401)
        old = request.headers["anthropic-version"] == "2023-06-01"
        require(old or "temperature" not in body, "temperature: Extra inputs are not permitted")
        require(body["model"] == self.model, f"model: {body['model']}", 404)
        require("max_tokens" in body, "max_tokens: Field required")
        require(body["messages"][0]["role"] == "user", "first message must use the user role")
        seen = Seen(tools=[tool["name"] for tool in body.get("tools", [])])
        unanswered: list[str] = []
        for message in body["messages"]:
            blocks = message["content"]
            require(blocks, "all messages must have non-empty content")
            answered = [block.get("tool_use_id") for block in blocks[: len(unanswered)]]
            require(answered == unanswered, "`tool_use` ids were found without `tool_result`")
            for block in blocks:
                if block["type"] == "tool_result":
                    require(block["tool_use_id"] in unanswered, "unexpected `tool_use_id` found")
                    seen.results[block["tool_use_id"]] = self._read_content(block["content"], seen)
            seen.text += self._read_content(blocks, seen)
            unanswered = []
            for block in blocks:
                if block["type"] == "tool_use":
                    require(blocks[0] == THINKING, "Expected the `thinking` block, unchanged")
                    require(re.fullmatch(r"[\w-]+", block["id"]), "tool_use.id: invalid")
                    require(block["name"], "tool_use.name: should have at least 1 character")
                    require(isinstance(block["input"], dict), "Input should be a dictionary")
                    require(block["id"] not in [*unanswered, *seen.results], "ids must be unique")
                    unanswered.append(block["id"])
        require(not unanswered, "`tool_use` ids were found without `tool_result`")
        return seen

    def _read_content(self, content: str | list[Json], seen: Seen) -> str:
        if isinstance(content, str):
            return content
        texts = [block["text"] for block in content if block["type"] == "text"]
        require(all(map(str.strip, texts)), "text content blocks must contain non-whitespace text")
        seen.images += [base64.b64decode(b["source"]["data"]) for b in content if "source" in b]
        return "\n".join(texts)

    def reply(self, request: Request, say: Say, input_tokens: int) -> Response:
        content: list[Json] = [THINKING] if say.text or say.calls else []
        content += [{"type": "text", "text": say.text}] if say.text else []
        content += [
            {"type": "tool_use", "id": call.id or "", "name": call.name, "input": call.arguments}
            for call in say.calls
        ]
        finished = "tool_use" if say.calls else "end_turn"
        reason = {"finished": finished, "cut": "max_tokens", "refused": "refusal"}[say.stop]
        usage = {
            "input_tokens": input_tokens - CACHED_TOKENS,
            "cache_read_input_tokens": CACHED_TOKENS,
            "output_tokens": OUTPUT_TOKENS,
        }
        frame = {"id": "msg_1", "type": "message", "role": "assistant", "model": self.model}
        message = {**frame, "content": content, "stop_reason": reason, "usage": usage}
        if not request.body.get("stream"):
            return Response(200, message)
        return event_stream(list(_events(message)))

    def error(self, status: int, message: str) -> Response:
        error = {"type": _ERRORS.get(status, "invalid_request_error"), "message": message}
        return Response(status, {"type": "error", "error": error})

    def overflow(self, tokens: int, window: int) -> Response:
        return self.error(400, f"prompt is too long: {tokens} tokens > {window} maximum")


def event_stream(events: list[Json]) -> Response:
    text = "".join(f"event: {event['type']}\ndata: {json.dumps(event)}\n\n" for event in events)
    return Response(200, text, {"content-type": "text/event-stream"})


def _events(message: Json) -> Iterator[Json]:
    usage = {**message["usage"], "output_tokens": 1}
    opening = {**message, "content": [], "stop_reason": None, "usage": usage}
    yield {"type": "message_start", "message": opening}
    for index, block in enumerate(message["content"]):
        if block["type"] == "tool_use":
            raw = block["input"] if isinstance(block["input"], str) else json.dumps(block["input"])
            empty, deltas = {"input": {}}, [{"type": "input_json_delta", "partial_json": raw}]
        else:
            empty = {name: "" for name in block if name != "type"}
            deltas = [{"type": f"{name}_delta", name: block[name]} for name in empty]
        yield {"type": "content_block_start", "index": index, "content_block": block | empty}
        for delta in deltas:
            yield {"type": "content_block_delta", "index": index, "delta": delta}
        yield {"type": "content_block_stop", "index": index}
    delta = {"stop_reason": message["stop_reason"], "stop_sequence": None}
    yield {"type": "message_delta", "delta": delta, "usage": {"output_tokens": OUTPUT_TOKENS}}
    yield {"type": "message_stop"}
