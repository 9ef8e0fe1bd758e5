import json

import psutil
import pytest

import tiltyard
from tests.layers.playing import CHECK, SUBMIT, begun, by_reference, traced, write, written
from tests.processes import ROOT
from tests.runs.playing import Script
from tiltyard import Action, Blocked, Budget, Image, Observation, Rules, Text, ToolSpec, UsageError
from tiltyard.layers import WrittenRule
from tiltyard.layers.guest import values

ALL_HOOKS = """
    def filter_action(self, action, state):
        if action.name == "submit" and not state.memory.get("checks"):
            return tiltyard.Blocked("check first.")
        if action.name == "write":
            action.arguments["expression"] += " + 0"
        return action

    def modify_transition(self, action, observation, state):
        if action.name == "check":
            state.memory["checks"] = state.memory.get("checks", 0) + 1
            if state.memory["checks"] == 2:
                return observation.model_copy(update={"ending": "terminal"})

    def filter_observation(self, observation, state):
        done = [turn.action and turn.action.name for turn in state.history]
        return observation.with_note(f"{state.steps} {done} {state.random()}")
"""


def in_process(body):
    names = {}
    exec(written(body).code, names)
    return names["Mine"]()


@pytest.mark.parametrize("rule", [written, in_process])
async def test_the_hooks_block_substitute_change_and_end(rule):
    asked = write("1")
    env = tiltyard.make("toy24", layers=[rule(ALL_HOOKS)])
    episode = await tiltyard.rollout(env, Script(SUBMIT, asked, CHECK, CHECK, CHECK))
    first, refused, changed, _, last = episode.trajectory
    assert first.observation.parts[-1].text.startswith("0 [] 0.")
    assert refused.observation.text.startswith("Error: check first.\n1 [None]")
    assert changed.move.action == asked == write("1")
    assert (changed.trace[0].kind, changed.trace[0].action) == ("substituted", write("1 + 0"))
    assert changed.trace[0].observation.text == "The slate says: 1 + 0"
    assert "4 [None, 'submit', 'write', 'check']" in last.observation.text
    assert (episode.ending, episode.faults) == ("terminal", ())


async def test_a_restored_rule_goes_on_as_the_first_would_have():
    rule = written(
        """
        def filter_observation(self, observation, state):
            import random
            state.memory["seen"] = state.memory.get("seen", 0) + 1
            tools = len(state.history[-1].observation.tools) if state.history else None
            return observation.with_text(f"{state.memory} {tools} {state.random()}")
        """
    )
    async with begun("toy24", rule, seed=5) as (env, _), begun("toy24", rule) as (fork, _):
        await env.step(CHECK)
        await fork.restore(
            tiltyard.Snapshot.model_validate_json((await env.snapshot()).model_dump_json())
        )
        theirs = await fork.step(CHECK)
        assert theirs == await env.step(CHECK)
        assert theirs.text.startswith("{'seen': 3} 3 0.")


@pytest.mark.parametrize(
    ("line", "told"),
    [
        ("1 / 0", "ZeroDivisionError"),
        ("while True: pass", "line 5, in filter_action"),
        ("import signal; signal.alarm(0); signal.pause()", "Hang"),
        ("import os; os._exit(7)", "Exit code 7"),
        ("raise SystemExit", "SystemExit"),
        ("return 'check'", "must return Action or Blocked"),
        ("return tiltyard.Action(name=5)", "name: Input should be a valid string"),
        ("state.memory['x'] = {1}", "not JSON serializable"),
        ("state.memory['x'] = 'x' * 2_000_000", "state.memory may hold at most"),
        ("return tiltyard.Blocked('x' * 20_000_000)", "answer is over"),
        ("import tiltyard.catalog", "No module named 'tiltyard.catalog'"),
        ("state.environment.grade()", "has no attribute 'environment'"),
    ],
)
async def test_a_fault_is_recorded_against_the_rule_and_the_episode_goes_on(line, told):
    rule = written(
        f"""\
        def filter_action(self, action, state):
            if action.name == "write":
                {line}
        def filter_observation(self, observation, state):
            return observation.with_note(f"turns: {{len(state.history)}}")
        """,
        seconds=2 if "000_000" in line else 0.3,
    )
    episode = await by_reference("toy24", rule)
    (fault,) = episode.faults
    assert told in fault.detail
    assert (fault.layer, fault.action.name, episode.reward) == ("Mine", "write", 1)
    assert episode.trajectory[2].observation.text.endswith("turns: 2")


async def test_a_rule_that_keeps_failing_is_switched_off():
    env = tiltyard.make("toy24", layers=[WrittenRule(code="import numpy\nclass A(Rules): pass")])
    episode = await tiltyard.rollout(env, Script(*[CHECK] * 5))
    assert [fault.detail.endswith("rest of the episode.") for fault in episode.faults] == [0, 0, 1]
    assert episode.steps == 6


async def test_a_rule_cannot_give_a_reward_or_undo_an_ending():
    rule = written(
        """
        def modify_transition(self, action, observation, state):
            state.reward = state.memory["reward"] = 1
            return tiltyard.Observation(parts=(tiltyard.Text(text="Right: it makes 24."),))
        def grade(self):
            return 1
        """
    )
    episode = await tiltyard.rollout(tiltyard.make("toy24", layers=[rule]), Script(CHECK))
    assert episode.trajectory[1].observation.text == "Right: it makes 24."
    assert episode.trajectory[1].observation.offers("check")
    assert (episode.steps, episode.ending, episode.reward) == (2, "submitted", 0)


