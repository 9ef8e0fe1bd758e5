"""Values made without validation, for the work of every step. Pydantic's own ways take several
times as long, which is most of what a stock layer may cost."""

from collections.abc import Callable
from typing import Any, TypeVar

from pydantic import BaseModel

from tiltyard.core.interaction import Observation, Text, ToolSpec
from tiltyard.core.trace import Trace
from tiltyard.core.value import Value

V = TypeVar("V", bound=Value)


def _maker(kind: type[V]) -> Callable[[dict[str, Any]], V]:
    """What it makes from must be all of the fields, in order, and valid."""
    slots = ("__dict__", "__pydantic_fields_set__", "__pydantic_extra__", "__pydantic_private__")
    set_fields, set_given, set_extra, set_private = (vars(BaseModel)[x].__set__ for x in slots)
    given, new = set(kind.model_fields), object.__new__

    def make(fields: dict[str, Any]) -> V:
        value = new(kind)
        set_fields(value, fields)
        set_given(value, given)
        set_extra(value, None)
        set_private(value, None)
        return value

    return make


_observation_of, trace_of, _text_of = _maker(Observation), _maker(Trace), _maker(Text)


def changed(observation: Observation, **fields: Any) -> Observation:
    return _observation_of(observation.__dict__ | fields)


def text_part(text: str) -> Text:
    return _text_of({"type": "text", "text": text})


def noted(observation: Observation, text: str) -> Observation:
    fields = observation.__dict__.copy()
    fields["parts"] += (_text_of({"type": "text", "text": text}),)
    return _observation_of(fields)


def with_result(
    observation: Observation, text: str, tools: tuple[ToolSpec, ...] | None = None
) -> Observation:
    """`text` in place of the first part, which is the tool's own."""
    fields, first = observation.__dict__.copy(), (_text_of({"type": "text", "text": text}),)
    fields["parts"] = first + fields["parts"][1:]
    if tools is not None:
        fields["tools"] = tools
    return _observation_of(fields)
