"""What `tiltyard export harbor` wrote, imported again, gives the original's rewards."""

import asyncio

import pytest

import tiltyard
from tests.baked_image import baked_image
from tests.interop.harbor_export.stage import DEPOT, exported
from tests.interop.harbor_import.playing import play, reward, solve
from tests.processes import ROOT
from tiltyard.audit.actions import SUBMIT, Replay

SEED = 3
# With a flawed attempt, by its name or its calls. None is the reference less its last call.
CASES = {
    "toy24": ("toy24", (tiltyard.Action(name="write", arguments={"expression": "1 + 2"}),)),
    "refund": (ROOT / "examples/refund.py", None),
    "depot": (DEPOT, (tiltyard.Action(name="sign_off"),)),
    "invoice-approval": ("invoice-approval", "heavy-handed"),
}


class ThroughMcp:
    """Makes the calls of an episode of the original, by the tools of the world's server."""

    def __init__(self, episode):
        briefing = tiltyard.Action(name="briefing")
        calls = []
        for step in episode.trajectory[1:]:
            calls += [step.move.action, *[None, briefing] * step.observation.new_shift]
        self._calls = iter(calls)

    async def act(self, observation):
        call = next(self._calls, None)
        if call and observation.offers(name := f"world__{call.name}"):
            return call.model_copy(update={"name": name})
        return call or SUBMIT


async def flawed(env, how):
    original = tiltyard.make(env)
    if isinstance(how, str):
        agent = next(each for each in original.attempts() if each.name == how).make()
    elif how:
        agent = Replay(how)
    else:
        whole = await solve(env, SEED)
        agent = Replay(step.move.action for step in whole.trajectory[1:-1])
    return await tiltyard.rollout(original, agent, SEED)


@pytest.mark.timeout(3600)
@pytest.mark.parametrize("name", CASES)
async def test_the_rewards_survive_the_round_trip(
    name, engine, harbor_engine, monkeypatch, tmp_path
):
    (env, how), task = CASES[name], tmp_path / name
    monkeypatch.delenv("TILTYARD_CACHE")  # The usual one has the base image's parts.
    await exported(env, task, [SEED], base_image=baked_image(harbor_engine))
    original = await flawed(env, how)
    again = tiltyard.rollout(tiltyard.make(task), ThroughMcp(original))
    episodes = await asyncio.gather(solve(task), play(task), again)
    assert list(map(reward, episodes)) == [1, 0, reward(original)]
    assert reward(original) < 1 and (reward(original) > 0 or name == "toy24")
