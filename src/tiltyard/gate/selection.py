"""Which of a store's runs the gate looks at."""

from collections.abc import Collection, Sequence

from tiltyard.core.errors import NotFoundError, UsageError, suggest
from tiltyard.gate.terms import Terms
from tiltyard.runs.store import Run, Store

PLAIN = "plain"


def condition_of(run: Run) -> str:
    if not run.layers:
        return PLAIN
    return run.condition if run.condition not in ("", PLAIN) else f"{PLAIN}+layers"


def named_runs(store: Store, ids: Sequence[str]) -> list[Run]:
    """Oldest first. With no ids, all of them."""
    runs = store.runs()
    known = [run.id for run in runs]
    for id in ids:
        if id not in known:
            raise NotFoundError(f"{store.folder} has no run {id!r}. {suggest(id, known)}")
    if not runs:
        raise NotFoundError(f"{store.folder} has no runs.")
    return [run for run in runs if not ids or run.id in ids]


def by_condition(runs: Sequence[Run], environments: Collection[str]) -> dict[str, list[Run]]:
    """The runs of the latest agent on the latest cases, oldest first.

    An older agent's run must not stand in for a condition that this agent has yet to play.
    """
    fitting = [run for run in runs if not environments or run.environment.name in environments]
    if not fitting:
        raise UsageError(
            f"The baseline is for {', '.join(sorted(environments))}, and the runs are of "
            f"{', '.join(sorted({run.environment.name for run in runs}))}. "
            "Each environment needs a baseline file of its own."
        )
    found: dict[str, list[Run]] = {}
    for run in fitting:
        if _subject(run) == _subject(fitting[-1]):
            found.setdefault(condition_of(run), []).append(run)
    return {
        name: [run for run in like if _setting(run) == _setting(like[-1])]
        for name, like in found.items()
    }


def _subject(run: Run) -> object:
    settings = {key: value for key, value in run.agent_settings.items() if key != "base_url"}
    return run.environment.name, run.environment.version, run.agent, settings


def _setting(run: Run) -> object:
    return Terms.of(run, None), run.budget
