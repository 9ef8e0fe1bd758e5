"""The layers that start an episode where a stored one stood."""

from pathlib import Path

from tiltyard.core.errors import UsageError
from tiltyard.layers.layer import Layer, as_layer
from tiltyard.layers.setup import Setup
from tiltyard.runs.store import Store


def restart_at(folder: Path, id: str, step: int, show: bool = True) -> list[Layer]:
    """The episode's own layers, and a Setup for its first `step` steps. -3 leaves the last three.

    A project starts from its latest checkpoint before then, since its commands may take days.
    Anything else is replayed whole, so that the agent is shown what led there.
    """
    with Store(folder) as store:
        episode = store.episode(id)
        actions = [each.move.action for each in episode.trajectory if each.move]
        if not -len(actions) <= step < len(actions):
            raise UsageError(
                f"{id} has {len(actions)} steps, so start after 0 to {len(actions) - 1} of them, "
                f"not after {step}."
            )
        step %= len(actions)
        (run,) = (run for run in store.runs() if run.id == episode.run)
        is_project = episode.environment.kind == "project"
        checkpoint = store._checkpoint_before(id, step) if is_project else None
    setup = Setup(
        snapshot=checkpoint.snapshot if checkpoint else None,
        actions=tuple(actions[checkpoint.steps if checkpoint else 0 : step]),
        seed=episode.task.seed,
        show=show,
    )
    return [*map(as_layer, run.layers), setup]
