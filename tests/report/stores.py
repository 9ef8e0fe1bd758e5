"""Small stores for the pages to show."""

import io

import PIL.Image

from tiltyard import Budget, Grade, Requirement, Spec, Task, Usage
from tiltyard.runs.episode import Episode, Failure
from tiltyard.runs.store import Run

# Markup, a way out of an attribute and of a script, a formula, a terminal's escape, half a
# surrogate pair and a change of direction.
HOSTILE = (
    "=HYPERLINK(1)\"'></script></pre></svg><img src=//example.invalid/x onerror=window.ran=1>"
    '<script>window.ran=1</script><i data-part="models" id=planted>{{7*7}}\x1b[2J\u202e'
)


def png(size=(40, 20)):
    PIL.Image.new("RGB", size, "teal").save(data := io.BytesIO(), "PNG")
    return data.getvalue()


def add_run(store, agent="a", environment=None, **fields):
    spec = environment or Spec(name="sums")
    run = Run(source=spec.name, environment=spec, agent=agent, budget=Budget(), **fields)
    store.add_run(run)
    return run


def episode_of(run, seed=0, attempt=0, **fields):
    return Episode(
        id=f"{run.id}-{seed}-{attempt}",
        run=run.id,
        environment=run.environment,
        task=Task(seed=seed, briefing=run.briefing),
        attempt=attempt,
        agent=run.agent,
        budget=run.budget,
        **fields,
    )


def add_rewards(store, run, by_seed, unjudged=False):
    """For each seed, its attempts' rewards. None is an error."""
    for seed, rewards in enumerate(by_seed):
        for attempt, reward in enumerate(rewards):
            if reward is None:
                outcome = {"error": Failure(stage="agent", type="ModelError", message="HTTP 429")}
            else:
                right = Requirement(id="right", earned=reward, capability="planning-ahead")
                left_out = {"polite": 1} if unjudged else {}
                grade = Grade(reward=reward, requirements=(right,), unjudged=left_out)
                outcome = {"grade": grade, "ending": "submitted"}
            usage = Usage(input_tokens=1000, output_tokens=100)
            store.finish(episode_of(run, seed, attempt, steps=4, usage=usage, **outcome))
