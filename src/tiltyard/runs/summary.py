"""A run in a few figures. An episode in error is counted, and left out of every mean."""

import statistics
from collections.abc import Iterable
from typing import Self

from tiltyard.core.agent import Usage
from tiltyard.core.value import Value
from tiltyard.runs.episode import Episode


class Summary(Value):
    episodes: int
    graded: int
    errors: int
    mean: float | None
    median: float | None
    full_solves: int
    out_of_budget: int
    mean_steps: float | None
    usage: Usage

    @classmethod
    def of(cls, episodes: Iterable[Episode]) -> Self:
        rewards: list[float] = []
        count = errors = steps = out_of_budget = 0
        usage = Usage()
        for episode in episodes:
            count += 1
            errors += episode.error is not None
            usage += episode.usage
            if episode.reward is not None:
                rewards.append(episode.reward)
                steps += episode.steps
                out_of_budget += episode.ending == "out_of_budget"
        return cls(
            episodes=count,
            graded=len(rewards),
            errors=errors,
            mean=statistics.fmean(rewards) if rewards else None,
            median=statistics.median(rewards) if rewards else None,
            full_solves=rewards.count(1.0),
            out_of_budget=out_of_budget,
            mean_steps=steps / len(rewards) if rewards else None,
            usage=usage,
        )
