import pytest

import tiltyard
from tiltyard.catalog.family_dinner.environment import FamilyDinner
from tiltyard.jobs.desk import ScriptAgent
from tiltyard.jobs.instance import draw, secret_of


@pytest.fixture(scope="session")
def jobs():
    """The instances of seeds 0 to 49, untouched."""
    return [draw(FamilyDinner, secret_of("family-dinner", seed, "")) for seed in range(50)]


@pytest.fixture
def play():
    async def graded(script, seed=0):
        episode = await tiltyard.rollout(tiltyard.make("family-dinner"), ScriptAgent(script), seed)
        assert episode.error is None, episode.error
        return episode.grade

    return graded
