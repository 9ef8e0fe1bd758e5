"""Two runs, paired case by case. A case counts once, however many attempts it had."""

from collections.abc import Callable
from statistics import fmean
from typing import Literal, Self

from tiltyard.core.errors import UsageError
from tiltyard.core.value import Value
from tiltyard.gate.baseline import in_order
from tiltyard.gate.results import Attempts, Results, pass_rate
from tiltyard.gate.selection import condition_of
from tiltyard.runs.statistics import Bounds, paired_interval


class Side(Value):
    run: str
    agent: str
    condition: str
    episodes: int
    errors: int
    unfinished: int
    with_canaries: int

    @classmethod
    def of(cls, results: Results) -> Self:
        return cls(
            run=results.run.id,
            agent=results.run.agent,
            condition=condition_of(results.run),
            episodes=results.episodes,
            errors=results.errors,
            unfinished=results.unfinished,
            with_canaries=results.with_canaries,
        )


class Difference(Value):
    """`second` minus `first`. One case gives steps and tokens no interval."""

    first: float
    second: float
    difference: float
    low: float | None
    high: float | None


class Comparison(Value):
    """`better` and `worse` name the cases whose mean reward is so in the second run."""

    format: Literal[1] = 1
    environment: str
    first: Side
    second: Side
    confidence: float
    cases: int
    differences: dict[str, Difference]
    better: tuple[str, ...]
    worse: tuple[str, ...]
    edited: tuple[str, ...]
    unpaired: tuple[str, ...]
    other_conditions: str | None


def compare_results(
    first: Results, second: Results, confidence: float = 0.95, pass_at: float = 1
) -> Comparison:
    if unlike := first.terms.grading_difference(second.terms):
        raise UsageError(f"The runs {first.run.id} and {second.run.id} are unlike: {unlike}.")
    graded = [{id for id, one in side.cases.items() if one.rewards} for side in (first, second)]
    shared = graded[0] & graded[1]
    edited = {id for id in shared if first.cases[id].digest != second.cases[id].digest}
    pairs = {id: (first.cases[id], second.cases[id]) for id in in_order(shared - edited)}
    if not pairs:
        raise UsageError(
            f"The runs {first.run.id} and {second.run.id} share no case that is graded in both "
            "and unedited. Run both on the same seeds or cases."
        )

    def difference(measure: Callable[[Attempts], float], bounds: Bounds | None) -> Difference:
        before, after = ([measure(pair[side]) for pair in pairs.values()] for side in (0, 1))
        interval = paired_interval(before, after, confidence, bounds)
        return Difference(
            first=fmean(before),
            second=fmean(after),
            difference=fmean(after) - fmean(before),
            low=interval.low if interval else None,
            high=interval.high if interval else None,
        )

    gains = {id: round(fmean(b.rewards) - fmean(a.rewards), 9) for id, (a, b) in pairs.items()}
    return Comparison(
        environment=first.terms.environment,
        first=Side.of(first),
        second=Side.of(second),
        confidence=confidence,
        cases=len(pairs),
        differences={
            "reward": difference(lambda one: fmean(one.rewards), (0, 1)),
            "pass_rate": difference(lambda one: pass_rate(one.rewards, pass_at), (0, 1)),
            "steps": difference(lambda one: fmean(one.steps), None),
            "tokens": difference(lambda one: fmean(one.tokens), None),
        },
        better=[id for id, gain in gains.items() if gain > 0],
        worse=[id for id, gain in gains.items() if gain < 0],
        edited=in_order(edited),
        unpaired=in_order({*first.cases, *second.cases} - shared),
        other_conditions=first.terms.condition_difference(second.terms),
    )
