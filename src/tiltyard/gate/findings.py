"""What the gate found, for people and for programs."""

from collections import Counter
from typing import Literal

from pydantic import computed_field

from tiltyard.core.value import Value
from tiltyard.gate.limits import Limits

Verdict = Literal["passed", "failed", "undecided"]
Change = Literal["regressed", "error", "slower", "missing", "edited", "new", "mended", "same"]

CONDITION_HEADINGS = ("condition", "verdict", "cases", "pass rate", "steps", "errors", "run")
CASE_HEADINGS = ("case", "change", "passed", "steps", "detail")


class Score(Value):
    """The share of attempts that passed, and their mean number of steps."""

    pass_rate: float
    steps: float


class CaseFinding(Value):
    id: str
    change: Change
    before: Score | None = None
    after: Score | None = None
    detail: str = ""

    def row(self) -> tuple[str, ...]:
        return self.id, self.change, *_moves(self.before, self.after, ".0%"), self.detail


class Finding(Value):
    """One condition against its baseline.

    Attributes:
        compared: The cases that are in both, unedited and graded. The scores are over these.
        dropped: How the pass rate broke its limit, if it did. `climbed` is the same for steps.
        doubts: Why this cannot be a pass.
    """

    condition: str
    run: str | None = None
    agent: str | None = None
    limits: Limits | None = None
    compared: int = 0
    errors: int = 0
    before: Score | None = None
    after: Score | None = None
    dropped: str | None = None
    climbed: str | None = None
    doubts: tuple[str, ...] = ()
    cases: tuple[CaseFinding, ...] = ()

    @computed_field  # type: ignore[prop-decorator]
    @property
    def verdict(self) -> Verdict:
        if self.dropped or self.climbed:
            return "failed"
        return "undecided" if self.doubts else "passed"

    @property
    def changed(self) -> list[CaseFinding]:
        return [case for case in self.cases if case.change != "same"]

    def reasons(self) -> list[str]:
        counts = Counter(case.change for case in self.changed)
        tally = ", ".join(f"{count} {change}" for change, count in counts.items())
        lines = [self.dropped, self.climbed, *self.doubts, tally and f"Cases: {tally}."]
        return [line for line in lines if line]

    def row(self) -> tuple[str, ...]:
        figures = (str(self.compared), *_moves(self.before, self.after, ".1%"), str(self.errors))
        return self.condition, self.verdict, *figures, self.run or "none"


class Report(Value):
    """`skipped` are the baseline's conditions that the caller chose not to check."""

    format: Literal[1] = 1
    environment: str
    conditions: tuple[Finding, ...]
    skipped: tuple[str, ...] = ()

    @computed_field  # type: ignore[prop-decorator]
    @property
    def verdict(self) -> Verdict:
        verdicts = {finding.verdict for finding in self.conditions}
        if "failed" in verdicts:
            return "failed"
        return "passed" if verdicts == {"passed"} else "undecided"

    def headline(self) -> str:
        said = {
            "passed": "passes the gate",
            "failed": "FAILS the gate",
            "undecided": "is UNDECIDED, so it does not pass the gate",
        }
        skipped = f" Not checked: {', '.join(self.skipped)}." if self.skipped else ""
        return f"{self.environment} {said[self.verdict]}.{skipped}"


def _moves(before: Score | None, after: Score | None, style: str) -> tuple[str, str]:
    sides = (before, after)
    return (
        " -> ".join(format(side.pass_rate, style) if side else "none" for side in sides),
        " -> ".join(f"{round(side.steps, 2):g}" if side else "none" for side in sides),
    )
