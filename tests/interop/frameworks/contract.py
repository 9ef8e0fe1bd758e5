"""What must hold in every framework. Each suite supplies `play`, built on that one's own runner."""

import asyncio
import functools
import json
import os
import re
import secrets
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field, replace
from pathlib import Path

import psutil
import pytest

import tiltyard
from tests.interop.frameworks.booth import BAD_SEED, SECRET
from tests.models.wire import Call
from tests.processes import ROOT, running, unique_sleep, wait_for

BOOTH = str(Path(__file__).with_name("booth.py"))
REFUND = str(ROOT / "examples/refund.py")
OUTAGE = object()  # in a script: the model cannot be reached
LAST_WORDS = "That is all."  # what a model says once its script has run out
WIN = [Call("unlock"), Call("take_prize")]


class OutageError(Exception):
    pass


@dataclass
class Played:
    """`prompts` is all that the policy had before it, its tools included, at each turn."""

    reward: float | None = None
    error: str = ""
    prompts: list[str] = field(default_factory=list)
    images: int = 0


def replies(script):
    """Each is text, or a list of calls."""
    for reply in script:
        yield [reply] if isinstance(reply, Call) else reply
    for _ in range(3):
        yield LAST_WORDS
    raise AssertionError("The episode did not end.")


def with_ids(calls):
    """As a provider sends them."""
    return [replace(call, id=f"call_{secrets.token_hex(4)}") for call in calls]


def as_text(reply):
    if reply is OUTAGE:
        raise OutageError
    if isinstance(reply, str):
        return reply
    return "\n".join(
        f'<tool_call>\n{{"name": "{call.name}", "arguments": {raw(call)}}}\n</tool_call>'
        for call in reply
    )


def raw(call):
    return call.arguments if isinstance(call.arguments, str) else json.dumps(call.arguments)


def in_a_thread(work):
    with ThreadPoolExecutor(1) as pool:
        return pool.submit(asyncio.run, work).result()


@functools.cache
def solution(env, seed):
    environment = tiltyard.make(env)
    episode = in_a_thread(tiltyard.rollout(environment, environment.reference(), seed))
    assert episode.reward == 1, episode.error
    actions = [step.move.action for step in episode.trajectory if step.move]
    return [Call(action.name, action.arguments) for action in actions]


def reward_here(env, seed, script):
    class Scripted:
        async def act(self, observation):
            call = calls.pop(0)
            return tiltyard.Action(name=call.name, arguments=call.arguments)

    calls = list(script)
    return in_a_thread(tiltyard.rollout(tiltyard.make(env), Scripted(), seed)).reward


def sandboxes():
    found = psutil.Process().children(recursive=True)
    return {child.pid for child in found if _is_a_live_sandbox(child)}


def _is_a_live_sandbox(process):
    try:
        return process.name() == "bwrap" and process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


def stored(folder):
    with tiltyard.Store(folder) as store:
        return [store.episode(episode.id) for episode in store.episodes()]


def snippets(title, language="python"):
    page = (ROOT / "docs/frameworks.md").read_text()
    return re.findall(rf'```{language} title="{title}"\n(.*?)```', page, re.S)


