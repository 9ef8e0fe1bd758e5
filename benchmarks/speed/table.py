"""The lines of the result, and their Markdown."""

from collections.abc import Iterable
from typing import NamedTuple


class Line(NamedTuple):
    """`held` is None where there is no target, and `ours` is empty where nothing was measured."""

    what: str
    ours: str = ""
    beside: str = ""
    ratio: str = ""
    target: str = ""
    held: bool | None = None


def spell(seconds: float) -> str:
    return f"{seconds:.3g} s" if seconds >= 0.9995 else f"{1000 * seconds:.3g} ms"


def times(what: str, ours: float, name: str, theirs: float, most: float | None = None) -> Line:
    ratio = ours / theirs
    line = Line(what, spell(ours), f"{name}: {spell(theirs)}", f"{ratio:.1f} times")
    return line._replace(target=f"at most {most:g}", held=ratio <= most) if most else line


def faster(what: str, ours: float, name: str, theirs: float, least: float | None = None) -> Line:
    ratio = theirs / ours
    line = Line(what, spell(ours), f"{name}: {spell(theirs)}", f"{ratio:.0f} times faster")
    return line._replace(target=f"at least {least:g}", held=ratio >= least) if least else line


def markdown(lines: Iterable[Line]) -> str:
    rows = [("", "Tiltyard", "Beside", "Ratio", "Target", ""), ("---",) * 6]
    for line in lines:
        verdict = {True: "held", False: "**missed**", None: "" if line.ours else "not run"}
        rows.append((*line[:5], verdict[line.held]))
    return "\n".join(f"| {' | '.join(row)} |".replace("|  ", "| ") for row in rows)
