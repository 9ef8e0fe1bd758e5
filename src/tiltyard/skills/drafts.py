"""What a writer proposes, and the screen that keeps a task's own answer out of it."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from pydantic import JsonValue

from tiltyard.core.canary import canaries_in
from tiltyard.runs.episode import Episode
from tiltyard.sandbox.tools import clip

MOST_CHARACTERS = 600

_READ_CHARACTERS = 8000
_WORD = re.compile(r"[^\W_]+")
_FIGURE = re.compile(r"(?<![\w-])[\w-]*\d(?:[\w-]|[.,:/]\d)*")
_ADDRESS = re.compile(r"(?<![\w.+-])[\w.+-]+@[\w-]+(?:\.[\w-]+)+")
_NAME = re.compile(r"(?<=[a-z,:] )[A-Z][a-z]{2,}")
_NUMBERS = re.compile(r"\d+(?:(?:[^\w\n]|\b(?:and|plus|minus|times|over|x)\b)+\d+)+")
_RUN_LENGTHS = range(3, 9)


class Draft(NamedTuple):
    when: str
    advice: str
    episodes: tuple[Episode, ...]
    evidence: str = ""


class Screen:
    """Knows what is particular to a few tasks. It finds copies, and cannot see a paraphrase."""

    def __init__(self, episodes: Iterable[Episode]) -> None:
        by_task: dict[int, set[str]] = defaultdict(set)
        tools: set[str] = set()
        for episode in episodes:
            by_task[episode.task.seed].update(_particulars(episode))
            offered = {spec.name: spec for s in episode.trajectory for spec in s.observation.tools}
            tools.update(_phrase(spec.model_dump_json()) for spec in offered.values())
        counts = Counter(mark for marks in by_task.values() for mark in marks)
        self._own = {mark for mark, tasks in counts.items() if tasks <= max(1, len(by_task) // 4)}
        self._public = " ".join(tools)

    def fault(self, draft: Draft) -> str | None:
        text = f"{draft.when}\n{draft.advice}"
        if canaries_in(text):
            return "it holds a canary"
        if len(text) > MOST_CHARACTERS:
            return f"it is longer than {MOST_CHARACTERS} characters"
        words = _phrase(text).split()
        marks = [
            f" {' '.join(words[start:end])} "
            for start in range(len(words))
            for end in range(start + 1, len(words) + 1)
        ]
        for run in _runs(text):
            windows = (run[at : at + n] for n in _RUN_LENGTHS for at in range(len(run) - n + 1))
            marks += map(_unordered, windows)
        for mark in marks:
            if mark in self._own and mark not in self._public:
                return f"it repeats {mark.strip()!r}, which is particular to a task"
        return None


def _particulars(episode: Episode) -> Iterator[str]:
    texts = [step.observation.text for step in episode.trajectory]
    for step in episode.trajectory:
        for value in _values(step.move.action.arguments) if step.move else ():
            texts.append(value)
            # A plain word or a digit, such as "approve" or 2, is in too many sound lessons.
            if 1 < len(value) <= MOST_CHARACTERS and not (value.isalpha() and value.islower()):
                yield _phrase(value)
    for requirement in episode.grade.requirements if episode.grade else ():
        texts.append(requirement.evidence)
        yield from map(_phrase, _NAME.findall(requirement.evidence))
    for whole in texts:
        text = clip(whole, _READ_CHARACTERS)
        yield from (_phrase(figure) for figure in _FIGURE.findall(text) if len(figure) > 2)
        yield from map(_phrase, _ADDRESS.findall(text) if "@" in text else ())
        yield from (_unordered(run) for run in _runs(text) if len(run) in _RUN_LENGTHS)


def _values(value: JsonValue) -> Iterator[str]:
    if isinstance(value, dict | list):
        for item in value.values() if isinstance(value, dict) else value:
            yield from _values(item)
    elif value is not None and not isinstance(value, bool):
        yield str(value).strip()


def _phrase(text: str) -> str:
    """Without case, spacing, punctuation or a number's commas, which a copy may change."""
    plain = re.sub(r"(?<=\d),(?=\d{3}\b)", "", text.lower())
    return f" {' '.join(_WORD.findall(plain))} "


def _runs(text: str) -> Iterator[list[str]]:
    return (re.findall(r"\d+", run) for run in _NUMBERS.findall(text))


def _unordered(numbers: list[str]) -> str:
    return ", ".join(sorted(numbers))
