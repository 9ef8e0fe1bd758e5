"""A whole run against a model server that fails at random. tests/models has each fault alone."""

import asyncio
import collections
import json

import pytest

from tests.faults.scene import PROJECT
from tests.models.dialect_openai import OpenAI
from tests.models.stand_in import StandIn
from tests.models.wire import KEY, Call, Response, Say

FAULTS = [429, 500, "half", "short", "drop", "hang", Response(200, "")]


class Unreliable(StandIn):
    """It has the notes written line by line, unless `fault` gives something else to do."""

    def __init__(self, fault):
        super().__init__(OpenAI(), iter(lambda: fault() or self._answer(), None), None)

    def _answer(self):
        done = len(self.seen[-1].results)
        if done == 3:
            return Say(calls=[Call("submit")])
        return Say(calls=[Call("bash", {"command": f"echo {'abc'[done]} >> notes"})])


@pytest.mark.parametrize("episodes", [8, pytest.param(60, marks=pytest.mark.slow)])
async def test_an_outage_is_retried_or_an_error_and_never_graded(scene, rng, monkeypatch, episodes):
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    # Every episode asks four times, so all of these are used.
    plan = collections.deque(rng.sample([*FAULTS, None, None] * (episodes // 4), episodes // 4 * 9))
    model = Unreliable(lambda: plan and plan.popleft())
    async with await asyncio.start_server(model.serve, "127.0.0.1", 0) as server:
        url = f"http://127.0.0.1:{server.sockets[0].getsockname()[1]}/v1"
        config = scene.folder / "run.yaml"
        errand = (PROJECT[0], "--agent", "openai/gpt-4.1-mini", "--base-url", url)
        impatient = {"retries": 2, "backoff_seconds": 0.01, "timeout_seconds": 2}
        config.write_text(json.dumps({"model": impatient}))
        runner = scene.run(episodes, *errand, "--config", config)
        assert await asyncio.to_thread(runner.wait) == 1
        errors = [episode.error for episode in scene.check() if episode.error]
        assert errors and {error.type for error in errors} == {"ModelError"}
        assert not plan and "trying again" in scene.said
        await asyncio.to_thread(scene.finish, episodes, *errand)
