"""How the commands show an episode."""

from typing import Any

from tiltyard.cli.output import Output
from tiltyard.runs.episode import Episode
from tiltyard.runs.store import Store


def as_document(episode: Episode) -> dict[str, Any]:
    requirements = episode.grade.requirements if episode.grade else ()
    return {
        **episode.model_dump(
            mode="json", include={"id", "attempt", "error", "steps", "seconds", "usage", "ending"}
        ),
        "seed": episode.task.seed,
        "reward": episode.reward,
        "requirements": [requirement.model_dump() for requirement in requirements],
    }


def progress_of(store: Store, episode: Episode) -> list[dict[str, Any]]:
    return [
        {
            "steps": point.steps,
            "seconds": point.seconds,
            "reward": point.grade.reward,
            "earned": {r.id: r.earned for r in point.grade.requirements},
        }
        for point in store.progress(episode.id)
    ]


def headline(episode: Episode) -> str:
    if episode.error:
        return f"{episode.id}: no reward, error in {episode.error.stage}: {episode.error.message}"
    ending = str(episode.ending).replace("_", " ")
    return f"{episode.id}: reward {episode.reward:.3f}, {ending} at step {episode.steps}"


def show_requirements(output: Output, episode: Episode) -> None:
    if episode.grade:
        output.table(
            ("requirement", "earned", "evidence"),
            (
                (r.id, f"{r.earned:.3g} of {r.weight:g}", _shortened(r.evidence))
                for r in episode.grade.requirements
            ),
        )


def _shortened(text: str) -> str:
    line = " ".join(text.split())
    return line if len(line) <= 300 else f"{line[:297]}..."
