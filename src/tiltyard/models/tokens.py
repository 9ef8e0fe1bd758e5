"""A rough count of tokens, for when no provider has given the true one."""

import json
from collections.abc import Iterable

from tiltyard.core.interaction import Part, Text, ToolSpec
from tiltyard.models.chat import AssistantMessage, Message, SystemMessage

BYTES_PER_TOKEN = 4
IMAGE_TOKENS = 1200
FRAME_TOKENS = 8


def text_tokens(text: str) -> int:
    return -(-len(text.encode(errors="replace")) // BYTES_PER_TOKEN)


def part_tokens(part: Part) -> int:
    return text_tokens(part.text) if isinstance(part, Text) else IMAGE_TOKENS


def message_tokens(message: Message) -> int:
    if isinstance(message, SystemMessage):
        return FRAME_TOKENS + text_tokens(message.text)
    if not isinstance(message, AssistantMessage):
        return FRAME_TOKENS + sum(map(part_tokens, message.parts))
    calls = sum(text_tokens(call.model_dump_json()) for call in message.calls)
    native = "" if message.native is None else json.dumps(message.native, ensure_ascii=False)
    # The native form may repeat the text.
    return FRAME_TOKENS + calls + max(text_tokens(message.text), text_tokens(native))


def estimate_tokens(messages: Iterable[Message], tools: Iterable[ToolSpec] = ()) -> int:
    return sum(map(message_tokens, messages)) + sum(text_tokens(t.model_dump_json()) for t in tools)
