"""Match with two local models, which are downloaded once."""

import asyncio
import functools
import threading
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from tiltyard.core.errors import InfrastructureError
from tiltyard.jobs.matching.fact import F
from tiltyard.jobs.matching.files import EMBEDDER, READER
from tiltyard.jobs.matching.requests import shorten

if TYPE_CHECKING:
    from tiltyard.jobs.matching.scoring import Scorer

_LOADING = threading.Lock()


@dataclass(frozen=True)
class _Fact:
    """A fact's words alone, as a key for the cache."""

    line: str
    about: str
    asks: tuple[str, ...]
    id: str = ""


def prepare(report: Callable[[str], None]) -> None:
    """Download the models, unless they are already here."""
    for model in (EMBEDDER, READER):
        for name in (model.weights, "tokenizer.json"):
            model.file(name, report)


async def match(message: str, facts: Sequence[F], name: str = "") -> list[F]:
    """The facts that `message`, sent to `name`, asks for, in their given order."""
    if not facts or not message.strip():
        return []
    words = tuple(_Fact(fact.line, fact.about, tuple(fact.asks)) for fact in facts)
    return [facts[i] for i in await asyncio.to_thread(_match, shorten(message), words, name)]


@functools.lru_cache(2048)
def _match(message: str, facts: tuple[_Fact, ...], name: str) -> tuple[int, ...]:
    with _LOADING:
        scorer = _scorer()
    return tuple(scorer.match(message, facts, name))


@functools.cache
def _scorer() -> "Scorer":
    from tiltyard.jobs.matching.embedder import Embedder
    from tiltyard.jobs.matching.reader import Reader
    from tiltyard.jobs.matching.scoring import Scorer

    prepare(lambda _: None)
    try:
        return Scorer(Embedder(), Reader())
    except Exception as error:  # the libraries raise no common type for a damaged file
        folders = " and ".join(str(m.file("tokenizer.json").parent) for m in (EMBEDDER, READER))
        raise InfrastructureError(
            f"Could not load the matcher's models: {error}\n"
            f"If a file is damaged, delete it from {folders}, and fetch it again."
        ) from error
