"""The runner's memory and file handles stay flat over a long run."""

import statistics
import time

import psutil
import pytest

from tests.faults.scene import HERE

SLOW = [pytest.mark.slow, pytest.mark.timeout(7200)]
GAME = ("toy24", "--agent", "reference", "--layer", HERE / "errands/layers.yaml")
SANDBOXED = (HERE / "errands/brief.py", "--agent", "cmd:echo $$ > done; sleep 50 &")
# SQLite's cache alone takes 2 MiB as the store grows.
MOST_MIB = 5
LEAKY = """
from tiltyard.catalog.toy24 import environment

kept = []

class Leaky(environment.Toy24):
    async def close(self):
        kept.append((b"x" * 100_000, open(__file__)))
"""


def growth(scene, episodes, errand):
    """Of memory in MiB and of handles, from the second fifth of a run to its last."""
    runner = scene.run(2 * episodes, *errand)
    process, fifths = psutil.Process(runner.pid), [[] for _ in range(5)]
    while (done := scene.said.count("\n")) < episodes:
        assert runner.poll() is None, scene.said[-3000:]
        fifths[5 * done // episodes].append((process.memory_info().rss / 2**20, process.num_fds()))
        time.sleep(episodes / 100_000)
    runner.kill()
    stored = scene.check()
    assert sum(episode.reward == 1 for episode in stored) >= episodes
    # The number of handles swings with the sandboxes that are open.
    early, late = ([*map(statistics.median, zip(*fifths[n], strict=True))] for n in (1, 4))
    print(f"MiB and handles: {early} early, {late} late")
    return late[0] - early[0], late[1] - early[1]


@pytest.mark.parametrize(
    ("episodes", "errand"),
    [
        pytest.param(30, SANDBOXED, id="small"),
        pytest.param(10_000, GAME, id="game", marks=SLOW),
        pytest.param(10_000, SANDBOXED, id="sandboxed", marks=SLOW),
    ],
)
def test_memory_and_handles_stay_flat(scene, episodes, errand):
    memory, handles = growth(scene, episodes, (*errand, "--concurrency", 2))
    assert memory < MOST_MIB and handles < 15


@pytest.mark.slow
def test_a_leak_would_be_seen(scene):
    (scene.folder / "leaky.py").write_text(LEAKY)
    memory, handles = growth(scene, 400, (scene.folder / "leaky.py", "--agent", "reference"))
    assert memory > MOST_MIB and handles > 15
