"""The real pages, in a real Chromium."""

import asyncio
import io
import json
import re
import subprocess
import sys
from pathlib import Path

import PIL.Image
import pytest

import tiltyard
from tiltyard.agents.choice import EmptyAgent
from tiltyard.drivers.browser.tree import Tree
from tiltyard.drivers.miniwob.pages import find_pages

ROOT = Path(__file__).parents[3]
PAGES = [page.stem for page in find_pages(None)]
SLOW = pytest.mark.slow
SCRIPTED = """button-delay choose-list click-button click-checkboxes click-dialog click-link
click-option click-scroll-list click-tab copy-paste drag-box email-inbox-delete enter-date
enter-text login-user scroll-text-2 use-autocomplete"""


async def play_all(ids, make_agent):
    """Several at once in one process, as a run does."""
    turns = asyncio.Semaphore(4)

    async def play(id):
        async with turns:
            env = tiltyard.make("miniwob")
            return await tiltyard.rollout(env, make_agent(env), tiltyard.Task(id=id))

    return dict(zip(ids, await asyncio.gather(*map(play, ids)), strict=True))


@pytest.fixture
async def env():
    environment = tiltyard.make("miniwob")
    yield environment
    await environment.close()


async def do(env, name, **arguments):
    return await env.step(tiltyard.Action(name=name, arguments=arguments))


async def start(env, id):
    return await env.reset(tiltyard.Task(id=id))


def test_the_splits_are_those_that_upstream_registers():
    import gymnasium
    import miniwob  # noqa: F401

    env = tiltyard.make("miniwob")
    splits = {env.task_id(seed).split("/")[0]: env.splits_of(seed)[0] for seed in range(130)}
    ids = [id.split("/")[1].removesuffix("-v1") for id in gymnasium.registry if "miniwob/" in id]
    after_flights = ids[ids.index("flight.AA") + 1 :]
    assert (len(PAGES), env.spec.tasks, env.task_id(130)) == (130, 13_000, f"{PAGES[0]}/1")
    assert {page for page in PAGES if splits[page] == "test"} == set(after_flights)
    assert {page for page in PAGES if splits[page] == "unregistered"} == set(PAGES) - set(ids)


@pytest.mark.parametrize("number", [0, *(pytest.param(n, marks=SLOW) for n in (1, 2))])
async def test_scripts_solve_pages_by_the_agents_tools(number):
    ids = [f"{page}/{number}" for page in SCRIPTED.split()]
    episodes = await play_all(ids, lambda env: env.reference())
    failed = {id: episode for id, episode in episodes.items() if episode.reward != 1}
    for id, episode in failed.items():
        print(id, episode.error, *(step.observation.text for step in episode.trajectory), sep="\n")
    assert list(failed) == []


@pytest.mark.parametrize("tenth", [0, *(pytest.param(n, marks=SLOW) for n in range(1, 10))])
async def test_pages_start_and_an_empty_attempt_fails_them(tenth):
    episodes = await play_all([f"{page}/0" for page in PAGES[tenth::10]], lambda _: EmptyAgent())
    assert {id: (e.error, e.reward) for id, e in episodes.items() if e.reward != 0} == {}
    for id, episode in episodes.items():
        first = episode.trajectory[0].observation.text
        assert re.match(r"Task: \S.{9}", first) and len(Tree(first).elements) >= 2, id
        assert not re.search("Last reward|Time left|START|'fields'", first), id


@pytest.mark.parametrize("page", ["click-pie", "stock-market", "terminal"])
async def test_the_same_seed_and_actions_give_the_same_page(env, page):
    async def seen(number):
        first = await start(env, f"{page}/{number}")
        later = await do(env, "wait", seconds=2)
        return first.text, later.text, (await do(env, "screenshot")).parts

    assert await seen(1) == await seen(1)


async def test_another_seed_gives_another_instance(env):
    assert (await start(env, "enter-text/1")).text != (await start(env, "enter-text/2")).text


async def test_there_is_no_time_limit_and_no_penalty(env):
    first = await start(env, "click-test/0")
    assert not (await do(env, "wait", seconds=30)).done
    assert (await do(env, "click", target=Tree(first.text).all("button")[0].ref)).done
    assert (await env.grade()).reward == 1


async def test_the_clock_stands_still_while_the_agent_thinks(env):
    await start(env, "stock-market/0")
    before = (await do(env, "screenshot")).parts
    await asyncio.sleep(1)
    assert (await do(env, "screenshot")).parts == before
    await do(env, "wait", seconds=1)
    assert (await do(env, "screenshot")).parts != before
    assert PIL.Image.open(io.BytesIO(before[0].data)).size == (500, 320)


@pytest.mark.parametrize(("wait", "raw", "reward"), [(0.7, 0.6, 0.6), (3, -1, 0)])
async def test_partial_credit_is_kept_and_a_negative_reward_is_0(env, wait, raw, reward):
    first = await start(env, "button-delay/0")
    seconds = int(re.search(r"wait (\d)", first.text)[1])
    one, two = Tree(first.text).all("button")
    await do(env, "click", target=one.ref)
    await do(env, "wait", seconds=wait * seconds - 0.5)
    last = await do(env, "click", target=two.ref)
    grade = await env.grade()
    assert (grade.reward, grade.details["raw_reward"]) == (reward, raw)
    assert last.text == "The page has ended the task."


async def test_the_page_cannot_be_left_or_dealt_again(env):
    first = await start(env, "click-tab/0")
    assert not first.offers("navigate") and not first.offers("back")
    link = Tree(first.text).all("link")[0]
    for key in ("F5", "Control+r", "Alt+ArrowLeft", "Control+u"):
        shown = await do(env, "press", key=key)
        assert link in Tree(shown.text).elements and not shown.done
    shown = await do(env, "click", target=link.ref, button="middle")
    assert link in Tree(shown.text).elements and "START" not in shown.text


async def test_an_episode_is_restored_half_way(env):
    first = await start(env, "login-user/4")
    script, other = env.reference(), tiltyard.make("miniwob")
    shown = await env.step(await script.act(first))
    try:
        assert (await other.restore(await env.snapshot())).text.endswith(shown.text)
        while not shown.done:
            shown = await other.step(await script.act(shown))
        assert ((await other.grade()).reward, (await env.grade()).reward) == (1, 0)
    finally:
        await other.close()


def test_the_command_runs_chosen_pages_under_a_layer(tmp_path):
    (tmp_path / "pages.txt").write_text("click-button\nenter-text\n")
    (tmp_path / "rule.py").write_text(
        "import tiltyard\n"
        "class NoTyping(tiltyard.Rules):\n"
        "    def filter_action(self, action, state):\n"
        "        return tiltyard.Blocked('No.') if action.name == 'type' else action\n"
    )
    words = "run miniwob --data pages.txt --layer rule.py --agent reference --seeds 0-1 --json"
    command = [sys.executable, "-m", "tiltyard", *words.split()]
    run = json.loads(subprocess.run(command, cwd=tmp_path, capture_output=True, check=True).stdout)
    assert {each["seed"]: each["reward"] for each in run["episodes"]} == {0: 1, 1: 0}


def test_the_manuals_example_runs():
    page = (ROOT / "docs/drivers/miniwob.md").read_text()
    [code] = re.findall(r'```python title="miniwob"\n(.*?)```', page, re.S)
    assert subprocess.check_output([sys.executable, "-c", code], text=True).endswith("1.0\n")
