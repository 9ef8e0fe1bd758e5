import tiltyard
from tests.extras.ray.nodes import ADDRESS
from tests.processes import tiltyard_json

ON_RAY = ("--ray", ADDRESS)


def stored(folder):
    """All that a store holds of its episodes, but for the time and the run's random id."""
    timed = {"id", "run", "started_at", "seconds"}
    unclocked = {"seconds": True, "move": {"waited_seconds"}}
    with tiltyard.Store(folder) as store:
        episodes = sorted(store.episodes(), key=lambda e: (e.run, e.task.seed, e.attempt))
        return [
            {
                **episode.model_dump(exclude=timed),
                "trajectory": [s.model_dump(exclude=unclocked) for s in store.steps(episode.id)],
                "files": (last := store.snapshot(episode.id))
                and [(file.path, file.mode, file.data) for file in last.files],
            }
            for episode in episodes
        ]


def same_run(*arguments, **options):
    """The episodes of a run, which must be the same here and on the cluster."""
    tiltyard_json("run", *arguments, "--out", "here", **options)
    tiltyard_json("run", *arguments, "--out", "there", *ON_RAY, **options)
    assert stored("there") == stored("here")
    return stored("there")
