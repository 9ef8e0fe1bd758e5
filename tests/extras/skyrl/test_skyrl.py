"""Our environments through `skyrl_gym.make`, called as SkyRL's generator calls them."""

import asyncio
import json
from concurrent.futures import ThreadPoolExecutor

import pytest
import skyrl_gym
from omegaconf import OmegaConf
from skyrl_gym.metrics import aggregate_for_environment

import tiltyard
from tests.interop.frameworks import contract
from tests.interop.frameworks.contract import BOOTH, WIN, as_text, solution
from tests.models.wire import Call
from tiltyard.interop.skyrl import dataset_rows


def make(env, seed=3, max_turns=20, **settings):
    [row] = json.loads(json.dumps(dataset_rows(env, seeds=seed, **settings)))
    game = skyrl_gym.make(
        row.pop("env_class"), env_config={}, extras=row | {"max_turns": max_turns}
    )
    return game, row["prompt"]


class TestContract(contract.Contract):
    shows_images = drops_conversations = False

    def play(self, env, script, seed=3, **settings):
        played, (game, prompt) = contract.Played(), make(env, seed, **settings)
        # Each call comes from another thread, and after an exception nobody closes the episode.
        try:
            chat, _ = on_a_thread(game.init, prompt)
            for reply in contract.replies(script):
                played.prompts.append("\n".join(message["content"] for message in chat))
                output = on_a_thread(game.step, as_text(reply))
                chat += output["observations"]
                if output["done"]:
                    break
                assert output["reward"] == 0
            played.reward = output["reward"]
            assert game.get_metrics()["cut_off"] == 0
            on_a_thread(game.close)
        except (tiltyard.TiltyardError, contract.OutageError) as error:
            played.error = repr(error)
        return played


def on_a_thread(call, *arguments):
    with ThreadPoolExecutor(1) as pool:
        return pool.submit(call, *arguments).result()


async def test_a_batch_runs_at_once_with_settings_from_the_config(tmp_path):
    config = OmegaConf.create({"env": "toy24", "out": str(tmp_path), "budget": {"steps": 9}})

    async def attempt(seed):
        game = skyrl_gym.make("tiltyard", env_config=config, extras={"seed": seed})
        game.init([])  # With no pool of threads, SkyRL calls it on its own loop.
        return (await asyncio.to_thread(game.step, as_text(solution("toy24", 1))))["reward"]

    assert await asyncio.gather(*map(attempt, [1, 2] * 8)) == [1, 0] * 8
    assert len({episode.run for episode in contract.stored(tmp_path)}) == 1


@pytest.mark.parametrize("limit", [{"max_turns": 1}, {"max_characters": 10}])
def test_an_episode_at_a_limit_is_graded(limit):
    game, prompt = make(BOOTH, **limit)
    game.init(prompt)
    output = game.step(as_text(WIN))
    assert (output["reward"], output["done"]) == (1, True)


def test_an_episode_that_skyrl_cuts_off_is_flagged():
    game, prompt = make(BOOTH)
    game.init(prompt)
    assert not game.step(as_text(WIN))["done"]
    metrics = aggregate_for_environment("tiltyard", [game.get_metrics()])
    assert metrics == {"grade": 1, "steps": 2, "cut_off": 1}


def test_a_new_shift_can_go_on_in_the_same_conversation():
    game, prompt = make(BOOTH, keep_conversation=True)
    game.init(prompt)
    assert "Tuesday" in game.step(as_text([Call("sleep")]))["observations"][0]["content"]


def test_a_row_without_a_seed_is_refused():
    with pytest.raises(tiltyard.UsageError, match="has no seed"):
        skyrl_gym.make("tiltyard", env_config={"env": "toy24"}, extras={})


def test_the_manuals_snippet_runs(tmp_path):
    [code] = contract.snippets("skyrl")
    assert contract.run_snippet(code, tmp_path).split() == ["1.0"]
