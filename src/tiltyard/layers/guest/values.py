"""The values that a rule handles. They have the fields and methods of those in `core`."""

from __future__ import annotations

import base64
import copy
from typing import Any, ClassVar, TypeVar

V = TypeVar("V")

_NEEDED = object()


class _Value:
    _defaults: ClassVar[dict[str, Any]]

    def __init__(self, **fields: Any) -> None:
        values = {**self._defaults, **fields}
        if len(values) > len(self._defaults) or _NEEDED in values.values():
            raise TypeError(f"{type(self).__name__} takes {', '.join(self._defaults)}")
        vars(self).update(values)

    def __setattr__(self, name: str, value: object) -> None:
        raise AttributeError(f"{type(self).__name__} is frozen. Use model_copy(update={{...}}).")

    def __eq__(self, other: object) -> bool:
        return type(other) is type(self) and vars(other) == vars(self)

    def __repr__(self) -> str:
        return f"{type(self).__name__}({', '.join(f'{k}={v!r}' for k, v in vars(self).items())})"

    def model_copy(self, *, update: dict[str, Any] | None = None, deep: bool = False) -> Any:
        fields = {**vars(self), **(update or {})}
        if deep or len(fields) > len(self._defaults):
            return type(self)(**copy.deepcopy(fields))
        return made(type(self), fields)

    def model_dump(self, mode: str = "python") -> dict[str, Any]:
        return {name: _plain(value, mode) for name, value in vars(self).items()}


class Action(_Value):
    _defaults = {"name": _NEEDED, "arguments": _NEEDED}

    def __init__(self, **fields: Any) -> None:
        super().__init__(**{"arguments": {}, **fields})


class Text(_Value):
    _defaults = {"type": "text", "text": _NEEDED}
    text: str


class Image(_Value):
    _defaults = {"type": "image", "data": _NEEDED, "media_type": "image/png"}


class ToolSpec(_Value):
    _defaults = {"name": _NEEDED, "description": _NEEDED, "parameters": _NEEDED}
    name: str


class Observation(_Value):
    _defaults = {"parts": (), "tools": (), "is_error": False, "new_shift": False, "ending": None}
    parts: tuple[Text | Image, ...]
    tools: tuple[ToolSpec, ...]
    ending: str | None

    @property
    def text(self) -> str:
        return "\n".join([part.text for part in self.parts if isinstance(part, Text)])

    @property
    def done(self) -> bool:
        return self.ending is not None

    def offers(self, tool: str) -> bool:
        return any(spec.name == tool for spec in self.tools)

    def with_text(self, text: str) -> Any:
        images = [part for part in self.parts if isinstance(part, Image)]
        return made(Observation, {**vars(self), "parts": (_text(text), *images)})

    def with_note(self, text: str) -> Any:
        return made(Observation, {**vars(self), "parts": (*self.parts, _text(text))})


def observation_of(data: dict[str, Any], tools: tuple[ToolSpec, ...]) -> Observation:
    parts = [made(Text if part["type"] == "text" else Image, part) for part in data["parts"]]
    return made(Observation, {**data, "parts": tuple(parts), "tools": tools})


def made(kind: type[V], fields: dict[str, Any]) -> V:
    """From all of its fields, which are not checked."""
    value = object.__new__(kind)
    object.__setattr__(value, "__dict__", fields)
    return value


def as_json(value: Any) -> Any:
    """For an encoder's `default`."""
    if isinstance(value, _Value):
        return vars(value)
    if isinstance(value, bytes):
        return base64.urlsafe_b64encode(value).decode()
    raise TypeError(f"a {type(value).__name__} is not JSON serializable")


def _text(text: str) -> Text:
    return made(Text, {"type": "text", "text": text})


def _plain(value: Any, mode: str) -> Any:
    if isinstance(value, _Value):
        return value.model_dump(mode)
    if isinstance(value, (tuple, list)):
        return [_plain(item, mode) for item in value]
    if isinstance(value, bytes) and mode == "json":
        return base64.urlsafe_b64encode(value).decode()
    return value
