"""Works out plain arithmetic in a sheet, since a library that writes xlsx saves no results."""

import ast
import operator
import re
from collections.abc import Callable
from decimal import ROUND_HALF_UP, Decimal

Place = tuple[int, int]  # (row, column), from 1

_MAX_LENGTH = 200
_MAX_STEPS = 200_000
_OPERATORS: dict[type, Callable[[Decimal, Decimal], Decimal]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
}
_FUNCTIONS: dict[str, Callable[[list[Decimal]], Decimal]] = {
    "SUM": lambda values: sum(values, Decimal(0)),
    "MIN": min,
    "MAX": max,
    "ABS": lambda values: abs(values[0]),
    "ROUND": lambda values: values[0].quantize(Decimal(1).scaleb(-values[1]), ROUND_HALF_UP),
}


class Formulas:
    def __init__(self, values: dict[Place, object]) -> None:
        self._values = values
        self._tried: set[Place] = set()
        self._steps = 0

    def value(self, place: Place) -> object:
        """The cell's value. A formula that is beyond us stays as its text."""
        value = self._values.get(place)
        if isinstance(value, str) and value.startswith("=") and place not in self._tried:
            self._tried.add(place)  # which also ends a circular reference
            source = re.sub(r"([\d.]+)%", r"(\1/100)", value[1:_MAX_LENGTH].upper())
            source = source.replace("$", "").replace(":", "_").strip()
            try:
                if len(value) < _MAX_LENGTH:
                    self._values[place] = float(self._one(ast.parse(source, mode="eval").body))
            except (SyntaxError, ValueError, ArithmeticError, LookupError, RecursionError):
                return value
        return self._values.get(place)

    def _one(self, node: ast.expr) -> Decimal:
        self._step()
        match node:
            case ast.Constant(value=int() | float() as number):
                return Decimal(str(number))
            case ast.Name(id=name):
                return Decimal(str(self.value(_place(name)) or 0))
            case ast.UnaryOp(op=ast.USub(), operand=operand):
                return -self._one(operand)
            case ast.BinOp(left=left, op=op, right=right):
                return _OPERATORS[type(op)](self._one(left), self._one(right))
            case ast.Call(func=ast.Name(id=name), args=arguments):
                return _FUNCTIONS[name]([v for each in arguments for v in self._many(each)])
        raise ValueError("not arithmetic")

    def _many(self, node: ast.expr) -> list[Decimal]:
        if not (isinstance(node, ast.Name) and "_" in node.id):
            return [self._one(node)]
        (top, left), (bottom, right) = map(_place, node.id.split("_"))
        numbers = []
        for row in range(top, bottom + 1):
            self._step()
            for column in range(left, right + 1):
                self._step()
                value = self.value((row, column))
                if isinstance(value, int | float) or str(value).startswith("="):
                    numbers.append(Decimal(str(value)))
        return numbers

    def _step(self) -> None:
        self._steps += 1
        if self._steps > _MAX_STEPS:
            raise ValueError("too much work")


def _place(name: str) -> Place:
    found = re.fullmatch(r"([A-Z]?)([A-Z])(\d+)", name)
    if not found:
        raise ValueError("not a cell")
    tens, units = (ord(letter) - ord("A") + 1 if letter else 0 for letter in found.groups()[:2])
    return int(found[3]), 26 * tens + units
