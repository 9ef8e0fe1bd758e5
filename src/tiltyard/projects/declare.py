"""The decorators with which a module declares a project."""

import contextlib
import inspect
import math
from collections.abc import Callable, Iterator
from contextvars import ContextVar
from dataclasses import dataclass, field
from typing import TypeVar, overload

from tiltyard.core.errors import UsageError
from tiltyard.projects.handler import Function, Handler
from tiltyard.projects.settings import ProjectSettings
from tiltyard.projects.template import Cases, HeldOut, Template
from tiltyard.sandbox.config import SandboxConfig

F = TypeVar("F", bound=Function)


@dataclass
class Declarations:
    """All that one module declared while it was executed."""

    settings: ProjectSettings | None = None
    weights: dict[str, float] = field(default_factory=dict)
    tests: dict[str, Template] = field(default_factory=dict)
    hooks: dict[str, Handler] = field(default_factory=dict)


_collecting: ContextVar[Declarations] = ContextVar("tiltyard_declarations")


@contextlib.contextmanager
def collect() -> Iterator[Declarations]:
    """Gather what is declared inside the block. Outside one, declarations are only checked."""
    declarations = Declarations()
    token = _collecting.set(declarations)
    try:
        yield declarations
    finally:
        _collecting.reset(token)


def _declarations() -> Declarations:
    return _collecting.get(Declarations())


class Suite:
    """A group of tests. One at the top level is a milestone."""

    def __init__(self, path: str) -> None:
        self.path = path

    def suite(self, name: str) -> "Suite":
        return Suite(self._below(name))

    @overload
    def test(self, name: F, /) -> F: ...

    @overload
    def test(
        self,
        name: str | None = None,
        *,
        cases: Cases | None = None,
        held_out: HeldOut = False,
        sandbox: SandboxConfig | None = None,
    ) -> Callable[[F], F]: ...

    def test(
        self,
        name: F | str | None = None,
        *,
        cases: Cases | None = None,
        held_out: HeldOut = False,
        sandbox: SandboxConfig | None = None,
    ) -> F | Callable[[F], F]:
        """Declare a test, named after its function unless `name` is given.

        Args:
            name: May hold placeholders, as in `gcc_{test_id}`, which fill the parameters.
            cases: The values of the placeholder (mappings, for several), or a function that
                lists them. A whole suite runs these.
            held_out: Whether the test, or a case of it, is kept from the agent.
            sandbox: Run the test in a fork of its own, under this config.
        """

        def declare(function: F) -> F:
            path = self._below(name if isinstance(name, str) else function.__name__)
            listed = list(cases) if isinstance(cases, Iterator) else cases
            _add(Template(path, Handler(function), listed, held_out, sandbox))
            return function

        return declare(name) if callable(name) else declare

    def _below(self, name: str) -> str:
        if not isinstance(name, str) or not name or "/" in name:
            raise UsageError(f"A suite's or test's name must be text without '/', not {name!r}.")
        return f"{self.path}/{name}" if self.path else name


def _add(template: Template) -> None:
    tests = _declarations().tests
    if template.path in tests:
        raise UsageError(f"Two tests are called {template.path!r}.")
    if not template.placeholders and (template.listed is not None or callable(template.held_out)):
        raise UsageError(
            f"{template.path!r} has cases, so its name needs a placeholder: 'x_{{n}}'."
        )
    for name in template.placeholders:
        if name not in inspect.signature(template.handler.function).parameters:
            raise UsageError(f"The function of {template.path!r} has no parameter {name!r}.")
    tests[template.path] = template


_root = Suite("")
test = _root.test


def suite(name: str, weight: float | None = None) -> Suite:
    """Declare a milestone. `weight`, 1 by default, is its part of the reward."""
    declared = _root.suite(name)
    if weight is not None:
        if not 0 < weight < math.inf:
            raise UsageError(f"The weight of {name!r} must be above 0, not {weight!r}.")
        _declarations().weights[name] = weight
    return declared


def setup(function: F) -> F:
    """Declare what runs once on each submission before its tests, such as the build."""
    return _hook("setup", function)


def teardown(function: F) -> F:
    """Declare what runs when a session closes."""
    return _hook("teardown", function)


def _hook(kind: str, function: F) -> F:
    hooks = _declarations().hooks
    if kind in hooks:
        raise UsageError(f"A project has only one @{kind}; {function.__name__} is a second.")
    hooks[kind] = Handler(function)
    return function


def project(**settings: object) -> None:
    """Say more about the project than its folder does. The keys are `ProjectSettings`."""
    declarations = _declarations()
    if declarations.settings is not None:
        raise UsageError("tiltyard.project(...) is called twice.")
    declarations.settings = ProjectSettings.parse(settings, "tiltyard.project")


def clear_environment() -> None:
    """Forget what this module has declared so far."""
    vars(_declarations()).update(vars(Declarations()))
