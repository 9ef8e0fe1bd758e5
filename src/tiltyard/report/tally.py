"""The figures of episodes that may be pooled. Each seed counts once, however often it was tried."""

import functools
import math
import statistics
from collections import Counter, defaultdict

from tiltyard.core.agent import Usage
from tiltyard.runs.statistics import Interval, mean_interval


class Tally:
    """`steps` and tokens are those of graded episodes. `spent` includes those in error."""

    def __init__(self) -> None:
        self.by_seed: dict[str, list[float]] = defaultdict(list)
        self.graded = self.errors = self.unfinished = self.marked = 0
        self._steps = self._tokens = self._inputs = self._outputs = 0

    def add(
        self, status: str, seed: str, reward: float, steps: int, ins: int, outs: int, marks: int
    ) -> None:
        self._inputs += ins
        self._outputs += outs
        if status == "graded":
            self.by_seed[seed].append(reward)
            self.graded += 1
            self._steps += steps
            self._tokens += ins + outs
            self.marked += marks > 0
        elif status == "error":
            self.errors += 1
        else:
            self.unfinished += 1

    def take_ungraded(self, other: "Tally") -> None:
        self.errors, self.unfinished = other.errors, other.unfinished
        self._inputs += other._inputs
        self._outputs += other._outputs
        other.errors = other.unfinished = 0

    @property
    def episodes(self) -> int:
        return self.graded + self.errors + self.unfinished

    @property
    def steps(self) -> float | None:
        return self._steps / self.graded if self.graded else None

    @property
    def tokens(self) -> float | None:
        return self._tokens / self.graded if self._tokens else None

    @property
    def spent(self) -> Usage:
        return Usage(input_tokens=self._inputs, output_tokens=self._outputs)

    @functools.cached_property
    def rewards(self) -> list[float]:
        return sorted(reward for rewards in self.by_seed.values() for reward in rewards)

    @property
    def median(self) -> float | None:
        return statistics.median(self.rewards) if self.graded else None

    @property
    def solves(self) -> int:
        return self.rewards.count(1)

    @functools.cached_property
    def seed_means(self) -> dict[str, float]:
        return {seed: math.fsum(each) / len(each) for seed, each in self.by_seed.items()}

    @property
    def mean(self) -> float | None:
        return statistics.fmean(self.seed_means.values()) if self.graded else None

    @functools.cached_property
    def interval(self) -> Interval | None:
        return mean_interval(self.seed_means.values(), bounds=(0, 1))

    @property
    def attempts(self) -> int:
        """How often a seed was most commonly tried."""
        counts: Counter[int] = Counter()
        for (tries, _), seeds in self._outcomes.items():
            counts[tries] += seeds
        return max(counts, key=lambda tries: (counts[tries], tries), default=0)

    def passes(self, k: int, every: bool = False) -> Interval | None:
        """pass@k, or with `every` pass^k: that some, or all, of k attempts are full solves.

        These are the unbiased estimates, over the seeds that have k graded attempts.
        """
        chances: list[float] = []
        for (tries, solves), seeds in self._outcomes.items():
            if tries >= k:
                share = math.comb(solves if every else tries - solves, k) / math.comb(tries, k)
                chances += [share if every else 1 - share] * seeds
        return mean_interval(chances, bounds=(0, 1))

    @functools.cached_property
    def _outcomes(self) -> Counter[tuple[int, int]]:
        return Counter((len(rewards), rewards.count(1)) for rewards in self.by_seed.values())
