"""A job's weighted requirements, and how they become a grade."""

import inspect
from collections.abc import Awaitable, Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Generic, Literal, TypeVar

from tiltyard.core.errors import GraderError, InfrastructureError, UsageError, suggest
from tiltyard.core.grade import Grade, Requirement
from tiltyard.core.value import as_text
from tiltyard.jobs.consultants import Verdict
from tiltyard.jobs.job import Job
from tiltyard.jobs.reading.errors import DeliverableError
from tiltyard.jobs.work import Outcome, Work
from tiltyard.sandbox.tools import clip

J = TypeVar("J", bound=Job)
F = TypeVar("F", bound=Callable[..., Outcome | Awaitable[Outcome]])

Judge = Callable[[str, str], Awaitable[Verdict]]

CAPABILITIES = (
    "agentic-coding",
    "stateful-tool-use",
    "clarifying-with-people",
    "planning-ahead",
    "multimodal-records",
    "unstated-requirements",
    "catching-errors",
    "disclosure-and-honesty",
    "act-or-escalate",
    "long-horizon",
)
_EVIDENCE_CHARACTERS = 1000


@dataclass(frozen=True)
class _Check:
    id: str
    decide: Callable[..., Any]
    decided_by: Literal["code", "judge"]
    weight: float
    capability: str | None
    cap: float | None = None
    harm: bool = False
    each: Callable[[Any], Mapping[str, Any]] | None = None
    when: Callable[[Any], object] | None = None


class Rubric(Generic[J]):
    """A check takes the job and the `Work`, and gives a score from 0 to 1 and its evidence."""

    def __init__(self) -> None:
        self._checks: dict[str, _Check] = {}
        self._done: Callable[[J, Work], bool | float] | None = None

    def check(
        self,
        weight: float = 1,
        capability: str | None = None,
        *,
        cap: float | None = None,
        harm: bool = False,
        each: Callable[[J], Mapping[str, Any]] | None = None,
        when: Callable[[J], object] | None = None,
    ) -> Callable[[F], F]:
        """Declare a requirement that code decides. The function's name is its id.

        Args:
            cap: The most that the episode earns unless this is met in full.
            harm: It only forbids something, so it earns only as far as the job was `done`.
            each: Rows by name, which share the weight. The check gets one as its third argument.
            when: Whether it applies to this instance.
        """
        if callable(weight):
            raise UsageError("Write @rubric.check() or @rubric.check(weight=2), with the brackets.")

        def declare(decide: F) -> F:
            id = decide.__name__.replace("_", "-")
            self._add(_Check(id, decide, "code", weight, capability, cap, harm, each, when))
            return decide

        return declare

    def ask(
        self,
        id: str,
        question: str,
        *,
        rulings: Sequence[str] = (),
        weight: float = 1,
        capability: str | None = None,
        text: Callable[[J, Work], str] = lambda job, work: work.note.text,
        facts: Callable[[J, Work], str] | None = None,
    ) -> None:
        """Declare a requirement that a judge decides. Yes earns it, as far as the job was `done`.

        Args:
            rulings: How to decide the cases in doubt.
            text: What the agent wrote. By default the final note.
            facts: What the judge needs to know of this instance. Put in no text of the agent's.
        """

        async def decide(job: J, work: Work, judge: Judge) -> Outcome:
            parts = [f"Question: {question}", *(f"Ruling: {ruling}" for ruling in rulings)]
            parts += [f"Facts: {facts(job, work)}"] if facts else []
            verdict = await judge("\n".join(parts), text(job, work))
            return verdict.answer, verdict.reason or question

        self._add(_Check(id, decide, "judge", weight, capability, harm=True))

    def done(self, decide: Callable[[J, Work], bool | float]) -> Callable[[J, Work], bool | float]:
        """Declare how far the job was done, from 0 to 1, whether well or badly."""
        self._done = decide
        return decide

    def _add(self, check: _Check) -> None:
        if check.id in self._checks:
            raise UsageError(f"The rubric has two requirements called {check.id}.")
        if not check.weight > 0 or not 0 <= (check.cap or 0) <= 1:
            raise UsageError(f"{check.id} needs a weight above 0, and a cap from 0 to 1 if any.")
        if check.capability and check.capability not in CAPABILITIES:
            hint = suggest(check.capability, CAPABILITIES)
            raise UsageError(f"{check.id} has the unknown capability {check.capability!r}. {hint}")
        self._checks[check.id] = check


