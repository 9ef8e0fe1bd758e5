"""Whole runs, through the real command."""

import signal
import subprocess

import pytest

from tests.processes import started, tiltyard_cli, tiltyard_json, wait_for
from tiltyard import Store

LOGGING = """
    import asyncio, os
    from pathlib import Path
    import tiltyard

    class Logging:
        spec = tiltyard.Spec(name="logging")

        async def reset(self, task):
            self.seed = task.seed
            with Path(__file__).with_name("log").open("a") as log:
                print(self.seed, file=log)
            print("noise")
            if os.environ.get("HANG") == str(self.seed):
                await asyncio.sleep(60)
            return tiltyard.Observation()

        async def grade(self):
            if os.environ.get("CRASH") == str(self.seed):
                raise ZeroDivisionError("in the grader")
            return tiltyard.Grade.of([tiltyard.Requirement(id="a", weight=4, earned=self.seed % 5)])

        step = snapshot = restore = None

        async def close(self): pass
"""


@pytest.fixture
def folder(write):
    return write("env", {"environment.py": LOGGING, "log": ""})


@pytest.fixture
def run(folder):
    return ["run", folder, "--agent", "empty", "--out", folder / "out", "--seeds", "0-4"]


def played(folder):
    return [int(seed) for seed in (folder / "log").read_text().split()]


def test_an_error_is_out_of_every_mean_and_is_retried_alone(folder, run, monkeypatch):
    monkeypatch.setenv("CRASH", "1")
    first = tiltyard_json(*run, status=1)
    assert [e["reward"] for e in first["episodes"]] == [0, None, 0.5, 0.75, 1]
    assert first["episodes"][1]["error"]["message"] == "ZeroDivisionError: in the grader"
    figures = ("mean", "median", "full_solves", "mean_steps", "errors")
    assert [first["summary"][name] for name in figures] == [0.5625, 0.625, 1, 1, 1]
    monkeypatch.delenv("CRASH")
    second = tiltyard_json(*run, "--resume")
    assert [e["reward"] for e in second["episodes"]] == [0, 0.25, 0.5, 0.75, 1]
    assert second["episodes"][2:] == first["episodes"][2:]
    assert played(folder)[5:] == [1]


@pytest.mark.parametrize("how", [signal.SIGKILL, signal.SIGINT])
def test_a_run_stopped_half_way_keeps_what_finished(folder, run, monkeypatch, how):
    monkeypatch.setenv("HANG", "2")
    with started(*run, "--concurrency", 1, stderr=subprocess.PIPE) as runner:
        wait_for(lambda: 2 in played(folder))
        assert "Another process" in tiltyard_cli(*run, "--resume", status=2).stderr
        runner.send_signal(how)
        said = runner.communicate()[1]
    assert how == signal.SIGKILL or ("--resume" in said and runner.returncode == 130)
    monkeypatch.delenv("HANG")
    assert tiltyard_json(*run, "--resume")["summary"]["graded"] == 5
    assert sorted(played(folder)) == [0, 1, 2, 2, 3, 4]


def test_resuming_adds_seeds_and_attempts_but_never_mixes_settings(folder, run):
    tiltyard_json(*run)
    more = tiltyard_json(*run, "--seeds", "4-5", "--attempts", 2, "--resume")
    assert [(e["seed"], e["attempt"]) for e in more["episodes"]] == [(4, 0), (4, 1), (5, 0), (5, 1)]
    assert sorted(played(folder)[5:]) == [4, 5, 5]
    refused = tiltyard_cli(*run, "--resume", "--max-steps", 7, status=2)
    assert "budget of steps was 1000, not 7" in refused.stderr


def test_runs_share_a_store_at_the_same_time(folder, run):
    many = [*run, "--seeds", "0-99"]
    with started(*many, stderr=subprocess.DEVNULL) as other:
        tiltyard_cli(*many)
        assert other.wait() == 0
    with Store(folder / "out") as store:
        assert [len(list(store.episodes(run.id))) for run in store.runs()] == [100, 100]


def test_another_environment_of_the_same_name_is_not_resumed(folder, run, write):
    first = tiltyard_json(*run)
    other = write("other", {"environment.py": LOGGING})
    assert tiltyard_json("run", other, *run[2:], "--resume")["run"] != first["run"]
    assert len(played(other)) == 5
