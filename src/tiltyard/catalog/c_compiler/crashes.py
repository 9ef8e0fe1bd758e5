"""Says where a torture test died. Its signal alone tells a compiler's author next to nothing."""

import re
from collections.abc import Sequence

import tiltyard
from tiltyard.catalog.c_compiler import trial
from tiltyard.catalog.c_compiler.tokens import tokenise

_PRELUDE = (
    "int dprintf(int, const char *, ...);\n"
    '#define AT_LINE dprintf(2, "\\nat line %d\\n", __LINE__)\n#line 1\n'
)
_LINES_BEFORE = 3


async def last_check(box: tiltyard.Sandbox, test: bytes, flags: Sequence[str]) -> str:
    """The last `if` that the test reaches when ./cc builds it, with its source; or nothing."""
    source = marked = test.decode("latin-1")
    tokens = list(tokenise(source))
    for index in reversed(range(1, len(tokens) - 1)):
        before, word, opening = tokens[index - 1 : index + 2]
        if (word.text, opening.text) == ("if", "(") and before.text != "#":
            marked = f"{marked[: opening.end]}AT_LINE, {marked[opening.end :]}"
    tried = await trial.compile_and_run(box, (_PRELUDE + marked).encode("latin-1"), flags)
    reached = re.findall(r"^at line ([0-9]{1,6})$", tried.result.stderr[-10_000:], re.MULTILINE)
    if tried.phase != "run" or tried.ok:
        return ""
    if not reached:
        return "It died before its first `if`."
    line, lines = int(reached[-1]), source.split("\n")
    numbers = range(max(1, line - _LINES_BEFORE), min(len(lines), line + 1) + 1)
    shown = "\n".join(f"{number}: {lines[number - 1]}" for number in numbers)
    return f"The last `if` that it reached is on line {line}:\n{trial.excerpt(shown)}"
