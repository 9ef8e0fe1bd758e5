"""Turns a model's replies into an episode's moves, and its observations into messages."""

from typing import NamedTuple

from tiltyard.agents.conversation import sendable_parts
from tiltyard.agents.model import REMINDERS, SYSTEM_PROMPT, submit_with
from tiltyard.core.agent import Move, Usage
from tiltyard.core.interaction import Action, Observation, Part, Text, ToolSpec
from tiltyard.interop.hosted import HostedEpisode
from tiltyard.models.chat import AssistantMessage, ToolResult, UserMessage

NO_CALL = "Your reply called no tool."
CUT = "Your reply hit the output limit before any tool call. Be briefer."
_NO_IMAGE = Text(text="[An image was left out, because only text can be shown here.]")
_NOT_RUN = (Text(text="Not run: the episode had ended."),)


class Answer(NamedTuple):
    """What follows a reply. With `afresh`, these messages replace the conversation."""

    messages: tuple[UserMessage | ToolResult, ...]
    afresh: bool = False


class Dialogue:
    """A model that calls no tool is reminded twice. Its third such reply is its note."""

    def __init__(self, episode: HostedEpisode, images: bool) -> None:
        self.episode, self._images = episode, images and episode.offer.images
        prompt = episode.offer.system_prompt
        self.system_prompt = SYSTEM_PROMPT if prompt is None else prompt
        self._idle = 0
        self._spent = Usage()

    @property
    def tools(self) -> tuple[ToolSpec, ...]:
        return self.episode.observation.tools

    @property
    def done(self) -> bool:
        return self.episode.observation.done

    async def begin(self) -> Answer:
        return self._opening(await self.episode.begin())

    async def answer(
        self, reply: AssistantMessage, usage: Usage | None = None, fault: str = ""
    ) -> Answer:
        """`fault` tells the model what was wrong with a call that could not be read."""
        self.episode.require_open()
        self._spent += usage or Usage()
        if not reply.calls:
            return await self._remind(reply.text.strip(), fault or NO_CALL)
        messages: list[UserMessage | ToolResult] = []
        for number, call in enumerate(reply.calls):
            parts: tuple[Part, ...] = _NOT_RUN
            is_error = False
            if not (number and self.done):
                action = Action(name=call.name, arguments=call.arguments)
                seen = await self._step(action, "" if number else reply.text)
                if seen.new_shift and not seen.done:  # Its other calls go with the conversation.
                    return self._opening(seen)
                parts, is_error = self._shown(seen), seen.is_error
            messages.append(
                ToolResult(call_id=call.id, name=call.name, parts=parts, is_error=is_error)
            )
        if fault and not self.done:
            messages.append(UserMessage(parts=(Text(text=fault),)))
        return Answer(tuple(messages))

    async def _remind(self, said: str, fault: str) -> Answer:
        submit = next((tool for tool in self.tools if tool.name == "submit"), None)
        if self.tools and self._idle < REMINDERS and not self.done:
            self._idle += 1
            ending = ", or submit if you are done" if submit else ""
            return Answer(
                (UserMessage(parts=(Text(text=f"{fault} Call a tool to go on{ending}."),)),)
            )
        seen = await self._step(submit_with(said, self.tools), said)
        return self._opening(seen)._replace(afresh=seen.new_shift and not seen.done)

    async def _step(self, action: Action, said: str) -> Observation:
        move = Move(action=action, text=said, usage=self._spent)
        self._idle, self._spent = 0, Usage()
        return await self.episode.step(move)

    def _opening(self, seen: Observation) -> Answer:
        return Answer((UserMessage(parts=self._shown(seen)),), afresh=True)

    def _shown(self, seen: Observation) -> tuple[Part, ...]:
        return sendable_parts(seen if self._images else without_images(seen))


def without_images(seen: Observation) -> Observation:
    parts = tuple(part if isinstance(part, Text) else _NO_IMAGE for part in seen.parts)
    return seen.model_copy(update={"parts": parts})
