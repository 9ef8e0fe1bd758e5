import pytest

import tiltyard
from benchmarks.training.parcel_desk import ParcelDesk
from benchmarks.training.shifted import OFFICES
from tiltyard.jobs.environment import JobEnvironment


@pytest.mark.parametrize("job", [*OFFICES, ParcelDesk])
async def test_each_set_that_training_is_scored_on_can_be_solved(job):
    for seed in range(10_000, 10_030):
        environment = JobEnvironment(job)
        assert (await tiltyard.rollout(environment, environment.reference(), seed)).reward == 1
