"""A declared test, which may stand for many cases: `torture/gcc_{test_id}`."""

import functools
import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from typing import Any

from tiltyard.core.errors import GraderError, TiltyardError
from tiltyard.projects.handler import Handler
from tiltyard.sandbox.config import SandboxConfig

Cases = Iterable[Any] | Callable[[], Iterable[Any]]
HeldOut = bool | Callable[[Any], bool]

_PLACEHOLDER = re.compile(r"\{([A-Za-z_]\w*)\}")


@dataclass(frozen=True)
class Case:
    """One runnable test. `arguments` are those that its path gives."""

    path: str
    template: "Template"
    arguments: Mapping[str, object]
    held_out: bool


@dataclass(frozen=True, eq=False)
class Template:
    path: str
    handler: Handler
    listed: Cases | None = None
    held_out: HeldOut = False
    sandbox: SandboxConfig | None = None

    @property
    def placeholders(self) -> list[str]:
        return _PLACEHOLDER.findall(self.path)

    @property
    def is_listed(self) -> bool:
        return not self.placeholders or self.listed is not None

    @property
    def milestone(self) -> str:
        return self.path.partition("/")[0]

    @functools.cached_property
    def cases(self) -> tuple[Case, ...]:
        """What a whole suite runs. A template that lists nothing runs only by its own path."""
        if not self.placeholders:
            return (Case(self.path, self, {}, self.held_out is True),)
        if self.listed is None:
            return ()
        try:
            values = self.listed() if callable(self.listed) else self.listed
            ordered = sorted(values) if isinstance(values, set | frozenset) else values
            cases = tuple(map(self._case, ordered))
        except TiltyardError:
            raise
        except Exception as error:
            raise GraderError(f"Cannot list the cases of {self.path}: {error!r}") from error
        if not cases:
            raise GraderError(f"The test {self.path} lists no cases.")
        return cases

    def match(self, path: str) -> Case | None:
        """The case that `path` names, for a template that does not list its cases."""
        if self.is_listed:
            return None
        if path == self.path:
            return Case(path, self, {}, self.held_out is not False)
        pieces = _PLACEHOLDER.split(self.path)
        found = re.fullmatch("([^/]+)".join(map(re.escape, pieces[::2])), path)
        if found is None:
            return None
        values = {
            name: int(text) if self._is_untyped(name) and re.fullmatch(r"-?[0-9]+", text) else text
            for name, text in zip(self.placeholders, found.groups(), strict=True)
        }
        case = self._case(values if len(values) > 1 else values[self.placeholders[0]])
        return Case(path, self, case.arguments, case.held_out)

    def _case(self, value: Any) -> Case:
        names = self.placeholders
        values = dict(value) if isinstance(value, Mapping) else {names[0]: value}
        if missing := [name for name in names if name not in values]:
            raise GraderError(f"The case {value!r} of {self.path} gives no {missing[0]!r}.")
        path = _PLACEHOLDER.sub(lambda found: str(values[found[1]]), self.path)
        for name in names:
            if self.handler.parameters.types.get(name) is str:
                values[name] = str(values[name])
        held_out = self.held_out(value) if callable(self.held_out) else self.held_out
        return Case(path, self, values, bool(held_out))

    def _is_untyped(self, name: str) -> bool:
        return self.handler.parameters.types.get(name, Any) is Any
