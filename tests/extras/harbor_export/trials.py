"""Exports tasks, and has Harbor's own command run them."""

import asyncio
import json
import os
import shutil
import subprocess
from pathlib import Path
from typing import NamedTuple

import tiltyard
from tests.interop.harbor_export.stage import exported

SEED = 3
QUIET = {"HARBOR_TELEMETRY": "0", "LITELLM_LOCAL_MODEL_COST_MAP": "True"}


class Case(NamedTuple):
    """`play` is oracle, nop, the name of one of the environment's attempts, or actions.

    Those last two are made in the agent's own shell, and must earn what they earn natively.
    """

    env: object
    play: object
    layers: tuple = ()
    packages: tuple = ()


class Scripted:
    def __init__(self, actions):
        self._actions = iter(actions)

    async def act(self, observation):
        return next(self._actions, tiltyard.Action(name="submit"))


def harbor(*arguments, variables):
    command = ["harbor", *map(str, arguments)]
    variables = os.environ | variables | QUIET
    return subprocess.run(command, env=variables, capture_output=True, text=True)


def prepare(cases, root, base_image):
    """For cases that share one export: each one's task, and the grade of its attempt here."""
    name, first = next(iter(cases.items()))
    layers = [root / f"{name}.yaml"] if first.layers else []
    for file in layers:
        file.write_text(json.dumps(first.layers))
    asyncio.run(exported(first.env, root / name, [SEED], layers, base_image=base_image))
    prepared = {}
    for each, case in cases.items():
        task = shutil.copytree(
            root / name, root / ("nop" if case.play == "nop" else "oracle") / each
        )
        is_harbors = case.play in ("oracle", "nop")
        prepared[each] = task, None if is_harbors else asyncio.run(_attempt(case, task, layers))
    return prepared


async def _attempt(case, task, layers):
    """Plays it here, and puts its actions in the place of the task's solution."""
    environment = tiltyard.make(case.env, layers=layers)
    if case.play == "reference":
        agent = environment.reference()
    elif isinstance(case.play, str):
        agent = next(each for each in environment.attempts() if each.name == case.play).make()
    else:
        agent = Scripted(case.play)
    episode = await tiltyard.rollout(environment, agent, SEED)
    shifts = [[]]
    for step in episode.trajectory[1:]:
        shifts[-1].append(step.move.action.model_dump())
        shifts += [[]] * step.observation.new_shift
    for solution in sorted(task.rglob("solution")):
        calls = [{"name": "briefing", "arguments": {}}, *(shifts.pop(0) if shifts else [])]
        (solution / "calls.json").write_text(json.dumps({"calls": calls}))
        shutil.copy(Path(__file__).with_name("own_shell.py"), solution / "replay.py")
    assert episode.grade, episode.error
    return episode.grade


def run(tasks, agent, variables):
    """Each trial's folder, by the name of its task's. Images are kept, for the build cache."""
    jobs = tasks.with_name("jobs")
    flags = ["--yes", "--quiet", "--no-delete", "-n", "6", "-o", jobs, "--job-name", agent]
    done = harbor("run", "-p", tasks, "-a", agent, *flags, variables=variables)
    assert done.returncode == 0, done.stdout + done.stderr
    results = {file.parent: result_in(file.parent) for file in jobs.glob(f"{agent}/*/result.json")}
    return {Path(result["config"]["task"]["path"]).name: at for at, result in results.items()}


def result_in(trial):
    return json.loads((trial / "result.json").read_text())
