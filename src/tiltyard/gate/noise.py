"""Suggests limits from how much an unchanged agent's results vary."""

import math
from collections.abc import Callable, Sequence
from statistics import NormalDist, fmean, variance

from tiltyard.core.errors import UsageError
from tiltyard.core.value import Value
from tiltyard.gate.baseline import Condition
from tiltyard.gate.results import Attempts, Results

_Z = NormalDist().inv_cdf(0.99)

Measure = Callable[[Attempts], Sequence[float]]


class Suggestion(Value):
    """Chance alone should break each limit in about one run in a hundred."""

    condition: str
    runs: int
    cases: int
    max_drop: float
    max_climb: float


def suggest_limits(
    name: str, history: Sequence[Results], accepted: Condition | None, pass_at: float
) -> Suggestion:
    """`history` ends with the latest run. With nothing `accepted`, that becomes the baseline."""
    latest = history[-1]
    played = {id: attempts for id, attempts in latest.cases.items() if attempts.rewards}
    past = [
        {id: one for id, one in results.cases.items() if id in played and one.rewards}
        for results in history
    ]
    repeated = [id for id in played if sum(len(run[id].rewards) for run in past if id in run) > 1]
    if not repeated or len(repeated) < len(played) / 2:
        raise UsageError(
            f"Noise shows only when cases are repeated, and under {name} most were played once. "
            "Run the same agent a few more times into this store, or run it with --attempts."
        )
    # Both sides of a comparison are noisy, and each is less so the more attempts it has.
    kept = accepted.cases if accepted else {}
    weights = {
        id: 1 / len(played[id].rewards) + 1 / len(kept.get(id, played[id]).rewards)
        for id in repeated
    }
    steps = fmean(fmean(attempts.steps) for attempts in played.values())
    drop = _margin(past, weights, len(played), lambda one: [r >= pass_at for r in one.rewards])
    climb = _margin(past, weights, len(played), lambda one: one.steps) / steps if steps else 0
    if drop or climb:
        # An agent that varies at all may fail too rarely for these runs to show it. Allow for one
        # more pair of attempts that disagree, which has a variance of a half.
        repeats = sum(len(run[id].rewards) for run in past for id in repeated if id in run)
        unseen = 0.5 / (repeats - len(repeated)) * fmean(weights.values()) / len(played)
        drop = math.hypot(drop, _Z * math.sqrt(unseen))
    return Suggestion(
        condition=name,
        runs=len(history),
        cases=len(played),
        max_drop=min(1, _rounded_up(drop)),
        max_climb=_rounded_up(climb),
    )


def _margin(
    past: Sequence[dict[str, Attempts]], weights: dict[str, float], cases: int, measure: Measure
) -> float:
    by_cases = fmean(
        weight * variance([float(v) for run in past if id in run for v in measure(run[id])])
        for id, weight in weights.items()
    )
    # A provider's bad day moves all the cases of a run together, which only whole runs show.
    whole = [run for run in past if weights.keys() <= run.keys()]
    means = [fmean(fmean(measure(run[id])) for id in weights) for run in whole]
    by_runs = 2 * variance(means) if len(means) > 2 else 0
    return _Z * math.sqrt(max(by_cases / cases, by_runs))


def _rounded_up(share: float) -> float:
    return math.ceil(round(share * 1000, 6)) / 1000
