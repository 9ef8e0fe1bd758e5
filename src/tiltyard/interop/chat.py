"""Episodes as lines of chat JSONL, for fine-tuning."""

import json
import secrets
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Literal

from tiltyard.core.errors import UsageError
from tiltyard.core.interaction import Text
from tiltyard.core.value import Value
from tiltyard.interop.conversations import conversations
from tiltyard.interop.selection import Selection
from tiltyard.models.calls import read_call
from tiltyard.models.chat import AssistantMessage, Message, SystemMessage
from tiltyard.models.openai_messages import Json, write_messages, write_tools
from tiltyard.runs.episode import Episode, Step
from tiltyard.runs.store import Run

_NO_IMAGE = Text(text="[An image was left out.]")


class ChatStyle(Value):
    """OpenAI takes a call's arguments as JSON text, and Transformers' templates as an object."""

    reader: Literal["openai", "trl"] = "openai"
    images: bool = True
    metadata: bool = False


def write_chat(chosen: Selection, style: ChatStyle, file: Path) -> tuple[int, int]:
    """The file appears whole or not at all. Gives how many episodes and lines it holds."""
    draft, episodes, lines = file.parent / f".{secrets.token_hex(4)}.tmp", 0, 0
    try:
        file.parent.mkdir(parents=True, exist_ok=True)
        try:
            with draft.open("w", encoding="utf-8", errors="replace") as stream:
                for run, episode in chosen:
                    episodes += 1
                    for line in _lines(run, episode, chosen.store.steps(episode.id), style):
                        stream.write(json.dumps(line, ensure_ascii=False) + "\n")
                        lines += 1
            draft.replace(file)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise UsageError(f"Cannot write {file}: {error.strerror}.") from None
    return episodes, lines


def _lines(run: Run, episode: Episode, steps: Iterable[Step], style: ChatStyle) -> Iterator[Json]:
    for number, thread in enumerate(conversations(run, steps)):
        messages = list(write_messages([_plain(message, style) for message in thread.messages]))
        if style.reader == "trl":
            for call in (call for message in messages for call in message.get("tool_calls", ())):
                call["function"]["arguments"] = json.loads(call["function"]["arguments"])
        line: Json = {"messages": messages}
        if thread.tools:
            line["tools"] = write_tools(thread.tools)
        if style.metadata:
            line["metadata"] = {
                "format": 1,
                "episode": episode.id,
                "conversation": number,
                "environment": episode.environment.name,
                "seed": episode.task.seed,
                "agent": episode.agent,
                "reward": episode.reward,
                "judged_in_full": not (episode.grade and episode.grade.unjudged),
            }
        yield line


def _plain(message: Message, style: ChatStyle) -> Message:
    if isinstance(message, AssistantMessage):
        # An agent in Python may give its arguments as text that is sound JSON.
        calls = tuple(
            read_call(call.id, call.name, call.arguments)
            if isinstance(call.arguments, str)
            else call
            for call in message.calls
        )
        return AssistantMessage(text=message.text, calls=calls)
    if style.images or isinstance(message, SystemMessage):
        return message
    parts = tuple(part if isinstance(part, Text) else _NO_IMAGE for part in message.parts)
    return message.model_copy(update={"parts": parts})
