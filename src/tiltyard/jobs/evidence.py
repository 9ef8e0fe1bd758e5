"""The one rule of evidence: whether a fact had reached the agent by the time it decided."""

import contextlib
import functools
import hashlib
import json
import re
import unicodedata
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any, Self

from pydantic import model_validator

from tiltyard.core.value import Config
from tiltyard.jobs.journal import Exchange

Mark = str | tuple[str, ...]

_SHORTEST_MARK = 4
_CITING_CHARACTERS = 100_000
_ESCAPES_AND_SIGNS = re.compile(r"\\[nrt]|[\W_]")
_LOOK_ALIKES = str.maketrans("oil", "011")  # which OCR and models misread


@dataclass
class Call:
    """One use of a job's tool, directly or from the shell. `arguments` are typed as declared."""

    tool: str
    time: datetime
    step: int
    number: int
    arguments: dict[str, Any] = field(default_factory=dict)
    said: str = field(default="", repr=False)
    result: str = field(default="", repr=False)
    failed: bool = False


class Ground(Config):
    """A deciding fact, and the ways to tell that it reached the agent. Any one is enough.

    A mark is a text, or a tuple of texts that must be together. Case, spacing and punctuation
    do not count. Choose marks that cannot be guessed, and that stand nowhere else.

    Attributes:
        what: Its name in the evidence.
        shown: Marks that state the fact. They count if the agent was shown them, or wrote them.
        cited: Marks that stand only beside the fact, like a serial number. They count if it
            wrote them.
        pages: The paths and page numbers of pictures that show it.
    """

    what: str
    shown: tuple[Mark, ...] = ()
    cited: tuple[Mark, ...] = ()
    pages: tuple[tuple[str, int], ...] = ()

    @model_validator(mode="after")
    def _marks_are_not_found_by_chance(self) -> Self:
        for mark in (*self.shown, *self.cited):
            if len("".join(_pieces(mark))) < _SHORTEST_MARK:
                raise ValueError(f"the mark {mark!r} is so short that it could occur by chance")
        return self

    def __or__(self, other: "Ground") -> "Ground":
        """Either of two routes to the same fact."""
        return Ground(
            what=self.what,
            shown=self.shown + other.shown,
            cited=self.cited + other.cited,
            pages=self.pages + other.pages,
        )


class Evidence:
    def __init__(
        self, exchanges: Sequence[Exchange], calls: Sequence[Call], files: Mapping[str, str]
    ) -> None:
        self._exchanges, self._calls, self._files = exchanges, calls, files
        self._folded = functools.cache(_fold)

    def route(self, ground: Ground, by: Call | None, cited_in: str) -> str | None:
        """How `ground` had reached the agent when it made the call, or else by the end."""
        given = [(path, page) for path, page in ground.pages if path in self._files]
        pages = {(self._files[path], page): f"{path}, page {page}" for path, page in given}
        for step, exchange in enumerate(self._exchanges[: by.step if by else None]):
            texts = (exchange.shown, *(picture.text for picture in exchange.pictures))
            if any(self._holds(text, ground.shown) for text in texts):
                return f"shown at step {step}"
            for picture in exchange.pictures:
                if place := pages.get((picture.file_digest or "", picture.page)):
                    return f"seen at step {step} in {place}"
        for where, text in self._written(by, cited_in):
            if self._holds(text, ground.shown + ground.cited):
                return f"cited {where}"
        return None

    def _written(self, by: Call | None, cited_in: str) -> Iterator[tuple[str, str]]:
        for step, exchange in enumerate(self._exchanges[: by.step + 1 if by else None]):
            yield f"at step {step}", exchange.said
        # A loop in the shell could write every possible mark, so only the latest text counts.
        room = _CITING_CHARACTERS
        for call in reversed(self._calls[: by.number + 1 if by else None]):
            if room > 0 and not call.failed:
                yield f"in {call.tool} at step {call.step}", call.said[:room]
                room -= len(call.said)
        yield "in the deliverable", cited_in[-_CITING_CHARACTERS:]

    def _holds(self, text: str, marks: Iterable[Mark]) -> bool:
        folded = self._folded(text)
        return any(all(piece in folded for piece in _pieces(mark)) for mark in marks)


def digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:24]


def words_of(arguments: object) -> str:
    """The values in a call's JSON, as plain text."""
    if isinstance(arguments, str):
        with contextlib.suppress(ValueError, RecursionError):
            arguments = json.loads(arguments)
    pending, found = [arguments], []
    while pending:
        value = pending.pop()
        if isinstance(value, dict | list):
            pending += reversed(value.values() if isinstance(value, dict) else value)
        else:
            found.append(str(value))
    return "\n".join(found).encode(errors="replace").decode()


@functools.lru_cache(maxsize=4096)
def _pieces(mark: Mark) -> tuple[str, ...]:
    return tuple(map(_fold, (mark,) if isinstance(mark, str) else mark))


def _fold(text: str) -> str:
    plain = unicodedata.normalize("NFKD", text).casefold()
    return _ESCAPES_AND_SIGNS.sub("", plain).translate(_LOOK_ALIKES)
