"""A task's MCP servers are the agent's tools. This Python is lent to the image to run them."""

import sys
import sysconfig
from pathlib import Path

import pytest

import tiltyard
from tests.interop.harbor_import.playing import hello, in_steps, passes_if, play, reward, shown
from tiltyard.sandbox.backends import opening_for_agents
from tiltyard.sandbox.config import Mount

LENT = {
    "/python": sys.base_prefix,
    "/packages": sysconfig.get_path("purelib"),
    "/libraries": f"/usr/lib/{sysconfig.get_config_var('MULTIARCH')}",
    "/desk.py": Path(__file__).with_name("desk_server.py"),
}
DESK = (
    "env PYTHONPATH=/packages LD_LIBRARY_PATH=/python/lib:/libraries /python/bin/python3 /desk.py"
)
HEADERS = 'headers = {X-Desk = "to ${WHO:-all}"}'
SERVERS = {
    "stdio": f'command = "sh"\nargs = ["-c", "exec {DESK} stdio"]',
    "sse": f'url = "http://localhost:8000/sse"\n{HEADERS}',
    "streamable-http": f'url = "http://localhost:8000/mcp"\n{HEADERS}',
}


def lending(usual):
    mounts = tuple(Mount(source=source, target=target) for target, source in LENT.items())
    return lambda c, files: usual(c.model_copy(update={"mounts": c.mounts + mounts}), files)


def call(name, arguments):
    return tiltyard.Action(name=name, arguments=arguments)


@pytest.mark.parametrize("transport", SERVERS)
async def test_a_servers_tools_are_offered_and_called(transport, either, write):
    files = in_steps('agent = {user = "ada"}')
    server = f'name = "desk"\ntransport = "{transport}"\n{SERVERS[transport]}'
    files["task.toml"] += f"[[environment.mcp_servers]]\n{server}"
    files["steps/s1/tests/test.sh"] = passes_if("grep paid /tmp/stamped >&2")
    if transport != "stdio":
        wait = "until (: < /dev/tcp/127.0.0.1/8000) 2> /dev/null; do sleep 0.5; done"
        files["steps/s1/workdir/setup.sh"] = f"{DESK} {transport} > /dev/null 2>&1 &\n{wait}"
    calls = [("stamp", {"word": "paid"}), ("stamp", {}), ("stamp", "{"), ("desk__submit", {})]
    with opening_for_agents(lending):
        episode = await play(write("task", files), *(call(*c) for c in [*calls, ("die", {})]))
    assert reward(episode) == 1
    first, stamped, unfit, broken, picture, dead = (s.observation for s in episode.trajectory[:6])
    assert {"bash", "submit", "stamp", "desk__submit"} <= {tool.name for tool in first.tools}
    assert stamped.text == ("1000 stdio" if transport == "stdio" else "1000 to all")
    assert unfit.is_error and broken.is_error and picture.parts[0].data == b"\x89PNG"
    assert dead.is_error, shown(episode)


async def test_a_server_that_does_not_start_is_an_error(engine, write):
    files = hello()
    files["task.toml"] += 'mcp_servers = [{name = "desk", transport = "stdio", command = "absent"}]'
    episode = await play(write("task", files))
    assert episode.grade is None and "desk (absent) does not answer" in episode.error.message
