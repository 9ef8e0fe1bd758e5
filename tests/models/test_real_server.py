"""SmolLM2-135M behind llama.cpp. The first run installs both into the cache folder."""

import json
import os
import shutil
import signal
import socket
import subprocess
import sys
import time
from collections.abc import Iterator
from pathlib import Path

import httpx
import pytest
import yaml

import tiltyard
from tiltyard.agents.model import ModelAgent
from tiltyard.core.interaction import Image, Observation, Text
from tiltyard.core.tools import Toolbox
from tiltyard.models.chat import UserMessage
from tiltyard.models.config import ModelConfig
from tiltyard.models.faults import ContextOverflowError
from tiltyard.models.providers import open_model

ROOT = Path(__file__).parents[2]
WINDOW = 1536

pytestmark = [
    pytest.mark.timeout(900),
    pytest.mark.skipif(
        not (shutil.which("llama-server") or shutil.which("micromamba")),
        reason="needs llama.cpp's llama-server, or micromamba to install it",
    ),
]


@pytest.fixture(scope="module")
def url(tmp_path_factory: pytest.TempPathFactory) -> Iterator[str]:
    with socket.create_server(("127.0.0.1", 0)) as spare:
        port = spare.getsockname()[1]
    log = tmp_path_factory.mktemp("server") / "log"
    command = [ROOT / "scripts/serve-small-model", str(port), "--context", str(WINDOW)]
    with log.open("wb") as out:
        server = subprocess.Popen(
            [sys.executable, *command], stdout=out, stderr=out, start_new_session=True
        )
    try:
        while not is_ready(port):
            assert server.poll() is None, log.read_text(errors="replace")[-3000:]
            time.sleep(0.2)
        yield f"http://127.0.0.1:{port}/v1"
    finally:
        if server.poll() is None:
            os.killpg(server.pid, signal.SIGKILL)
            server.wait()


def is_ready(port: int) -> bool:
    try:
        return httpx.get(f"http://127.0.0.1:{port}/health", trust_env=False).is_success
    except httpx.TransportError:
        return False


def bash(command: str) -> None:
    """Run a command."""


def test_a_real_model_plays_an_episode_and_it_is_stored(url: str, tmp_path: Path) -> None:
    model = {"temperature": 0, "max_output_tokens": 64, "extra": {"tool_choice": "required"}}
    (tmp_path / "run.yaml").write_text(yaml.safe_dump({"model": model}))
    command = [sys.executable, "-m", "tiltyard", "run", ROOT / "examples/wordcount", "--json"]
    command += ["--agent", "openai/smollm2", "--base-url", url, "--config", tmp_path / "run.yaml"]
    command += ["--max-steps", "4", "--out", tmp_path / "store"]
    done = subprocess.run(command, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    [episode] = json.loads(done.stdout)["episodes"]
    assert episode["error"] is None
    assert episode["reward"] is not None
    with tiltyard.Store(tmp_path / "store") as store:
        first, *steps = store.steps(episode["id"])
    moves = [step.move for step in steps if step.move]
    assert len(moves) == episode["steps"] > 1
    assert all(first.observation.offers(move.action.name) for move in moves)
    assert 0 < moves[0].usage.input_tokens < moves[-1].usage.input_tokens
    assert 0 < sum(move.usage.output_tokens for move in moves) == episode["usage"]["output_tokens"]


@pytest.mark.slow
async def test_the_real_servers_overflow_and_image_errors_are_survived(url: str) -> None:
    config = ModelConfig(
        name="smollm2", base_url=url, temperature=0, max_output_tokens=40, retries=0
    )
    model, tools = open_model(config), Toolbox([bash]).specs
    huge = Text(text="A line of output. " * WINDOW)
    try:
        with pytest.raises(ContextOverflowError, match="exceed_context_size_error"):
            await model.chat([UserMessage(parts=(huge,))])
        agent = ModelAgent(model, config)
        first = await agent.act(Observation(parts=(Text(text="List the files."),), tools=tools))
        assert first.action.name == "bash"
        await agent.act(Observation(parts=(Image(data=b"unread"),), tools=tools))
        assert "image input is not supported" in json.dumps(agent.save())
        move = await agent.act(Observation(parts=(huge,), tools=tools))
        assert move.usage.output_tokens > 0
        assert "cut to save room" in json.dumps(agent.save())
        with pytest.raises(ContextOverflowError, match="request and its tools alone do not fit"):
            await ModelAgent(model, config).act(Observation(parts=(huge,), tools=tools))
    finally:
        await model.close()
