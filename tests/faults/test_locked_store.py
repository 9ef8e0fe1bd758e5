"""Another writer holds the store, as one that was stopped with Ctrl-Z does."""

import contextlib
import sqlite3
import time

import pytest

from tests.faults.scene import DAWDLING

BUDGET_SECONDS = 8


@pytest.mark.slow
def test_the_wait_for_the_store_is_not_charged_to_the_agents(scene):
    runner = scene.run(4, *DAWDLING, "--max-seconds", BUDGET_SECONDS)
    scene.wait_for_a_dawdler(runner)
    with contextlib.closing(sqlite3.connect(scene.store / "tiltyard.db", timeout=60)) as other:
        other.execute("BEGIN IMMEDIATE")
        time.sleep(BUDGET_SECONDS + 3)
        assert runner.poll() is None
    assert runner.wait() == 0
    assert len(scene.check()) == 4
