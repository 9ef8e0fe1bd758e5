"""Finds the lessons that bear on a text."""

from tiltyard.jobs.matching.runtime import Floats
from tiltyard.skills.embedding import open_embedder
from tiltyard.skills.file import Lesson, Skills

# The local model reads 80 tokens at a time, so a long request is compared piece by piece.
_PIECE_WORDS = 40
_MOST_PIECES = 48


class Library:
    def __init__(self, skills: Skills) -> None:
        self._lessons, self._settings = skills.lessons, skills.retrieval
        self._embed = open_embedder(skills.retrieval.embedder)
        self._vectors: Floats | None = None

    async def relevant(self, text: str) -> list[Lesson]:
        """The nearest first. If there is nothing to choose, no model is loaded."""
        top, least = self._settings.top, self._settings.least_similarity
        if not self._lessons or (len(self._lessons) <= top and least is None):
            return list(self._lessons)
        ranked = await self._ranked(text)
        return [lesson for cosine, lesson in ranked if least is None or cosine >= least][:top]

    async def _ranked(self, text: str) -> list[tuple[float, Lesson]]:
        if self._vectors is None:
            self._vectors = await self._embed([_pieces(one.text)[0] for one in self._lessons])
        cosines = (self._vectors @ (await self._embed(_pieces(text))).T).max(axis=1)
        return sorted(zip(cosines.tolist(), self._lessons, strict=True), key=lambda pair: -pair[0])


def _pieces(text: str) -> list[str]:
    words = [word[:100] for word in text.split()] or ["(nothing)"]
    starts = range(0, len(words), _PIECE_WORDS)
    spread = starts[:: -(-len(starts) // _MOST_PIECES)]
    return [" ".join(words[start : start + _PIECE_WORDS]) for start in spread]
