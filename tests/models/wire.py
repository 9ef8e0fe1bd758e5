"""What a stand-in provider is told to do, what it was sent, and how its dialects plug in."""

import json
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, Literal, Protocol

KEY = "sk-test-0123456789abcdef"
PNG = b"\x89PNG\r\n\x1a\n"
OUTPUT_TOKENS = 7
CACHED_TOKENS = 3

Json = dict[str, Any]


@dataclass
class Call:
    name: str
    arguments: Any = field(default_factory=dict)
    id: str | None = None


@dataclass
class Say:
    text: str = ""
    calls: Sequence[Call] = ()
    stop: Literal["finished", "cut", "refused"] = "finished"


@dataclass
class Request:
    path: str
    headers: dict[str, str]
    body: Json


@dataclass
class Response:
    """`body` is sent as it is if it is text."""

    status: int
    body: Json | str
    headers: dict[str, str] = field(default_factory=dict)

    @property
    def data(self) -> bytes:
        return (self.body if isinstance(self.body, str) else json.dumps(self.body)).encode()


@dataclass
class Seen:
    """A request's content, whatever its dialect. `results` maps call ids to their text."""

    tools: list[str]
    results: dict[str, str] = field(default_factory=dict)
    images: list[bytes] = field(default_factory=list)
    text: str = ""
    tokens: int = 0


class Rejected(Exception):
    def __init__(self, message: str, status: int = 400) -> None:
        super().__init__(message)
        self.status = status


def require(condition: object, message: str, status: int = 400) -> None:
    if not condition:
        raise Rejected(message, status)


class Dialect(Protocol):
    model: str

    def read(self, request: Request) -> Seen:
        """Raises `Rejected` for what the real provider refuses."""

    def reply(self, request: Request, say: Say, input_tokens: int) -> Response: ...

    def error(self, status: int, message: str) -> Response: ...

    def overflow(self, tokens: int, window: int) -> Response: ...
