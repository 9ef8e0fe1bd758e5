"""C source as tokens, just well enough to find places in it. Operators come a character each."""

import re
from collections.abc import Iterator
from typing import NamedTuple

_TOKEN = re.compile(
    r"""/\*.*?\*/ | //[^\n]* | \\\n
    | (?P<token> "(?:\\.|[^"\\\n])*" | '(?:\\.|[^'\\\n])*' | \w+ | \n | \S )""",
    re.VERBOSE | re.DOTALL,
)
# Stands for the start or the end of a preprocessing directive.
EDGE = "\n"


class Token(NamedTuple):
    text: str
    start: int
    end: int


def tokenise(source: str) -> Iterator[Token]:
    line_is_new, in_directive = True, False
    for match in _TOKEN.finditer(source):
        text = match["token"]
        if text == "\n":
            if in_directive:
                yield Token(EDGE, *match.span())
            line_is_new, in_directive = True, False
        elif text:
            if text == "#" and line_is_new:
                in_directive = True
                yield Token(EDGE, *match.span())
            yield Token(text, *match.span())
            line_is_new = False
