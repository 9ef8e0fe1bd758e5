"""A self-checking test's twin: the same program, made to print proof that it ran.

Each branch adds a number to a trace, and a random computation turns the trace into a digest.
A sum does not depend on the order of evaluation, which C leaves to the compiler.
"""

import random
import textwrap
from collections.abc import Iterator
from pathlib import Path
from string import Template

from tiltyard.catalog.c_compiler.tokens import EDGE, Token, tokenise

PRELUDE = Path(__file__).with_name("torture_files") / "twin.c"
_START = " int twin_started = on_exit(twin_report, (void *) 0);"
_UNCOUNTED = "__attribute__((no_instrument_function)) "
# A product of two values below these primes, plus two more, still fits an int.
_PRIMES = (32003, 32009, 32027, 32029, 32051, 32057, 32059, 32063)


def twin(test: bytes, seed: str, traced: bool) -> bytes:
    """Without `traced` the digest proves only that the program was compiled and reached exit."""
    draw = random.Random(seed)
    source = test.decode("latin-1")
    tokens = list(tokenise(source))
    insertions = [(position, _START) for position in _main_starts(tokens)]
    for first, last in _conditions(tokens) if traced else ():
        taken, skipped = draw.randrange(1, 10**6), draw.randrange(1, 10**6)
        marks = f") ? twin_mark({taken}) : !twin_mark({skipped})"
        insertions += [(first.start, "("), (last.end, marks)]
    for position, text in sorted(insertions, reverse=True):
        source = source[:position] + text + source[position:]
    digest = textwrap.indent("\n".join(_digest(draw)), "    ")
    # A test of -finstrument-functions counts calls, and must not count ours.
    uncounted = _UNCOUNTED if "no_instrument_function" in source else ""
    prelude = Template(PRELUDE.read_text()).substitute(digest=digest, uncounted=uncounted)
    return (prelude + source).encode("latin-1")


def _parenthesised(tokens: list[Token], opening: int) -> list[range]:
    """The parts between `;` in the parentheses at `opening`; none if a directive cuts them."""
    if opening >= len(tokens) or tokens[opening].text != "(":
        return []
    parts: list[range] = []
    start, depth = opening + 1, 0
    for index in range(opening, len(tokens)):
        text = tokens[index].text
        depth += (text == "(") - (text == ")")
        if text == EDGE:
            break
        if depth == 0:
            return [*parts, range(start, index)]
        if depth == 1 and text == ";":
            parts.append(range(start, index))
            start = index + 1
    return []


def _conditions(tokens: list[Token]) -> Iterator[tuple[Token, Token]]:
    """The first and last token of the condition of each `if`, `while` and `for`."""
    for index, token in enumerate(tokens):
        if token.text in ("if", "while", "for") and tokens[index - 1].text != "#":
            parts = _parenthesised(tokens, index + 1)
            if len(parts) == (3 if token.text == "for" else 1):
                condition = [tokens[at] for at in parts[len(parts) // 2]]
                # `if (0)` stays, since a test may count on its body being dropped.
                if not all(part.text.isdigit() for part in condition):
                    yield condition[0], condition[-1]


def _main_starts(tokens: list[Token]) -> Iterator[int]:
    """Where a first declaration fits in each `main`; conditionals can hold several."""
    for index, token in enumerate(tokens):
        if token.text == "main" and (parts := _parenthesised(tokens, index + 1)):
            rest = tokens[parts[-1].stop + 1 :]
            old_style_parameter = rest[0].text in ("int", "char")
            if rest[0].text == "{" or old_style_parameter:
                texts = [later.text for later in rest]
                last = texts.index("{")
                while texts[last + 1] == "__label__":
                    last = texts.index(";", last + 1)
                yield rest[last].end


def _digest(draw: random.Random) -> Iterator[str]:
    """Loops whose length and branches depend on the values, so they have to be run."""

    def step(target: str) -> str:
        left, right, other = draw.sample([name for name in "abcd" if name != target], 3)
        number = draw.randrange(2, 30000)
        term = draw.choice(
            [
                f"{left} * {right} + {number}",
                f"{left} * {number} + {right}",
                f"({left} ^ {number}) * {right}",
                f"{left} * {right} / ({other} + 1) + {number}",
                f"({left} > {right} ? {other} : {number}) * {left}",
            ]
        )
        return f"{target} = ({target} + {term}) % {draw.choice(_PRIMES)};"

    yield from (f"{name} = {name} + {draw.randrange(1, 30000)};" for name in "abcd")
    for _ in range(draw.randint(2, 3)):
        bound, *targets = draw.sample("abcd", 4)
        yield f"for (i = {bound} % {draw.randint(5, 40)} + 9; i > 0; i = i - 1) {{"
        yield from (f"    {step(target)}" for target in targets)
        yield f"    if ({draw.choice(targets)} % {draw.randint(2, 5)})"
        yield f"        {step(bound)}"
        yield "}"
