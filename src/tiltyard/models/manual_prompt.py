"""A request as a page of Markdown that stands alone."""

import hashlib
import json
import mimetypes
import re
from collections.abc import Iterator, Sequence
from importlib import resources

from tiltyard.core.interaction import Image, Text, ToolSpec
from tiltyard.models.chat import AssistantMessage, Message, SystemMessage, UserMessage


def write_prompt(messages: Sequence[Message], tools: Sequence[ToolSpec], reply_file: str) -> str:
    blocks = [_page("opening").replace("REPLY_FILE", reply_file)]
    for message in messages:
        blocks += _message(message)
    if tools:
        blocks.append("## Tools")
    for tool in tools:
        schema = json.dumps(tool.parameters, ensure_ascii=False)
        blocks += [f"### {tool.name}", tool.description, _fenced(schema, "json")]
    blocks.append(_page("reply").replace("REPLY_FILE", reply_file))
    if tools:
        blocks.append(_page("calls"))
    return "\n\n".join(blocks) + "\n"


def images_of(messages: Sequence[Message]) -> dict[str, bytes]:
    """The files that the page links to, by name."""
    parts = (part for message in messages for part in getattr(message, "parts", ()))
    return {_file_name(part): part.data for part in parts if isinstance(part, Image)}


def _message(message: Message) -> Iterator[str]:
    if isinstance(message, SystemMessage):
        yield from ("## System", _fenced(message.text))
    elif isinstance(message, AssistantMessage):
        lines = [message.text] if message.text else []
        for call in message.calls:
            given = call.arguments
            arguments = given if isinstance(given, str) else json.dumps(given, ensure_ascii=False)
            lines.append(f"CALL {call.name}\n{arguments}")
        yield from ("## Assistant (you)", _fenced("\n".join(lines)))
    else:
        if isinstance(message, UserMessage):
            yield "## User"
        else:
            yield f"## {'Error from' if message.is_error else 'Result of'} {message.name}"
        for part in message.parts:
            yield _fenced(part.text) if isinstance(part, Text) else f"![image]({_file_name(part)})"


def _fenced(text: str, language: str = "text") -> str:
    """The fence is longer than any inside, so no text can pose as another message."""
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", text))])
    return f"{fence}{language}\n{text}\n{fence}"


def _file_name(image: Image) -> str:
    ending = mimetypes.guess_extension(image.media_type) or ".bin"
    return f"image-{hashlib.sha256(image.data).hexdigest()[:10]}{ending}"


def _page(name: str) -> str:
    return (resources.files(__package__) / "manual_pages" / f"{name}.md").read_text("utf-8").strip()
