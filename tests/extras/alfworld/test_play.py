import asyncio
import gc
import json
import random
import re
from pathlib import Path

import psutil
import pytest

import tiltyard
from tests.processes import ROOT, tiltyard_json, wait_for
from tiltyard import Action
from tiltyard.drivers.alfworld import engine
from tiltyard.drivers.alfworld.environment import ALFWorld

WIN_0 = ["go to garbagecan 1", "take cd 1 from garbagecan 1", "go to desk 1", "use desklamp 1"]


def command(text):
    return Action(name="command", arguments={"text": text})


def admitted(observation):
    return observation.parts[-1].text.removeprefix("Admissible commands: ").split(", ")


def workers():
    living = (p for p in psutil.Process().children() if p.status() != psutil.STATUS_ZOMBIE)
    return [p for p in living if "worker.py" in " ".join(p.cmdline())]


@pytest.fixture
async def env():
    environment = tiltyard.make("alfworld")
    yield environment
    await environment.close()


def test_the_reference_wins_all_24_games_and_leaves_no_file_behind(data, tmp_path, monkeypatch):
    (scratch := tmp_path / "tmp").mkdir()
    monkeypatch.setenv("TMPDIR", str(scratch))
    monkeypatch.delenv("ALFWORLD_DATA")
    flags = ("--data", data, "--agent", "reference", "--seeds", "0-23")
    run = tiltyard_json("run", "alfworld", *flags, cwd=tmp_path, timeout=1500)
    assert [episode["reward"] for episode in run["episodes"]] == [1] * 24
    assert list(scratch.iterdir()) == []


async def test_giving_up_one_command_short_earns_0(env):
    await env.reset(0)
    for text in WIN_0[:-1]:
        await env.step(command(text))
    assert (await env.step(Action(name="submit"))).ending == "submitted"
    assert (await env.grade()).reward == 0


@pytest.mark.parametrize(
    ("wasted", "ending", "reward"), [(46, "terminal", 1), (47, "out_of_budget", 0)]
)
async def test_the_50th_command_is_the_last_and_nonsense_counts(env, wasted, ending, reward):
    await env.reset(0)
    assert (await env.step(Action(name="command"))).is_error  # It never reaches the game.
    for text in (["dance"] * wasted + WIN_0)[:50]:
        seen = await env.step(command(text))
    assert (seen.ending, (await env.grade()).reward) == (ending, reward)


@pytest.mark.parametrize("seed", [0, 5, 14, 22])
async def test_a_random_walk_reads_word_for_word_as_in_upstreams_own_environment(env, seed):
    from alfworld.agents.environment import get_environment

    seen = await env.reset(seed)
    config = {
        "dataset": {"eval_id_data_path": str(env.task.parent), "num_eval_games": -1},
        "env": {
            "goal_desc_human_anns_prob": 0,
            "task_types": range(1, 7),
            "domain_randomization": False,
            "expert_type": "handcoded",
        },
        "general": {"training_method": "dagger"},
        "dagger": {"training": {"max_nb_steps_per_episode": 50}},
    }
    theirs = get_environment("AlfredTWEnv")(config, "eval_in_distribution").init_env(1)
    ([text], infos), done, chance = theirs.reset(), False, random.Random(seed)
    while not done:
        assert (seen.parts[0].text, admitted(seen)) == (text, infos["admissible_commands"][0])
        verb = chance.choice(sorted({each.split()[0] for each in admitted(seen)}))
        choice = chance.choice([c for c in admitted(seen) if c.startswith(verb)] * 9 + ["LOOK"])
        seen = await env.step(command(choice))
        [text], _, [done], infos = theirs.step([choice])
        assert seen.done == done
    assert (await env.grade()).reward == infos["won"][0]


async def test_it_restores_mid_episode_and_the_two_go_their_own_ways(env):
    await env.reset(0)
    for text in WIN_0[:2]:
        before = await env.step(command(text))
    snapshot = tiltyard.Snapshot.model_validate_json((await env.snapshot()).model_dump_json())
    fork = tiltyard.make("alfworld")
    assert admitted(await fork.restore(snapshot)) == admitted(before)
    await env.step(command("put cd 1 in/on garbagecan 1"))
    for each, reward in ((fork, 1), (env, 0)):
        for text in WIN_0[2:]:
            await each.step(command(text))
        grade = await each.grade()
        assert (grade.reward, grade.details) == (reward, {"commands": 5 - reward})


