"""Where a chart's marks go. The templates draw them as SVG, so every label is escaped as text."""

import math
from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

from tiltyard.report import wording
from tiltyard.report.groups import Entrant
from tiltyard.report.projects import Course

if TYPE_CHECKING:
    from tiltyard.train.records import Point, Training

MOST_DOTS = 300

_BINS = 50
_DAY = 86400
_TIMES = {1: "1 s", 10: "10 s", 60: "1 min", 600: "10 min", 3600: "1 h", 6 * 3600: "6 h"}
_DAYS = (1, 3, 10, 30, 100, 1000)
_MOST_POINTS = 400


class Dot(NamedTuple):
    """`x` and `y` run from 0 to 1. A dot with no `episode` stands for many.

    `pile` is how many lie at about its reward.
    """

    x: float
    y: float
    radius: float
    tip: str
    episode: str | None = None
    pile: int = 1


class Mark(NamedTuple):
    """A `crowded` label would cover another, so it is only in the tip."""

    x: float
    y: float
    tip: str
    label: str = ""
    low: float | None = None
    high: float | None = None
    crowded: bool = False


class Line(NamedTuple):
    """A `stepped` line holds each value until the next."""

    name: str
    marks: list[Mark]
    stepped: bool = False
    href: str = ""


class Chart(NamedTuple):
    title: str
    lines: list[Line]
    across: list[tuple[float, str]]
    up: list[tuple[float, str]]
    caption: str


def dots(entrant: Entrant) -> list[Dot]:
    """One for each attempt, or for each fiftieth of the scale if there are too many."""
    if entrant.tally.graded > MOST_DOTS:
        counts: Counter[float] = Counter()
        for reward, count in entrant.tally.rewards.items():
            counts[int(reward * _BINS) / _BINS] += count  # Full solves are alone in the last.
        most = max(counts.values())
        return [
            Dot(x, 0.5, 2 + 12 * math.sqrt(count / most), _spell_bin(x, count))
            for x, count in sorted(counts.items())
        ]
    where, values = entrant.where
    query = f"SELECT id, seed, attempt, reward FROM figures WHERE {where} AND reward NOT NULL"
    near: dict[int, list[Dot]] = defaultdict(list)
    for id, seed, attempt, reward in entrant.store.select(f"{query} ORDER BY reward", *values):
        tip = f"Reward {wording.reward(reward)}\nSeed {seed}, attempt {attempt}"
        near[int(reward * _BINS)].append(Dot(reward, 0.5, 5.5 if reward == 1 else 3.5, tip, id))
    return [
        dot._replace(
            y=0.5 + (place - (len(pile) - 1) / 2) * min(0.3, 1 / max(1, len(pile) - 1)),
            pile=len(pile),
        )
        for pile in near.values()
        for place, dot in enumerate(pile)
    ]


def progress(courses: Sequence[Course]) -> Chart:
    """From a minute, or from a second if an episode was over by then."""
    ends = [course.stages[-1].seconds for course in courses if course.stages]
    low = 1 if min(ends, default=60) < 60 else 60
    days = next((n for n in _DAYS[1:] if n * _DAY >= max(ends, default=0)), _DAYS[-1])

    def place(seconds: float) -> float:
        return min(1, math.log(max(seconds, low) / low) / math.log(days * _DAY / low))

    lines: list[Line] = []
    labelled: list[Mark] = []
    for entrant, episode, stages in courses:
        name = wording.agent(entrant.label)
        if sum(course.entrant is entrant for course in courses) > 1:
            name += f" · {episode.id}"
        marks = []
        for stage in stages:
            shares = (f"{r.id} {r.earned / r.weight:.0%}" for r in stage.grade.requirements[:12])
            when = f"{wording.duration(stage.seconds)}, step {stage.steps:,}"
            tip = "\n".join([name, f"{when}: reward {wording.reward(stage.grade.reward)}", *shares])
            label = ", ".join(stage.reached)
            tip += f"\nReached: {label}" * bool(label)
            mark = Mark(place(stage.seconds), stage.grade.reward, tip, label)
            crowded = any(abs(m.x - mark.x) < 0.08 and abs(m.y - mark.y) < 0.06 for m in labelled)
            labelled += [mark] if label and not crowded else []
            marks.append(mark._replace(crowded=crowded))
        lines.append(Line(name, marks, True, wording.to("episode", entrant.store.key, episode.id)))
    ticks = {**_TIMES, **{n * _DAY: wording.count(n, "day") for n in _DAYS if n <= days}}
    across = [(place(seconds), text) for seconds, text in ticks.items() if seconds >= low]
    return Chart("Reward", lines, across, _ticks(1), "The agent's time, on a log scale")


def training(record: "Training") -> list[Chart]:
    steps = [point.step for point in record.curve] + [each.step for each in record.evaluations]
    last = _round_up(max([4, *steps]))
    curve: Sequence[Point] = record.curve[:: math.ceil(len(record.curve) / _MOST_POINTS) or 1]
    lengths = [p.mean_steps for p in curve] + [e.steps.value for e in record.evaluations if e.steps]
    longest = _round_up(max([4, *lengths]))

    def rollouts(field: str, top: float) -> Line:
        marks = [Mark(p.step / last, getattr(p, field) / top, _spell_point(p)) for p in curve]
        return Line("Training rollouts", marks)

    def held_out(field: str, top: float) -> Line:
        marks = []
        for each in record.evaluations:
            if found := getattr(each, field):
                tip = f"Held out, {each.when}\n{found.value:.2f} ({wording.span(found)})"
                low, high = (min(1, max(0, end / top)) for end in (found.low, found.high))
                marks.append(Mark(each.step / last, found.value / top, tip, "", low, high))
        return Line("Held-out tasks, with 95% intervals", marks)

    return [
        Chart(title, [rollouts(own, top), held_out(other, top)], _ticks(last), _ticks(top), "Step")
        for title, own, other, top in (
            ("Reward", "reward", "reward", 1),
            ("Steps in an episode", "mean_steps", "steps", longest),
        )
    ]


def _spell_bin(reward: float, count: int) -> str:
    if reward == 1:
        return wording.count(count, "full solve")
    return f"{wording.count(count, 'attempt')} from {reward:.2f} to under {reward + 1 / _BINS:.2f}"


def _spell_point(point: "Point") -> str:
    return (
        f"Step {point.step}: reward {wording.reward(point.reward)}\n"
        f"{point.episodes} episodes of {point.mean_steps:.1f} steps, {point.left_out} left out\n"
        f"{point.flat_groups:.0%} of groups had equal rewards"
    )


def _round_up(value: float) -> float:
    """To a number whose quarters are round."""
    unit: int = 10 ** max(0, math.floor(math.log10(value / 4)))
    return 4 * unit * math.ceil(value / 4 / unit)


def _ticks(top: float) -> list[tuple[float, str]]:
    return [(quarter / 4, f"{top * quarter / 4:g}") for quarter in range(5)]
