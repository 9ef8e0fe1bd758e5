import json

import pytest

from tests.catalog.whole_jobs import JOBS
from tests.interop.harbor_export.stage import exported, staged, unpacked_bundle
from tiltyard.interop.harbor_export.world.verifier import verify


@pytest.mark.slow
@pytest.mark.timeout(900)
@pytest.mark.parametrize("job", JOBS)
async def test_the_solution_of_an_exported_job_earns_1(job, tmp_path):
    await exported(job, task := tmp_path / "task", [3])
    async with staged(task, unpacked_bundle(task, tmp_path)) as stage:
        for solution in sorted(task.rglob("solution/calls.json")):
            for call in json.loads(solution.read_text())["calls"]:
                await stage.call(call["name"], **call["arguments"])
            assert await stage.close_step() == "ok"
        assert (await verify(stage.places)).reward == 1