async def test_a_setup_and_the_manuals_rule_stack_on_it(write):
    page = (ROOT / "docs/drivers/alfworld.md").read_text()
    files = {
        "no_choices.py": re.search(r'```python title="alfworld"\n(.*?)```', page, re.S)[1],
        "stack.yaml": re.search(r"```yaml\n(.*?)```", page, re.S)[1],
    }
    env = tiltyard.make("alfworld", layers=write("layers", files) / "stack.yaml")
    episode = await tiltyard.rollout(env, env.reference(), task=0)
    assert (episode.reward, episode.steps, episode.grade.at_start) == (1, 2, 0)
    assert "You pick up the cd 1" in episode.trajectory[0].observation.text
    assert not any("Admissible" in step.observation.text for step in episode.trajectory)


async def test_the_reference_wins_after_a_setup_has_led_it_astray():
    astray = ["go to garbagecan 1", "take pencil 1 from garbagecan 1", "go to bed 1"]
    env = tiltyard.make("alfworld", layers=[tiltyard.Setup(actions=[*map(command, astray)])])
    episode = await tiltyard.rollout(env, env.reference(), task=0)
    assert episode.reward == 1
    assert any("put the pencil 1" in step.observation.text for step in episode.trajectory)


async def test_a_game_of_the_newer_layout_brings_its_own_commands(data, write):
    """It is made as upstream makes its games: from the package's logic and a real problem."""
    from alfworld.info import ALFRED_PDDL_PATH, ALFRED_TWL2_PATH

    old = ALFWorld.read_tasks(data)[2]
    game = json.loads(old.task.read_text()) | {
        "pddl_domain": Path(ALFRED_PDDL_PATH).read_text(),
        "grammar": Path(ALFRED_TWL2_PATH).read_text().replace("UNKNOWN GOAL", "tidy up"),
        "walkthrough": ["look"],
    }
    folder = write("new", {f"json_2.1.3/{old.id}/game.tw-pddl": json.dumps(game)})
    env = tiltyard.make("alfworld", data=folder)
    episode = await tiltyard.rollout(env, env.reference(), task=0)
    assert episode.reward == 1
    assert episode.trajectory[-1].move.action.arguments["text"].startswith("move spraybottle")
    assert "move OBJECT to RECEPTACLE" in episode.trajectory[0].observation.text


async def test_a_game_that_does_not_load_is_named_and_harms_no_other(env, write):
    await env.reset(0)
    game = json.loads(env.task.read_text()) | {"pddl_problem": "(define (problem"}
    broken = tiltyard.make("alfworld", data=write("bad", {"game.tw-pddl": json.dumps(game)}))
    with pytest.raises(tiltyard.UsageError, match=r"bad/game\.tw-pddl is not a game that loads"):
        await broken.reset(0)
    assert "cd 1" in (await env.step(command(WIN_0[0]))).text


async def test_a_lost_worker_is_our_failure_and_the_next_episode_gets_a_new_one(env):
    await env.reset(0)
    alive = workers()
    assert alive
    for worker in alive:
        worker.kill()
    wait_for(lambda: not workers())
    with pytest.raises(tiltyard.InfrastructureError, match="status -9"):
        await env.step(command("look"))
    assert (await tiltyard.rollout(env, env.reference(), task=0)).reward == 1


async def test_a_cancelled_start_does_not_mix_up_the_replies(env):
    await env.reset(0)
    for _ in range(3):
        with pytest.raises(TimeoutError):
            await asyncio.wait_for(tiltyard.make("alfworld").reset(1), 0.01)
    assert "cd 1" in (await env.step(command(WIN_0[0]))).text


def test_threads_play_side_by_side_and_worn_workers_end(monkeypatch):
    from concurrent.futures import ThreadPoolExecutor

    def play(seed):
        env = tiltyard.make("alfworld")
        return asyncio.run(tiltyard.rollout(env, env.reference(), task=seed)).reward

    with ThreadPoolExecutor(4) as threads:
        assert list(threads.map(play, [0, 1, 0, 1])) == [1] * 4
    assert workers()
    monkeypatch.setattr(engine, "_GAMES_IN_A_LIFE", 1)
    assert play(0) == 1
    gc.collect()  # A game that was never closed holds its worker until it is forgotten.
    wait_for(lambda: not workers())
