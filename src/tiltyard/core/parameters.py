"""A typed function's parameters, as a schema to show and a check on what is passed."""

import functools
import inspect
import types
import typing
from collections.abc import Callable, Collection, Mapping
from typing import Any

from pydantic import BaseModel, ConfigDict, Field, ValidationError, create_model
from pydantic.json_schema import GenerateJsonSchema

from tiltyard.core.errors import UsageError, suggest
from tiltyard.core.value import explain


class _PlainSchema(GenerateJsonSchema):
    def field_title_should_be_set(self, schema: object) -> bool:
        return False

    def handle_invalid_for_json_schema(self, schema: object, error_info: str) -> dict[str, Any]:
        return {}


def annotations_of(function: Callable[..., Any]) -> dict[str, Any]:
    """The type of each named parameter: `Any` if it has none, its text if that names nothing."""
    namespace = getattr(inspect.unwrap(function), "__globals__", {})
    found = {}
    for name, parameter in inspect.signature(function).parameters.items():
        if parameter.kind not in (parameter.VAR_POSITIONAL, parameter.VAR_KEYWORD):
            written = Any if parameter.annotation is parameter.empty else parameter.annotation
            holder = types.SimpleNamespace(__annotations__={name: written})
            try:
                found[name] = typing.get_type_hints(holder, namespace, None, True)[name]
            except NameError:  # imported only for type checkers
                found[name] = str(written)
    return found


class _Parameter(typing.NamedTuple):
    name: str
    annotation: Any
    default: Any
    description: str | None

    @property
    def is_plain(self) -> bool:
        """Whether any that equals it is the same, as 1 and True are not."""
        return self.annotation in (str, int, float, bool) and (
            type(self.default) is self.annotation or self.default is inspect.Parameter.empty
        )


def _model(title: str, parameters: tuple[_Parameter, ...]) -> type[BaseModel]:
    # Fields are numbered and aliased, so that a parameter may be called `schema` or `json`.
    fields: dict[str, Any] = {}
    for number, (name, annotation, default, description) in enumerate(parameters):
        described: dict[str, Any] = {"description": description} if description else {}
        field = Field(... if default is inspect.Parameter.empty else default, **described)
        fields[f"p{number}"] = (typing.Annotated[annotation, Field(alias=name)], field)
    config = ConfigDict(extra="forbid", allow_inf_nan=False, arbitrary_types_allowed=True)
    return create_model(title, __config__=config, **fields)


# A model takes a millisecond, and a project with a setup declares its tests anew for each session.
_shared_model = functools.lru_cache(maxsize=1024)(_model)


class Parameters:
    """The parameters of `function` that its callers fill, which is all but those in `skip`."""

    def __init__(
        self,
        function: Callable[..., Any],
        descriptions: Mapping[str, str | None] | None = None,
        skip: Collection[str] = (),
    ) -> None:
        self.types = {
            name: Any if isinstance(annotation, str) else annotation
            for name, annotation in annotations_of(function).items()
            if name not in skip
        }
        signature = inspect.signature(function).parameters
        parameters = tuple(
            _Parameter(name, annotation, signature[name].default, (descriptions or {}).get(name))
            for name, annotation in self.types.items()
        )
        is_plain = all(each.is_plain for each in parameters)
        self._model = (_shared_model if is_plain else _model)(function.__name__, parameters)

    def schema(self) -> dict[str, Any]:
        schema: dict[str, Any] = self._model.model_json_schema(schema_generator=_PlainSchema)
        del schema["title"]
        return schema

    def check(self, arguments: Mapping[str, object]) -> dict[str, Any]:
        """The arguments as their declared types, or a `UsageError` that names the wrong one."""
        for name in arguments:
            if name not in self.types:
                raise UsageError(f"unknown parameter {name!r}. {suggest(name, self.types)}")
        try:
            checked = self._model.model_validate(arguments)
        except ValidationError as error:
            raise UsageError(explain(error)) from None
        return {name: getattr(checked, f"p{number}") for number, name in enumerate(self.types)}
