"""The arms in figures. Repeats share their tasks, so each task's repeats are averaged first."""

import itertools
import statistics
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Literal, NamedTuple, Self

from tiltyard.core.value import Value
from tiltyard.runs.episode import Episode
from tiltyard.runs.statistics import Bounds, Interval, mean_interval, paired_interval
from tiltyard.skills.plan import Plan

ArmName = Literal["none", "original", "rigged"]
Measure = Callable[[Episode], float]

_MEASURES: dict[str, tuple[Measure, Bounds | None]] = {
    "success": (lambda episode: float(episode.reward == 1), (0, 1)),
    "reward": (lambda episode: episode.reward or 0, (0, 1)),
    "steps": (lambda episode: episode.steps, None),
}


class Played(NamedTuple):
    """One repeat of one arm. `taught` counts the training episodes that went to the writer."""

    held_out: list[Episode]
    training: list[Episode]
    taught: int
    lessons: int


class Arm(Value):
    """`errors` are of held-out episodes. Each tuple has one entry for each repeat."""

    name: ArmName
    success: Interval | None
    reward: Interval | None
    steps: Interval | None
    episodes: int
    errors: int
    success_by_repeat: tuple[float | None, ...]
    lessons: tuple[int, ...]
    training_episodes: tuple[int, ...]
    training_errors: int

    @classmethod
    def of(cls, name: ArmName, repeats: Sequence[Played]) -> Self:
        episodes = [episode for played in repeats for episode in played.held_out]
        graded = [episode for episode in episodes if episode.grade]
        solved = ([e.reward == 1 for e in played.held_out if e.grade] for played in repeats)
        return cls(
            name=name,
            episodes=len(episodes),
            errors=len(episodes) - len(graded),
            success_by_repeat=tuple(statistics.fmean(one) if one else None for one in solved),
            lessons=tuple(played.lessons for played in repeats),
            training_episodes=tuple(played.taught for played in repeats),
            training_errors=sum(not e.grade for played in repeats for e in played.training),
            **{
                key: mean_interval(_by_task(graded, measure), bounds=bounds)
                for key, (measure, bounds) in _MEASURES.items()
            },
        )


class Difference(Value):
    """`second` minus `first`, over the episodes that both had graded."""

    first: ArmName
    second: ArmName
    success: Interval | None
    reward: Interval | None
    steps: Interval | None

    @classmethod
    def of(cls, first: ArmName, second: ArmName, arms: Mapping[ArmName, Sequence[Played]]) -> Self:
        pairs = [
            (before, after)
            for one, other in zip(arms[first], arms[second], strict=True)
            for before, after in zip(one.held_out, other.held_out, strict=True)
            if before.grade and after.grade
        ]
        sides = [before for before, _ in pairs], [after for _, after in pairs]
        intervals = {
            key: paired_interval(_by_task(sides[0], of), _by_task(sides[1], of), bounds=bounds)
            for key, (of, bounds) in _MEASURES.items()
        }
        return cls(first=first, second=second, **intervals)


class Results(Value):
    format: Literal[1] = 1
    environment: str
    agent: str
    writer: str | None
    plan: Plan
    arms: tuple[Arm, ...]
    differences: tuple[Difference, ...]
    notes: tuple[str, ...]

    @classmethod
    def of(
        cls,
        arms: Mapping[ArmName, Sequence[Played]],
        plan: Plan,
        writer: str | None,
        notes: Sequence[str],
    ) -> Self:
        sample = arms["none"][0].held_out[0]
        figures = tuple(Arm.of(name, repeats) for name, repeats in arms.items())
        episodes = [e for repeats in arms.values() for played in repeats for e in played.held_out]
        return cls(
            environment=sample.environment.name,
            agent=sample.agent,
            writer=writer,
            plan=plan,
            arms=figures,
            differences=tuple(Difference.of(*two, arms) for two in itertools.combinations(arms, 2)),
            notes=(*notes, *_cautions(figures, episodes)),
        )

    @property
    def errors(self) -> int:
        return sum(arm.errors + arm.training_errors for arm in self.arms)


def _by_task(episodes: Iterable[Episode], measure: Measure) -> list[float]:
    values = defaultdict(list)
    for episode in episodes:
        values[episode.task.seed].append(measure(episode))
    return [statistics.fmean(values[seed]) for seed in sorted(values)]


def _cautions(arms: Sequence[Arm], held_out: Sequence[Episode]) -> Iterable[str]:
    for arm in arms[1:]:
        if empty := arm.lessons.count(0):
            yield f"The arm {arm.name} had no lessons in {empty} of {len(arm.lessons)} repeats."
    if errors := sum(arm.errors for arm in arms):
        yield f"{errors} held-out episodes ended in error and are left out. --resume retries them."
    if errors := sum(arm.training_errors for arm in arms):
        yield f"{errors} training episodes ended in error. No arm learnt from those attempts."
    if any(episode.grade and episode.grade.unjudged for episode in held_out):
        yield "No judge was asked, so rewards are out of the points that code decides."
    if leaks := sum(bool(episode.canaries) for episode in held_out):
        yield f"A canary showed in {leaks} held-out episodes: a key may have leaked."
