"""A dialogue that is text on both sides, for frameworks that know no tools."""

from typing import NamedTuple

from tiltyard.core.interaction import Image, ToolSpec
from tiltyard.interop.dialogue import Answer, Dialogue
from tiltyard.interop.hosted import HostedEpisode
from tiltyard.interop.text_calls import describe_tools, read_reply, write_answer


class Said(NamedTuple):
    """`system` is given where a conversation begins: at the start, and in each new shift."""

    text: str
    system: str | None
    images: tuple[Image, ...]


class TextDialogue:
    def __init__(self, episode: HostedEpisode, images: bool) -> None:
        self.episode, self._dialogue = episode, Dialogue(episode, images)
        self._described: tuple[ToolSpec, ...] = ()

    async def begin(self) -> Said:
        return self._say(await self._dialogue.begin())

    async def answer(self, text: str) -> Said:
        reply, fault = read_reply(text)
        return self._say(await self._dialogue.answer(reply, fault=fault))

    def _say(self, answer: Answer) -> Said:
        dialogue, text, system = self._dialogue, write_answer(answer), None
        if answer.afresh:
            system = f"{dialogue.system_prompt}\n\n{describe_tools(dialogue.tools)}".lstrip()
        elif dialogue.tools != self._described and not dialogue.done:
            text += f"\n\n[The tools have changed.] {describe_tools(dialogue.tools)}"
        self._described = dialogue.tools
        parts = (part for message in answer.messages for part in message.parts)
        return Said(text, system, tuple(part for part in parts if isinstance(part, Image)))
