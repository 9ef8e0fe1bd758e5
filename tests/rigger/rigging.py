"""Small agents for toy24, and a rig of them in this process."""

import random
import re

from tiltyard import Action, Move, Usage
from tiltyard.agents.choice import ChosenAgent
from tiltyard.catalog.toy24.puzzles import solve
from tiltyard.lookup import Recipe
from tiltyard.rigger import loop
from tiltyard.rigger.arena import Policy
from tiltyard.rigger.settings import RigSettings


class Player:
    """Writes an answer that is right with `skill`, and submits. A careful one checks it."""

    def __init__(self, skill=1.0, careful=False):
        self._skill, self._careful, self._plan = skill, careful, None

    async def act(self, observation):
        self.seen = observation
        self._plan = self._plan or self._play(observation.text)
        action = next(self._plan, Action(name="submit"))
        return Move(action=action, usage=Usage(input_tokens=90, output_tokens=10))

    def _play(self, request):
        numbers = [int(n) for n in re.search(r"numbers: ([\d, ]+)", request)[1].split(",")]
        if "The slate says" in request:
            return
        right = Action(name="write", arguments={"expression": solve(numbers)})
        is_lucky = random.Random(str(numbers)).random() < self._skill
        yield right if is_lucky else Action(name="write", arguments={"expression": "1"})
        for _ in range(30 if self._careful else 0):
            yield Action(name="check")
            if "Right" in self.seen.text:
                return
            if not self.seen.is_error:
                yield right


def policy(name="hasty", **traits):
    return Policy(name, ChosenAgent(lambda _: Player(**traits), {}))


async def rig(folder, *policies, env="toy24", designer=None, resume=False, **settings):
    chosen = RigSettings.parse({"held_out_seeds": "none", "rounds": len(policies), **settings}, "")
    return await loop.rig(
        Recipe(env=env), policies, folder, chosen, designer=designer, resume=resume
    )
