"""Chat Completions: as strict as OpenAI, and parsing old arguments as vLLM and llama.cpp do."""

import base64
import json
import re

from tests.models.wire import (
    CACHED_TOKENS,
    KEY,
    OUTPUT_TOKENS,
    Json,
    Rejected,
    Request,
    Response,
    Say,
    Seen,
    require,
)


class OpenAI:
    model = "gpt-4.1-mini"

    def read(self, request: Request) -> Seen:
        body, key = request.body, request.headers.get("authorization", "")
        require(request.path == "/v1/chat/completions", "Invalid URL", 404)
        require(key == f"Bearer {KEY}", f"Incorrect API key provided: {key[7:]}.", 401)
        require(body["model"] == self.model, "The model does not exist", 404)
        require(body.get("tools") != [], "Invalid 'tools': empty array.")
        require("tools" in body or "tool_choice" not in body, "'tool_choice' needs 'tools'")
        seen = Seen(tools=[tool["function"]["name"] for tool in body.get("tools", [])])
        unanswered: list[str] = []
        for message in body["messages"]:
            content = message.get("content")
            if message["role"] == "tool":
                require(message["tool_call_id"] in unanswered, "'tool' must follow 'tool_calls'")
                require(isinstance(content, str), "Image URLs are only allowed for role 'user'")
                unanswered.remove(message["tool_call_id"])
                seen.results[message["tool_call_id"]] = content
                continue
            require(not unanswered, f"tool_call_ids did not have response messages: {unanswered}")
            require(content or message.get("tool_calls"), "Invalid value for 'content'")
            for part in content if isinstance(content, list) else [{"text": content or ""}]:
                seen.text += part.get("text", "")
                if "image_url" in part:
                    seen.images.append(base64.b64decode(part["image_url"]["url"].split(",")[1]))
            for call in message.get("tool_calls", []):
                self._check_call(call)
                require(call["id"] not in [*unanswered, *seen.results], "Duplicate tool call id")
                unanswered.append(call["id"])
        require(not unanswered, f"tool_call_ids did not have response messages: {unanswered}")
        return seen

    def _check_call(self, call: Json) -> None:
        require(call["id"], "Invalid 'id': empty string")
        require(re.fullmatch(r"[\w-]{1,64}", call["function"]["name"]), "Invalid 'function.name'")
        try:
            arguments = json.loads(call["function"]["arguments"])
        except ValueError as error:
            raise Rejected(str(error)) from None
        require(isinstance(arguments, dict), "Can only get item pairs from a mapping.")

    def reply(self, request: Request, say: Say, input_tokens: int) -> Response:
        message: Json = {"role": "assistant", "content": say.text or None, "refusal": None}
        for call in say.calls:
            raw = call.arguments if isinstance(call.arguments, str) else json.dumps(call.arguments)
            entry = {"type": "function", "function": {"name": call.name, "arguments": raw}}
            message.setdefault("tool_calls", []).append(
                entry | ({"id": call.id} if call.id else {})
            )
        finished = "tool_calls" if say.calls else "stop"
        reason = {"finished": finished, "cut": "length", "refused": "content_filter"}[say.stop]
        usage = {
            "prompt_tokens": input_tokens,
            "completion_tokens": OUTPUT_TOKENS,
            "total_tokens": input_tokens + OUTPUT_TOKENS,
            "prompt_tokens_details": {"cached_tokens": CACHED_TOKENS},
        }
        choice = {"index": 0, "message": message, "finish_reason": reason}
        frame = {"id": "chatcmpl-1", "object": "chat.completion", "created": 1, "model": self.model}
        return Response(200, {**frame, "choices": [choice], "usage": usage})

    def error(self, status: int, message: str, code: str | None = None) -> Response:
        kind = "server_error" if status >= 500 else "invalid_request_error"
        return Response(status, {"error": {"message": message, "type": kind, "code": code}})

    def overflow(self, tokens: int, window: int) -> Response:
        message = f"Input tokens exceed the configured limit of {window} tokens."
        return self.error(400, message, "context_length_exceeded")


class Vllm(OpenAI):
    def overflow(self, tokens: int, window: int) -> Response:
        message = (
            f"This model's maximum context length is {window} tokens. However, your request has "
            f"{tokens} input tokens. Please reduce the length of the input messages."
        )
        return Response(400, {"object": "error", "message": message, "type": "BadRequestError"})


class LlamaCpp(OpenAI):
    def overflow(self, tokens: int, window: int) -> Response:
        message = f"request ({tokens} tokens) exceeds the available context size ({window} tokens)"
        error = {"code": 400, "message": message, "type": "exceed_context_size_error"}
        return Response(400, {"error": error})
