"""The figures of episodes that may be pooled. Each seed counts once, however often it was tried."""

import functools
import json
import math
from collections import Counter

from tiltyard.core.agent import Usage
from tiltyard.report import counted
from tiltyard.report.reader import IN_RUNS, Reader
from tiltyard.runs.statistics import Interval

# An index holds every column that is asked for here.
_GRADED = f"FROM figures WHERE {IN_RUNS} AND status = 'graded' AND unjudged = ?"
_UNGRADED = f"FROM figures WHERE {IN_RUNS} AND status IN ('error', 'unfinished')"
_TOKENS = "total(input_tokens), total(output_tokens)"


class Tally:
    """`steps` and `tokens` are means of the graded episodes. `spent` includes those in error."""

    def __init__(self, store: Reader, run_ids: str, unjudged: bool) -> None:
        self._store, self._which = store, (run_ids, unjudged)
        self.rewards: counted.Counted = Counter()
        self.errors = self.unfinished = self.marked = 0
        steps = inputs = outputs = 0
        query = f"SELECT reward, count(*), sum(steps), {_TOKENS}, sum(canaries + faults > 0)"
        for reward, *sums in store.select(f"{query} {_GRADED} GROUP BY reward", *self._which):
            self.rewards[reward] = sums[0]
            steps, inputs, outputs = steps + sums[1], inputs + sums[2], outputs + sums[3]
            self.marked += sums[4]
        self.graded, self.solves = self.rewards.total(), self.rewards[1]
        self.steps = steps / self.graded if self.graded else None
        self.tokens = (inputs + outputs) / self.graded if inputs + outputs else None
        self.spent = Usage(input_tokens=int(inputs), output_tokens=int(outputs))
        self._means: counted.Counted = Counter()
        self._outcomes: Counter[tuple[int, int]] = Counter()
        query = f"SELECT count(*), sum(reward = 1), avg(reward) {_GRADED} GROUP BY seed"
        if len(json.loads(run_ids)) == 1:  # The index then has the seeds in order.
            query = query.replace(IN_RUNS, "run = json_extract(?, '$[0]')")
        for (tries, solves, mean), seeds in Counter(store.select(query, *self._which)).items():
            self._means[mean] += seeds
            self._outcomes[tries, solves] += seeds
        self.seeds = self._means.total()

    def take_ungraded(self) -> None:
        query = f"SELECT total(status = 'error'), total(status = 'unfinished'), {_TOKENS}"
        sums = self._store.select(f"{query} {_UNGRADED}", self._which[0]).fetchone()
        self.errors, self.unfinished, inputs, outputs = map(int, sums)
        self.spent += Usage(input_tokens=inputs, output_tokens=outputs)

    @property
    def episodes(self) -> int:
        return self.graded + self.errors + self.unfinished

    @functools.cached_property
    def median(self) -> float | None:
        return counted.median(self.rewards) if self.graded else None

    @functools.cached_property
    def mean(self) -> float | None:
        return counted.mean(self._means) if self.seeds else None

    @property
    def interval(self) -> Interval | None:
        return counted.interval(self._means)

    def seed_means(self) -> dict[str, float]:
        query = f"SELECT seed, avg(reward) {_GRADED} GROUP BY seed"
        return dict(self._store.select(query, *self._which).fetchall())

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
        chances: counted.Counted = Counter()
        for (tries, solves), seeds in self._outcomes.items():
            if tries >= k:
                share = math.comb(solves if every else tries - solves, k) / math.comb(tries, k)
                chances[share if every else 1 - share] += seeds
        return counted.interval(chances)
