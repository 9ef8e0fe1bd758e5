"""What a program asks of its model, whichever API it speaks."""

import base64
from collections.abc import Collection, Mapping
from typing import Any

from pydantic import Field, JsonValue

from tiltyard.core.interaction import Image, ToolSpec
from tiltyard.core.value import Value
from tiltyard.models.chat import Message

Json = dict[str, Any]


class Refusal(Exception):
    """The program's mistake. It is told, and may go on."""

    def __init__(self, message: str, status: int = 400, code: str | None = None) -> None:
        super().__init__(message)
        self.status, self.code = status, code


class Request(Value):
    """`options` are further fields, under their names in Chat Completions."""

    messages: tuple[Message, ...] = Field(min_length=1)
    tools: tuple[ToolSpec, ...] = ()
    temperature: float | None = Field(default=None, ge=0)
    max_output_tokens: int | None = Field(default=None, ge=1)
    options: dict[str, JsonValue] = {}


def refuse_other_fields(body: Mapping[str, object], known: Collection[str]) -> None:
    """An unknown field might have the provider search the web, or ask another model."""
    for name, value in body.items():
        if name not in known and value is not None:
            raise unsupported(f"the field {name!r}")


def unsupported(what: str) -> Refusal:
    return Refusal(f"Tiltyard's gateway does not support {what:.200}.", code="unsupported")


def image_of(data: str, media_type: str) -> Image:
    return Image(data=base64.b64decode(data, validate=True), media_type=media_type)
