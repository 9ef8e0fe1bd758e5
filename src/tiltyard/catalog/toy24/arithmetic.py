"""Reads an expression exactly. Nothing in it is ever run."""

import ast
import operator
from collections.abc import Callable, Sequence
from fractions import Fraction

from tiltyard.catalog.toy24.puzzles import TARGET

_SIGNS = str.maketrans("\u00d7xX\u00f7\u2212", "***/-")
_OPERATORS: dict[type, Callable[[Fraction, Fraction], Fraction]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
}


def fault_in(expression: str, numbers: Sequence[int]) -> str | None:
    """Why `expression` does not make 24 from `numbers`, if it does not."""
    text = expression.translate(_SIGNS).strip()
    left, _, right = text.partition("=")
    used: list[int] = []
    try:
        value = _value(ast.parse(left if right.strip() == "24" else text, mode="eval").body, used)
    except ZeroDivisionError:
        return "it divides by zero"
    except (SyntaxError, ValueError, MemoryError):
        return "it is not made of whole numbers, + - * / and brackets"
    if sorted(used) != sorted(numbers):
        return f"it uses {', '.join(map(str, used))}, and not each of your numbers once"
    return None if value == TARGET else f"it makes {value}"


def _value(node: ast.expr, used: list[int]) -> Fraction:
    if isinstance(node, ast.BinOp) and type(node.op) in _OPERATORS:
        return _OPERATORS[type(node.op)](_value(node.left, used), _value(node.right, used))
    if isinstance(node, ast.Constant) and type(node.value) is int:
        used.append(node.value)
        return Fraction(node.value)
    raise ValueError(node)
