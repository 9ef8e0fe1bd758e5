"""Two runs write to one store. tests/runs has a small version."""

import collections
import time

import pytest

from tests.faults.scene import PROJECT

OTHER = (*PROJECT, "--max-steps", 99)


@pytest.mark.slow
def test_one_run_is_killed_and_the_other_goes_on(scene, rng):
    for _ in range(15):
        runners = [scene.run(100_000, *PROJECT), scene.run(100_000, *OTHER)]
        wanted = len(runs_reported(scene)) + 2
        scene.wait_until(runners[0], lambda wanted=wanted: len(runs_reported(scene)) == wanted)
        rng.shuffle(runners)
        for runner in runners:
            scene.wait_for_episodes(runner, 2)
            time.sleep(rng.uniform(0, 0.1))
            runner.kill()
            runner.wait()
        episodes = scene.check()
        assert not any(episode.error for episode in episodes)


@pytest.mark.slow
def test_of_two_that_resume_one_run_at_once_only_one_plays(scene):
    scene.finish(1, *PROJECT)
    runners = [scene.run(30, *PROJECT, "--resume") for _ in range(2)]
    assert sorted(runner.wait() for runner in runners) == [0, 2]
    assert "Another process is playing the run" in scene.said
    seeds = collections.Counter(episode.task.seed for episode in scene.check() if episode.grade)
    assert seeds == dict.fromkeys(range(30), 1)


def runs_reported(scene):
    return {id.partition("-")[0] for id in scene.reported()}
