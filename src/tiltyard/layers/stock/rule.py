"""What the stock rules have in common."""

import fnmatch
from collections.abc import Iterable
from typing import Annotated

from pydantic import BeforeValidator, Field

from tiltyard.core.errors import UsageError, suggest
from tiltyard.layers.hooks import Rules
from tiltyard.layers.rule import Rule

Tool = Annotated[str, Field(min_length=1)]
Tools = Annotated[tuple[Tool, ...], BeforeValidator(lambda v: (v,) if isinstance(v, str) else v)]
Chance = Annotated[float, Field(gt=0, le=1)]


class StockRule(Rule, Rules):
    def tools_named(self) -> Iterable[str | None]:
        return ()

    def check(self, tools: set[str]) -> None:
        for name in self.tools_named():
            if name and "*" not in name and name not in tools:
                raise UsageError(
                    f"{self.kind} names the tool {name!r}, which is not on offer. "
                    f"{suggest(name, tools)} For one that comes later, write {name}*."
                )


def is_tool(name: str, pattern: str) -> bool:
    return name == pattern or ("*" in pattern and fnmatch.fnmatchcase(name, pattern))


def is_any(name: str, patterns: Iterable[str]) -> bool:
    return any(is_tool(name, pattern) for pattern in patterns)
