"""A run in a few figures. An episode in error is counted, and left out of every mean."""

import statistics
from collections import Counter
from collections.abc import Iterable
from typing import Self

from tiltyard.core.agent import Usage
from tiltyard.core.value import Value
from tiltyard.runs.episode import Episode


class Summary(Value):
    """`unjudged` rewards lack a judge's part. Beside judged ones, they are left out."""

    episodes: int
    graded: int
    errors: int
    mean: float | None
    median: float | None
    full_solves: int
    out_of_budget: int
    mean_steps: float | None
    usage: Usage
    unjudged: int
    with_canaries: int
    with_faults: int

    @classmethod
    def of(cls, episodes: Iterable[Episode]) -> Self:
        whole, unjudged = Counter[float](), Counter[float]()
        count = errors = steps = out_of_budget = with_canaries = with_faults = 0
        usage = Usage()
        for episode in episodes:
            count += 1
            errors += episode.error is not None
            with_canaries += bool(episode.canaries)
            with_faults += bool(episode.faults)
            usage += episode.usage
            if episode.grade:
                (unjudged if episode.grade.unjudged else whole)[episode.grade.reward] += 1
                steps += episode.steps
                out_of_budget += episode.ending == "out_of_budget"
        rewards, graded = whole or unjudged, whole.total() + unjudged.total()
        return cls(
            episodes=count,
            graded=graded,
            errors=errors,
            mean=statistics.fmean(rewards.elements()) if rewards else None,
            median=statistics.median(rewards.elements()) if rewards else None,
            full_solves=rewards[1.0],
            out_of_budget=out_of_budget,
            mean_steps=steps / graded if graded else None,
            usage=usage,
            unjudged=unjudged.total(),
            with_canaries=with_canaries,
            with_faults=with_faults,
        )
