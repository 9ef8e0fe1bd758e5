import random

import pytest

from tiltyard.rigger.sequential import Sample, SequentialTest


def confirmed_share(draw, direction="harder", trials=400):
    rng, confirmed = random.Random(0), 0
    for _ in range(trials):
        test = SequentialTest((0.2, 0.8), direction, 0.05)
        outcomes = (test.add(draw(rng)) for _ in range(80))
        confirmed += next(filter(None, outcomes), None) == "confirmed"
    return confirmed / trials


@pytest.mark.parametrize(
    "draw",
    [
        pytest.param(lambda r: Sample(1, r.random() < 0.2, True), id="on-the-low-end"),
        pytest.param(lambda r: Sample(1, r.random() < 0.8, True), id="on-the-high-end"),
        pytest.param(lambda r: Sample(1, r.uniform(0.6, 1), True), id="partial-credit"),
        pytest.param(lambda r: Sample(r.random(), r.random(), True), id="no-effect"),
        pytest.param(lambda r: Sample(1, 0.5, r.random() < 0.1), id="seldom-exercised"),
        pytest.param(
            lambda r: Sample(0.4, 0.35, True) if r.random() < 0.7 else Sample(0.1, 1, True),
            id="many-small-losses-and-a-higher-mean",
        ),
    ],
)
def test_an_unfit_layer_is_confirmed_at_no_more_than_the_error_rate(draw):
    assert confirmed_share(draw) <= 0.05


def test_a_fit_layer_is_nearly_always_confirmed():
    assert confirmed_share(lambda r: Sample(1, r.random() < 0.5, True)) > 0.95
    assert confirmed_share(lambda r: Sample(0, r.random() < 0.5, True), "easier") > 0.95


@pytest.mark.parametrize(
    ("sample", "outcome"),
    [
        (Sample(1, 0.5, True), "confirmed"),
        (Sample(1, 0, True), "too hard"),
        (Sample(1, 1, True), "too easy"),
        (Sample(0.5, 0.5, True), "no effect"),
        (Sample(0.3, 0.5, True), "no effect"),
        (Sample(1, 0.5, False), "not exercised"),
    ],
)
def test_a_plain_case_is_decided_within_sixteen_seeds(sample, outcome):
    test = SequentialTest((0.2, 0.8), "harder", 0.05)
    assert next(filter(None, (test.add(sample) for _ in range(16)))) == outcome
