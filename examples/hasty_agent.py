"""A scripted agent for toy24 that writes its answer once, and never looks at what came of it."""

import re

from tiltyard import Action
from tiltyard.catalog.toy24.puzzles import solve


class Hasty:
    def __init__(self):
        self.has_written = False

    async def act(self, observation):
        if self.has_written:
            return Action(name="submit")
        self.has_written = True
        numbers = re.search(r"numbers: ([\d, ]+)", observation.text)[1].split(",")
        return Action(name="write", arguments={"expression": solve([*map(int, numbers)])})
