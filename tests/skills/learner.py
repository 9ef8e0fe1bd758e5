"""A scripted agent for toy24 that does as its lessons say."""

import re

from tiltyard import Action
from tiltyard.catalog.toy24.puzzles import solve
from tiltyard.runs.episode import Budget
from tiltyard.runs.runner import Runner
from tiltyard.runs.store import Run


class Hasty:
    """Adds the numbers up and submits. It solves the puzzle only once a check has failed.

    It checks if an error or a lesson tells it to.
    """

    def __init__(self):
        self.numbers = self.plan = None

    async def act(self, observation):
        text = observation.text
        if self.plan is None:
            self.numbers = [int(n) for n in re.findall(r"\d+", text.split("numbers:")[1])[:4]]
            self.plan = [write("+".join(map(str, self.numbers)))]
            if re.search(r"^- .*`check`", text, re.MULTILINE):
                self.plan.append(Action(name="check"))
        elif observation.is_error and "check" in text:
            self.plan = [Action(name="check")]
        elif text.startswith("Wrong"):
            self.plan = [write(solve(self.numbers)), Action(name="check")]
        return self.plan.pop(0) if self.plan else Action(name="submit")


def write(expression):
    return Action(name="write", arguments={"expression": expression})


async def play_into(store, make, make_agent, seeds, attempts=1):
    run = Run(source="here", environment=make().spec, agent="scripted", budget=Budget(steps=200))
    store.add_run(run)
    await Runner(store, run, make).play_all(make_agent, seeds, attempts, 1)
    return list(store.episodes(run.id))
