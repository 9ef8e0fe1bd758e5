"""A project's setup, teardown or test function, with its parameters."""

import functools
import inspect
import json
import typing
from collections.abc import Awaitable, Callable, Mapping
from typing import Any

from tiltyard.core.errors import UsageError
from tiltyard.core.parameters import Parameters, annotations_of
from tiltyard.projects.documents import Documents, SessionDocuments

Function = Callable[..., Awaitable[object]]


def parse_params(text: str, name: str) -> dict[str, object]:
    """Parameters given as JSON. `name` is what the caller knows them by."""
    try:
        parsed = json.loads(text or "{}")
    except (ValueError, RecursionError) as error:
        raise UsageError(f"{name} is not JSON: {error}.") from None
    if not isinstance(parsed, dict):
        raise UsageError(f"{name} must be a JSON object, such as '{{\"count\": 3}}'.")
    return parsed


class Handler:
    def __init__(self, function: Function) -> None:
        if not inspect.iscoroutinefunction(function):
            name = getattr(function, "__name__", function)
            raise TypeError(f"{name} must be defined with `async def`.")
        self.function = function

    # Types are read late, because one may be defined further down the module.
    @functools.cached_property
    def _document_names(self) -> list[str]:
        return [
            name
            for name, annotation in annotations_of(self.function).items()
            if Documents in (annotation, *typing.get_args(annotation))
            or (isinstance(annotation, str) and "Documents" in annotation)
            or (name == "submission" and annotation is Any)
        ]

    @functools.cached_property
    def parameters(self) -> Parameters:
        return Parameters(self.function, skip=self._document_names)

    @property
    def description(self) -> str:
        return (inspect.getdoc(self.function) or "").partition("\n")[0]

    def bind(self, arguments: Mapping[str, object], name: str) -> Callable[[], Awaitable[object]]:
        """The call, ready to make. A wrong argument raises `UsageError` now."""
        try:
            checked = self.parameters.check(arguments)
        except UsageError as error:
            raise UsageError(f"Wrong parameters for {name}: {error}") from None
        documents = {name: SessionDocuments() for name in self._document_names}
        return functools.partial(self.function, **checked, **documents)
