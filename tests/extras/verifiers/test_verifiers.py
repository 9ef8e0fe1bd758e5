"""Our environments through verifiers' own eval runner, with a scripted provider."""

import asyncio
import json
import os
from pathlib import Path

import pytest
from verifiers.v1.cli.eval.runner import run_eval
from verifiers.v1.configs.cli.eval import EvalConfig

from tests.interop.frameworks import contract
from tests.interop.frameworks.contract import BOOTH, OUTAGE, WIN, solution
from tests.models.stand_in import stand_in
from tests.models.wire import Call, Say

MODULE = "yard"


@pytest.fixture(autouse=True)
def _the_manuals_module(tmp_path, monkeypatch):
    [code] = contract.snippets("verifiers")
    (tmp_path / f"{MODULE}.py").write_text(code)
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.chdir(tmp_path)


def says(script):
    for reply in contract.replies(script):
        if reply is OUTAGE:
            yield from [503] * 9
        yield Say(reply) if isinstance(reply, str) else Say(calls=contract.with_ids(reply))


def evaluate(taskset, script, agent=(), **env):
    async def run():
        async with stand_in("openai", says(script)) as served:
            os.environ.update(outside)
            config = {
                "env": {"taskset": {"id": MODULE, **taskset}, "agent": seat, **env},
                "model": served.dialect.model,
                "client": {"base_url": served.config.base_url, "api_key_var": "OPENAI_API_KEY"},
                "push": False,
                "rich": None,
            }
            return await run_eval(EvalConfig.model_validate(config)), served

    # The stand-in empties the variables, and a job needs its programs and its cache.
    outside = {name: os.environ[name] for name in ("PATH", "HOME")}
    seat = {"harness": {"id": MODULE, "retries": 0}, **dict(agent)}
    return asyncio.run(run())


class TestContract(contract.Contract):
    def play(self, env, script, seed=3, **settings):
        [episode], served = evaluate({"env": env, "seeds": seed, **settings}, script)
        [trace] = episode.traces
        assert episode.ok == (trace.rewards.get("tiltyard") is not None)
        return contract.Played(
            reward=trace.reward if episode.ok else None,
            error="" if episode.ok else trace.last_error.message,
            prompts=[json.dumps(request.body) for request in served.requests],
            images=sum(len(seen.images) for seen in served.seen),
        )


def test_the_trace_branches_only_at_new_tools_and_at_a_new_shift():
    script = [Call("unlock"), Call("sleep"), Call("take_prize"), Call("submit", {"note": "é"})]
    [episode], _ = evaluate({"env": BOOTH, "seeds": 0}, script)
    [trace] = episode.traces
    assert (trace.num_turns, trace.metrics) == (4, {"met/won": 1})
    replies = [sum(m.role == "assistant" for m in branch.messages) for branch in trace.branches]
    assert replies == [1, 2, 2]


def test_an_episode_at_verifiers_limit_is_graded():
    [episode], _ = evaluate({"env": BOOTH, "seeds": 0}, [*WIN, Call("crash")], {"max_turns": 2})
    assert episode.ok and (episode.traces[0].reward, episode.traces[0].stop_condition) == (
        1,
        "max_turns",
    )


def test_an_episode_out_of_time_in_a_command_is_graded_and_closed():
    before, script = contract.sandboxes(), [Call("bash", {"command": "sleep 60"})]
    [episode], _ = evaluate(
        {"env": contract.REFUND, "seeds": 3}, script, {"timeout": {"rollout": 10}}
    )
    [trace] = episode.traces
    assert episode.ok and trace.is_timeout and trace.rewards["tiltyard"].value == 0
    assert contract.sandboxes() <= before


def test_time_that_runs_out_in_an_outage_is_an_error():
    seat = {"harness": {"id": MODULE, "retries": 8}, "timeout": {"rollout": 2}}
    [episode], _ = evaluate({"env": BOOTH, "seeds": 0}, [OUTAGE], seat)
    assert not episode.ok and "outage" in episode.traces[0].last_error.message


def test_grading_that_times_out_is_an_error(tmp_path):
    code = Path(BOOTH).read_text().replace("if self.spoilt:", "if await asyncio.sleep(30):")
    (file := tmp_path / "slow.py").write_text(code.replace("import io", "import asyncio, io"))
    [episode], _ = evaluate({"env": str(file), "seeds": 0}, WIN, {"timeout": {"scoring": 0.5}})
    assert not episode.ok and not episode.traces[0].ok and "timed out" in episode.errors[0].message


def test_another_harness_is_refused():
    [episode], _ = evaluate({"env": "toy24", "seeds": 0}, [], {"harness": {"id": "null"}})
    assert not episode.ok and "lacks the task's tools" in episode.traces[0].last_error.message


def test_images_can_be_left_out():
    _, served = evaluate({"env": BOOTH, "seeds": 0, "images": False}, [Call("look")])
    assert not served.seen[-1].images and "left out" in str(served.seen[-1].results)


async def test_the_manuals_command_runs(tmp_path):
    [line], path = contract.snippets("verifiers", "sh"), os.environ["PATH"]
    async with stand_in(
        "openai", [Say(calls=contract.with_ids(solution("toy24", 0)))] * 10
    ) as served:
        line = line.replace("http://127.0.0.1:8000/v1", served.config.base_url)
        process = await asyncio.create_subprocess_shell(
            f"{line.strip()} --no-rich",
            env=os.environ | {"PATH": path, "MODEL": served.dialect.model},
        )
        assert await process.wait() == 0
    [file] = tmp_path.glob("outputs/*/traces.jsonl")
    traces = [json.loads(line)["traces"][0] for line in file.read_text().splitlines()]
    rewards = {t["task"]["data"]["seed"]: t["rewards"]["tiltyard"]["score"] for t in traces}
    assert rewards == {seed: float(seed == 0) for seed in range(10)}
