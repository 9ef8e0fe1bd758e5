"""Takes whatever a model wrote as a tool call, and gives it back in a form servers accept."""

import itertools
import json
import re
from collections.abc import Sequence

from pydantic import JsonValue
from pydantic_core import from_json

from tiltyard.core.value import as_text
from tiltyard.models.chat import AssistantMessage, Message, ToolCall

# Deeper arguments could be stored but not read back: JSON parsers stop at about 200 levels.
MAX_DEPTH = 100


def read_call(call_id: str | None, name: str | None, arguments: object) -> ToolCall:
    """Servers send arguments as JSON text, as an object or not at all."""
    if not isinstance(arguments, str):
        arguments = "" if arguments is None else json.dumps(arguments)
    return ToolCall(
        id=read_text(call_id), name=read_text(name), arguments=_parse(read_text(arguments))
    )


def read_text(text: str | None) -> str:
    """A provider's text, which may be absent or hold half of a surrogate pair."""
    return as_text(text or "")


def with_fresh_ids(message: AssistantMessage, history: Sequence[Message]) -> AssistantMessage:
    """Replace each id that is missing or was used before."""
    used = {""} | {c.id for m in history if isinstance(m, AssistantMessage) for c in m.calls}
    # Nine letters and digits: the only shape that Mistral's chat templates take.
    fresh = (f"call{number:05}" for number in itertools.count())
    calls = []
    for call in message.calls:
        call_id = next(i for i in itertools.chain([call.id], fresh) if i not in used)
        used.add(call_id)
        calls.append(call.model_copy(update={"id": call_id}))
    return message.model_copy(update={"calls": tuple(calls)})


def sendable_name(name: str) -> str:
    return re.sub(r"[^A-Za-z0-9_-]", "_", name)[:64] or "unnamed"


def sendable_arguments(call: ToolCall) -> dict[str, JsonValue]:
    """Servers parse old arguments too, and would refuse every later request over one bad call."""
    return {"unreadable": call.arguments} if isinstance(call.arguments, str) else call.arguments


def _parse(raw: str) -> dict[str, JsonValue] | str:
    try:
        parsed = from_json(raw.strip() or "{}")
        json.dumps(parsed, allow_nan=False)
    except ValueError:
        return raw
    return parsed if isinstance(parsed, dict) and _depth(parsed) <= MAX_DEPTH else raw


def _depth(value: JsonValue) -> int:
    if isinstance(value, dict):
        value = list(value.values())
    return 1 + max(map(_depth, value), default=0) if isinstance(value, list) else 0
