"""How what tests return becomes a reward."""

import json
import statistics
from collections.abc import Callable, Sequence
from typing import Self

from pydantic import JsonValue

from tiltyard.core.errors import GraderError
from tiltyard.core.grade import Grade, Requirement
from tiltyard.core.value import Value
from tiltyard.projects.template import Case
from tiltyard.sandbox.tools import clip

_MESSAGE_CHARACTERS = 2000
_NO_VERDICT = "The test returned no `passed` or `score`, so it earns nothing"


class Result(Value):
    """One test's outcome. `value` is what it returned; it may count several checks of its own."""

    path: str
    milestone: str
    value: JsonValue
    score: float
    passed: int
    total: int
    message: str
    held_out: bool

    @classmethod
    def of(cls, case: Case, value: JsonValue) -> Self:
        try:
            verdict = _verdict(value)
        except ValueError as error:
            raise GraderError(f"The test {case.path} returned {error}.") from None
        score, passed, total = verdict or (0.0, 0, 1)
        message = "" if score == 1 else _message(value)
        return cls(
            path=case.path,
            milestone=case.template.milestone,
            value=value,
            score=score,
            passed=passed,
            total=total,
            message=message if verdict else f"{_NO_VERDICT}: {message}",
            held_out=case.held_out,
        )


class Milestone(Value):
    name: str
    weight: float
    score: float
    passed: int
    total: int
    held_out_score: float | None


class Report(Value):
    """The outcome of the tests at `path`. After a `setup_error`, none was run and all fail."""

    path: str
    tests: tuple[Result, ...]
    milestones: tuple[Milestone, ...]
    setup_error: str | None = None

    @classmethod
    def of(
        cls,
        path: str,
        results: Sequence[Result],
        weight: Callable[[str], float],
        setup_error: str | None = None,
    ) -> Self:
        groups: dict[str, list[Result]] = {}
        for result in results:
            groups.setdefault(result.milestone, []).append(result)
        milestones = tuple(_milestone(name, weight(name), group) for name, group in groups.items())
        return cls(
            path=path.strip("/"),
            tests=tuple(results),
            milestones=milestones,
            setup_error=setup_error,
        )

    @property
    def reward(self) -> float:
        return self.grade().reward

    @property
    def passed(self) -> int:
        return sum(milestone.passed for milestone in self.milestones)

    @property
    def total(self) -> int:
        return sum(milestone.total for milestone in self.milestones)

    @property
    def failures(self) -> list[Result]:
        return [result for result in self.tests if result.score < 1]

    @property
    def results(self) -> dict[str, JsonValue]:
        return {result.path: result.value for result in self.tests}

    @property
    def value(self) -> JsonValue:
        """What `session.test(path)` gives: one test's value, or a suite's values by path."""
        return self.results.get(self.path, self.results)

    def grade(self) -> Grade:
        details: dict[str, JsonValue] = {
            result.path: result.model_dump(include={"score", "message", "held_out"})
            for result in self.tests
        }
        requirements = [
            Requirement(
                id=m.name,
                weight=m.weight,
                earned=m.weight * m.score,
                evidence=self._evidence(m),
                blocked=self.setup_error is not None,
            )
            for m in self.milestones
        ]
        return Grade.of(requirements, {"tests": details, "setup_error": self.setup_error})

    def _evidence(self, milestone: Milestone) -> str:
        if self.setup_error is not None:
            return f"Setup failed: {self.setup_error}"
        evidence = f"{milestone.passed} of {milestone.total} passed."
        if milestone.held_out_score is not None:
            evidence += f" Held out: {milestone.held_out_score:.1%}."
        first = next((r for r in self.failures if r.milestone == milestone.name), None)
        return f"{evidence} First failure, {first.path}: {first.message}" if first else evidence


def _milestone(name: str, weight: float, results: Sequence[Result]) -> Milestone:
    """Its score is never above that of its held-out tests, so memorising earns nothing."""
    score = statistics.fmean(result.score for result in results)
    held_out = [result.score for result in results if result.held_out]
    held_out_score = statistics.fmean(held_out) if held_out else None
    return Milestone(
        name=name,
        weight=weight,
        score=score if held_out_score is None else min(score, held_out_score),
        passed=sum(result.passed for result in results),
        total=sum(result.total for result in results),
        held_out_score=held_out_score,
    )


def _verdict(value: JsonValue) -> tuple[float, int, int] | None:
    """The score, and how many of how many checks passed; None if the value does not say."""
    if isinstance(value, bool):
        return float(value), int(value), 1
    if isinstance(value, list):
        verdicts = [_verdict(item) for item in value]
        if not any(verdicts):
            return None
        scores, passes, totals = zip(*(v or (0.0, 0, 1) for v in verdicts), strict=True)
        return statistics.fmean(scores), sum(passes), sum(totals)
    if not isinstance(value, dict):
        return None
    counts, score = _counts(value), value.get("score")
    if score is not None:
        if not isinstance(score, int | float) or not 0 <= score <= 1:
            raise ValueError(f"the score {score!r}, which is not a number from 0 to 1")
        return float(score), *(counts or (int(score == 1), 1))
    if counts:
        return counts[0] / counts[1] if counts[1] else 0.0, *counts
    return _verdict(value["cases"]) if isinstance(value.get("cases"), list) else None


def _counts(value: dict[str, JsonValue]) -> tuple[int, int] | None:
    passed, total, failed = value.get("passed"), value.get("total"), value.get("failed")
    if passed is None:
        return None
    if isinstance(passed, bool):
        return int(passed), 1
    if isinstance(passed, int):
        if total is None:
            total = passed + failed if isinstance(failed, int) else 1
        if isinstance(total, int) and 0 <= passed <= total:
            return passed, total
    if not passed:  # such as the "" of `output and output == expected`
        return 0, 1
    raise ValueError(f"passed={passed!r:.80}: use true or false, or a count with its `total`")


def _message(value: JsonValue) -> str:
    if isinstance(value, dict):
        said: dict[str, JsonValue] = {
            key: item for key, item in value.items() if key != "passed" and item not in (None, "")
        }
        if isinstance(cases := said.get("cases"), list):
            said["cases"] = list(filter(_is_failure, cases))
        if isinstance(said.get("message"), str):
            return clip(str(said["message"]), _MESSAGE_CHARACTERS)
        if said.keys() == {"error"}:
            return clip(str(said["error"]), _MESSAGE_CHARACTERS)
        value = said or value
    return clip(json.dumps(value, ensure_ascii=False), _MESSAGE_CHARACTERS)


def _is_failure(case: JsonValue) -> bool:
    return not (isinstance(case, dict) and case.get("passed") is True)
