"""Our environments as Gymnasium's."""

import gc
import pickle
import warnings
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import gymnasium
import pytest
from gymnasium.utils.env_checker import check_env

import tiltyard
from tests.interop.frameworks import contract
from tests.interop.frameworks.booth import SECRET
from tests.interop.frameworks.contract import BOOTH, REFUND, WIN, as_text, solution
from tests.models.wire import Call
from tests.processes import wait_for
from tiltyard.interop.gymnasium import TiltyardEnv

ID = "tiltyard.interop.gymnasium:Tiltyard-v0"


class TestContract(contract.Contract):
    def play(self, env, script, seed=3, **settings):
        played, conversation = contract.Played(), ""
        with gymnasium.make(ID, env=env, **settings) as game:
            try:
                text, info = game.reset(seed=seed)
                for reply in contract.replies(script):
                    conversation = text if info["new_shift"] else conversation + text
                    played.prompts.append(conversation + str(info))
                    played.images += len(info["images"])
                    text, reward, terminated, truncated, info = game.step(as_text(reply))
                    if terminated or truncated:
                        assert truncated == ("budget" in settings)
                        assert SECRET not in text + str(info)
                        played.reward = reward
                        break
                    assert reward == 0
            except (tiltyard.InfrastructureError, contract.OutageError) as error:
                played.error = repr(error)
        return played


@pytest.mark.parametrize("env", ["toy24", pytest.param(REFUND, marks=pytest.mark.slow)])
def test_gymnasiums_checker_passes_without_a_warning(env):
    with gymnasium.make(ID, env=env) as game, warnings.catch_warnings():
        warnings.simplefilter("error")
        check_env(game.unwrapped)


def solve(game, seed):
    game.reset(seed=seed)
    return game.step(as_text(solution("toy24", seed)))[1]


async def test_it_can_be_called_from_a_running_loop():
    assert solve(TiltyardEnv("toy24"), 1) == 1


def test_threads_share_one_store(tmp_path):
    with ThreadPoolExecutor(4) as pool:
        rewards = list(pool.map(lambda n: solve(TiltyardEnv("toy24", out=tmp_path), 1), range(8)))
    assert rewards == [1] * 8
    assert sorted(episode.attempt for episode in contract.stored(tmp_path)) == list(range(8))


def test_a_pickled_copy_works_from_another_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(Path(BOOTH).parent)
    game = TiltyardEnv("booth.py", seeds="4")
    game.reset()
    monkeypatch.chdir(tmp_path)
    assert "booth 4" in pickle.loads(pickle.dumps(game)).reset()[0]


@pytest.mark.parametrize(
    ("mode", "options"),
    [
        ("sync", {}),
        pytest.param("async", {"shared_memory": False}, marks=pytest.mark.slow),
        pytest.param("async", {"shared_memory": False, "context": "spawn"}, marks=pytest.mark.slow),
    ],
)
def test_it_runs_in_a_vector(mode, options):
    solve(TiltyardEnv("toy24"), 1)  # A fork then has a parent whose loop is running.
    games = gymnasium.make_vec(ID, 2, mode, vector_kwargs=options, env="toy24")
    try:
        games.reset(seed=[1, 2])
        assert list(games.step((as_text(solution("toy24", 1)),) * 2)[1]) == [1, 0]
    finally:
        games.close()


def test_a_reset_stays_within_the_seeds_on_offer():
    game = TiltyardEnv("toy24", seeds="5-7")
    assert game.reset(seed=6)[1]["seed"] == 6
    assert {game.reset(seed=seed)[1]["seed"] for seed in range(8, 30)} == {5, 6, 7}


def test_a_loop_that_stops_first_can_ask_for_the_reward():
    game = TiltyardEnv(BOOTH)
    game.reset()
    assert game.step(as_text(WIN))[1:3] == (0, False)
    assert game.finish() == game.finish() == 1
    assert game.episode.grade.requirements[0].evidence == SECRET
    with pytest.raises(tiltyard.UsageError, match="has ended"):
        game.step("More.")


def test_after_a_failure_every_call_raises_until_the_next_reset():
    game = TiltyardEnv(BOOTH)
    game.reset(seed=0)
    for call in lambda: game.step(as_text([Call("crash")])), lambda: game.step("Hm."), game.finish:
        with pytest.raises(tiltyard.InfrastructureError, match="fell over"):
            call()
    game.reset(seed=0)
    assert game.finish() == 0


def test_the_last_words_of_a_model_that_calls_no_tool_are_its_note(tmp_path):
    game = TiltyardEnv("toy24", out=tmp_path)
    game.reset()
    assert [game.step(text)[2] for text in ("One.", "Two.", "Three.")] == [False, False, True]
    [episode] = contract.stored(tmp_path)
    assert episode.trajectory[-1].move.action.arguments == {"note": "Three."}


def test_an_environment_that_is_dropped_closes_its_sandbox():
    before, game = contract.sandboxes(), TiltyardEnv(REFUND)
    game.reset()
    assert contract.sandboxes() - before
    del game
    gc.collect()
    wait_for(lambda: contract.sandboxes() <= before, 10)


@pytest.mark.parametrize(
    ("env", "settings", "message"),
    [
        ("toy42", {}, "Did you mean 'toy24'"),
        ("toy24", {"briefing": "rules"}, "no briefing"),
        ("toy24", {"budget": {"tokens": 5}}, "budget.tokens has no effect in Gymnasium"),
        ("toy24", {"judge": "openai/gpt-4.1"}, "takes no judge"),
        ("toy24", {"split": "test"}, "no split"),
        ("toy24", {"layers": "missing.yaml"}, "missing.yaml"),
    ],
)
def test_wrong_settings_are_refused_at_once(env, settings, message):
    with pytest.raises(tiltyard.UsageError, match=message):
        TiltyardEnv(env, **settings)
