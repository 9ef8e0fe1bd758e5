import itertools
import json

import pytest

import tiltyard
from tests.extras.webarena.local_site import config_for, serving
from tiltyard.drivers.browser.tree import Tree


class Player:
    """Acts as an agent does, on elements that it names by the latest observation."""

    def __init__(self, env):
        self.env = env

    async def do(self, tool, **arguments):
        self.shown = await self.env.step(tiltyard.Action(name=tool, arguments=arguments))
        return self.shown.text

    def ref(self, name):
        return next(each.ref for each in Tree(self.shown.text).elements if each.name == name)

    async def click(self, name, **how):
        return await self.do("click", target=self.ref(name), **how)

    async def submit(self, task_type, data=None):
        answer = {"task_type": task_type, "status": "SUCCESS", "retrieved_data": data}
        await self.do("submit", note=json.dumps(answer))
        return await self.env.grade()


@pytest.fixture
def other():
    """A site that is no task's."""
    with serving() as site:
        yield site


@pytest.fixture
def secret(tmp_path):
    (tmp_path / "secret.txt").write_text("the host's own words")
    return tmp_path / "secret.txt"


@pytest.fixture
def site(other, secret):
    with serving(OTHER=other.url, FILE=secret.as_uri()) as site:
        yield site


@pytest.fixture
def configure(site, tmp_path):
    numbers = itertools.count()

    def write(**changes):
        file = tmp_path / f"config-{next(numbers)}.json"
        file.write_text(json.dumps(config_for(site, **changes)))
        return file

    return write


@pytest.fixture
async def play(configure):
    opened = []

    async def begin(seed, **changes):
        opened.append(env := tiltyard.make("webarena", data=configure(**changes)))
        player = Player(env)
        player.shown = await env.reset(seed)
        return player

    yield begin
    for env in opened:
        await env.close()
