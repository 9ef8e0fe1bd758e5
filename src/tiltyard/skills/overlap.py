"""Refuses held-out tasks that are not held out."""

import hashlib
import json
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from pydantic import JsonValue

from tiltyard.core.environment import EnvironmentFactory, task_of
from tiltyard.core.errors import UsageError
from tiltyard.core.interaction import Task
from tiltyard.core.seeds import spell_seeds
from tiltyard.core.snapshot import Snapshot


class _Instance(NamedTuple):
    """Digests of what the agent is given, and of that with the state behind it."""

    visible: str
    whole: str


async def check_apart(
    make: EnvironmentFactory, briefing: str, training: Sequence[int], held_out: Sequence[int]
) -> None:
    """No held-out task may be a training task, or another held-out one, which would count twice."""
    sample = make()
    name, seeds = sample.spec.name, [*dict.fromkeys(training), *held_out]
    try:
        if shared := sorted(set(training) & set(held_out)):
            raise UsageError(
                f"The seeds {spell_seeds(shared)} are both training and held-out seeds. "
                "Choose others."
            )
        ids = {seed: task_of(sample, seed).id for seed in seeds}
    finally:
        await sample.close()
    if pair := _twins(ids, held_out):
        raise UsageError(f"{pair[1]} are one task of {name}, {pair[0]!r}. Choose other seeds.")
    if sample.spec.kind == "driver" and all(ids.values()):
        return  # Published ids say which tasks differ, and each start may cost an image or a site.
    if sample.spec.kind == "project":  # told by two seeds, before hundreds of sandboxes start
        first, last = [await _instance(make, seed, briefing) for seed in (seeds[0], seeds[-1])]
        if first.visible == last.visible:
            raise UsageError(
                f"{name} gives the same instance for every seed, as a project does, so no task "
                "can be held out. `tiltyard skills distil` still works on its runs."
            )
    instances = {seed: await _instance(make, seed, briefing) for seed in seeds}
    marks = {seed: instance.visible for seed, instance in instances.items()}
    if 2 * len(set(marks.values())) <= len(marks):
        # Most tasks look alike, as in a guessing game, so only what is hidden tells them apart.
        marks = {seed: ids[seed] or instance.whole for seed, instance in instances.items()}
    if pair := _twins(marks, held_out):
        raise UsageError(
            f"{pair[1]} give the same instance of {name}. Choose other seeds or, if the tasks do "
            "differ, name them with task_id(seed)."
        )


def _twins(marks: Mapping[int, str | None], held_out: Sequence[int]) -> tuple[str, str] | None:
    """A mark that a held-out seed shares with an earlier one, and the two seeds in words."""
    first: dict[str, int] = {}
    held = set(held_out)
    for seed, mark in marks.items():
        if mark is not None and (other := first.setdefault(mark, seed)) != seed and seed in held:
            role = "held-out" if other in held else "training"
            return mark, f"The {role} seed {other} and the held-out seed {seed}"
    return None


async def _instance(make: EnvironmentFactory, seed: int, briefing: str) -> _Instance:
    environment = make()
    try:
        first = await environment.reset(task_of(environment, Task(seed=seed, briefing=briefing)))
        can_tell = environment.spec.restore != "none"
        snapshot = await environment.snapshot() if can_tell else Snapshot()
    finally:
        await environment.close()
    digest = hashlib.sha256(first.model_dump_json().encode())
    for file in sorted(snapshot.files, key=lambda file: file.path):
        digest.update(file.path + b"\0" + hashlib.sha256(file.data).digest())
    visible = digest.hexdigest()
    digest.update(json.dumps(_unseeded(snapshot.state), sort_keys=True).encode())
    return _Instance(visible, digest.hexdigest())


def _unseeded(state: JsonValue) -> JsonValue:
    """A state that merely remembers its seed is no other instance."""
    if isinstance(state, dict):
        return {key: _unseeded(value) for key, value in state.items() if key != "seed"}
    return state
