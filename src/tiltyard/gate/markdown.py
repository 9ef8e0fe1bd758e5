"""The gate's report as Markdown, for a pull request or a CI summary."""

import re
from collections.abc import Iterable, Sequence

from tiltyard.gate.findings import CASE_HEADINGS, CONDITION_HEADINGS, Report

_MOST_CASES = 50
_MOST_CHARACTERS = 300


def as_markdown(report: Report) -> str:
    blocks = [f"## Gate: {report.verdict}", _code(report.headline())]
    rows = (finding.row() for finding in report.conditions)
    blocks.append(_table(CONDITION_HEADINGS, rows, quoted={"condition", "run"}))
    for finding in report.conditions:
        if not (reasons := finding.reasons()):
            continue
        blocks.append(f"### {_code(finding.condition)}: {finding.verdict}")
        blocks.append("\n".join(f"- {_sentence(reason)}" for reason in reasons))
        if changed := finding.changed:
            rows = (case.row() for case in changed[:_MOST_CASES])
            blocks.append(_table(CASE_HEADINGS, rows, quoted={"case", "detail"}))
        if len(changed) > _MOST_CASES:
            blocks.append(f"And {len(changed) - _MOST_CASES} more, which `--json` lists.")
    return "\n\n".join(blocks) + "\n"


def refusal_as_markdown(message: str) -> str:
    return f"## Gate: undecided\n\n{_code(message)}\n"


def _table(headings: Sequence[str], rows: Iterable[Sequence[str]], quoted: set[str]) -> str:
    def cell(heading: str, text: str) -> str:
        if heading not in quoted:
            return text.replace("->", "→")
        short = text if len(text) <= _MOST_CHARACTERS else f"{text[:_MOST_CHARACTERS]}..."
        # Renderers disagree on a backslash before an escaped pipe, so the two are kept apart.
        return _code(short).replace("\\|", "\\ |").replace("|", "\\|")

    lines = [headings, ["---"] * len(headings), *(list(map(cell, headings, row)) for row in rows)]
    return "\n".join(f"| {' | '.join(line)} |" for line in lines)


def _sentence(text: str) -> str:
    """Our own sentences read better as prose, but some hold a name that a user chose."""
    return text if re.fullmatch(r"[A-Za-z0-9 ,.%'`-]*(: [a-z0-9 ,]*\.)?", text) else _code(text)


def _code(text: str) -> str:
    """Only in a code span is nothing a link, a mention, an image or HTML."""
    line = "".join(c if c.isprintable() else ascii(c)[1:-1] for c in " ".join(text.split()))
    fence = "`" * (1 + max(map(len, re.findall("`+", line)), default=0))
    pad = " " if "`" in line else ""
    return f"{fence}{pad}{line}{pad}{fence}" if line else ""
