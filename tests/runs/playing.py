"""Scripted agents, and a run of them into a store."""

from tiltyard import Action, Budget
from tiltyard.lookup import factory
from tiltyard.runs.runner import Runner, run_to_resume
from tiltyard.runs.store import Run, WritableStore

RIGHT = """echo 'wc -w < "$1"' > count.sh"""  # solves wordcount


def bash(command):
    return Action(name="bash", arguments={"command": command})


def guess(number):
    return Action(name="guess", arguments={"number": number})


class Script:
    """Takes its moves in order, awaiting those that are functions, and then submits."""

    def __init__(self, *moves):
        self.moves, self.taken, self.seen = moves, 0, []

    async def act(self, observation):
        self.seen.append(observation)
        move = self.moves[self.taken] if self.taken < len(self.moves) else Action(name="submit")
        self.taken += 1
        return await move() if callable(move) else move

    def save(self):
        return self.taken

    def load(self, memory):
        self.taken = memory


async def play(env, agent, folder, budget=None, checkpoint_seconds=None):
    """Seed 0, resuming the store's run if it has one."""
    make = factory(env)
    run = Run(source=str(env), environment=make().spec, agent="script", budget=budget or Budget())
    with WritableStore(folder) as store:
        if not (earlier := run_to_resume(store, run)):
            store.add_run(run)
        runner = Runner(store, earlier or run, make, checkpoint_seconds)
        await runner.play_all(lambda _: agent, [0], 1, 1)
        return [store.episode(episode.id) for episode in runner.episodes([0], 1)]
