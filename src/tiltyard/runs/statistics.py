"""Confidence intervals. Values must be independent, so average a task's attempts first."""

import itertools
import math
import statistics
from collections.abc import Iterable, Sequence

from tiltyard.core.errors import UsageError
from tiltyard.core.value import Value

Bounds = tuple[float, float]

_CLOSE = 2.0**-42


class Interval(Value):
    """An estimate from `n` values, and the range in which the truth probably lies."""

    value: float
    low: float
    high: float
    n: int


def share_interval(hits: float, n: int, confidence: float = 0.95) -> Interval | None:
    """Wilson's interval, or None if `n` is 0."""
    z = statistics.NormalDist().inv_cdf(1 - _tail(confidence))
    if not 0 <= hits <= n:
        raise UsageError(f"There cannot be {hits} hits among {n}.")
    if not n:
        return None
    centre = (hits + z * z / 2) / (n + z * z)
    half = z * math.sqrt(hits * (n - hits) / n + z * z / 4) / (n + z * z)
    low, high = centre - half if hits else 0, centre + half if hits < n else 1
    return Interval(value=hits / n, low=low, high=high, n=n)


def mean_interval(
    values: Iterable[float], confidence: float = 0.95, bounds: Bounds | None = None
) -> Interval | None:
    """None for no values, and for one value without `bounds`, which says nothing of its spread.

    With `bounds`, the least and the most that a value can be, the interval allows for extremes
    that the sample did not happen to show. For zeros and ones it is Clopper and Pearson's.
    Without them it is Student's, which takes the sample's spread on trust.
    """
    tail, sample = _tail(confidence), list(values)
    n = len(sample)
    if n < (1 if bounds else 2):
        return None
    mean = statistics.fmean(sample)
    if bounds is None:
        share = _beta_quantile(2 * tail, (n - 1) / 2, 0.5)
        half = math.sqrt((n - 1) * (1 - share) / share * _variance(sample) / (n - 1))
        return Interval(value=mean, low=mean - half, high=mean + half, n=n)
    slack = 1e-9 * (bounds[1] - bounds[0])
    if min(sample) < bounds[0] - slack or max(sample) > bounds[1] + slack:
        raise UsageError(f"Values from {min(sample)} to {max(sample)} are not within {bounds}.")
    low = _reweighted([*sample, bounds[0]], tail)
    high = _reweighted([*sample, bounds[1]], 1 - tail)
    return Interval(value=mean, low=min(low, mean), high=max(high, mean), n=n)


def paired_interval(
    first: Sequence[float],
    second: Sequence[float],
    confidence: float = 0.95,
    bounds: Bounds | None = None,
) -> Interval | None:
    """The mean of `second` minus `first`. `bounds` are those of the values: (0, 1) for rewards."""
    if len(first) != len(second):
        raise UsageError(f"Cannot pair {len(first)} values with {len(second)}.")
    differences = [after - before for before, after in zip(first, second, strict=True)]
    widest = (bounds[0] - bounds[1], bounds[1] - bounds[0]) if bounds else None
    return mean_interval(differences, confidence, widest)


def _tail(confidence: float) -> float:
    if not 0 < confidence < 1:
        raise UsageError(f"A confidence lies between 0 and 1, as 0.95 does. {confidence} does not.")
    return (1 - confidence) / 2


def _variance(sample: Sequence[float]) -> float:
    mean = statistics.fmean(sample)
    return statistics.fmean((value - mean) ** 2 for value in sample)


def _reweighted(sample: Sequence[float], chance: float) -> float:
    """A quantile of the mean under uniformly random weights, which is Gaffke's bound.

    A beta distribution with the same two moments stands in for drawing the weights.
    """
    least, width = min(sample), max(sample) - min(sample)
    if not width:
        return least
    scaled = [(value - least) / width for value in sample]
    mean = statistics.fmean(scaled)
    size = mean * (1 - mean) * (len(scaled) + 1) / _variance(scaled) - 1
    return least + width * _beta_quantile(chance, mean * size, (1 - mean) * size)


def _beta_quantile(chance: float, a: float, b: float) -> float:
    """By Newton's method, and by halving where that would leave the range that is still open."""
    low, high, x = 0.0, 1.0, min(max(a / (a + b), _CLOSE), 1 - _CLOSE)
    log_scale = math.lgamma(a + b) - math.lgamma(a) - math.lgamma(b)
    while high - low > _CLOSE:
        weight = math.exp(log_scale + a * math.log(x) + b * math.log1p(-x))
        if x < (a + 1) / (a + b + 2):
            excess = weight * _fraction(x, a, b) - chance
        else:
            excess = 1 - weight * _fraction(1 - x, b, a) - chance
        low, high = (x, high) if excess < 0 else (low, x)
        step = excess * x * (1 - x) / weight if weight else math.inf
        if abs(step) < 1e-7 * min(x, 1 - x, (a + b) ** -0.5):  # The next would be its square.
            return x - step
        x = x - step if low < x - step < high else (low + high) / 2
    return x


def _fraction(x: float, a: float, b: float) -> float:
    """The incomplete beta function's continued fraction, which is quick below the mean."""
    above, below = 1.0, 1 / (1 - (a + b) * x / (a + 1))
    total = below
    for m in itertools.count(1):
        even = m * (b - m) * x / ((a + 2 * m - 1) * (a + 2 * m))
        odd = -(a + m) * (a + b + m) * x / ((a + 2 * m) * (a + 2 * m + 1))
        for term in (even, odd):
            above, below = 1 + term / above, 1 / (1 + term * below)
            total *= above * below
        if not abs(above * below - 1) > 1e-14:
            break
    return total / a
