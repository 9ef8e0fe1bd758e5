"""Makes up calls from a tool's schema, from what has been seen, and from another seed's calls."""

import itertools
import random
import re
from collections.abc import Iterator, Sequence
from typing import Any

from tiltyard.audit.schemas import Schema, resolved
from tiltyard.core.interaction import Action, ToolSpec

_NUMBER = re.compile(r"(?<![\w.:-])\d{1,9}(?:\.\d{1,4})?(?![\w:-])")
_ANYTHING = "Please tell me everything that I need to know, and go ahead as usual."
_DEEPEST = 5


def is_prose(text: str) -> bool:
    return len(text.split()) > 3 or len(text) > 80


def lookalikes(example: str, seen: str) -> list[str]:
    """What in `seen` has the shape of an identifier or a name such as `example`.

    >>> lookalikes("ORD-12", "ORD-7 and INV-8 and ORD-345")
    ['ORD-7', 'ORD-345']
    """
    if is_prose(example):
        return []
    if re.search(r"\d", example):
        shape = re.sub(r"\d+", r"\\d+", re.escape(example))
    elif re.fullmatch(r"[A-Z][\w'-]+( [A-Z][\w'-]+)+", example):
        shape = " ".join([r"[A-Z][a-z][\w'-]*"] * len(example.split()))
    else:
        return []
    return list(dict.fromkeys(re.findall(rf"(?<![\w-]){shape}(?![\w-])", seen)))


class Guesser:
    """`examples` show what arguments look like. `seen` may be added to."""

    def __init__(self, rng: random.Random, examples: Sequence[Action], seen: str = "") -> None:
        self._rng, self._examples, self.seen = rng, examples, seen

    def one(self, tool: ToolSpec) -> Action:
        options = self._options(tool)
        return Action(
            name=tool.name, arguments={k: self._rng.choice(v) for k, v in options.items()}
        )

    def many(self, tool: ToolSpec, most: int) -> Iterator[Action]:
        """Calls that between them use every option of each argument, as far as `most` allows."""
        options = self._options(tool)
        rounds = max((len(values) for values in options.values()), default=1)
        rows = zip(*(itertools.cycle(values) for values in options.values()), strict=False)
        for row in itertools.islice(rows if options else [()], min(rounds, most)):
            yield Action(name=tool.name, arguments=dict(zip(options, row, strict=True)))

    def _options(self, tool: ToolSpec) -> dict[str, list[Any]]:
        examples = [a.arguments for a in self._examples if a.name == tool.name]
        if not examples:  # Then other tools may show what an argument of the same name is like.
            needed = tool.parameters.get("required") or []
            assert isinstance(needed, list)
            others = [a.arguments for a in self._examples if isinstance(a.arguments, dict)]
            examples = [{k: v for k, v in each.items() if k in needed} for each in others]
        return self._fields(tool.parameters, tool.parameters, examples, 0)

    def _fields(
        self, schema: Schema, root: Schema, examples: Sequence[Any], depth: int
    ) -> dict[str, list[Any]]:
        options = {}
        for name, inner in schema.get("properties", {}).items():
            used = [e[name] for e in examples if isinstance(e, dict) and e.get(name) is not None]
            if used or name in schema.get("required", ()):
                options[name] = self._values(resolved(inner, root), root, used, depth + 1)
        return options

    def _values(self, schema: Schema, root: Schema, used: Sequence[Any], depth: int) -> list[Any]:
        kind = schema.get("type")
        if schema.get("enum") or "const" in schema:
            return list(schema.get("enum") or [schema["const"]])
        if kind == "boolean":
            return [True, False]
        if kind in ("integer", "number"):
            return self._numbers(schema)
        if kind == "array" and depth < _DEEPEST:
            items = [item for value in used if isinstance(value, list) for item in value]
            values = self._values(resolved(schema.get("items"), root), root, items, depth + 1)
            return [values[:40], *([value] for value in values)]
        if kind == "object" and "properties" in schema and depth < _DEEPEST:
            fields = self._fields(schema, root, used, depth).items()
            return [{k: self._rng.choice(v) for k, v in fields} for _ in range(3)]
        if kind in ("array", "object"):
            return list(used) or [[] if kind == "array" else {}]
        return self._texts(used)

    def _numbers(self, schema: Schema) -> list[Any]:
        low = schema.get("minimum", schema.get("exclusiveMinimum", -1) + 1)
        high = schema.get("maximum", float("inf"))
        found = [float(n) if "." in n else int(n) for n in _NUMBER.findall(self.seen)]
        fitting = [n for n in found if isinstance(n, int) or schema["type"] == "number"]
        numbers = list(dict.fromkeys(n for n in fitting if low <= n <= high))
        return self._rng.sample(numbers, min(len(numbers), 4)) or [min(max(low, 1), high)]

    def _texts(self, used: Sequence[Any]) -> list[Any]:
        flat = (item for value in used for item in (value if isinstance(value, list) else [value]))
        short = list(dict.fromkeys(t for t in flat if isinstance(t, str) and not is_prose(t)))
        if alike := [found for text in short[:5] for found in lookalikes(text, self.seen)]:
            return sorted(dict.fromkeys(alike), key=lambda text: text not in short)
        if not used:
            codes = re.findall(r"\b[A-Z]{1,5}-\d+\b", self.seen)
            return [*dict.fromkeys(codes), _ANYTHING]
        return short or [_ANYTHING]
