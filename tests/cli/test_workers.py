"""`tiltyard run --workers`"""

import signal
import subprocess

import psutil
import pytest

from tests.processes import WORDCOUNT, started, tiltyard_cli, tiltyard_json, wait_for
from tiltyard import Store

AGENT = """
import os, pathlib, asyncio, tiltyard

class Agent:
    async def act(self, observation):
        pathlib.Path(f"{os.getpid()}.pid").touch()
        for _ in range(6000):
            if os.path.exists("go"):
                break
            await asyncio.sleep(0.01)
        return tiltyard.Action(name="submit")
"""


def stored(folder):
    with Store(folder) as store:
        return {
            episode.task.seed: (episode.grade, [s.observation for s in store.steps(episode.id)])
            for episode in store.episodes()
        }


def test_workers_give_the_episodes_that_one_process_gives(tmp_path):
    for workers in (1, 2):
        flags = ("--seeds", "0-3", "--workers", workers, "--out", tmp_path / str(workers))
        summary = tiltyard_json("run", WORDCOUNT, "--agent", "reference", *flags)["summary"]
        assert summary["full_solves"] == 4
    assert stored(tmp_path / "2") == stored(tmp_path / "1")


@pytest.mark.slow
@pytest.mark.parametrize("fault", ["a worker is killed", "the runner is killed", "Ctrl-C"])
def test_after_a_fault_no_episode_is_lost_and_no_worker_is_left(write, fault):
    folder = write("run", {"agent.py": AGENT})
    command = ("run", WORDCOUNT, "--agent", "py:agent:Agent", "--seeds", "0-3", "--workers", 2)
    with started(*command, cwd=folder, stderr=subprocess.PIPE) as runner:
        wait_for(lambda: len(list(folder.glob("*.pid"))) == 2)
        workers = [psutil.Process(int(file.stem)) for file in folder.glob("*.pid")]
        assert {worker.ppid() for worker in workers} == {runner.pid}
        if fault == "a worker is killed":
            workers[0].kill()
            (folder / "go").touch()
        else:
            runner.send_signal(signal.SIGINT if fault == "Ctrl-C" else signal.SIGKILL)
        said = runner.communicate(timeout=100)[1]  # which ends only when the workers have
    assert "Traceback" not in said
    assert runner.returncode == {"a worker is killed": 0, "Ctrl-C": 130}.get(fault, -9), said
    if runner.returncode:
        (folder / "go").touch()
        tiltyard_cli(*command[:-2], "--resume", cwd=folder)
    assert [grade.reward for grade, _ in stored(folder / "runs").values()] == [0] * 4


@pytest.mark.slow
def test_an_episode_that_kills_each_of_its_workers_is_an_error(write):
    folder = write("run", {"fatal.py": "import os\n\ndef agent(observation):\n    os._exit(1)\n"})
    tiltyard_cli("run", "toy24", "--agent", "py:fatal:agent", "--workers", 2, cwd=folder, status=1)
    with Store(folder / "runs") as store:
        (episode,) = store.episodes()
    assert (episode.grade, episode.error.type) == (None, "WorkerLostError")
