import pytest

from tests.jobs.depot import Depot
from tiltyard.jobs.environment import JobEnvironment
from tiltyard.jobs.settings import JobSettings


@pytest.fixture
async def make_job():
    made = []

    def make(job=Depot, **settings):
        made.append(JobEnvironment(job, JobSettings(**settings)))
        return made[-1]

    yield make
    for environment in made:
        await environment.close()


@pytest.fixture
async def env(make_job):
    environment = make_job()
    await environment.reset(0)
    return environment
