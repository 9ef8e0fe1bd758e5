"""Times one task here and under `harbor run`. In this suite's venv, from the project's root:

python -m tests.extras.harbor_import.speed
"""

import asyncio
import json
import os
import statistics
import tempfile
import time
from datetime import datetime
from pathlib import Path

import tiltyard
from tests import debian_engine
from tests.extras.harbor_import.harbor_itself import fill, harbor
from tests.extras.harbor_import.shapes import A_AND_B, DOCKERFILE, SHARED
from tests.interop.harbor_import import playing


async def ours(task, backend, rounds):
    os.environ["TILTYARD_SANDBOX"] = backend
    environment, seconds = tiltyard.make(task), []
    for _ in range(rounds + 1):  # The first one builds.
        began = time.monotonic()
        episode = await tiltyard.rollout(environment, environment.reference())
        seconds.append(time.monotonic() - began)
        assert playing.reward(episode) == 1
    return statistics.median(seconds[1:])


def theirs(task, jobs, rounds):
    """From the start of a trial to its end, so without the time that Harbor takes to load."""
    harbor("run", "-p", task, "-a", "oracle", "-o", jobs, "-k", rounds, "-n", 1, "-y", "-q")
    results = [json.loads(file.read_text()) for file in jobs.glob("*/*/result.json")]
    assert all(result["verifier_result"]["rewards"] == {"reward": 1} for result in results)
    times = [[datetime.fromisoformat(r[k]) for k in ("started_at", "finished_at")] for r in results]
    return statistics.median((end - start).total_seconds() for start, end in times)


def main():
    with debian_engine.engine() as variables, tempfile.TemporaryDirectory() as name:
        os.environ.update(variables, TILTYARD_CACHE=f"{name}/cache")
        playing.import_image(variables)
        harbor("task", "init", "test/task", "-p", name, "--no-pytest", *SHARED.split())
        task = Path(name, "task")
        (task / DOCKERFILE).write_text(f"FROM {playing.IMAGE}\nWORKDIR /app\n")
        fill(task, {}, A_AND_B)
        figures = {"bubblewrap": asyncio.run(ours(task, "bubblewrap", 20))}
        figures["docker"] = asyncio.run(ours(task, "docker", 3))
        figures["harbor run"] = theirs(task, Path(name, "jobs"), 3)
        fill(task, {"environment.network_mode": "no-network"}, {})
        figures["bubblewrap, no network"] = asyncio.run(ours(task, "bubblewrap", 20))
    for what, seconds in figures.items():
        print(f"{what}: {seconds:.3f} s")
    print(f"load: {os.getloadavg()[1]:.1f}")


if __name__ == "__main__":
    main()
