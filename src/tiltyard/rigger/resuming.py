"""What must stay the same for a rig to go on."""

from collections.abc import Sequence

from pydantic import JsonValue

from tiltyard.core.errors import UsageError
from tiltyard.core.seeds import spell_seeds
from tiltyard.rigger.arena import Policy, Source
from tiltyard.rigger.folder import RigFolder
from tiltyard.rigger.records import Rig, Round
from tiltyard.rigger.settings import RigSettings
from tiltyard.runs.runner import lasting

_OF_A_ROUND = {
    "band",
    "error_rate",
    "rollouts",
    "probe_rollouts",
    "weaknesses",
    "designs",
    "most_trials",
    "rule_seconds",
    "budget",
}


def terms_of(
    source: Source, settings: RigSettings, seeds: Sequence[int], held_out: Sequence[int]
) -> dict[str, JsonValue]:
    run = source.run("", {}, settings.budget, settings.briefing)
    return {
        "environment": run.environment.name,
        "environment version": run.environment.version,
        "briefing": run.briefing,
        **run.environment_settings,
        "layers": [layer.digest for layer in source.layers],
        "seeds": spell_seeds(seeds),
        "held-out seeds": spell_seeds(held_out),
    }


def open_record(files: RigFolder, terms: dict[str, JsonValue], resume: bool) -> Rig:
    if (record := files.read()) is None:
        for file in (files.curriculum, files.account):
            if file.exists():
                raise UsageError(f"{file} is not of a rig, and would be lost. Name another --out.")
        return Rig(terms=terms)
    if not resume:
        raise UsageError(f"{files.path} holds a rig. Add --resume, or name another --out.")
    for key in {**record.terms, **terms}:
        if record.terms.get(key) != terms.get(key):
            raise UsageError(
                f"Cannot resume the rig in {files.path}: its {key} was {record.terms.get(key)!r}, "
                f"not {terms.get(key)!r}."
            )
    return record


def check_the_same(unfinished: Round, again: Round) -> None:
    """Under other settings the round would take another course, and lose what it has kept."""
    had, asked = (
        {"agent": r.agent, "designer": r.designer, **r.settings} for r in (unfinished, again)
    )
    for key in {**had, **asked} if any(a.verdict.kept for a in unfinished.attempts) else ():
        if had.get(key) != asked.get(key):
            raise UsageError(
                f"Round {unfinished.number} is unfinished, and its {key} was {had.get(key)!r}, "
                f"not {asked.get(key)!r}. Finish it as it began."
            )


def progress(record: Rig) -> tuple[int, int]:
    unfinished = (each for each in record.rounds if not each.finished)
    kept = sum(attempt.verdict.kept for each in unfinished for attempt in each.attempts)
    return sum(each.finished for each in record.rounds), kept


def new_round(number: int, policy: Policy, designer: str, settings: RigSettings) -> Round:
    fixed = settings.model_dump(mode="json", include=_OF_A_ROUND) | lasting(policy.agent.settings)
    return Round(number=number, agent=policy.name, designer=designer, settings=fixed)
