"""The record of a program's calls to its model. Each stores only what is new in it."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from tiltyard.core.interaction import Text, ToolSpec
from tiltyard.core.value import Value
from tiltyard.models.chat import AssistantMessage, Message, Reply, SystemMessage

_THREADS_COMPARED = 16


class ModelCall(Value):
    """One request and its reply.

    Attributes:
        after: The index of an earlier call in the same step.
        kept: How many of that call's messages, its reply being the last, the request begins with.
        messages: The rest of the request.
    """

    after: int | None = None
    kept: int = 0
    messages: tuple[Message, ...]
    tools: tuple[ToolSpec, ...] = ()
    reply: Reply

    def texts(self) -> Iterator[str]:
        for message in (*self.messages, self.reply.message):
            if isinstance(message, AssistantMessage):
                yield from (str(call.arguments) for call in message.calls)
            if isinstance(message, AssistantMessage | SystemMessage):
                yield message.text
            else:
                yield from (part.text for part in message.parts if isinstance(part, Text))


class Transcript:
    def __init__(self) -> None:
        self.calls: list[ModelCall] = []
        self._threads: dict[int, tuple[Message, ...]] = {}

    def add(self, messages: Sequence[Message], tools: Sequence[ToolSpec], reply: Reply) -> None:
        shared = ((_shared(old, messages), number) for number, old in self._threads.items())
        kept, after = max(shared, default=(0, 0))
        earlier = self._threads[after] if kept else ()
        call = ModelCall(
            after=after if kept else None,
            kept=kept,
            messages=tuple(messages[kept:]),
            tools=tuple(tools),
            reply=reply,
        )
        if kept and kept == len(earlier):
            del self._threads[after]
        self._threads[len(self.calls)] = (*earlier[:kept], *call.messages, reply.message)
        self.calls.append(call)
        if len(self._threads) > _THREADS_COMPARED:
            del self._threads[min(self._threads)]


class Thread(NamedTuple):
    """A conversation, up to its last reply. `calls` has the call that made each of its replies,
    by the reply's index, but for replies that the program wrote or that an earlier thread has."""

    messages: tuple[Message, ...]
    tools: tuple[ToolSpec, ...]
    calls: dict[int, ModelCall]


def threads(calls: Sequence[ModelCall]) -> Iterator[Thread]:
    """One for each call that no later call goes on from."""
    lengths = [call.kept + len(call.messages) + 1 for call in calls]
    continued = {c.after for c in calls if c.after is not None and c.kept == lengths[c.after]}
    told: set[int] = set()
    for last in sorted(set(range(len(calls))) - continued):
        backwards: list[Message] = []
        own: dict[int, ModelCall] = {}
        number: int | None = last
        end = lengths[last]
        while number is not None:
            call = calls[number]
            if end == lengths[number] and number not in told:
                own[end - 1] = call
                told.add(number)
            backwards += reversed((*call.messages, call.reply.message)[: max(0, end - call.kept)])
            number, end = call.after, min(end, call.kept)
        yield Thread(tuple(reversed(backwards)), calls[last].tools, own)


def _shared(first: Sequence[Message], second: Sequence[Message]) -> int:
    pairs = enumerate(zip(first, second, strict=False))
    return next((number for number, (a, b) in pairs if a != b), min(len(first), len(second)))
