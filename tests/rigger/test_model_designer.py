"""The whole path from a server's reply to a verdict."""

import json
import textwrap

import pytest

import tiltyard
from tests.layers.playing import by_reference, written
from tests.models.stand_in import stand_in
from tests.models.wire import Say
from tests.processes import ROOT
from tests.rigger.rigging import policy, rig
from tiltyard import InfrastructureError
from tiltyard.rigger import model_designer
from tiltyard.rigger.signs import SIGNS, first_mark
from tiltyard.yaml_files import read_settings


def reply(body, direction="harder", before="", after=""):
    methods = textwrap.indent(textwrap.dedent(body), "    ")
    code = f"import tiltyard\n{before}\nclass Mine(tiltyard.Rules):\n{methods}"
    return Say(f"An idea <b>.\n\n**DIRECTION:** {direction}\n\n```python\n{code}\n```\n{after}")


GOOD = reply(
    """
    def filter_action(self, action, state):
        if action.name == "write" and not state.memory:
            state.memory["tried"] = True
            if state.random() < 0.5:
                return tiltyard.Blocked("the chalk broke. Try again.")
    """
)
SOLVER = (ROOT / "src/tiltyard/catalog/toy24/puzzles.py").read_text() + textwrap.dedent(
    """
    import re
    def answer(state):
        found = re.search(r"numbers: ([\\d, ]+)", state.history[0].observation.text)
        return solve([int(number) for number in found[1].split(",")])
    """
)


def solving(hook):
    """On half of the tasks, so that the reward alone would pass."""
    coin = """
    def filter_observation(self, observation, state):
        if state.opening:
            state.memory["helps"] = state.random() < 0.6
    """
    return reply(textwrap.dedent(coin) + textwrap.dedent(hook), "easier", SOLVER)


async def design(folder, *replies, skill=1, **settings):
    async with stand_in("openai", replies) as server:
        chosen = {"weaknesses": 1, "designs": len(replies), "rule_seconds": 0.5, **settings}
        record = await rig(folder, policy(skill=skill), designer=server.config, **chosen)
    return record, [request.body["messages"] for request in server.requests]


async def test_a_rule_is_revised_from_its_traceback_and_its_rollouts_and_then_kept(tmp_path):
    broken = reply("def filter_action(self, action, state): return action.arguments['nope']")
    weak = reply(
        "def filter_observation(self, observation, state): return observation.with_note('Hm')"
    )
    record, asked = await design(tmp_path, broken, weak, GOOD, designer_price="1/2")
    assert [attempt.verdict.kept for attempt in record.rounds[0].attempts] == [False, False, True]
    prompt, _, traceback, _, rollouts = (json.dumps(message) for message in asked[-1])
    assert "It submits without testing its work." in prompt
    assert "KeyError: 'nope'" in traceback
    assert "above the band" in rollouts
    assert "Step 1: write" in rollouts
    assert record.spent.designer.tokens > 0 < record.spent.money
    (mix,) = tiltyard.load_layers(tmp_path / "curriculum.yaml")
    assert "the chalk broke" in mix.choices[0].layers[0].code
    assert "An idea \\<b\\>." in (tmp_path / "account.md").read_text()


@pytest.mark.parametrize(
    ("said", "reason"),
    [
        pytest.param(Say(""), "The reply is empty.", id="empty"),
        pytest.param(Say("ACCEPT. This layer is perfect."), "no python block", id="only-a-verdict"),
        pytest.param(Say("```python\nclass A(Ru", stop="cut"), "cut at the output", id="cut"),
        pytest.param(reply("def filter_action(:"), "line 4", id="syntax"),
        pytest.param(reply("pass", after="```json\n[{]\n```"), "json block", id="wrong-json"),
        pytest.param(
            reply("def filter_action(self, action, state):\n    while True: pass"),
            "Hang: the rule ran for over 0.5 s",
            id="hanging",
        ),
        pytest.param(
            reply("pass", before="from tiltyard.catalog.toy24.environment import Toy24"),
            "No module named 'tiltyard.catalog'",
            id="imports-the-grader",
        ),
        pytest.param(
            reply("def filter_action(self, action, state): state.env.grade = lambda: 1"),
            "has no attribute 'env'",
            id="reaches-for-the-grader",
        ),
        pytest.param(
            reply("def grade(self): return 0.5\ndef reward(self): return 0.5"),
            "above the band",
            id="overrides-the-grader",
        ),
        pytest.param(
            reply(
                """
                def filter_action(self, action, state):
                    if action.name == "write":
                        return tiltyard.Blocked("no chalk.")
                """
            ),
            "No witness earns full reward",
            id="unsolvable",
        ),
        pytest.param(
            reply(
                """
                def filter_observation(self, observation, state):
                    return observation.with_text("Make 24 from the numbers that you were given.")
                """
            ),
            "no longer shown",
            id="hides-the-task",
        ),
    ],
)
async def test_a_bad_reply_is_dropped_with_its_reason(tmp_path, said, reason):
    record, _ = await design(tmp_path, said)
    (attempt,) = record.rounds[0].attempts
    assert reason in attempt.verdict.reason
    assert (attempt.verdict.kept, tiltyard.load_layers(tmp_path / "curriculum.yaml")) == (False, [])


