"""Tool calls written as Python, in a third of the tokens that JSON takes."""

import ast
import contextlib
import json
import re
from collections.abc import Sequence
from typing import Any

from tiltyard.core.interaction import Action, ToolSpec

_CALL = re.compile(r"^[ \t`]*([A-Za-z_][\w-]*)\(", re.MULTILINE)
_NAMES = {"true": True, "false": False, "null": None}
_MOST_ENDS = 50


def describe_tools(tools: Sequence[ToolSpec]) -> str:
    lines = [f"{tool.name}({_parameters(tool)}): {tool.description}" for tool in tools]
    return "\n".join(["Reply with one call, as in Python.", *lines])


def write_call(action: Action, tools: Sequence[ToolSpec]) -> str:
    """Arguments go by position as far as they are in the tool's order."""
    if isinstance(action.arguments, str):
        return f"{action.name}({action.arguments})"
    order, words, by_position = _order(action.name, tools), [], True
    for at, (key, value) in enumerate(action.arguments.items()):
        by_position = by_position and order[at : at + 1] == [key]
        words.append(f"{'' if by_position else f'{key}='}{json.dumps(value, ensure_ascii=False)}")
    return f"{action.name}({', '.join(words)})"


def read_call(text: str, tools: Sequence[ToolSpec]) -> Action | None:
    """The first call that begins a line. One that cannot be read raises `ValueError`."""
    if not (found := _CALL.search(text)):
        return None
    rest, order = text[found.end() :], _order(found[1], tools)
    for end in [end.end() for end in re.finditer(r"\)", rest)][:_MOST_ENDS]:
        with contextlib.suppress(SyntaxError, ValueError, TypeError, RecursionError, MemoryError):
            call = ast.parse(f"f({rest[:end]}", mode="eval").body
            if isinstance(call, ast.Call):
                # One too many gets a name that the tool refuses, in its own words.
                names = [*order, *(f"argument {n + 1}" for n in range(len(order), len(call.args)))]
                nodes = [*zip(names, call.args, strict=False)]
                nodes += [(str(keyword.arg), keyword.value) for keyword in call.keywords]
                text = json.dumps({key: _value(node) for key, node in nodes}, allow_nan=False)
                return Action(name=found[1], arguments=json.loads(text))
    raise ValueError(f"The call of {found[1]} could not be read. Put text in double quotes.")


def _value(node: ast.expr) -> object:
    """A literal, in which JSON's words and bare ones are allowed too."""
    if isinstance(node, ast.List | ast.Tuple):
        return [_value(item) for item in node.elts]
    if isinstance(node, ast.Dict) and all(node.keys):
        pairs = zip(filter(None, node.keys), node.values, strict=True)
        return {_value(key): _value(item) for key, item in pairs}
    return _NAMES.get(node.id, node.id) if isinstance(node, ast.Name) else ast.literal_eval(node)


def _order(name: str, tools: Sequence[ToolSpec]) -> list[str]:
    return next((list(_properties(tool)) for tool in tools if tool.name == name), [])


def _properties(tool: ToolSpec) -> dict[str, Any]:
    properties = tool.parameters.get("properties")
    return properties if isinstance(properties, dict) else {}


def _parameters(tool: ToolSpec) -> str:
    words = []
    for name, schema in _properties(tool).items():
        schema = schema if isinstance(schema, dict) else {}
        choices = "|".join(json.dumps(choice) for choice in schema.get("enum", ()))
        is_nested = schema.get("type") in ("array", "object")
        kind = choices or (json.dumps(schema, separators=(",", ":")) if is_nested else "")
        default = f"={json.dumps(schema['default'])}" if "default" in schema else ""
        words.append(f"{name}{': ' * bool(kind)}{kind}{default}")
    return ", ".join(words)
