"""The runner, and its sandboxes, are stopped at random points."""

import contextlib
import os
import signal
import time

import psutil
import pytest

from tests.faults.scene import JOB, PROJECT

SLOW = [pytest.mark.slow, pytest.mark.timeout(3000)]
OFTEN = ("--checkpoint-seconds", 0.01)


def sizes(small, project, job):
    return pytest.mark.parametrize(
        ("errand", "times"),
        [
            *([pytest.param(PROJECT, small, id="small")] if small else []),
            pytest.param(PROJECT, project, id="project", marks=SLOW),
            pytest.param(JOB, job, id="job", marks=SLOW),
        ],
    )


def at_a_random_point(scene, rng, runner):
    """As it opens the store or restores its episodes, or somewhere after one has finished."""
    if scene.reported() and rng.random() < 0.3:
        process = psutil.Process(runner.pid)
        scene.wait_until(runner, lambda: any("tiltyard.db" in f.path for f in process.open_files()))
    else:
        scene.wait_for_episodes(runner, 1)
    time.sleep(rng.uniform(0, 0.1))


def stop_and_resume(scene, rng, errand, times, stop):
    """Gives how often a stop left an episode half done."""
    caught = 0
    for _ in range(times):
        runner = scene.run(100_000, *errand, *rng.choice([OFTEN, ()]), "--resume")
        at_a_random_point(scene, rng, runner)
        stop(runner)
        episodes = scene.check()
        assert not any(episode.error for episode in episodes)
        caught += not all(episode.grade for episode in episodes)
    scene.finish(max(episode.task.seed for episode in episodes) + 2, *errand)
    return caught


@sizes(1, 100, 10)
def test_a_killed_runner_resumes(scene, rng, errand, times):
    def kill(runner):
        runner.send_signal(rng.choice([signal.SIGKILL, signal.SIGKILL, signal.SIGTERM]))
        assert runner.wait() < 0

    assert stop_and_resume(scene, rng, errand, times, kill) >= times // 2


@sizes(0, 20, 5)  # tests/runs has a small one
def test_ctrl_c(scene, rng, errand, times):
    def press(runner):
        os.killpg(runner.pid, signal.SIGINT)  # as a terminal does
        assert runner.wait(100) == 130

    assert stop_and_resume(scene, rng, errand, times, press) >= times / 2
    assert scene.said.count("run the same command with --resume") == times


@sizes(2, 100, 30)
def test_a_killed_sandbox_is_an_error_that_is_retried(scene, rng, errand, times):
    runner = scene.run(100_000, *errand, *OFTEN)
    scene.wait_for_episodes(runner, 1)
    for _ in range(10 * times):
        time.sleep(rng.uniform(0, 0.1))
        with contextlib.suppress(IndexError, psutil.NoSuchProcess):
            rng.choice(scene.sandboxes()).kill()
        if scene.said.count("no reward") >= times:
            break
    scene.wait_for_episodes(runner, 1)
    runner.kill()
    episodes = scene.check()
    errors = [episode.error for episode in episodes if episode.error]
    assert errors and {error.type for error in errors} == {"SandboxError"}, errors
    scene.finish(max(episode.task.seed for episode in episodes) + 1, *errand)
