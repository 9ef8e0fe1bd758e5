"""The progress and the summary of `tiltyard run`."""

from rich.progress import Progress, TaskID

from tiltyard.cli.episodes import headline
from tiltyard.cli.output import Output, note
from tiltyard.runs.episode import Episode, Step
from tiltyard.runs.runner import Watcher
from tiltyard.runs.summary import Summary


class RunDisplay(Watcher):
    """One bar for the run and one for each episode under way; off a terminal, a line each."""

    def __init__(self, bars: Progress, name: str, total: int) -> None:
        self._bars, self._total = bars, total
        self._overall = bars.add_task(name, total=total, status=f"0/{total}")
        self._playing: dict[str, TaskID] = {}
        self._done = self._errors = 0
        self._rewards = 0.0

    def stepped(self, id: str, step: Step) -> None:
        if id not in self._playing:
            self._playing[id] = self._bars.add_task(f"  {id}", total=None, status="")
        status = "grading" if step.observation.done else f"step {step.number}"
        self._bars.update(self._playing[id], status=status)

    def finished(self, episode: Episode) -> None:
        if episode.id in self._playing:
            self._bars.remove_task(self._playing.pop(episode.id))
        self._done += 1
        self._errors += episode.error is not None
        self._rewards += episode.reward or 0
        status = f"{self._done}/{self._total}, {self._errors} errors"
        if graded := self._done - self._errors:
            status += f", mean {self._rewards / graded:.3f}"
        self._bars.update(self._overall, advance=1, status=status)
        if episode.error or self._bars.disable:
            note(f"[{self._done}/{self._total}] {headline(episode)}")


def show_summary(output: Output, summary: Summary) -> None:
    def figure(value: float | None, digits: int) -> str:
        return "-" if value is None else f"{value:.{digits}f}"

    cells = {
        "episodes": summary.episodes,
        "mean": figure(summary.mean, 3),
        "median": figure(summary.median, 3),
        "full solves": f"{summary.full_solves} of {summary.graded}",
        "mean steps": figure(summary.mean_steps, 1),
        "out of budget": summary.out_of_budget,
        "tokens": f"{summary.usage.tokens:,}",
        "errors": summary.errors,
    }
    output.table(list(cells), [list(cells.values())])
