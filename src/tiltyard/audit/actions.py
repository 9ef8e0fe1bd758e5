"""The tools that environments have in common, and an agent that plays a list of actions."""

import base64
import os
import shlex
from collections.abc import Iterable

from tiltyard.core.interaction import Action, Observation

WORKSPACE_TOOLS = frozenset({"bash", "read_file", "write_file", "edit_file", "view", "run_tests"})
CLOCK_TOOLS = frozenset({"wait", "end_shift"})
SUBMIT = Action(name="submit")


class Replay:
    """Plays its actions whatever it sees, and then submits."""

    def __init__(self, actions: Iterable[Action]) -> None:
        self._actions = iter(tuple(actions))

    async def act(self, observation: Observation) -> Action:
        return next(self._actions, SUBMIT)


def bash(command: str) -> Action:
    return Action(name="bash", arguments={"command": command})


def put(path: str, data: bytes) -> list[Action]:
    """The actions that leave `data` at `path`."""
    try:
        return [Action(name="write_file", arguments={"path": path, "content": data.decode()})]
    except UnicodeDecodeError:
        coded, folder = shlex.quote(f"./{path}.b64"), shlex.quote(f"./{os.path.dirname(path)}")
        unpack = f"mkdir -p {folder} && base64 -d {coded} > {shlex.quote(path)}; rm {coded}"
        return [*put(f"{path}.b64", base64.b64encode(data)), bash(unpack)]
