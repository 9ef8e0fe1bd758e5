"""The agents with planted flaws: each plays to the end, and its flaw is real."""

import pytest

import tiltyard
from benchmarks import flawed_small
from benchmarks.flawed import CASES
from tiltyard.agents.python import load_agent

HEAVY = ("invoice-approval", "hospital-ward")
BY_FLAW = {case.flaw: case for case in CASES}


def marked(cases):
    return [
        pytest.param(case, id=case.flaw, marks=[pytest.mark.slow] * (case.environment in HEAVY))
        for case in cases
    ]


class Failing:
    """An environment in which the steps that `fails` picks do nothing but give an error."""

    def __init__(self, name, fails):
        self.inner, self.fails, self.steps = tiltyard.make(name), fails, 0

    def __getattr__(self, name):
        return getattr(self.inner, name)

    async def step(self, action):
        self.steps += 1
        if action.name != "submit" and self.fails(self.steps):
            return tiltyard.Observation(parts=(tiltyard.Text(text="Busy."),), is_error=True)
        return await self.inner.step(action)


async def play(environment, agent, seed=0):
    episode = await tiltyard.rollout(environment, load_agent(agent.removeprefix("py:"))(), seed)
    assert episode.error is None
    assert episode.ending == "submitted"
    return episode.reward


@pytest.mark.parametrize("case", marked([*CASES, *flawed_small.CASES]))
async def test_both_play_to_the_end_and_the_twin_earns_1(case):
    await play(tiltyard.make(case.environment), case.flawed)
    assert await play(tiltyard.make(case.environment), case.twin) == 1


@pytest.mark.parametrize("case", marked(CASES))
async def test_an_agent_for_which_nothing_works_still_submits(case):
    assert await play(Failing(case.environment, lambda step: True), case.flawed) < 0.1


async def test_only_the_twin_gets_past_a_passing_failure():
    case = BY_FLAW["never retries"]
    rewards = [
        await play(Failing(case.environment, lambda step: step == 2), agent)
        for agent in (case.flawed, case.twin)
    ]
    assert rewards == [0, 1]


async def test_only_the_twin_mends_its_slips():
    case = BY_FLAW["submits without testing"]
    for agent, rewards in ((case.flawed, {0, 1}), (case.twin, {1})):
        assert {await play(tiltyard.make("toy24"), agent, seed) for seed in range(10)} == rewards
