"""The task for Inspect, run in its own virtual environment. Prints each sample's seconds."""

import itertools
import json
import sys
import time
from pathlib import Path

import inspect_ai
from inspect_ai.dataset import Sample
from inspect_ai.scorer import Score, mean, scorer
from inspect_ai.solver import solver
from inspect_ai.util import sandbox

began = []


@solver
def answer():
    async def solve(state, generate):
        began.append(time.perf_counter())
        await sandbox().exec(["sh", "-c", "echo done > answer"])
        return state

    return solve


@scorer(metrics=[mean()])
def answered():
    async def score(state, target):
        return Score(value=(await sandbox().exec(["grep", "-q", "done", "answer"])).success)

    return score


rounds, logs = int(sys.argv[1]), sys.argv[2]
task = inspect_ai.Task(
    dataset=[Sample(input="Run `echo done > answer`.") for _ in range(rounds + 1)],
    solver=answer(),
    scorer=answered(),
    sandbox=("docker", str(Path(__file__).with_name("inspect_compose.yaml"))),
)
(log,) = inspect_ai.eval(task, model=None, max_samples=1, log_dir=logs, display="none")
if log.status != "success" or log.results.scores[0].metrics["mean"].value != 1:
    sys.exit(f"The task was not solved: {log.error}")
print(json.dumps([later - earlier for earlier, later in itertools.pairwise(began)]))
