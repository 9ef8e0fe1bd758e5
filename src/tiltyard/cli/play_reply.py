"""What `tiltyard play` answers, and how it reads in a terminal."""

from collections.abc import Iterator
from typing import Any

Reply = dict[str, Any]

_DEEPEST = 6  # A type may hold itself.


def show_reply(reply: Reply) -> str:
    if "text" not in reply:
        from tiltyard.cli.episodes import remarks

        if reply["error"]:
            return f"No reward, because of an error: {reply['error']['message']}"
        lines = [
            f"{r['id']}: {r['earned']:.3g} of {r['weight']:.3g}. {r['evidence']}"
            for r in reply["requirements"]
        ]
        stored = f"Episode {reply['id']} is stored in {reply['store']}."
        return "\n".join([*lines, *remarks(reply), f"\nReward {reply['reward']:.3f}. {stored}"])
    lines = [reply["text"], *(f"[image: {path}]" for path in reply["images"])]
    if reply.get("tools"):
        lines += ["\nTools:", *map(_signature, reply["tools"])]
    return "\n".join(lines)


def _signature(tool: dict[str, Any]) -> str:
    parameters = tool["parameters"].get("properties", {})
    required = tool["parameters"].get("required", ())
    names = (name if name in required else f"[{name}]" for name in parameters)
    lines = [f"  {tool['name']}({', '.join(names)}): {tool['description']}"]
    return "\n".join([*lines, *_fields(tool["parameters"], tool["parameters"].get("$defs", {}), 3)])


def _fields(owner: dict[str, Any], named: dict[str, Any], depth: int) -> Iterator[str]:
    """Below the top, every field is listed, since no signature names it."""
    for name, schema in owner.get("properties", {}).items():
        told = [schema["description"]] if "description" in schema else []
        forms = list(_forms(schema, named))
        if choices := [one for form in forms for one in form.get("enum", ())]:
            some = "Any" if any("items" in form for form in forms) else "One"
            told.append(f"{some} of: {', '.join(map(str, choices))}.")
        objects = [form for form in forms if "properties" in form and depth < _DEEPEST]
        if objects:
            told.append("A list of:" if any("items" in form for form in forms) else "An object of:")
        if told or depth > 3:
            shown = name if depth == 3 or name in owner.get("required", ()) else f"[{name}]"
            yield f"{'  ' * depth}{shown}{': ' * bool(told)}{' '.join(told)}"
        for form in objects:
            yield from _fields(form, named, depth + 1)


def _forms(schema: dict[str, Any], named: dict[str, Any]) -> Iterator[dict[str, Any]]:
    """The schema, its alternatives and its items."""
    if reference := schema.get("$ref", "").rpartition("/")[2]:
        schema, named = named.get(reference, {}), {**named, reference: {}}
    yield schema
    for inner in (*schema.get("anyOf", ()), schema.get("items")):
        if isinstance(inner, dict):
            yield from _forms(inner, named)
