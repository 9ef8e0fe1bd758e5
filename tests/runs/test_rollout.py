import asyncio

import pytest

import tiltyard
from tests.processes import GUESS, WORDCOUNT, first_process_of, running, unique_sleep, until
from tests.runs.playing import RIGHT, Script, bash, guess, play
from tiltyard import Action, Budget, Move, Usage, make, rollout


async def test_the_trajectory_holds_every_move_and_what_followed():
    episode = await rollout(make(GUESS), Script(guess(1), Move(action=guess(50), text="Hm")))
    assert (episode.reward, episode.steps, episode.ending) == (1, 2, "terminal")
    assert [(s.number, s.move and s.move.text, s.observation.text) for s in episode.trajectory] == [
        (0, None, "Guess my number, from 1 to 100."),
        (1, "", "Higher."),
        (2, "Hm", "Right."),
    ]


async def test_an_agent_is_told_of_bad_calls_and_goes_on():
    agent = Script(
        Action(name="guess", arguments="{50"), Action(name="gues"), guess("abc"), guess(50)
    )
    assert (await rollout(make(GUESS), agent)).reward == 1
    assert [seen.is_error for seen in agent.seen] == [False, True, True, True]


async def test_submit_ends_an_episode_that_offers_none():
    episode = await rollout(make(GUESS), Script())
    assert (episode.reward, episode.ending) == (0, "submitted")


@pytest.mark.parametrize("budget", [Budget(steps=2), Budget(tokens=150)])
async def test_a_spent_budget_is_graded_on_the_work_so_far(budget):
    spend = Usage(input_tokens=90, output_tokens=10)
    moves = (Move(action=bash(line), usage=spend) for line in ("true", RIGHT, "rm count.sh"))
    episode = await rollout(make(WORDCOUNT), Script(*moves), budget=budget)
    assert (episode.reward, episode.steps, episode.ending) == (1, 2, "out_of_budget")
    assert episode.usage.tokens == 200


@pytest.mark.parametrize("waits_in", ["a command", "the agent"])
async def test_an_answer_written_after_time_is_up_does_not_count(project_at, waits_in):
    sleep = unique_sleep()
    code = f"""
        from tests.processes import running

        @envoi.test
        async def answered():
            return bool(running("{sleep}")) or (await envoi.run("cat answer")).exit_code == 0
    """
    late = bash(f"setsid sh -c '{sleep}; touch answer' &")
    wait = bash("sleep 50") if waits_in == "a command" else lambda: asyncio.sleep(50)
    playing = asyncio.create_task(
        rollout(make(project_at(code)), Script(late, wait), budget=Budget(seconds=2))
    )
    await until(lambda: running(sleep))
    episode = await playing
    assert (episode.reward, episode.ending) == (0, "out_of_budget")


async def test_time_lost_to_a_provider_is_not_charged():
    async def slow():
        await asyncio.sleep(1.2)
        return Move(action=guess(1), waited_seconds=1.2)

    episode = await rollout(make(GUESS), Script(slow, slow, guess(50)), budget=Budget(seconds=2))
    assert episode.reward == 1


async def test_time_that_runs_out_in_an_outage_is_an_error():
    agent = Script(lambda: asyncio.sleep(50))
    agent.outage = "HTTP 429"
    episode = await rollout(make(GUESS), agent, budget=Budget(seconds=0.1))
    assert episode.reward is None and "HTTP 429" in episode.error.message


@pytest.mark.parametrize("stage", ["reset", "step", "grade"])
@pytest.mark.parametrize(
    "error", [RuntimeError("bug"), TimeoutError("bug"), asyncio.CancelledError(), None]
)
async def test_an_environment_that_breaks_gives_an_error_and_no_reward(stage, error):
    async def broken(*_):
        if error:
            raise error

    env = make(GUESS)
    setattr(env, stage, broken)
    episode = await rollout(env, Script(guess(50)), budget=Budget(seconds=60))
    assert (episode.reward, episode.error.stage) == (None, stage)


async def test_a_sandbox_that_will_not_start_gives_an_error(monkeypatch, tmp_path):
    monkeypatch.setenv("PATH", str(tmp_path))
    episode = await rollout(make(WORDCOUNT), Script())
    assert (episode.reward, episode.error.type) == (None, "SandboxError")


async def test_a_sandbox_that_is_killed_gives_an_error():
    sleep = unique_sleep()
    playing = asyncio.create_task(rollout(make(WORDCOUNT), Script(bash(sleep))))
    first_process_of((await until(lambda: running(sleep)))[0]).kill()
    episode = await playing
    assert (episode.reward, episode.error.stage) == (None, "step")


async def test_an_agent_that_returns_no_action_is_named_as_the_cause():
    episode = await rollout(make(GUESS), Script("fifty"))
    assert episode.error.stage == "agent" and "must return an Action" in episode.error.message
    assert isinstance(episode, tiltyard.Episode)


@pytest.mark.parametrize("budget", [Budget(steps=1), Budget(seconds=2)])
async def test_the_last_checkpoint_gives_the_agent_no_extra_time(project_at, tmp_path, budget):
    code = (
        "@envoi.test\nasync def answered(): return (await envoi.run('cat answer')).exit_code == 0"
    )
    on_waking = "$SIG{CONT} = sub { open F, q(>answer) }; open F, q(>ready); sleep 50"
    late = bash(f"perl -e '{on_waking}' & until [ -e ready ]; do sleep 0.01; done")
    agent = Script(late, lambda: asyncio.sleep(50))
    (episode,) = await play(project_at(code), agent, tmp_path / "out", budget)
    assert (episode.reward, episode.ending) == (0, "out_of_budget")
    with tiltyard.Store(tmp_path / "out") as store:
        assert [file.path for file in store.snapshot(episode.id).files] == [b"ready"]


async def test_submit_reaches_an_environment_that_has_offered_it():
    env, names = make(WORDCOUNT), []

    async def step(action):
        names.append(action.name)
        return tiltyard.Observation(ending="submitted" if action.name == "submit" else None)

    env.step = step
    await rollout(env, Script(bash("true")))
    assert names == ["bash", "submit"]


@pytest.mark.parametrize(("member", "id"), [(7, None), (lambda: 7, None), (lambda seed: seed, "3")])
async def test_only_a_task_id_that_takes_a_seed_names_the_task(member, id):
    environment = tiltyard.make(GUESS)
    environment.task_id = member
    assert (await tiltyard.rollout(environment, Script(), 3)).task.id == id
