"""The chat protocol: what is said to a model, and what it answers."""

from collections.abc import Callable, Sequence
from typing import Annotated, Literal, Protocol

from pydantic import Field, JsonValue

from tiltyard.core.agent import Usage
from tiltyard.core.interaction import Part, ToolSpec
from tiltyard.core.value import Value

# "garbled" is a tool call that the provider could not parse, and so did not pass on.
Stop = Literal["finished", "cut", "refused", "garbled"]


class ToolCall(Value):
    """`arguments` is a string only when the model wrote no JSON object."""

    id: str
    name: str
    arguments: dict[str, JsonValue] | str = Field(default_factory=dict)


class SystemMessage(Value):
    role: Literal["system"] = "system"
    text: str


class UserMessage(Value):
    role: Literal["user"] = "user"
    parts: tuple[Part, ...]


class AssistantMessage(Value):
    """`native` is what the provider wants back unchanged, such as signed thinking."""

    role: Literal["assistant"] = "assistant"
    text: str = ""
    calls: tuple[ToolCall, ...] = ()
    native: JsonValue = Field(default=None, repr=False)


class ToolResult(Value):
    role: Literal["tool"] = "tool"
    call_id: str
    name: str
    parts: tuple[Part, ...]
    is_error: bool = False


Message = Annotated[
    SystemMessage | UserMessage | AssistantMessage | ToolResult, Field(discriminator="role")
]


class Reply(Value):
    message: AssistantMessage = AssistantMessage()
    usage: Usage = Usage()
    stop: Stop = "finished"


class Delay(Value):
    """A try that failed. `seconds` covers it and the pause that is about to follow."""

    cause: str
    seconds: float


class ChatModel(Protocol):
    """Keeps no conversation, so any number of episodes can share one."""

    async def chat(
        self,
        messages: Sequence[Message],
        tools: Sequence[ToolSpec] = (),
        on_delay: Callable[[Delay], None] | None = None,
    ) -> Reply:
        """The next message, or a `ModelError`. Its call ids are new to `messages`."""

    async def close(self) -> None:
        """Close the connections."""
