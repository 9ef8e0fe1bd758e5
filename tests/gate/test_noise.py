import random

import pytest

from tests.gate.made_up import finding, passing, results
from tiltyard.core.errors import UsageError
from tiltyard.gate.noise import suggest_limits


def noisy(rng, chance=0.8, attempts=1):
    outcomes = {id: [int(rng.random() < chance) for _ in range(attempts)] for id in passing(30)}
    return results(outcomes, steps=lambda: rng.randint(2, 10))


def test_suggested_limits_let_noise_through_and_catch_a_real_drop():
    rng = random.Random(0)
    alarms = caught = 0
    for _ in range(60):
        history = [noisy(rng) for _ in range(3)]
        limits = suggest_limits("plain", history, None, 1).model_dump(
            include={"max_drop", "max_climb"}
        )
        alarms += finding(history[-1], noisy(rng), **limits).verdict != "passed"
        caught += finding(history[-1], noisy(rng, 0.3), **limits).verdict == "failed"
    assert alarms <= 4 and caught >= 54


def test_more_attempts_allow_a_tighter_limit_and_no_noise_needs_none():
    few, many = (
        suggest_limits("plain", [noisy(random.Random(0), attempts=k)], None, 1) for k in (2, 16)
    )
    assert 0 < many.max_drop < few.max_drop / 2
    steady = suggest_limits("plain", [results(passing(c1=[0]))] * 2, None, 1)
    assert steady.max_drop == steady.max_climb == 0


def test_an_agent_that_varies_is_allowed_a_rare_failure_that_was_not_seen():
    history = [results(passing(), steps=steps) for steps in (2, 3)]
    assert 0.05 < suggest_limits("plain", history, None, 1).max_drop < 0.15


def test_whole_runs_that_move_together_widen_the_limit():
    history = [results(passing(100), steps=steps) for steps in (10, 12, 11)]
    assert suggest_limits("plain", history, None, 1).max_climb == pytest.approx(0.3)


def test_one_attempt_shows_no_noise():
    with pytest.raises(UsageError, match="--attempts"):
        suggest_limits("plain", [results(passing())], None, 1)
