import httpx
import pytest

import tiltyard
from tests.processes import GUESS, WORDCOUNT, running, serving, tiltyard_json, unique_sleep
from tests.runs.playing import RIGHT, Script, bash, guess
from tiltyard import Action, Budget, make, rollout


@pytest.fixture(scope="module")
def wordcount():
    with serving(WORDCOUNT) as url:
        yield url


async def test_a_remote_episode_is_the_same_as_a_local_one(wordcount):
    def agent():
        image = bash(r"printf '\211PNG\r\n\032\n\377\376' > f")
        show = Action(name="read_file", arguments={"path": "f"})
        return Script(image, show, Action(name="bash", arguments="{"), bash(RIGHT))

    assert isinstance(make(wordcount), tiltyard.Environment)
    remote, local = [await rollout(make(env), agent()) for env in (wordcount, WORDCOUNT)]
    assert remote.grade == local.grade and remote.reward == 1
    assert [s.observation for s in remote.trajectory] == [s.observation for s in local.trajectory]


async def test_snapshots_cross_the_wire(wordcount):
    env = make(wordcount)
    await env.reset(0)
    await env.step(bash(RIGHT + r"; touch $'\xff'"))
    snapshot = await env.snapshot()
    await env.reset(0)
    assert (await env.grade()).reward == 0
    await env.restore(snapshot)
    assert (await env.grade()).reward == (await env.grade()).reward == 1
    await env.close()


async def test_a_time_budget_cuts_a_remote_command_short(wordcount):
    sleep = unique_sleep()
    agent = Script(bash(f"{RIGHT}; {sleep}; rm count.sh"))
    episode = await rollout(make(wordcount), agent, budget=Budget(seconds=2))
    assert (episode.reward, episode.ending) == (1, "out_of_budget") and not running(sleep)


def test_the_run_command_takes_a_url(wordcount, tmp_path):
    done = tiltyard_json("run", wordcount, "--agent", f"cmd:{RIGHT}", "--out", tmp_path)
    assert done["summary"]["mean"] == 1


async def test_any_environment_can_be_served_and_a_lost_one_is_an_error():
    with serving(GUESS) as url:
        opened = httpx.post(f"{url}/episodes", json={"task": 0}).json()
        episode = f"{url}/episodes/{opened['id']}"
        assert httpx.post(f"{episode}/step", json=guess(50).model_dump()).json()["ending"]
        assert httpx.post(f"{episode}/step", json=guess(1).model_dump()).status_code == 400
        assert httpx.post(f"{episode}/grade").json()["reward"] == 1
        env = make(url)
    lost = await rollout(env, Script(guess(50)))
    assert lost.reward is None and "No answer from" in lost.error.message


async def test_an_action_that_cannot_be_sent_is_the_agents_mistake(server):
    contents = ("\ud83d", "x" * 2_000_000)
    agent = Script(
        *(Action(name="write_file", arguments={"path": "f", "content": c}) for c in contents)
    )
    episode = await rollout(make(server), agent)
    assert (episode.reward, [seen.is_error for seen in agent.seen]) == (0, [False, True, True])
