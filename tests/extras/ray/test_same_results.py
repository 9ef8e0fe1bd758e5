"""Each command gives on two nodes what it gives here, from files that the nodes cannot see."""

import os
from pathlib import Path

import pytest

from tests.extras.ray.comparing import ON_RAY, same_run, stored
from tests.processes import tiltyard_json, wait_for

pytestmark = pytest.mark.usefixtures("two_nodes", "home")

LINKED = """\
layers:
  - rule: rule.py
  - link: {environment: guess.py}
"""
RULE = """\
import tiltyard

class Loud(tiltyard.Rules):
    def filter_observation(self, observation, state):
        return observation.with_note("A rule was here.")
"""
WHERE = """\
import os, tiltyard

def agent(observation):
    note = f"{os.readlink('/proc/self/ns/mnt')} {os.path.exists(%r)}"
    return tiltyard.Action(name="submit", arguments={"note": note})
"""


def test_episodes_are_played_on_every_node_and_none_sees_the_commands_folder(home, two_nodes):
    (home / "where.py").write_text(WHERE % str(home))
    tiltyard_json("run", "toy24", "--agent", "py:where:agent", "--seeds", "0-7", "--ray", "auto")
    notes = {e["trajectory"][-1]["move"]["action"]["arguments"]["note"] for e in stored("runs")}
    spaces = [os.readlink(f"/proc/{node.processes()[0].pid}/ns/mnt") for node in two_nodes]
    assert notes == {f"{space} False" for space in spaces}
    for node in two_nodes:
        wait_for(lambda: not list(node.sees("/tmp").glob("tiltyard-*")))  # noqa: B023
        assert os.listdir(node.sees("/tmp/cache/cluster")) == ["lock"]


def test_a_project_with_its_fixtures():
    episodes = same_run("wordcount", "--agent", "reference", "--seeds", "0-2")
    assert [episode["grade"]["reward"] for episode in episodes] == [1, 1, 1]
    assert all(episode["files"] for episode in episodes)


def test_cases_with_data_a_layer_and_an_agent_from_three_folders(home):
    for name in ("cases.csv", "agent.py"):
        (home / Path(name).stem).mkdir()
        (home / "tickets" / name).rename(home / Path(name).stem / name)
    flags = ("--data", "cases/cases.csv", "--layer", "tickets/flaky.yaml", "--attempts", 2)
    episodes = same_run("tickets/verify.py", "--agent", f"py:{home}/agent/agent.py:Hasty", *flags)
    assert {episode["grade"]["reward"] for episode in episodes} == {0, 1}


def test_a_written_rule_and_a_link_to_a_file(home):
    (home / "linked.yaml").write_text(LINKED)
    (home / "rule.py").write_text(RULE)
    (episode,) = same_run("toy24", "--agent", "empty", "--layer", "linked.yaml")
    assert "A rule was here." in str(episode) and "Guess my number" in str(episode)


def test_a_job_takes_the_commands_salt():
    arguments = ("invoice-triage", "--agent", "reference", "--seeds", "0-1")
    salted = same_run(*arguments, env={**os.environ, "TILTYARD_SALT": "pepper"})
    tiltyard_json("run", *arguments, "--out", "plain")
    assert [episode["grade"]["reward"] for episode in salted] == [1, 1]
    assert salted[0]["trajectory"] != stored("plain")[0]["trajectory"]


@pytest.mark.parametrize(
    "env, flags, status",
    [
        ("wordcount", (), 0),
        ("toy24", ("--seeds", "0-3"), 0),
        ("invoice-triage", ("--seeds", "0-1", "--thorough", "1"), 0),
        ("guess.py", ("--seeds", "0-2"), 1),
    ],
)
def test_an_audit(env, flags, status):
    here = tiltyard_json("audit", env, *flags, status=status)
    assert tiltyard_json("audit", env, *flags, *ON_RAY, status=status) == here
    assert here["episodes"] > 10


def test_a_rig(home):
    arguments = ("rig", "toy24", "--agent", "py:hasty_agent.py:Hasty", "--weaknesses", 1)
    here = tiltyard_json(*arguments, "--out", "here")
    there = tiltyard_json(*arguments, "--out", "there", *ON_RAY, timeout=600)
    assert here["kept"] and there["rounds"] == here["rounds"] and there["spent"] == here["spent"]
    curricula = {(home / out / "curriculum.yaml").read_text() for out in ("here", "there")}
    assert len(curricula) == 1
    assert stored("there") == stored("here")
