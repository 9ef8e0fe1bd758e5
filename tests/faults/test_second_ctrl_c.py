"""Somebody presses Ctrl-C again while the run is still saving its work."""

import os
import signal
import time

import pytest

from tests.faults.scene import JOB
from tests.faults.test_runner import stop_and_resume


@pytest.mark.slow
def test_it_ends_the_run_at_once_and_spoils_nothing(scene, rng):
    def press_twice(runner):
        for _ in range(2):
            os.killpg(runner.pid, signal.SIGINT)
            time.sleep(rng.uniform(0, 0.02))
        assert runner.wait(100) in (130, -signal.SIGINT)

    assert stop_and_resume(scene, rng, JOB, 10, press_twice) >= 5
