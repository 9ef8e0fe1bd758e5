"""Statistics of values that are given with how often each occurs, so that many cost little."""

import bisect
import functools
import itertools
import math
import statistics
from collections import Counter

from tiltyard.runs.statistics import Interval, mean_interval

Counted = Counter[float]

_MANY = 100
_Z = statistics.NormalDist().inv_cdf(0.975)


def mean(values: Counted) -> float:
    return math.fsum(value * count for value, count in values.items()) / values.total()


def median(values: Counted) -> float:
    ordered = sorted(values)
    ends = list(itertools.accumulate(values[value] for value in ordered))
    low, high = (ordered[bisect.bisect(ends, n // 2)] for n in (ends[-1] - 1, ends[-1]))
    return (low + high) / 2


def interval(shares: Counted) -> Interval | None:
    """`mean_interval` at 95%, of values from 0 to 1. For many, a closed form within 0.001 of it."""
    if shares.total() < _MANY:
        return _exactly(tuple(sorted(shares.elements())))
    value = mean(shares)
    low, high = _bound(shares + Counter([0.0]), -_Z), _bound(shares + Counter([1.0]), _Z)
    return Interval(value=value, low=min(low, value), high=max(high, value), n=shares.total())


@functools.lru_cache(maxsize=4096)
def _exactly(shares: tuple[float, ...]) -> Interval | None:
    return mean_interval(shares, bounds=(0, 1))


def _bound(values: Counted, z: float) -> float:
    """The same beta distribution, with its quantile by Paulson's cube-root approximation."""
    least, width = min(values), max(values) - min(values)
    if width < 1e-9:
        return least
    centre, n = mean(values), values.total()
    spread = math.fsum(((x - centre) / width) ** 2 * count for x, count in values.items()) / n
    share = (centre - least) / width
    size = share * (1 - share) * (n + 1) / spread - 1
    c, d = 1 / (9 * share * size), 1 / (9 * (1 - share) * size)
    root = math.sqrt(c * (1 - d) ** 2 + d * (1 - c) ** 2 - c * d * z * z)
    ratio = (((1 - c) * (1 - d) + z * root) / ((1 - d) ** 2 - d * z * z)) ** 3
    return least + width * share * ratio / (share * ratio + 1 - share)
