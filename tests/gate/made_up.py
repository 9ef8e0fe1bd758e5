"""Runs with chosen outcomes, made without playing them."""

from tiltyard.core.environment import Spec
from tiltyard.core.grade import Grade, Requirement
from tiltyard.core.interaction import Task
from tiltyard.core.trace import Trace
from tiltyard.gate.baseline import Condition
from tiltyard.gate.check import check
from tiltyard.gate.limits import Limits
from tiltyard.gate.results import Results
from tiltyard.runs.episode import Budget, Episode, Failure
from tiltyard.runs.store import Run

_FAULT = Trace(layer="rule", kind="fault")


def results(outcomes, steps=2, tasks=None, digests=(), evidence="", unjudged=(), **run_fields):
    """`outcomes` maps each case's id to its attempts: rewards, or words for what went wrong."""
    spec = Spec(name="ours", tasks=tasks or len(outcomes))
    fields = {"source": "ours", "environment": spec, "agent": "one", "budget": Budget()}
    run = Run(**fields | run_fields)
    episodes = []
    for seed, (id, attempts) in enumerate(outcomes.items()):
        for outcome in attempts:
            earned = 0 if isinstance(outcome, str) else outcome
            grade = Grade(
                reward=earned,
                requirements=[Requirement(id="right", earned=earned, evidence=evidence)],
                details={"task_digest": dict(digests).get(id, "first")},
                unjudged=dict(unjudged),
            )
            odd = {
                "error": {"grade": None, "error": Failure(stage="grade", type="", message="broke")},
                "unfinished": {"grade": None},
                "fault": {"faults": (_FAULT,)},
                "canary": {"canaries": ("found",)},
            }
            episode = Episode(
                id=f"e{seed}",
                environment=run.environment,
                task=Task(seed=seed, id=id),
                agent=run.agent,
                budget=run.budget,
                steps=steps() if callable(steps) else steps,
                grade=grade,
            )
            episodes.append(episode.model_copy(update=odd.get(outcome, {})))
    return Results.of(run, episodes)


def passing(count=20, **others):
    return {f"c{number}": [1] for number in range(count)} | others


def finding(before, after, **limits):
    return check("plain", Condition.of(before, Limits()), after, Limits(**limits))
