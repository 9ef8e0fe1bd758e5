"""`cmd:`, a program that does the whole task inside the agent's sandbox."""

import logging
import re
import shlex

from tiltyard.agents.gateway.door import CONNECT
from tiltyard.core.errors import UsageError
from tiltyard.core.interaction import Action, Observation

_A_YEAR = 365 * 24 * 3600  # the episode's own budget is the limit
_NOTE_CHARACTERS = 2000
_MISSING_FILE = re.compile(r"(not found|No such file).*\n\[exit code (2|126|127)\]$")

_log = logging.getLogger("tiltyard")


class CommandAgent:
    """The request is on its standard input. The end of its output becomes the final note."""

    def __init__(self, command: str, has_gateway: bool = False) -> None:
        self._command = f"{CONNECT}\n{command}" if has_gateway else command
        self._has_run = False

    async def act(self, observation: Observation) -> Action:
        if self._has_run and not observation.new_shift:
            if _MISSING_FILE.search(observation.text):
                _log.warning("The cmd: agent lacks a file. It sees only what its sandbox holds.")
            return Action(name="submit", arguments={"note": observation.text[-_NOTE_CHARACTERS:]})
        if not observation.offers("bash"):
            raise UsageError("A cmd: agent needs an environment that has a bash tool.")
        self._has_run = True
        line = f"printf %s {shlex.quote(observation.text)} | (\n{self._command}\n)"
        return Action(name="bash", arguments={"command": line, "timeout_seconds": _A_YEAR})
