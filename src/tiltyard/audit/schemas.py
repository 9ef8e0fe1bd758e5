"""Reads the JSON Schema of a tool's parameters."""

from collections.abc import Sequence
from typing import Any

Schema = dict[str, Any]


def resolved(schema: object, root: Schema) -> Schema:
    """`schema` without references. Of several types, the first that is not null."""
    if not isinstance(schema, dict):
        return {}
    if isinstance(name := schema.get("$ref"), str):
        return resolved(root.get("$defs", {}).get(name.rpartition("/")[2]), root)
    options = [resolved(o, root) for key in ("anyOf", "oneOf") for o in schema.get(key, ())]
    return next((option for option in options if option.get("type") != "null"), schema)


def choices_at(root: Schema, path: Sequence[str | int]) -> list[Any]:
    """The values that may stand at `path` in the arguments, if the schema lists them."""
    schema = resolved(root, root)
    for key in path:
        if isinstance(key, int):
            inner = schema.get("items")
        else:
            inner = schema.get("properties", {}).get(key, schema.get("additionalProperties"))
        schema = resolved(inner, root)
    return list(schema.get("enum", ()))
