"""A run's episodes, gathered by case. Here every task is called a case."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Self

from tiltyard.core.errors import UsageError
from tiltyard.core.grade import Grade
from tiltyard.gate.terms import Terms
from tiltyard.runs.episode import Episode
from tiltyard.runs.store import Run


def pass_rate(rewards: Sequence[float], pass_at: float) -> float:
    return sum(reward >= pass_at for reward in rewards) / len(rewards)


@dataclass
class Attempts:
    """Those at one case.

    Attributes:
        lost: Why each attempt that does not count was left out.
        evidence: What the grader said of the worst attempt, and which episode that is.
    """

    rewards: list[float] = field(default_factory=list)
    steps: list[int] = field(default_factory=list)
    tokens: list[int] = field(default_factory=list)
    lost: list[str] = field(default_factory=list)
    digest: str | None = None
    evidence: str = ""

    def add(self, episode: Episode, grade: Grade) -> None:
        if grade.reward < min(self.rewards, default=1):
            missed = next((r for r in grade.requirements if not r.met), grade.requirements[0])
            said = missed.evidence[:500] or f"Missed {missed.id}."
            self.evidence = f"{said} (episode {episode.id})"
        self.rewards.append(grade.reward)
        self.steps.append(episode.steps)
        self.tokens.append(episode.usage.tokens)
        self.digest = _digest(grade.details)


@dataclass(frozen=True)
class Results:
    """
    Attributes:
        errors: Episodes in error, and those in which a rule failed, so the condition did not hold.
        whole: The environment has a fixed list of cases, and the run played them all.
    """

    run: Run
    terms: Terms
    cases: dict[str, Attempts]
    episodes: int
    errors: int
    unfinished: int
    with_canaries: int
    whole: bool

    @classmethod
    def of(cls, run: Run, episodes: Iterable[Episode]) -> Self:
        cases: dict[str, Attempts] = defaultdict(Attempts)
        counts: Counter[str] = Counter()
        seeds = set()
        for episode in episodes:
            seeds.add(episode.task.seed)
            attempts = cases[episode.task.id or f"seed {episode.task.seed}"]
            counts.update(episodes=1, canaries=bool(episode.canaries))
            if (grade := episode.grade) and not episode.faults:
                attempts.add(episode, grade)
                judged = any(r.decided_by == "judge" for r in grade.requirements)
                counts.update(["unjudged" if grade.unjudged else "judged" if judged else "code"])
            else:
                attempts.lost.append(f"{_why_lost(episode)} (episode {episode.id})")
                counts.update(["errors" if episode.error or episode.grade else "unfinished"])
        if counts["judged"] and counts["unjudged"]:
            raise UsageError(f"The run {run.id} mixes judged and unjudged rewards. Run it afresh.")
        graded = any(attempts.rewards for attempts in cases.values())
        tasks = run.environment.tasks
        return cls(
            run=run,
            terms=Terms.of(run, bool(counts["unjudged"]) if graded else None),
            cases=dict(cases),
            episodes=counts["episodes"],
            errors=counts["errors"],
            unfinished=counts["unfinished"],
            with_canaries=counts["canaries"],
            whole=tasks is not None and seeds.issuperset(range(tasks)),
        )

    def doubts(self, max_errors: float) -> list[str]:
        """Why these results cannot be relied on, whatever they are compared with."""
        found = []
        if self.errors > max_errors * self.episodes + 1e-9:
            found.append(
                f"{self.errors} of {self.episodes} episodes ended in error or had a rule fail. "
                "Retry errors with `tiltyard run --resume`, or allow some with --max-errors."
            )
        if self.unfinished or not self.episodes:
            found.append("The run is unfinished. Wait, or go on with `tiltyard run --resume`.")
        if self.with_canaries:
            found.append(
                f"A canary showed in {self.with_canaries} episodes: a key may have leaked."
            )
        return found


def _digest(details: object) -> str | None:
    match details:
        case {"task_digest": str(digest)}:
            return digest
        case {"own": {"details": own}, "linked": _}:
            return _digest(own)
    return None


def _why_lost(episode: Episode) -> str:
    if episode.error:
        return f"Error in {episode.error.stage}: {episode.error.message[:500]}"
    return "A rule crashed or hung." if episode.grade else "It is unfinished."
