"""Our environments through OpenEnv's own server, clients and validator."""

import asyncio
import json
import subprocess

import httpx
import pytest
from openenv import GenericEnvClient
from openenv.core.mcp_client import MCPToolClient

from tests.extras.openenv.serving import serving
from tests.interop.frameworks import contract
from tests.interop.frameworks.booth import SECRET
from tests.interop.frameworks.contract import BOOTH, OUTAGE, solution
from tests.models.wire import Call
from tiltyard.interop.openenv import create_app


def action(call, **more):
    return {"type": "call_tool", "tool_name": call.name, "arguments": call.arguments, **more}


class TestContract(contract.Contract):
    reminds = False

    def play(self, env, script, seed=3, **settings):
        played, seen = contract.Played(), ""
        app = create_app(env, **settings)
        with serving(app) as url, GenericEnvClient(base_url=url).sync() as client:
            try:
                result = client.reset(seed=seed)
                for reply in contract.replies(script):
                    shown = result.observation
                    seen = json.dumps(shown) if shown["new_shift"] else seen + json.dumps(shown)
                    played.prompts.append(seen)
                    played.images += sum(b["type"] == "image" for b in shown["result"]["content"])
                    if reply is OUTAGE:
                        break
                    if isinstance(reply, str):
                        result = client.step(action(Call("submit"), metadata={"finish": True}))
                    for call in () if isinstance(reply, str) else reply:
                        result = result if result.done else client.step(action(call))
                    if result.done:
                        break
                    assert result.reward is None
                played.reward = result.reward
                assert SECRET not in str(result) + str(client.state())
            except RuntimeError as error:
                played.error = str(error)
                assert SECRET not in played.error
        return played


def test_openenvs_validator_passes():
    with serving(create_app("toy24")) as url:
        command = ["openenv", "validate", "--url", url, "--timeout", "60", "--json"]
        done = subprocess.run(command, capture_output=True, text=True)
    assert done.stdout.startswith("{"), done.stdout + done.stderr
    report = json.loads(done.stdout)
    assert done.returncode == 0 and report["passed"] and len(report["criteria"]) >= 6


async def test_its_client_of_tools_lists_them_before_a_reset_and_calls_them():
    with serving(create_app("toy24")) as url:
        async with MCPToolClient(base_url=url) as client:
            assert [tool.name for tool in await client.list_tools()] == ["write", "check", "submit"]
            await client.reset(seed=3)
            await client.call_tool("write", **solution("toy24", 3)[0].arguments)
            assert "Right" in str(await client.call_tool("check"))


async def test_sessions_at_once_are_apart():
    async def attempt(url, seed):
        async with GenericEnvClient(base_url=url) as client:
            await client.reset(seed=seed)
            return [await client.step(action(call)) for call in solution("toy24", 1)][-1].reward

    with serving(create_app("toy24")) as url:
        assert await asyncio.gather(*(attempt(url, seed) for seed in [1, 2] * 4)) == [1, 0] * 4


def test_a_client_can_finish_an_episode_whose_submit_is_blocked(tmp_path):
    (layer := tmp_path / "l.yaml").write_text(
        "layers: [require_before: {first: check, then: submit}]"
    )
    app = create_app("toy24", layers=layer)
    with serving(app) as url, GenericEnvClient(base_url=url).sync() as client:
        client.reset(seed=3)
        client.step(action(solution("toy24", 3)[0]))
        assert not client.step(action(Call("submit"))).done
        assert client.step(action(Call("submit"), metadata={"finish": True})).reward == 1


def test_wrong_calls_are_refused_and_the_session_goes_on():
    app = create_app(BOOTH, seeds="1-2")
    with serving(app) as url, GenericEnvClient(base_url=url).sync() as client:
        for call, message in [
            (lambda: client.step(action(Call("look"))), "reset first"),
            (lambda: client.reset(seed=9), "on offer are 1-2"),
            (lambda: client.reset(sead=1), "not sead"),
        ]:
            with pytest.raises(RuntimeError, match=message):
                call()
        assert "Monday" in str(client.reset().observation)
        assert "booth 2" in httpx.post(f"{url}/reset", json={"seed": 2}).text


def test_the_manuals_snippets_run(tmp_path):
    server, client = contract.snippets("openenv")
    exec(server, names := {})
    with serving(names["app"]) as url:
        printed = contract.run_snippet(client.replace("http://127.0.0.1:8000", url), tmp_path)
    assert printed.split()[-1] == "1.0"
