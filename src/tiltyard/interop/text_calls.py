"""Tool calls written in plain text, in the form that Qwen and Hermes models are trained on."""

import json
import re
from collections.abc import Sequence

from tiltyard.core.interaction import Text, ToolSpec
from tiltyard.interop.dialogue import Answer
from tiltyard.models.calls import read_call, read_text
from tiltyard.models.chat import AssistantMessage, ToolCall, ToolResult

_FORM = '<tool_call>{"name": "TOOL", "arguments": {"PARAMETER": "VALUE"}}</tool_call>'
_START = re.compile(r"<tool_call>\s*(?:```\w*\s*)?|<think>")
_END = re.compile(r"\s*(?:```\s*)?(?:</tool_call>)?")
_BARE = re.compile(r"\s*(?:```\w*\s*)?(?=\{)")
_decoder = json.JSONDecoder(strict=False)  # Models write raw line breaks inside strings.


def describe_tools(tools: Sequence[ToolSpec]) -> str:
    if not tools:
        return "There are no tools. Your reply is your answer."
    lines = "\n".join(json.dumps(tool.model_dump(), ensure_ascii=False) for tool in tools)
    return f"The tools on offer:\n<tools>\n{lines}\n</tools>\nCall a tool like this:\n{_FORM}"


def read_reply(text: str) -> tuple[AssistantMessage, str]:
    """The reply, and what to tell the model if a call in it cannot be read.

    Thinking is left out, with any calls in it. No call is read after an unreadable one, since it
    may depend on it. A reply that is one bare JSON call counts too.
    """
    calls: list[ToolCall] = []
    text, said, at = read_text(text), "", 0
    while found := _START.search(text, at):
        # A chat template may have opened the thinking, in the prompt.
        _, closed, after = text[at : found.start()].rpartition("</think>")
        said, calls = (after, []) if closed else (said + after, calls)
        if found[0] == "<think>":
            at = len(text) - len(text[found.end() :].partition("</think>")[2])
            continue
        try:
            call, at = _read_call(text, found.end())
        except ValueError as error:
            if "</think>" in (rest := text[found.end() :]):
                return read_reply(rest.rpartition("</think>")[2])
            fault = f"A tool call could not be read ({error}). Write it as {_FORM}."
            return AssistantMessage(text=said.strip(), calls=tuple(calls)), fault
        calls.append(call)
    _, closed, after = text[at:].rpartition("</think>")
    said, calls = (after, []) if closed else (said + after, calls)
    if not calls and (bare := _bare_call(said)):
        return AssistantMessage(calls=(bare,)), ""
    return AssistantMessage(text=said.strip(), calls=tuple(calls)), ""


def write_answer(answer: Answer) -> str:
    """Images are left out."""
    texts = []
    for message in answer.messages:
        text = "\n".join(part.text for part in message.parts if isinstance(part, Text))
        is_result = isinstance(message, ToolResult)
        texts.append(f"<tool_response>\n{text}\n</tool_response>" if is_result else text)
    return "\n".join(texts)


def _read_call(text: str, start: int) -> tuple[ToolCall, int]:
    try:
        found, end = _decoder.raw_decode(text, start)
    except json.JSONDecodeError as error:
        raise ValueError(f"it is not valid JSON: {error.msg}") from None
    except RecursionError:
        raise ValueError("it is nested too deeply") from None
    if not isinstance(found, dict) or not isinstance(found.get("name"), str):
        raise ValueError('it has no "name"')
    if strays := found.keys() - {"name", "arguments", "parameters", "id", "type"}:
        raise ValueError(f'{read_text(min(strays))!r:.80} belongs inside "arguments"')
    call = read_call(None, found["name"], found.get("arguments", found.get("parameters")))
    closing = _END.match(text, end)
    return call, closing.end() if closing else end


def _bare_call(text: str) -> ToolCall | None:
    if not (opening := _BARE.match(text)):
        return None
    try:
        call, end = _read_call(text, opening.end())
    except ValueError:
        return None
    # Without "arguments" it may be an answer that merely has a name.
    return call if not text[end:].strip() and '"arguments"' in text else None
