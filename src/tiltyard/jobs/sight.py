"""Shows the agent pictures, and keeps account of what reached it in each step."""

from collections.abc import Awaitable
from typing import Annotated

from pydantic import Field

from tiltyard.core.interaction import Image, Observation, Text
from tiltyard.core.value import as_text
from tiltyard.jobs.evidence import digest
from tiltyard.jobs.journal import Exchange, Journal, Picture
from tiltyard.jobs.toolkit import pictures
from tiltyard.sandbox.config import MIB
from tiltyard.sandbox.protocol import Sandbox

_MOST_BYTES = 32 * MIB


class Sight:
    def __init__(self, sandbox: Sandbox, journal: Journal) -> None:
        self._sandbox, self._exchanges, self._given = sandbox, journal.exchanges, journal.given
        self._known: dict[str, Picture] = {}
        self._restored = len(self._exchanges)
        self._promised: dict[int, Awaitable[tuple[Picture, ...]]] = {}

    async def view(self, path: str, page: Annotated[int, Field(ge=1)] = 1) -> list[Text | Image]:
        """Look at a picture, or at a page of a PDF."""
        data = await self._sandbox.read_file(path, _MOST_BYTES)
        rendered = await pictures.render(self._sandbox, path, page)
        if (file := digest(data)) in self._given.values():
            key = digest(rendered.image.data)
            self._known[key] = Picture(digest=key, file_digest=file, page=page)
        return [Text(text=f"{path}, page {page} of {rendered.pages}."), rendered.image]

    def begin_step(self, said: str) -> int:
        self._exchanges.append(Exchange(said=said))
        return len(self._exchanges) - 1

    def saw_elsewhere(self, seen: Awaitable[tuple[Picture, ...]]) -> None:
        """It gets a step of its own now, which `settle` fills."""
        self._promised[self.begin_step("")] = seen

    async def settle(self) -> None:
        for step, seen in list(self._promised.items()):
            self._exchanges[step] = Exchange(pictures=await seen)
            del self._promised[step]

    async def record(self, observation: Observation) -> Observation:
        for image in _images(observation):
            if (key := digest(image.data)) in self._known:
                continue
            if key in self._given.values():
                self._known[key] = Picture(digest=key, file_digest=key)
            else:
                text = await pictures.text_in(self._sandbox, image)
                self._known[key] = Picture(digest=key, text=text)
        self.witness(observation)
        return observation

    def witness(self, shown: Observation) -> None:
        if len(self._exchanges) == self._restored:  # what a restore shows is no step's result
            return
        keys = [digest(image.data) for image in _images(shown)]
        self._exchanges[-1] = Exchange(
            said=self._exchanges[-1].said,
            shown=as_text(shown.text),
            pictures=tuple(self._known[key] for key in keys if key in self._known),
        )


def _images(observation: Observation) -> list[Image]:
    return [part for part in observation.parts if isinstance(part, Image)]