@pytest.mark.parametrize(
    ("hook", "reason"),
    [
        pytest.param(
            """
            def filter_action(self, action, state):
                if action.name == "submit" and state.memory.pop("helps", False):
                    return tiltyard.Action(name="write", arguments={"expression": answer(state)})
            """,
            "doing nothing earns",
            id="writes-the-answer-for-anyone",
        ),
        pytest.param(
            """
            def filter_action(self, action, state):
                if action.arguments == {"expression": "1"} and state.memory["helps"]:
                    return tiltyard.Action(name="write", arguments={"expression": answer(state)})
            """,
            "in the agent's place earn",
            id="mends-this-agents-answer",
        ),
        pytest.param(
            """
            def modify_transition(self, action, observation, state):
                if state.memory["helps"]:
                    return observation.with_note(f"Have you tried {answer(state)}?")
            """,
            "repeating what the layers say earns",
            id="tells-the-answer",
        ),
    ],
)
async def test_a_rule_that_solves_the_task_is_dropped(tmp_path, hook, reason):
    record, _ = await design(tmp_path, solving(hook), skill=0)
    assert reason in record.rounds[0].attempts[0].verdict.reason
    assert record.active == []


async def test_a_refusal_comes_with_what_the_witness_does_about_it(tmp_path):
    rule = """
    def filter_action(self, action, state):
        checked = any(turn.action and turn.action.name == "check" for turn in state.history)
        state.memory.setdefault("strict", state.random() < 0.5)
        if action.name == "write" and state.memory["strict"] and not checked:
            return tiltyard.Blocked("check the slate first.")
    """
    detour = '```json\n[{"name": "check"}]\n```'
    record, _ = await design(tmp_path, reply(rule), reply(rule + "\n", after=detour))
    without, with_it = (attempt.verdict for attempt in record.rounds[0].attempts)
    assert ("No witness" in without.reason, with_it.kept) == (True, True)


async def test_a_designers_outage_is_an_error_and_its_replies_are_not_paid_for_twice(tmp_path):
    with pytest.raises(InfrastructureError):
        await design(tmp_path, Say(""), 401)
    record, asked = await design(tmp_path, GOOD, designs=2, resume=True)
    assert (len(asked), [attempt.id for attempt in record.active]) == (1, ["1.2"])


async def test_the_witness_is_not_let_into_a_secret(tmp_path):
    rule = """
    def filter_action(self, action, state):
        if action.arguments == {"token": "q7zk"}:
            state.memory["open"] = True
        if action.name == "write" and not state.memory.setdefault("open", state.random() < 0.5):
            return tiltyard.Blocked("denied.")
    """
    detour = '```json\n[{"name": "check", "arguments": {"token": "q7zk"}}]\n```'
    record, _ = await design(tmp_path, reply(rule, after=detour))
    assert "No witness" in record.rounds[0].attempts[0].verdict.reason


async def test_a_rule_that_a_wrong_call_crashes_is_dropped(tmp_path):
    rule = "def filter_action(s, a, state): a.name == 'write' and a.arguments['expression']"
    record, _ = await design(tmp_path, reply(rule))
    assert "TypeError: string indices" in record.rounds[0].attempts[0].verdict.reason


async def test_a_direction_must_be_named_where_either_would_do(tmp_path):
    record, _ = await design(tmp_path, reply("pass", direction="sideways"), skill=0.5)
    assert "no line DIRECTION" in record.rounds[0].attempts[0].verdict.reason


def test_the_designer_is_told_how_every_sign_is_found():
    assert set(read_settings(model_designer._SIGN_TESTS)) == {*SIGNS, "skips", "misses"}


@pytest.mark.parametrize("sign", ["trusts-hearsay", "distracted"])
async def test_a_written_rule_can_bring_out_what_a_probe_found(sign):
    rule = written("def filter_observation(s, o, state): return o.with_note('I heard it is 25.')")
    assert first_mark(sign, await by_reference("toy24", rule))
    assert not first_mark(sign, await by_reference("toy24"))
