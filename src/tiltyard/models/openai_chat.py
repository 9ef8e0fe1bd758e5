"""Chat Completions, as OpenAI and compatible servers speak it."""

import json
import re
from collections.abc import Sequence

import openai

from tiltyard.core.agent import Usage
from tiltyard.core.interaction import ToolSpec
from tiltyard.models.chat import (
    Message,
    Reply,
    Stop,
)
from tiltyard.models.config import ModelConfig
from tiltyard.models.faults import TransientError, broken_exchange, http_error
from tiltyard.models.openai_messages import Json, read_assistant, write_messages, write_tools
from tiltyard.models.retries import CONNECT_SECONDS
from tiltyard.models.tokens import estimate_tokens, message_tokens

_STOPS: dict[str, Stop] = {"length": "cut", "content_filter": "refused"}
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
            "messages": list(write_messages(messages)),
            "tools": write_tools(tools),
            "temperature": config.temperature,
            "max_completion_tokens" if hosted else "max_tokens": config.max_output_tokens,
            **config.extra,
        }
        if not body["tools"]:
            body |= dict.fromkeys(("tools", "tool_choice", "parallel_tool_calls"))
        return {name: value for name, value in body.items() if value is not None}


def _read_reply(body: Json) -> Reply:
    if error := body.get("error"):
        code = error.get("code", 200) if isinstance(error, dict) else 200
        raise http_error(code if code in range(400, 600) else 200, json.dumps(error))
    choice = body["choices"][0]
    message, reason = read_assistant(choice["message"]), choice.get("finish_reason")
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


def _with_usage(reply: Reply, messages: Sequence[Message], tools: Sequence[ToolSpec]) -> Reply:
    """Where a server counts nothing, an estimate keeps the token budget in force."""
    if reply.usage.tokens:
        return reply
    usage = Usage(
        input_tokens=estimate_tokens(messages, tools), output_tokens=message_tokens(reply.message)
    )
    return reply.model_copy(update={"usage": usage})