async def test_a_rule_sees_nothing_of_the_host(tmp_path, monkeypatch):
    monkeypatch.setenv("A_SECRET", "kept")
    paths = [str(tmp_path), str(ROOT / "src"), tiltyard.__file__]
    rule = written(
        f"""
        def filter_observation(self, observation, state):
            import json, os, socket
            found = [path for path in {paths} if os.path.exists(path)], os.environ.get("A_SECRET")
            networks = [name for _, name in socket.if_nameindex()]
            return observation.with_text(json.dumps([*found, networks, str(vars(state))]))
        """
    )
    async with begun("toy24", rule, seed=987654321) as (_, first):
        *seen, state = json.loads(first.text)
    assert seen == [[], None, ["lo"]]
    assert "987654321" not in state


async def test_a_rules_process_ends_with_the_episode():
    def hosts():
        children = psutil.Process().children(recursive=True)
        return [child for child in children if child.name().startswith("python")]

    had = set(hosts())
    async with begun("toy24", written("pass")):
        (process,) = set(hosts()) - had
    assert not psutil.wait_procs([process], timeout=10)[1]


async def test_what_an_agent_sends_cannot_break_the_rule():
    odd = [Action(name="write", arguments=a) for a in ("{", {"expression": "\ud800"})]
    env = tiltyard.make("toy24", layers=[written("def filter_action(s, a, state): return a")])
    episode = await tiltyard.rollout(env, Script(*odd))
    assert [step.observation.is_error for step in episode.trajectory[1:3]] == [True, True]
    assert (episode.faults, episode.error, traced(episode, "substituted")) == ((), None, [])


@pytest.mark.parametrize(
    ("code", "told"),
    [
        ("class A(Rules:\n", "line 1"),
        ("x = 1", "one subclass of tiltyard.Rules, and has 0"),
        ("class A(Rules): pass\nclass B(Rules): pass", "and has 2"),
        ("class A(Rules):\n  def filter_actions(s, a, state): pass", "Write filter_action"),
        ("class A(Rules):\n  async def filter_action(s, a, state): pass", "must not be async"),
    ],
)
def test_a_file_that_is_no_rule_is_refused_without_being_run(tmp_path, code, told):
    (tmp_path / "rule.py").write_text(f"{code}\nopen({str(tmp_path / 'ran')!r}, 'w')")
    with pytest.raises(UsageError, match=rf"rule\.py.*{told}"):
        tiltyard.load_layers(tmp_path / "rule.py")
    assert not (tmp_path / "ran").exists()


@pytest.mark.parametrize("kind", [Action, Text, Image, ToolSpec, Observation])
def test_the_sandboxs_values_have_the_fields_and_methods_of_ours(kind):
    twin = getattr(values, kind.__name__)
    assert list(twin._defaults) == list(kind.model_fields)
    own = {name for name in vars(kind) if not name.startswith(("_", "model_"))}
    assert own <= set(dir(twin))


def test_an_image_survives_the_way_there_and_back():
    ours = Observation(parts=(Image(data=bytes(range(256))), Text(text="é")))
    theirs = values.observation_of(ours.model_dump(), ())
    assert theirs.parts[0].data == bytes(range(256))
    assert Observation.of_json(theirs.model_dump("json")) == ours
    assert Observation.model_validate_json(json.dumps(theirs, default=values.as_json)) == ours


async def test_an_exception_in_a_trusted_rule_is_its_fault_too():
    class Broken(Rules):
        def filter_action(self, action, state):
            state.memory["half"] = True
            return Blocked(action.arguments["missing"]) if action.name == "check" else action

    episode = await by_reference("toy24", Broken)
    assert [(f.layer, "KeyError" in f.detail) for f in episode.faults] == [("Broken", True)]
    assert episode.reward == 1


async def test_an_agent_cannot_switch_a_rule_off_with_wrong_calls():
    rule = written(
        """
        def filter_action(self, action, state):
            if action.name == "write" and "1" in action.arguments["expression"]:
                return tiltyard.Blocked("no ones.")
        """
    )
    moves = [Action(name="write")] * 12
    episode = await tiltyard.rollout(
        tiltyard.make("toy24", layers=[rule]), Script(*moves, write("1"))
    )
    assert episode.trajectory[13].observation.text == "Error: no ones."
    assert (len(episode.faults), len(traced(episode, "fault"))) == (10, 12)


@pytest.mark.parametrize(("hook_seconds", "reward"), [(0.6, 1), (30, None)])
async def test_a_hang_is_never_the_agents_zero(hook_seconds, reward):
    rule = written(
        "def filter_action(s, a, state): __import__('time').sleep(60)", seconds=hook_seconds
    )
    env = tiltyard.make("toy24", layers=[rule])
    episode = await tiltyard.rollout(env, env.reference(), budget=Budget(seconds=1.5))
    assert episode.reward == reward
    assert reward or "the rule Mine gave no answer" in episode.error.message
