import random

import pytest

from tiltyard.core.errors import UsageError
from tiltyard.runs.statistics import mean_interval, paired_interval, share_interval


def ends(interval):
    return pytest.approx((interval.low, interval.high), abs=1e-4)


def coverage(truth, draw, times=300):
    rng = random.Random(0)
    intervals = [draw(rng) for _ in range(times)]
    return sum(one.low <= truth <= one.high for one in intervals) / times


def test_the_intervals_agree_with_the_tables():
    assert ends(share_interval(8, 10)) == (0.4902, 0.9433)
    assert ends(share_interval(0, 10)) == (0, 0.2775)
    assert ends(mean_interval([1] * 8 + [0] * 2, bounds=(0, 1))) == (0.4439, 0.9748)
    assert ends(mean_interval([-1, 1])) == (-12.7062, 12.7062)
    assert ends(mean_interval([1, 2, 3, 4, 5], 0.99)) == (-0.2556, 6.2556)
    assert ends(mean_interval([-1, 1] * 5000)) == (-0.0196, 0.0196)


def test_too_little_gives_no_interval_and_equal_values_give_a_wide_one():
    assert share_interval(0, 0) is mean_interval([]) is mean_interval([3]) is None
    assert ends(mean_interval([1], bounds=(0, 1))) == (0.025, 1)
    assert ends(mean_interval([1, 1, 1], bounds=(0, 1))) == (0.2924, 1)
    assert ends(paired_interval([1] * 3, [1] * 3, bounds=(0, 1))) == (-0.7076, 0.7076)


def test_pairing_takes_out_what_tasks_differ_by():
    first = [10 * task for task in range(20)]
    gain = paired_interval(first, [value + 1 + task % 2 for task, value in enumerate(first)])
    assert 1 < gain.low < gain.value == 1.5 < gain.high < 2


@pytest.mark.parametrize("n", [3, 10, 60])
@pytest.mark.parametrize(
    ("values", "weights"),
    [((0, 1), (0.5, 0.5)), ((0, 0.9, 1), (0.05, 0.5, 0.45)), ((0.1, 0.2, 1), (0.6, 0.3, 0.1))],
)
def test_bounded_means_are_covered_even_when_skewed_and_few(n, values, weights):
    truth = sum(value * weight for value, weight in zip(values, weights, strict=True))
    covered = coverage(
        truth, lambda r: mean_interval(r.choices(values, weights, k=n), 0.95, (0, 1))
    )
    assert covered >= 0.94


def test_the_other_intervals_cover_about_as_often_as_they_say():
    def shares(rng):
        return share_interval(sum(rng.random() < 0.8 for _ in range(40)), 40)

    def pairs(rng):
        chances = [rng.uniform(0.2, 1) for _ in range(40)]
        first, second = ([rng.random() < p - drop for p in chances] for drop in (0, 0.2))
        return paired_interval(first, second, bounds=(0, 1))

    assert 0.92 < coverage(0.8, shares) < 0.98
    assert 0.92 < coverage(0, lambda r: mean_interval([r.gauss() for _ in range(4)])) < 0.98
    assert 0.94 < coverage(-0.2, pairs) < 1


@pytest.mark.parametrize(
    "call",
    [
        lambda: share_interval(3, 2),
        lambda: mean_interval([1, 2], confidence=95),
        lambda: mean_interval([2], bounds=(0, 1)),
        lambda: paired_interval([1], [1, 2]),
    ],
)
def test_wrong_calls_are_refused(call):
    with pytest.raises(UsageError):
        call()


@pytest.mark.parametrize("n", [1, 7, 1000, 50_000])
def test_all_hits_and_no_hits_give_the_exact_bound(n):
    bound = 0.025 ** (1 / n)
    assert mean_interval([1] * n, bounds=(0, 1)).low == pytest.approx(bound, abs=1e-9)
    assert mean_interval([0] * n, bounds=(0, 1)).high == pytest.approx(1 - bound, abs=1e-9)
