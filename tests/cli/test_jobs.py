"""The commands, on a job."""

import asyncio
import os

import tiltyard
from tests.jobs import depot
from tests.models.stand_in import stand_in
from tests.models.wire import KEY, Call, Say
from tests.processes import ROOT, serving, tiltyard_cli, tiltyard_json
from tiltyard.core.canary import CANARY

DEPOT = depot.__file__
REFUND = ROOT / "examples/refund.py"
ORDER = "cmd:tool order size=1 > /dev/null 2>&1; echo Thanks"


def test_a_run_says_what_was_not_judged_and_what_capped_it(tmp_path):
    done = tiltyard_cli("run", DEPOT, "--agent", ORDER, "--out", tmp_path)
    assert "The request:\n  Order a valve like the old one.\n" in done.stdout
    assert "Its note:\n  Thanks\n" in done.stdout
    assert "Missing size caps the reward at 0.6." in done.stdout
    assert "Not judged, and no part of the reward: polite." in done.stdout
    assert "out of the points that code decides" in done.stderr


def test_a_run_is_not_resumed_under_another_briefing_salt_or_judge(tmp_path):
    run = ("run", DEPOT, "--agent", "empty", "--out", tmp_path, "--resume")
    assert tiltyard_json(*run, "--briefing", "rules")["episodes"][0]["briefing"] == "rules"
    assert "its briefing was 'rules'" in tiltyard_cli(*run, status=2).stderr
    run += ("--briefing", "rules")
    salted = {**os.environ, "TILTYARD_SALT": "s"}
    assert "its salt was None" in tiltyard_cli(*run, status=2, env=salted).stderr
    judge = ("--judge", "local", "--judge-base-url", "http://127.0.0.1:9")
    assert "its judge was None" in tiltyard_cli(*run, *judge, status=2).stderr


def test_a_wrong_briefing_or_judge_stops_a_run_before_it_begins(tmp_path):
    run = ("run", REFUND, "--agent", "empty", "--out", tmp_path / "out")
    assert "no briefing 'rules'" in tiltyard_cli(*run, "--briefing", "rules", status=2).stderr
    keyless = {k: v for k, v in os.environ.items() if k != "OPENAI_API_KEY"}
    refused = tiltyard_cli(*run, "--judge", "openai/x", status=2, env=keyless)
    assert "needs a key" in refused.stderr
    assert not (tmp_path / "out").exists()


async def test_a_stored_episode_is_graded_again_without_its_judge(tmp_path):
    variables = {**os.environ, "OPENAI_API_KEY": KEY}
    async with stand_in("openai", [Say(calls=[Call("verdict", {"answer": True})])]) as served:
        config = tmp_path / "run.yaml"
        config.write_text(
            f"judge: {{name: {served.config.name}, base_url: '{served.config.base_url}'}}"
        )
        run = ("run", DEPOT, "--agent", ORDER, "--config", config, "--out", tmp_path)
        result = await asyncio.to_thread(tiltyard_json, *run, env=variables)
    (episode,) = result["episodes"]
    assert (episode["reward"], result["summary"]["unjudged"]) == (3 / 8, 0)
    env = tiltyard.make(DEPOT)
    with tiltyard.Store(tmp_path) as store:
        assert store.runs()[0].environment_settings == {"judge": served.config.name}
        await env.restore(store.snapshot(episode["id"]))
        assert await env.grade() == store.episode(episode["id"]).grade
    await env.close()


def test_a_canary_in_what_the_agent_left_is_reported(tmp_path):
    agent = f"cmd:printf %s%s {CANARY[:9]} {CANARY[9:]} > found"
    result = tiltyard_json("run", DEPOT, "--agent", agent, "--out", tmp_path)
    assert result["episodes"][0]["canaries"] == [CANARY]
    assert result["summary"]["with_canaries"] == 1


def test_a_job_is_played_by_hand_with_a_briefing_and_pictures(tmp_path):
    first = tiltyard_json("play", "start", DEPOT, "--briefing", "rules", "--out", tmp_path)
    try:
        assert "Trust the plate." in first["text"]
        seen = tiltyard_json("play", "act", first["id"], "view", "report.pdf")
        assert os.path.getsize(seen["images"][0])
        afresh = tiltyard_cli("play", "act", first["id"], "end_shift").stdout
        assert "  end_shift():" in afresh and f"Next: tiltyard play act {first['id']}" in afresh
    finally:
        assert tiltyard_json("play", "finish", first["id"])["unjudged"] == {"polite": 2}


async def test_a_served_job_is_solved_by_a_reference_that_never_saw_the_server():
    with serving(REFUND) as url:
        episode = await tiltyard.rollout(tiltyard.make(url), tiltyard.make(REFUND).reference(), 5)
    assert episode.reward == 1
