"""What `tiltyard play` answers, and how it reads in a terminal."""

from typing import Any

Reply = dict[str, Any]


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
    for name, schema in parameters.items():
        choices = [
            one for option in schema.get("anyOf", [schema]) for one in option.get("enum", ())
        ]
        told = [schema["description"]] if "description" in schema else []
        told += [f"One of: {', '.join(map(str, choices))}."] if choices else []
        if told:
            lines.append(f"      {name}: {' '.join(told)}")
    return "\n".join(lines)
