"""OpenEnv servers as our environments."""

import asyncio

import pytest
from fastmcp import FastMCP
from openenv.core.env_server import Environment, create_app, mcp_types, types
from openenv.core.env_server.mcp_environment import MCPEnvironment

import tiltyard
import tiltyard.layers
from tests.extras.openenv.serving import serving
from tests.interop.frameworks.contract import BOOTH, REFUND
from tests.processes import tiltyard_json
from tiltyard import Action
from tiltyard.interop import openenv


class Guess(types.Action):
    """Guess the number."""

    number: int


class Told(types.Observation):
    message: str


class Guessing(Environment):
    state = types.State()

    def reset(self, seed=None, episode_id=None, above=0):
        self.number = seed + above
        return Told(message="Guess.", metadata={"answer": "hidden"})

    def step(self, action):
        if action.number < 0:
            raise OSError("the server broke")
        won = action.number == self.number
        return Told(message="Yes." if won else "No.", done=won, reward=5 if won else -1)


class Adding(MCPEnvironment):
    state = types.State()

    def __init__(self):
        server = FastMCP("adding")

        @server.tool
        def add(first: int, second: int) -> int:
            """Add two numbers."""
            self.sum = first + second
            return self.sum

        self.sum = None
        super().__init__(server)

    def reset(self, seed=None, episode_id=None):
        return Told(message="Make 7.")

    def _step_impl(self, action, timeout_s=None):
        raise NotImplementedError

    async def step_async(self, action, timeout_s=None, **more):
        seen = await super().step_async(action, timeout_s, **more)
        return seen.model_copy(update={"done": True, "reward": 1}) if self.sum == 7 else seen


class Scripted:
    def __init__(self, *actions):
        self.actions, self.seen = list(actions), []

    async def act(self, observation):
        self.seen.append(observation)
        return self.actions.pop(0) if self.actions else Action(name="submit")


def guess(number):
    return Action(name="act", arguments={"number": number})


@pytest.fixture(scope="module")
def guessing():
    with serving(create_app(Guessing, Guess, Told)) as url:
        yield f"openenv:{url}"


@pytest.mark.parametrize(
    ("numbers", "reward"), [([3], 1), ([1, 2, 3], 0.8), (["x", 3], 1), ([1], 0), ([], 0)]
)
async def test_the_score_is_mapped_by_the_stated_range(guessing, numbers, reward):
    agent = Scripted(*map(guess, numbers))
    episode = await tiltyard.rollout(tiltyard.make(f"{guessing}?reward=-5..5"), agent, 3)
    assert episode.reward == reward
    assert agent.seen[0].text == "Guess." and "metadata" not in str(agent.seen[0].tools)
    assert ("wrong arguments for act: number" in agent.seen[-1].text) == ("x" in numbers)


@pytest.mark.parametrize(("number", "message"), [(3, "outside the range"), (-1, "server broke")])
async def test_a_score_out_of_range_or_a_crash_is_an_error(guessing, number, message):
    episode = await tiltyard.rollout(tiltyard.make(guessing), Scripted(guess(number)), 3)
    assert episode.reward is None and message in episode.error.message


async def test_episodes_wait_for_a_place_on_a_full_server(guessing):
    env = f"{guessing}?reward=0..5&reset.above=10"
    games = (tiltyard.rollout(tiltyard.make(env), Scripted(guess(n + 10)), n) for n in range(4))
    assert [episode.reward for episode in await asyncio.gather(*games)] == [1] * 4
    holder = tiltyard.make(env)
    await holder.reset(0)
    late = await tiltyard.rollout(tiltyard.make(f"{env}&wait=0.5"), Scripted())
    await holder.close()
    assert "CAPACITY_REACHED" in late.error.message


async def test_it_takes_layers_and_restores_by_replay_when_told(guessing):
    assert tiltyard.make(guessing).spec.restore == "none"
    hint = tiltyard.layers.Hint(text="It is small.")
    game = tiltyard.make(f"{guessing}?reward=-5..5&restore=replay", layers=[hint])
    assert "It is small." in (await game.reset(3)).text
    await game.step(guess(1))
    await game.restore(await game.snapshot())
    await game.step(guess(3))
    assert (await game.grade()).reward == 0.9
    await game.close()


async def test_a_lost_server_is_an_error():
    with serving(create_app(Guessing, Guess, Told)) as url:
        game = tiltyard.make(f"openenv:{url}")
        await game.reset(3)
    with pytest.raises(tiltyard.InfrastructureError, match="was lost"):
        await game.step(guess(3))
    await game.close()
    with pytest.raises(tiltyard.UsageError, match="No OpenEnv server answers"):
        tiltyard.make(f"openenv:{url}")


async def test_a_servers_own_tools_are_the_agents():
    sums = [{"first": "x"}, {"first": 1, "second": 2}, {"first": 3, "second": 4}]
    agent = Scripted(*(Action(name="add", arguments=arguments) for arguments in sums))
    app = create_app(Adding, mcp_types.CallToolAction, mcp_types.CallToolObservation)
    with serving(app) as url:
        episode = await tiltyard.rollout(tiltyard.make(f"openenv:{url}"), agent)
    assert episode.reward == 1, episode.error
    assert [tool.name for tool in agent.seen[0].tools] == ["add", "submit"]
    assert [seen.is_error for seen in agent.seen] == [False, True, False]
    assert (agent.seen[0].text, agent.seen[2].text) == ("Make 7.", "3")


@pytest.mark.parametrize("env", ["toy24", REFUND])
async def test_the_reference_solves_one_of_ours_that_went_out_and_came_back(env):
    with serving(openenv.create_app(env)) as url:
        there, reference = tiltyard.make(f"openenv:{url}"), tiltyard.make(env).reference()
        assert (await tiltyard.rollout(there, reference, 3)).reward == 1


async def test_images_shifts_and_new_tools_come_back_too():
    agent = Scripted(*(Action(name=name) for name in ("look", "sleep", "unlock", "take_prize")))
    with serving(openenv.create_app(BOOTH)) as url:
        episode = await tiltyard.rollout(tiltyard.make(f"openenv:{url}"), agent)
    assert episode.reward == 1
    assert agent.seen[1].parts[1].data.startswith(b"\x89PNG") and agent.seen[2].new_shift


def test_the_command_runs_it(tmp_path):
    agent = "py:tiltyard.catalog.toy24.environment:Solver"
    with serving(openenv.create_app("toy24")) as url:
        ran = tiltyard_json(
            "run", f"openenv:{url}", "--agent", agent, "--seeds", "0-5", cwd=tmp_path
        )
    assert [episode["reward"] for episode in ran["episodes"]] == [1] * 6
