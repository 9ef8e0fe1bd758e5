"""Every puzzle that can be solved, and a solver."""

import functools
import itertools
import random
from collections.abc import Iterator, Sequence
from fractions import Fraction

TARGET = 24
_HIGHEST = 13


@functools.cache
def puzzles() -> tuple[tuple[int, ...], ...]:
    """In a fixed order that says nothing about a puzzle."""
    hands = itertools.combinations_with_replacement(range(1, _HIGHEST + 1), 4)
    return tuple(
        sorted(filter(_can_be_solved, hands), key=lambda h: random.Random(str(h)).random())
    )


def numbers_of(seed: int) -> tuple[int, ...]:
    hand = puzzles()[seed % len(puzzles())]
    return tuple(sorted(hand, key=lambda number: random.Random(f"{hand}{number}").random()))


def solve(numbers: Sequence[int]) -> str | None:
    found = next(_solutions([(Fraction(number), str(number)) for number in numbers]), None)
    return found and found[1:-1]


def _solutions(terms: list[tuple[Fraction, str]]) -> Iterator[str]:
    if len(terms) == 1 and terms[0][0] == TARGET:
        yield terms[0][1]
    for first, second in itertools.permutations(range(len(terms)), 2):
        (a, left), (b, right) = terms[first], terms[second]
        rest = [term for place, term in enumerate(terms) if place not in (first, second)]
        results = {"+": a + b, "*": a * b} if first < second else {}
        results |= {"-": a - b, "/": a / b} if b else {"-": a}
        for sign, value in results.items():
            yield from _solutions([(value, f"({left} {sign} {right})"), *rest])


def _can_be_solved(hand: tuple[int, ...]) -> bool:
    """In floats, which is a hundred times quicker than the solver. A test holds the two alike."""
    for part, rest in _splits(hand):
        others = {round(value, 6) for value in _values(rest)}
        if any(round(need, 6) in others for a in _values(part) if a for need in _joined(a, TARGET)):
            return True
    return False


@functools.cache
def _values(hand: tuple[int, ...]) -> frozenset[float]:
    if len(hand) == 1:
        return frozenset(hand)
    pairs = (itertools.product(_values(part), _values(rest)) for part, rest in _splits(hand))
    return frozenset(value for a, b in itertools.chain(*pairs) for value in _joined(a, b))


def _splits(hand: tuple[int, ...]) -> Iterator[tuple[tuple[int, ...], tuple[int, ...]]]:
    for size in range(1, len(hand) // 2 + 1):
        for places in itertools.combinations(range(len(hand)), size):
            rest = tuple(number for place, number in enumerate(hand) if place not in places)
            yield tuple(hand[place] for place in places), rest


def _joined(a: float, b: float) -> list[float]:
    return [a + b, a - b, b - a, a * b, *([a / b] if b else []), *([b / a] if a else [])]
