"""Tools are typed functions with docstrings."""

import functools
import inspect
import json
from collections.abc import Callable, Iterable
from typing import Any

import docstring_parser
from pydantic_core import to_json

from tiltyard.core.errors import ToolError, UsageError, suggest
from tiltyard.core.interaction import Action, Image, Observation, Text, ToolSpec
from tiltyard.core.parameters import Parameters
from tiltyard.core.value import as_text


class Toolbox:
    """Offers functions as tools, and turns an action into an observation.

    A function may be async. It returns text, an `Image`, a list of parts, any JSON, or a whole
    `Observation`. A `ToolError` is shown to the agent; any other exception fails the episode.
    """

    def __init__(self, functions: Iterable[Callable[..., Any]]) -> None:
        self._tools: dict[str, tuple[Callable[..., Any], Parameters]] = {}
        specs = []
        for function in functions:
            if inspect.ismethod(function):
                spec, parameters = _describe_method(function.__func__)
            else:
                spec, parameters = _describe(function)
            if spec.name in self._tools:
                raise UsageError(f"Two tools are called {spec.name!r}.")
            self._tools[spec.name] = (function, parameters)
            specs.append(spec)
        self.specs = tuple(specs)

    async def call(self, action: Action) -> Observation:
        try:
            function, arguments = self._bind(action)
            result = function(**arguments)
            if inspect.isawaitable(result):
                result = await result
        except ToolError as error:
            return Observation(parts=_parts(f"Error: {error}"), tools=self.specs, is_error=True)
        if not isinstance(result, Observation):
            return Observation(parts=_parts(result), tools=self.specs)
        if result.done or result.tools:
            return result
        return result.model_copy(update={"tools": self.specs})

    def _bind(self, action: Action) -> tuple[Callable[..., Any], dict[str, Any]]:
        if action.name not in self._tools:
            raise ToolError(f"unknown tool {action.name!r}. {suggest(action.name, self._tools)}")
        function, parameters = self._tools[action.name]
        try:
            return function, parameters.check(_as_object(action.arguments))
        except UsageError as error:
            raise ToolError(f"wrong arguments for {action.name}: {error}") from None


def _describe(
    function: Callable[..., Any], skip: tuple[str, ...] = ()
) -> tuple[ToolSpec, Parameters]:
    doc = docstring_parser.parse(inspect.getdoc(function) or "")
    if not doc.description:
        raise UsageError(f"The tool {function.__name__} needs a docstring; the agent reads it.")
    parameters = Parameters(function, {p.arg_name: p.description for p in doc.params}, skip)
    spec = ToolSpec(
        name=function.__name__, description=doc.description.strip(), parameters=parameters.schema()
    )
    return spec, parameters


@functools.lru_cache(maxsize=1024)
def _describe_method(function: Callable[..., Any]) -> tuple[ToolSpec, Parameters]:
    # Building a schema takes milliseconds, and every episode binds the same methods anew.
    return _describe(function, skip=tuple(inspect.signature(function).parameters)[:1])


def _as_object(arguments: dict[str, Any] | str) -> dict[str, Any]:
    try:
        parsed = json.loads(arguments.strip() or "{}") if isinstance(arguments, str) else arguments
        json.dumps(parsed, ensure_ascii=False).encode()
    except UnicodeEncodeError:
        raise UsageError("they hold half of a surrogate pair, which is not text.") from None
    except (ValueError, RecursionError) as error:
        raise UsageError(f"they are not valid JSON ({error}). Send one JSON object.") from None
    if not isinstance(parsed, dict):
        raise UsageError(f"they must be a JSON object, not {arguments!r:.80}.")
    return parsed


def _parts(result: object) -> tuple[Text | Image, ...]:
    if isinstance(result, str):
        return (Text(text=as_text(result)),)
    if isinstance(result, Text | Image):
        return (result,)
    if isinstance(result, list | tuple) and any(isinstance(r, Text | Image) for r in result):
        return tuple(part for item in result for part in _parts(item))
    return _parts("Done." if result is None else to_json(result).decode())
