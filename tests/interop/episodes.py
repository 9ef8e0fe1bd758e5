"""A store with each kind of episode that an export must take."""

from tests.agents.gateway import running
from tests.interop import stocktake
from tests.models.wire import Call, Say
from tests.processes import GUESS
from tests.runs.playing import Script, guess, play
from tiltyard import Action, Budget, InfrastructureError
from tiltyard.agents.choice import open_agent
from tiltyard.layers import Flaky
from tiltyard.lookup import Recipe
from tiltyard.runs.runner import Runner
from tiltyard.runs.store import WritableStore

FIRST_SHIFT = [
    Say("I look.", [Call("read_file", {"path": "shelf.png"}), Call("bash", {"command": "ls"})]),
    Say("", [Call("bash", '{"command": ')]),
    Say("Till tomorrow.", [Call("end_shift")]),
]
SECOND_SHIFT = [
    Say("", [Call("bash", {"command": "tool book count=$(cat count.txt)"})]),
    Say("", [Call("submit", {"note": "Booked, £0."})]),
]


async def played(folder, env, agent, model=(), layers=()):
    recipe = Recipe(env=env)
    make = recipe.factory(layers)
    async with open_agent(agent, make(), dict(model)) as chosen:
        run = recipe.run(agent, chosen.settings, Budget(), layers=layers)
        with WritableStore(folder) as store:
            store.add_run(run)
            return await Runner(store, run, make).open(0)[0].play(chosen.make)


async def by_a_model(folder):
    """Two shifts, an image, two calls in one reply and broken arguments. Gives what was sent."""
    async with running.provider(FIRST_SHIFT + SECOND_SHIFT) as served:
        model = served.config.model_dump(exclude_defaults=True)
        episode = await played(folder, stocktake.__file__, served.config.name, model)
    assert episode.reward == 1
    return episode, [request.body for request in served.requests]


async def by_a_program(folder):
    script = [Say("tool end_shift"), Say("tool book count=$(cat count.txt)"), running.DONE]
    async with running.provider(script) as served:
        (episode,) = await running.run(stocktake.__file__, served, folder)
    return episode, [request.body for request in served.requests]


async def in_layers(folder):
    return await played(folder, "toy24", "reference", layers=[Flaky(tool="write", chance=0.9)])


async def outage():
    raise InfrastructureError("HTTP 503")


async def in_error(folder):
    return (await play(GUESS, Script(guess(1), outage), folder))[0]


async def resumed(folder):
    await in_error(folder)
    odd = Action(name="guess\ud800", arguments="[\udcff")
    return (await play(GUESS, Script("done before", odd, guess(50)), folder))[0]
