"""A store's runs beside a baseline: checks them, accepts them, or measures their noise."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from tiltyard.core.errors import TiltyardError, UsageError, suggest
from tiltyard.gate.baseline import Baseline, Condition, in_order
from tiltyard.gate.check import check
from tiltyard.gate.findings import Finding, Report
from tiltyard.gate.limits import Limits
from tiltyard.gate.noise import Suggestion, suggest_limits
from tiltyard.gate.results import Results
from tiltyard.gate.selection import by_condition, named_runs
from tiltyard.runs.store import Run, Store


@dataclass(frozen=True)
class Choices:
    """The runs and conditions to keep to, if any, and limits that override the baseline's."""

    runs: Sequence[str] = ()
    conditions: Sequence[str] = ()
    limits: Mapping[str, object] = field(default_factory=dict)


class Gatekeeper:
    def __init__(self, store: Store, baseline: Baseline | None, choices: Choices) -> None:
        self._store, self._choices = store, choices
        self._accepted = baseline.conditions if baseline else {}
        runs = named_runs(store, choices.runs)
        self._runs = by_condition(runs, baseline.environments if baseline else ())
        used = [run for like in self._runs.values() for run in like]
        self._latest = max(used, key=runs.index)
        if unused := set(choices.runs) - {run.id for run in used}:
            raise UsageError(
                f"The run {min(unused)} has another agent, environment or setting than "
                f"{self._latest.id}. Gate them one at a time."
            )
        known = {*self._accepted, *self._runs}
        for name in choices.conditions:
            if name not in known:
                raise UsageError(f"There is no condition {name!r}. {suggest(name, known)}")
        self._names = in_order(set(choices.conditions) or known)

    def check(self) -> Report:
        return Report(
            environment=self._latest.environment.name,
            conditions=[self._check(name) for name in self._names],
            skipped=in_order(self._accepted.keys() - self._names),
        )

    def suggest(self, for_update: bool) -> list[Suggestion]:
        return [
            suggest_limits(
                name,
                [self._results(run) for run in self._runs[name]],
                None if for_update else self._accepted.get(name),
                self._limits(name).pass_at,
            )
            for name in self.played()
        ]

    def accept(self, suggestions: Sequence[Suggestion] = ()) -> Baseline:
        """The baseline with the latest results. Conditions that were not played stay in it."""
        conditions = dict(self._accepted)
        suggested = {s.condition: s.model_dump(include={*Limits.model_fields}) for s in suggestions}
        for name in self.played():
            limits = self._limits(name, suggested.get(name))
            results = self._results(self._runs[name][-1])
            if doubts := results.doubts(limits.max_errors):
                raise TiltyardError(f"The run {results.run.id} cannot be a baseline. {doubts[0]}")
            before = conditions[name].cases.keys() if name in conditions else set[str]()
            if not results.whole and (unplayed := before - results.cases.keys()):
                raise TiltyardError(
                    f"The run {results.run.id} did not play {len(unplayed)} of the baseline's "
                    "cases. Play them too or, to drop them, delete the baseline first."
                )
            conditions[name] = Condition.of(results, limits)
        return Baseline(conditions=conditions)

    def played(self) -> list[str]:
        """The chosen conditions that have a run."""
        for name in self._choices.conditions:
            if name not in self._runs:
                raise UsageError(self._unplayed(name))
        return [name for name in self._names if name in self._runs]

    def _check(self, name: str) -> Finding:
        if name not in self._runs:
            return Finding(condition=name, doubts=[self._unplayed(name)])
        run = self._runs[name][-1]
        if (accepted := self._accepted.get(name)) is None:
            doubt = "It has no baseline. Add it with --update, or choose others with --condition."
            return Finding(condition=name, run=run.id, agent=run.agent, doubts=[doubt])
        results = self._results(run)
        was, now = accepted.terms, results.terms
        if difference := was.grading_difference(now) or was.condition_difference(now):
            raise UsageError(
                f"The run {run.id} cannot be compared with the baseline for {name}: {difference}. "
                "Run it as before, or renew the baseline with --update."
            )
        return check(name, accepted, results, self._limits(name))

    def _unplayed(self, name: str) -> str:
        return (
            f"{self._latest.agent} has no run under {name} on the latest cases. "
            "Run it, or choose other conditions with --condition."
        )

    def _limits(self, name: str, suggested: Mapping[str, object] | None = None) -> Limits:
        stored = self._accepted[name].limits if name in self._accepted else Limits()
        given = {**stored.model_dump(), **(suggested or {}), **self._choices.limits}
        return Limits.parse(given, "Wrong flag")

    def _results(self, run: Run) -> Results:
        return Results.of(run, self._store.episodes(run.id))
