"""A rule as Python source. It is parsed here, and runs only in a sandbox."""

import ast
import difflib
import functools
from typing import ClassVar

from pydantic import Field, field_validator

from tiltyard.core.agent import Agent
from tiltyard.core.interaction import Action
from tiltyard.layers.coping import Retrying
from tiltyard.layers.hooks import HOOKS
from tiltyard.layers.host import SandboxedHooks
from tiltyard.layers.rule import Hooks, Rule
from tiltyard.layers.stock.withholding import ReadingOn


class WrittenRule(Rule):
    """
    Attributes:
        code: A module with one subclass of `tiltyard.Rules`.
        seconds: The longest that a hook may run.
        when_refused: What the reference does after an error, before it tries its action again.
    """

    kind: ClassVar[str] = "rule"

    code: str = Field(max_length=200_000)
    seconds: float = Field(default=2, gt=0, le=600)
    when_refused: tuple[Action, ...] = ()

    @field_validator("code")
    @classmethod
    def _has_one_rule(cls, code: str) -> str:
        _class_in(code)
        return code

    def hooks(self) -> Hooks:
        return SandboxedHooks(self.code, self.label, self.seconds)

    def coping(self, agent: Agent) -> Agent:
        return Retrying(ReadingOn(agent), lambda seen: seen.is_error, self.when_refused)

    @property
    def label(self) -> str:
        return _class_in(self.code)

    def __str__(self) -> str:
        return f"rule({self.label})"


@functools.lru_cache(maxsize=256)
def _class_in(code: str) -> str:
    try:
        tree = ast.parse(code)
    except SyntaxError as error:
        raise ValueError(f"line {error.lineno}: {error.msg}") from None
    except (MemoryError, RecursionError):
        raise ValueError("it is nested too deeply") from None
    nodes = list(ast.walk(tree))
    bases = {"Rules", *(n.asname for n in nodes if isinstance(n, ast.alias) and n.name == "Rules")}
    leaves: dict[str, ast.ClassDef] = {}
    for node in tree.body:
        if isinstance(node, ast.ClassDef):
            parents = {ast.unparse(base).rpartition(".")[2] for base in node.bases} & bases
            if parents:
                _check_hooks(node, nodes)
                leaves = {name: leaf for name, leaf in leaves.items() if name not in parents}
                leaves[node.name] = node
                bases.add(node.name)
    if len(leaves) != 1:
        raise ValueError(f"it must define one subclass of tiltyard.Rules, and has {len(leaves)}")
    return next(iter(leaves))


def _check_hooks(rule: ast.ClassDef, nodes: list[ast.AST]) -> None:
    called = {node.attr for node in nodes if isinstance(node, ast.Attribute)}
    for method in rule.body:
        if isinstance(method, ast.AsyncFunctionDef) and method.name in HOOKS:
            raise ValueError(f"line {method.lineno}: {method.name} must not be async")
        if isinstance(method, ast.FunctionDef) and method.name not in {*HOOKS, *called}:
            for hook in difflib.get_close_matches(method.name, HOOKS, n=1, cutoff=0.85):
                raise ValueError(f"line {method.lineno}: {method.name} is no hook. Write {hook}")