def run_snippet(code, folder, **variables):
    (folder / "snippet.py").write_text(code)
    done = subprocess.run(
        [sys.executable, "snippet.py"],
        cwd=folder,
        env={**os.environ, **variables},
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stderr
    return done.stdout


class Contract:
    shows_images = drops_conversations = reminds = True

    def play(self, env, script, seed=3, **settings):
        raise NotImplementedError

    def test_a_right_attempt_earns_1(self):
        played = self.play("toy24", solution("toy24", 3))
        assert (played.reward, played.error) == (1, "")
        assert "Make 24" in played.prompts[0] and "Right: it makes 24." in played.prompts[-1]

    def test_a_wrong_attempt_earns_0(self):
        played = self.play("toy24", [Call("write", {"expression": "1+1"}), Call("submit")])
        assert (played.reward, played.error) == (0, "")

    def test_a_job_done_right_earns_1(self):
        assert self.play(REFUND, solution(REFUND, 3)).reward == 1

    def test_a_job_done_wrong_earns_what_it_does_here(self):
        *start, refund, _ = solution(REFUND, 3)
        wrong = Call("refund", {**refund.arguments, "amount": "1.23"})
        script = [*start, wrong, Call("submit", {"note": "I refunded £1.23."})]
        expected = reward_here(REFUND, 3, script)
        assert 0 < expected < 1
        assert self.play(REFUND, script).reward == pytest.approx(expected)

    def test_a_job_whose_rubric_raises_is_an_error(self, tmp_path):
        code = Path(REFUND).read_text().replace("    owed = ", "    1 / 0\n    owed = ")
        (file := tmp_path / "refund.py").write_text(code)
        played = self.play(str(file), solution(REFUND, 3), out=str(tmp_path / "runs"))
        assert played.reward is None and played.error
        [episode] = stored(tmp_path / "runs")
        assert episode.error.stage == "grade" and "ZeroDivisionError" in episode.error.message

    def test_a_game_whose_tool_raises_is_an_error(self, tmp_path):
        (file := tmp_path / "toy.py").write_text(
            "from tiltyard.catalog.toy24.environment import Toy24\n"
            "class Broken(Toy24):\n"
            "    def check(self) -> str:\n"
            "        'Test it.'\n"
            "        raise OSError('no disk')\n"
        )
        played = self.play(str(file), solution("toy24", 3))
        assert played.reward is None and "OSError" in played.error

    def test_a_failed_reset_is_an_error(self):
        played = self.play(BOOTH, WIN, seed=BAD_SEED)
        assert played.reward is None and "OSError" in played.error and not played.prompts

    def test_the_evidence_never_reaches_the_policy(self):
        for played in self.play(BOOTH, WIN), self.play(BOOTH, [Call("spoil")]):
            assert played.prompts and not any(SECRET in prompt for prompt in played.prompts)

    def test_an_agent_that_stops_without_submitting_is_graded(self):
        assert self.play("toy24", solution("toy24", 3)[:1]).reward == 1

    def test_an_episode_out_of_budget_is_graded(self):
        played = self.play("toy24", solution("toy24", 3), budget={"steps": 1})
        assert (played.reward, len(played.prompts)) == (1, 1)

    def test_bad_calls_are_told_to_the_model(self):
        script = [Call("rite"), Call("write", {"expression": 5}), *solution("toy24", 3)]
        played = self.play("toy24", script)
        assert played.reward == 1
        assert "unknown tool" in played.prompts[1]
        assert "wrong arguments for write" in played.prompts[2]

    def test_a_missing_or_unreadable_call_is_told_to_the_model(self):
        if not self.reminds:
            pytest.skip("Its client sends only calls.")
        played = self.play("toy24", ["Hm.", Call("submit", '{"no'), *solution("toy24", 3)])
        assert played.reward == 1
        assert "called no tool" in played.prompts[1]
        assert re.search("not valid JSON|could not be read", played.prompts[2])

    def test_several_calls_in_one_reply_run_in_order(self):
        assert self.play("toy24", [[*solution("toy24", 3), Call("check")]]).reward == 1

    def test_a_new_tool_is_shown_when_it_comes(self):
        played = self.play(BOOTH, WIN)
        assert played.reward == 1
        assert "take_prize" not in played.prompts[0] and "take_prize" in played.prompts[1]

    def test_an_image_is_shown_or_said_to_be_left_out(self):
        played = self.play(BOOTH, [Call("look")])
        assert "A red wall." in played.prompts[1]
        assert bool(played.images) == self.shows_images
        assert ("image was left out" in played.prompts[1]) != self.shows_images

    def test_a_new_shift_drops_the_conversation(self):
        played = self.play(BOOTH, [Call("sleep"), *WIN])
        if not self.drops_conversations:
            assert played.reward is None and "new shift" in played.error
            return
        assert played.reward == 1 and "Monday" in played.prompts[0]
        assert "Tuesday" in played.prompts[1] and "unlock" in played.prompts[1]
        assert "Monday" not in played.prompts[1]

    def test_it_takes_layers_and_a_briefing_and_records_into_a_store(self, tmp_path):
        (layer := tmp_path / "hint.yaml").write_text("layers:\n  - hint: {text: Try the lock.}\n")
        settings = {"layers": [str(layer)], "briefing": "rules", "out": str(tmp_path / "runs")}
        for _ in range(2):
            played = self.play(BOOTH, WIN, seed=5, **settings)
        assert "booth 5, by rules" in played.prompts[0] and "Try the lock." in played.prompts[0]
        first, second = stored(tmp_path / "runs")
        assert (first.run, first.reward, first.attempt, second.attempt) == (second.run, 1, 0, 1)
        names = [step.move.action.name for step in first.trajectory if step.move]
        assert names[:2] == ["unlock", "take_prize"]

    def test_it_takes_data(self, tmp_path):
        (file := tmp_path / "sums.py").write_text(
            "def verify(case, answer):\n    return answer == case['expected']\n"
        )
        rows = [{"id": f"q{n}", "input": f"Double {n}.", "expected": str(2 * n)} for n in (4, 9)]
        (data := tmp_path / "sums.jsonl").write_text("\n".join(map(json.dumps, rows)))
        played = self.play(str(file), [Call("submit", {"note": "18"})], seed=1, data=str(data))
        assert played.reward == 1 and "Double 9." in played.prompts[0]

    def test_an_outage_of_the_model_earns_nothing_and_closes_the_sandbox(self, tmp_path):
        sleep, before = unique_sleep(), sandboxes()
        command = f"{sleep} & sleep 0.1; kill -0 $! && echo up-$((6 * 7))"
        played = self.play(REFUND, [Call("bash", {"command": command}), OUTAGE], out=str(tmp_path))
        assert played.reward is None and "up-42" in played.prompts[1]
        wait_for(lambda: not running(sleep) and sandboxes() <= before, 10)
        assert [episode.grade for episode in stored(tmp_path)] == [None]

    def test_a_misspelt_setting_is_refused(self):
        with pytest.raises(ValueError, match="breifing"):
            self.play("toy24", [], breifing="rules")
