"""The progress and the learning curve of `tiltyard train`."""

import statistics

from rich.progress import Progress

from tiltyard.cli.output import Output, note
from tiltyard.runs.statistics import Interval
from tiltyard.train.plan import Onlooker
from tiltyard.train.records import Evaluation, Point, Training
from tiltyard.train.settings import TrainSettings

_BLOCKS = "▁▂▃▄▅▆▇█"
_WIDTH = 60


class TrainDisplay(Onlooker):
    """One bar; off a terminal, a line for each step."""

    def __init__(self, bars: Progress, settings: TrainSettings) -> None:
        self._bars, self._settings = bars, settings
        self._bar = bars.add_task("training", total=settings.warm_start + settings.steps, status="")

    def tell(self, line: str) -> None:
        note(line)

    def warmed(self, step: int, loss: float) -> None:
        self._show(step, f"warm start {step}/{self._settings.warm_start}: loss {loss:.3f}")

    def stepped(self, point: Point) -> None:
        status = f"step {point.step}/{self._settings.steps}: reward {point.reward:.3f}"
        status += f", {point.left_out} left out" * bool(point.left_out)
        self._show(self._settings.warm_start + point.step, f"{status}, {point.seconds:.0f} s")

    def evaluating(self, when: str) -> None:
        self._bars.update(self._bar, status=f"evaluating {when}")

    def evaluated(self, evaluation: Evaluation) -> None:
        note(f"Held out, {evaluation.when}: {_spell(evaluation.reward, 3)}")

    def _show(self, done: int, status: str) -> None:
        self._bars.update(self._bar, completed=done, status=status)
        if self._bars.disable:
            note(status)


def show_training(output: Output, record: Training) -> None:
    if rewards := [point.reward for point in record.curve]:
        size = -(-len(rewards) // _WIDTH)
        means = [statistics.fmean(rewards[at : at + size]) for at in range(0, len(rewards), size)]
        curve = "".join(_BLOCKS[min(int(mean * len(_BLOCKS)), len(_BLOCKS) - 1)] for mean in means)
        output.text(f"Reward in training, from 0 to 1, over {len(rewards)} steps: {curve}\n")
    output.table(
        ("held out", "reward (95% interval)", "steps", "tasks", "errors"),
        (
            (e.when, _spell(e.reward, 3), _spell(e.steps, 1), e.reward.n, e.errors)
            for e in record.evaluations
        ),
    )


def _spell(interval: Interval | None, digits: int) -> str:
    if interval is None:
        return "-"
    return f"{interval.value:.{digits}f} ({interval.low:.{digits}f} to {interval.high:.{digits}f})"
