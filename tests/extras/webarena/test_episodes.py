"""Real tasks on a local site, graded by the real evaluator."""

import asyncio
import json
import re
import subprocess
import sys
from pathlib import Path

import pytest

import tiltyard
from tests.extras.webarena.local_site import PASSWORD
from tiltyard.agents.choice import EmptyAgent

BEST_SELLER, TODOS, BIOGRAPHY, THREE_TABS, SUBSCRIBE, COUPON = 0, 44, 399, 431, 595, 692


def earned(grade):
    return grade.reward, {each.id: each.earned for each in grade.requirements}


@pytest.mark.parametrize("is_right", [True, False])
async def test_a_retrieval_is_graded_by_its_answer(play, is_right):
    player = await play(BEST_SELLER, shopping_admin={"use_header_login": is_right})
    request, page = (part.text for part in player.shown.parts)
    assert "Lumaflex" not in request and "NOT_FOUND_ERROR" in request and PASSWORD in request
    found = re.search("Quest.*", page)[0] if is_right else "Sprite Stasis Ball"
    assert "Signed in" in page
    assert earned(await player.submit("RETRIEVE", [found])) == (is_right, {"answer": is_right})


@pytest.mark.parametrize("stays", [True, False])
async def test_a_navigation_is_graded_by_the_last_page_opened(play, stays):
    player = await play(TODOS)
    assert "Signed in" in await player.click("To-Do List")
    if not stays:
        await player.do("back")
        await player.click("Issues")
    assert earned(await player.submit("NAVIGATE")) == (stays, {"answer": 1, "request-1": stays})


@pytest.mark.parametrize(("text", "reward"), [("I am a robot", 1), ("I am a rabbit", 0)])
async def test_a_mutation_is_graded_by_what_was_posted(play, site, text, reward):
    player = await play(BIOGRAPHY)
    await player.click("Edit biography")
    await player.do("type", ref=player.ref("Bio"), text=text)
    await player.click("Save")
    assert site.posts == [{"user_biography[biography]": text}]
    assert earned(await player.submit("MUTATE")) == (reward, {"answer": 1, "request-1": reward})


async def test_the_record_has_the_referer_and_the_body_of_a_response(play, monkeypatch):
    from tests.extras.webarena.local_site import PAGES

    post = "/f/space/69581/the-moon-saturn-and-jupiter-through-my-4-telescope-and"
    monkeypatch.setitem(PAGES, post, PAGES["/"])
    player = await play(SUBSCRIBE)
    await player.do("navigate", url=post)
    await player.click("Subscribe")
    assert (await player.submit("MUTATE")).reward == 1


async def test_a_form_that_posts_to_nowhere_is_recorded_as_upstream_expects(play, other):
    player = await play(COUPON)
    await player.do("navigate", url="/contact")
    await player.do("type", ref=player.ref("Comment"), text="I am a student", enter=True)
    grade = await player.submit("MUTATE")
    assert (grade.reward, other.connections) == (1, 0)
    assert grade.details["refused"] == [other.url.removeprefix("http://")]


async def test_each_start_page_gets_a_tab(play):
    tabs = re.findall(r"^Tab \d.*?:", (await play(THREE_TABS)).shown.text, re.M)
    assert tabs == ["Tab 1 (shown):", "Tab 2:", "Tab 3:"]


async def test_a_dialog_left_open_does_not_stop_the_grading(play):
    player = await play(BEST_SELLER)
    await player.do("navigate", url="/widgets")
    assert "dialog is open" in await player.click("Confirm")
    answer = {
        "task_type": "RETRIEVE",
        "status": "SUCCESS",
        "retrieved_data": ["Quest Lumaflex Band"],
    }
    await player.do("submit", note=answer)
    assert (await player.env.grade()).reward == 1


@pytest.mark.parametrize(
    ("fault", "message"),
    [("down", "cannot be reached"), ("502", "status 502"), ("account", "did not let x sign in")],
)
async def test_a_site_that_is_not_ready_is_our_error(site, configure, fault, message):
    wrong = {"credentials": {"username": "x", "password": "y"}} if fault == "account" else {}
    if fault == "down":
        site.stop()
    site.status = 502 if fault == "502" else 200
    header = {"use_header_login": True, **wrong}
    for seed in (BEST_SELLER, TODOS):
        env = tiltyard.make("webarena", data=configure(shopping_admin=header, gitlab=wrong))
        episode = await tiltyard.rollout(env, EmptyAgent(), seed)
        assert episode.reward is None and episode.error.type == "InfrastructureError"
        assert message in episode.error.message


async def test_a_site_that_goes_down_later_is_our_error(play, site):
    player = await play(TODOS)
    site.stop()
    with pytest.raises(tiltyard.InfrastructureError, match="cannot be reached"):
        await player.click("Issues")


async def test_episodes_take_turns_on_a_site_that_is_reset(play, tmp_path, monkeypatch):
    monkeypatch.setenv("TILTYARD_CACHE", str(tmp_path))
    reset = {"extra": {"reset_command": f"echo reset >> {tmp_path}/log"}}
    first = await play(TODOS, gitlab=reset)
    second = asyncio.create_task(play(TODOS, gitlab=reset))
    await asyncio.wait([second], timeout=2)
    assert (tmp_path / "log").read_text() == "reset\n"
    await first.env.close()
    await second
    assert (tmp_path / "log").read_text() == "reset\nreset\n"


def test_the_command_runs_the_reference_and_the_empty_agent(configure, tmp_path):
    def rewards(agent):
        words = f"run webarena --data {configure()} --agent {agent} --seeds 0,44 --json"
        output = subprocess.check_output(
            [sys.executable, "-m", "tiltyard", *words.split()], cwd=tmp_path
        )
        return {each["seed"]: each["reward"] for each in json.loads(output)["episodes"]}

    assert (rewards("reference"), rewards("empty")) == ({0: 1, 44: 0}, {0: 0, 44: 0})


def test_the_manuals_config_is_valid(tmp_path):
    page = (Path(__file__).parents[3] / "docs/drivers/webarena.md").read_text()
    (tmp_path / "config.json").write_text(re.search(r"```json\n(.*?)```", page, re.S)[1])
    assert all(need.ok for need in type(tiltyard.make("webarena", data=tmp_path)).needs(tmp_path))