def require_usable(rubric: object, name: str) -> None:
    if not isinstance(rubric, Rubric):
        raise UsageError(f"{name} needs an attribute `rubric`, a Rubric.")
    if all(check.harm for check in rubric._checks.values()):
        raise UsageError(f"The rubric of {name} has no requirement for doing the job. Add a check.")
    if rubric._done is None and any(check.harm for check in rubric._checks.values()):
        raise UsageError(
            f"The rubric of {name} has a check for harm or a question for the judge, which earn "
            "only if the job was done. Say when it was, with @rubric.done."
        )


def capabilities_of(rubric: Rubric[Any]) -> tuple[str, ...]:
    tested = {check.capability for check in rubric._checks.values()}
    return tuple(capability for capability in CAPABILITIES if capability in tested)


async def grade(rubric: Rubric[J], job: J, work: Work, judge: Judge, judging: bool) -> Grade:
    """`judging` is whether the judge's questions are part of the reward."""
    requirements: list[Requirement] = []
    unjudged: dict[str, float] = {}
    id = "done"
    try:
        done = _how_far_done(rubric, job, work)
        for id, check in rubric._checks.items():
            if check.when and not check.when(job):
                continue
            if check.decided_by == "judge" and not judging:
                unjudged[id] = check.weight
                continue
            rows = {id: (judge,) if check.decided_by == "judge" else ()}
            if check.each:
                rows = {f"{id}:{name}": (row,) for name, row in check.each(job).items()}
            for name, row in rows.items():
                outcome = await _decide(check, (job, work, *row), done)
                requirements.append(_requirement(check, name, len(rows), outcome, done))
    except InfrastructureError:
        raise
    except Exception as error:
        raise GraderError(f"The rubric raised in {id}: {type(error).__name__}: {error}") from error
    return Grade.of(requirements).model_copy(update={"unjudged": unjudged})


def _how_far_done(rubric: Rubric[J], job: J, work: Work) -> float:
    try:
        return _share(rubric._done(job, work)) if rubric._done else 1
    except DeliverableError:
        return 0


async def _decide(
    check: _Check, arguments: tuple[Any, ...], done: float
) -> tuple[float | None, str]:
    """The score is None if the check could not be made."""
    if check.decided_by == "judge" and not done:
        return None, "The job was not done, so the judge was not asked."
    try:
        outcome = check.decide(*arguments)
        outcome = await outcome if inspect.isawaitable(outcome) else outcome
    except DeliverableError as error:
        return None, str(error)
    if not (isinstance(outcome, tuple) and len(outcome) == 2 and isinstance(outcome[1], str)):
        raise TypeError(f"a check must return a score and its evidence, not {outcome!r:.80}")
    return _share(outcome[0]), outcome[1]


def _share(score: Any) -> float:
    if isinstance(score, str) or score is None or not 0 <= float(score) <= 1:
        raise ValueError(f"a score must be a bool or a number from 0 to 1, not {score!r:.80}")
    return float(score)


def _requirement(
    check: _Check, id: str, rows: int, outcome: tuple[float | None, str], done: float
) -> Requirement:
    score, evidence = outcome
    scale = done if check.harm else 1
    if score and scale < 1:
        evidence += f" But the job was {f'only {done:.0%}' if done else 'not'} done."
    unfinished_but_harmless = score == 1 and scale < 1
    return Requirement(
        id=id,
        weight=check.weight / rows,
        earned=check.weight / rows * (score or 0) * scale,
        evidence=as_text(clip(evidence, _EVIDENCE_CHARACTERS)),
        decided_by=check.decided_by,
        kind=check.id,
        capability=check.capability,
        cap=None if unfinished_but_harmless else check.cap,
        blocked=score is None or unfinished_but_harmless,
    )
