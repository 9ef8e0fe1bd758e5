"""The base of every type that is stored or sent, and how its faults are worded."""

import hashlib
import json
from collections.abc import Mapping
from typing import Any, Self

from pydantic import BaseModel, ConfigDict, ValidationError, model_validator

from tiltyard.core.errors import UsageError, suggest


class Value(BaseModel):
    """A frozen object that refuses unknown keys. Bytes are URL-safe base64 in JSON."""

    model_config = ConfigDict(
        frozen=True,
        extra="forbid",
        allow_inf_nan=False,
        defer_build=True,
        ser_json_bytes="base64",
        val_json_bytes="base64",
    )

    @classmethod
    def of_json(cls, data: object) -> Self:
        """The inverse of `model_dump(mode="json")`, in which bytes are text."""
        return cls.model_validate_json(json.dumps(data))


class Config(Value):
    """A value that people type, so a misspelt key is answered with the nearest valid one."""

    @model_validator(mode="before")
    @classmethod
    def _refuse_unknown_keys(cls, data: Any) -> Any:
        if isinstance(data, Mapping):
            for key in data:
                if key not in cls.model_fields:
                    raise ValueError(f"unknown key {key!r}. {suggest(str(key), cls.model_fields)}")
        return data

    @classmethod
    def parse(cls, data: object, where: str) -> Self:
        """Validate `data`, or raise a `UsageError` that names `where` and the key."""
        try:
            return cls.model_validate(data)
        except ValidationError as error:
            raise UsageError(f"{where}: {explain(error)}") from None


def as_text(text: str) -> str:
    """A string may hold half of a surrogate pair, which can be neither printed nor sent."""
    return text.encode(errors="replace").decode()


def digest_of(settings: object) -> str:
    """Snapshots and versions hold these, so it must never change."""
    return hashlib.sha256(json.dumps(settings, sort_keys=True).encode()).hexdigest()[:12]


def without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    """An `object_pairs_hook` for JSON, which would otherwise keep the last of two equal keys."""
    found: dict[str, Any] = {}
    for key, value in pairs:
        if key in found:
            raise ValueError(f"the key {key!r} is given twice")
        found[key] = value
    return found


def explain(error: ValidationError) -> str:
    """One line that names each wrong field and what it was given."""
    faults = []
    for fault in error.errors(include_url=False):
        message = fault["msg"].removeprefix("Value error, ")
        if fault["type"] not in ("missing", "value_error"):
            message += f" (got {fault['input']!r:.80})"
        field = ".".join(map(str, fault["loc"]))
        faults.append(f"{field}: {message}" if field else message)
    return "; ".join(faults)
