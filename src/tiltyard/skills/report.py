"""The protocol's results as Markdown, which also reads well in a terminal."""

from collections.abc import Iterable, Sequence

from tiltyard.core.seeds import spell_seeds
from tiltyard.runs.statistics import Interval
from tiltyard.skills.results import Results


def as_markdown(results: Results) -> str:
    plan = results.plan
    facts = [
        f"Agent: {results.agent}",
        f"Writer: {results.writer or 'code alone, with no model'}",
        f"Training seeds: {spell_seeds(plan.train_seeds)}, shared out among the repeats",
        f"Held-out seeds: {spell_seeds(plan.held_out_seeds)}, with no layers",
        f"Repeats: {plan.repeats}",
    ]
    arms = (
        [arm.name, *map(_shown, (arm.success, arm.reward, arm.steps)), arm.episodes, arm.errors]
        for arm in results.arms
    )
    differences = (
        [
            f"{one.second} - {one.first}",
            *(_shown(interval, "+") for interval in (one.success, one.reward, one.steps)),
            _verdict(one.reward),
        ]
        for one in results.differences
    )
    repeats = (
        [
            arm.name,
            ", ".join("-" if share is None else f"{share:.2f}" for share in arm.success_by_repeat),
            *(", ".join(map(str, counts)) for counts in (arm.lessons, arm.training_episodes)),
        ]
        for arm in results.arms
    )
    blocks = [
        f"# Skills on {results.environment}",
        _bullets(facts),
        _table(["Skills", "Success", "Reward", "Steps", "Episodes", "Errors"], arms),
        _table(["Paired difference", "Success", "Reward", "Steps", "Reward is"], differences),
        "Brackets hold 95% intervals over the held-out tasks, for the skills that were written.\n"
        "The repeats show how much other training tasks change the result.",
        _table(["By repeat", "Success", "Lessons", "Training episodes"], repeats),
        _bullets(results.notes),
    ]
    return "\n\n".join(filter(None, blocks)) + "\n"


def _shown(interval: Interval | None, sign: str = "") -> str:
    if interval is None:
        return "-"
    value, low, high = (f"{x:{sign}z.2f}" for x in (interval.value, interval.low, interval.high))
    return f"{value} [{low}, {high}]"


def _verdict(difference: Interval | None) -> str:
    if difference is None or difference.low <= 0 <= difference.high:
        return "not shown to differ"
    return "higher" if difference.low > 0 else "lower"


def _bullets(lines: Iterable[str]) -> str:
    return "\n".join(f"- {line}" for line in lines)


def _table(headings: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    cells = [list(map(str, row)) for row in (headings, *rows)]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    cells.insert(1, ["-" * width for width in widths])
    return "\n".join(f"| {' | '.join(map(str.ljust, row, widths))} |" for row in cells)
