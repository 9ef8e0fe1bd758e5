"""A project's progress: the grades of its checkpoints, and what was won and lost at each."""

import itertools
from collections.abc import Iterator
from typing import NamedTuple

from tiltyard.core.grade import Grade
from tiltyard.report.groups import Entrant, Terms
from tiltyard.report.reader import Reader
from tiltyard.runs.episode import Episode

MOST_COURSES = 8


class Stage(NamedTuple):
    """A graded checkpoint. `since` is the one before it, against which it is compared.

    `reached` are the milestones that are met in full for the first time.
    """

    checkpoint: int | None
    since: int | None
    steps: int
    seconds: float
    grade: Grade
    reached: list[str]
    gained: list[str]
    regressions: list[str]


class Course(NamedTuple):
    entrant: Entrant
    episode: Episode
    stages: list[Stage]


def courses(terms: Terms) -> list[Course]:
    """Each agent's latest episode, then the one before, until there are enough for a chart."""

    def latest(entrant: Entrant) -> list[tuple[Entrant, str]]:
        where, values = entrant.where
        query = f"SELECT id FROM figures WHERE {where} ORDER BY started_at DESC LIMIT ?"
        return [(entrant, id) for (id,) in entrant.store.select(query, *values, MOST_COURSES)]

    in_turn = itertools.chain(*itertools.zip_longest(*map(latest, terms.entrants)))
    found = []
    for entrant, id in itertools.islice(filter(None, in_turn), MOST_COURSES):
        episode = entrant.store.without_steps(id)
        found.append(Course(entrant, episode, list(stages(entrant.store, episode, tests=False))))
    return found


def stages(store: Reader, episode: Episode, tests: bool) -> Iterator[Stage]:
    """Without `tests`, no test's result is read, and nothing is `gained` or a regression."""
    met: set[str] = set()
    scores: dict[str, float] = {}
    since = None
    for number, steps, seconds, grade in _graded(store, episode, tests):
        reached = [r.id for r in grade.requirements if r.met and r.id not in met]
        met.update(reached)
        now = _scores(grade) if tests else {}
        gained = [test for test, score in now.items() if score == 1 > scores.get(test, 0)]
        lost = [test for test, score in scores.items() if now.get(test, 0) < score]
        brief = grade.model_copy(update={"details": None})
        yield Stage(number, since, steps, seconds, brief, reached, gained, lost)
        since, scores = number, now


def _graded(
    store: Reader, episode: Episode, tests: bool
) -> Iterator[tuple[int | None, int, float, Grade]]:
    taken = {number: (steps, seconds) for number, steps, seconds in store.checkpoints(episode.id)}
    number = None
    for number, grade in store.grades(episode.id, details=tests):
        if number in taken:
            yield number, *taken[number], grade
    if episode.grade:
        last = max(taken, default=None)
        yield None if last == number else last, episode.steps, episode.seconds, episode.grade


def _scores(grade: Grade) -> dict[str, float]:
    """Of each test, or of each requirement if the grade lists no tests."""
    tests = grade.details.get("tests") if isinstance(grade.details, dict) else None
    if not isinstance(tests, dict):
        return {r.id: r.earned / r.weight for r in grade.requirements}
    scores = {path: test.get("score") for path, test in tests.items() if isinstance(test, dict)}
    return {path: score for path, score in scores.items() if isinstance(score, int | float)}
