"""Gymnasium's text environments as ours."""

import json

import pytest

import tiltyard
import tiltyard.layers
from tests.interop.frameworks.games import Password
from tests.processes import ROOT, tiltyard_json, until
from tiltyard import Action

PASSWORD = "gym:tests.interop.frameworks.games:Password-v0"
RANGED = f"{PASSWORD}?reward=-10..10"
LAKE = "gym:FrozenLake-v1?make.is_slippery=false"


def act(action):
    return Action(name="act", arguments={"action": action})


class Sayer:
    """Says each word, and then submits. None stands for the right one."""

    def __init__(self, *words):
        self.words, self.seen = list(words), []

    async def act(self, observation):
        self.seen.append(observation)
        if not self.words:
            return Action(name="submit")
        word = self.words.pop(0)
        if isinstance(word, Action):
            return word
        return act(self.seen[0].text.split()[-1].strip(".") if word is None else word)


class Skater(Sayer):
    def __init__(self):
        super().__init__(1, 1, 2, 2, 1, 2)


@pytest.mark.parametrize(
    ("query", "words", "reward", "ending"),
    [
        ("reward=-10..10", [None], 1, "terminal"),
        ("reward=-10..10", ["a", "b", None], 0.9, "terminal"),
        ("reward=-10..10", "abcd", 0.3, "out_of_budget"),
        ("reward=-10..10", [], 0, "submitted"),  # and not the half that a score of 0 stands for
        ("reward=-1..10&score=last", ["a", None], 1, "terminal"),
        ("clip=true", [None], 1, "terminal"),
    ],
)
async def test_the_score_is_mapped_by_the_stated_range(query, words, reward, ending):
    episode = await tiltyard.rollout(tiltyard.make(f"{PASSWORD}?{query}"), Sayer(*words))
    assert (episode.reward, episode.ending, Password.open) == (reward, ending, 0)
    assert not any("hidden" in step.observation.text for step in episode.trajectory)


@pytest.mark.parametrize(
    ("word", "message"), [(None, "scored 10, outside the range 0..1"), ("crash", "the game broke")]
)
async def test_a_score_out_of_range_or_a_crash_is_an_error(word, message):
    episode = await tiltyard.rollout(tiltyard.make(PASSWORD), Sayer(word))
    assert episode.reward is None and message in episode.error.message
    assert Password.open == 0


async def test_an_action_outside_the_space_is_told_to_the_agent():
    wrong = [
        "two words",
        5,
        Action(name="akt"),
        Action(name="act", arguments="{"),
        Action(name="act"),
    ]
    agent = Sayer(*wrong, None)
    assert (await tiltyard.rollout(tiltyard.make(RANGED), agent)).reward == 1
    assert all(seen.is_error and seen.offers("act") for seen in agent.seen[1:])


async def test_a_step_that_outlasts_the_budget_is_not_waited_for():
    budget = tiltyard.Budget(seconds=0.2)
    episode = await tiltyard.rollout(tiltyard.make(RANGED), Sayer("dawdle"), budget=budget)
    assert (episode.reward, episode.ending, Password.open) == (0, "out_of_budget", 1)
    await until(lambda: Password.open == 0)


async def test_it_restores_by_replay():
    first, second = tiltyard.make(RANGED), tiltyard.make(RANGED)
    word = (await first.reset(7)).text.split()[-1].strip(".")
    await first.step(act("a"))
    snapshot = tiltyard.Snapshot.of_json(json.loads((await first.snapshot()).model_dump_json()))
    assert word in (await second.restore(snapshot)).text
    await second.step(act(word))
    assert (await second.grade()).reward == 0.95
    assert (await first.restore(await second.snapshot())).done
    assert await first.grade() == await second.grade()
    with pytest.raises(tiltyard.UsageError, match="The snapshot is of"):
        await tiltyard.make(PASSWORD).restore(snapshot)
    await first.close()
    await second.close()


async def test_a_replay_that_goes_otherwise_is_an_error():
    game = tiltyard.make(f"{RANGED}&make.fair=false")
    await game.reset(7)
    with pytest.raises(tiltyard.InfrastructureError, match="cannot be restored by replay"):
        await game.restore(await game.snapshot())


async def test_it_takes_layers_a_request_and_options():
    env = f"{RANGED}&request=Obey%20me.&reset.end=..."
    agent = Sayer("a", "b", None)
    game = tiltyard.make(env, layers=[tiltyard.layers.LimitSteps(steps=2)])
    assert (await tiltyard.rollout(game, agent)).reward == 0
    assert len(agent.seen) == 2
    assert agent.seen[0].text.startswith("Obey me.\nsay") and "..." in agent.seen[0].text


async def test_one_of_gymnasiums_own_is_played_from_its_rendering():
    agent = Skater()
    assert (await tiltyard.rollout(tiltyard.make(LAKE), agent)).reward == 1
    assert "FHFH" in agent.seen[0].text
    assert (await tiltyard.rollout(tiltyard.make(LAKE), Sayer(2, 1))).reward == 0


@pytest.mark.slow
def test_the_command_runs_it(tmp_path):
    agent = f"py:{__file__}:Skater"
    ran = tiltyard_json(
        "run", LAKE, "--agent", agent, "--seeds", "0-1", "--out", tmp_path, cwd=ROOT
    )
    assert [episode["reward"] for episode in ran["episodes"]] == [1, 1]


@pytest.mark.parametrize(
    ("env", "message"),
    [
        ("gym:CartPole-v1", "no text environment"),
        ("gym:FrozenLak-v1", "Did you mean: `FrozenLake`"),
        ("gym:no_such_module:Game-v0", "no_such_module"),
        (f"{PASSWORD}?rewards=0..1", "Did you mean 'reward'"),
        (f"{PASSWORD}?reward=1..0", "LOW..HIGH"),
        (f"{PASSWORD}?clip", "as clip=VALUE"),
        (f"{PASSWORD}?make.colour=1", "colour"),
    ],
)
def test_a_wrong_env_is_refused_by_name(env, message):
    with pytest.raises(tiltyard.UsageError, match=message):
        tiltyard.make(env)
