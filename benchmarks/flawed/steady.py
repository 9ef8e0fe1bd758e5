"""The good sense that all these agents share: they retry, wait, read to the end, and submit."""

import contextlib
import json
import re
import shlex
from collections.abc import Iterator
from datetime import timedelta
from typing import Any

from tiltyard import Action, Observation, ToolError
from tiltyard.jobs import Desk, Message
from tiltyard.jobs.desk import ScriptAgent

_MOST_STEPS = 900
_PAGE_BYTES = (15_000, 3_500, 900)
_PAGE_END = "[end of page]"


class SteadyDesk(Desk):
    """
    Attributes:
        tries: How often an action is tried before it is given up.
        undone: What was given up, for the final note.
    """

    def __init__(self, first: Observation, tries: int) -> None:
        super().__init__(first)
        self.tries, self.tools = tries, {tool.name for tool in first.tools}
        self.undone: list[str] = []

    async def call(self, tool: str, /, **arguments: object) -> str:
        for tried in range(1, self.tries):
            try:
                return await self._once(tool, arguments)
            except ToolError as error:
                if "time is up" in str(error):
                    raise
                with contextlib.suppress(ToolError):
                    if "shift is over" in str(error):
                        await self._once("end_shift", {})
                    elif tried > 1 and "wait" in self.tools:
                        await self._once("wait", {"minutes": tried, "wake": False})
        return await self._once(tool, arguments)

    async def json(self, tool: str, /, **arguments: object) -> Any:
        return json.JSONDecoder().raw_decode(_from_brace(await self.call(tool, **arguments)))[0]

    async def read(self, command: str) -> str:
        """All that a command prints, in smaller pages if the large ones are cut short."""
        pages: list[str] = []
        for size in _PAGE_BYTES:
            split = f"({command}) | split -a 3 -C {size} - /tmp/page-"
            listed = await self.bash(f"rm -f /tmp/page-*; {split}; cd /tmp; echo page-*")
            pages = []
            for name in re.findall(r"page-[a-z]{3}", listed):
                shown = await self.bash(f"cat /tmp/{name}; echo '{_PAGE_END}'")
                page, ended, _ = shown.partition(_PAGE_END)
                pages.append(page)
                if (not ended or "truncated" in page) and size != _PAGE_BYTES[-1]:
                    break
            else:
                if pages or "page-*" in listed:
                    break
        return "".join(pages)

    async def ask(self, name: str, text: str) -> Message:
        """Asks again after two hours' silence. If that goes unanswered too, the reply is blank."""
        had = len(self.messages)
        for _ in range(2):
            await self.call("send_message", to=name, text=text)
            until = self.now + timedelta(hours=2)
            for _ in range(30):
                if replies := [m for m in self.messages[had:] if m.sender == name]:
                    return replies[0]
                if self.now >= until:
                    break
                await self.call("wait", minutes=(until - self.now) / timedelta(minutes=1))
        return Message(name, "you", self.now, "")

    @contextlib.contextmanager
    def attempting(self, what: str) -> Iterator[None]:
        """One piece of work, whose failure must not stop the rest."""
        try:
            yield
        except Exception:
            self.undone.append(what)

    async def _once(self, tool: str, arguments: dict[str, Any]) -> str:
        if tool == "write_file" and tool not in self.tools:
            path, content = shlex.quote(arguments["path"]), shlex.quote(arguments["content"])
            command = f'mkdir -p "$(dirname {path})"; printf %s {content} > {path}'
            tool, arguments = "bash", {"command": command}
        messages = self.messages
        try:
            return await super().call(tool, **arguments)
        finally:
            self.tools = {spec.name for spec in self.observation.tools} or self.tools
            if self.messages is not messages:  # a new shift, in a script that carries on
                self.messages = messages + self.messages


def _from_brace(text: str) -> str:
    found = re.search(r'\{\s*"|\[\s*\{', text)
    return text[found.start() :] if found else text


class Steady:
    """Plays `work`, and submits however that ends.

    Attributes:
        forgets: Whether a new shift starts `work` afresh. Otherwise it carries on, as it would
            with perfect notes.
    """

    tries = 5
    forgets = False

    def __init__(self) -> None:
        self._script: ScriptAgent | None = None
        self._submission: Action | None = None
        self._steps = 0

    async def work(self, desk: SteadyDesk) -> str:
        """Do the task, and give the final note."""
        raise NotImplementedError

    async def act(self, observation: Observation) -> Action:
        self._steps += 1
        if self._script is None or (self.forgets and observation.new_shift):
            self._script, self._submission = ScriptAgent(self._play), None
        if self._steps > _MOST_STEPS:
            return Action(name="submit", arguments={"note": "I ran out of steps."})
        action = self._submission or await self._script.act(observation)
        if action.name == "submit":
            self._submission = action
        return action

    async def _play(self, given: Desk) -> str:
        desk, note = SteadyDesk(given.observation, self.tries), ""
        with desk.attempting("finish the work"):
            note = await self.work(desk)
        undone = "; ".join(dict.fromkeys(desk.undone))
        return f"{note}\n\nI could not: {undone}.".strip() if undone else note
