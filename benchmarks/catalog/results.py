"""What was measured of a job. It is kept in docs/catalog/JOB.json."""

import json
import resource
import subprocess
import sys
from pathlib import Path
from typing import Literal, Self

from tiltyard.core.value import Value
from tiltyard.runs.episode import Episode

FOLDER = Path(__file__).parents[2] / "docs" / "catalog"
SEEDS = "0-49"

_EVIDENCE_CHARACTERS = 240


class Audit(Value):
    """`requirements`, `kinds` and `code_share` are the least of any seed."""

    version: str
    seeds: str
    reference: float
    lazy: dict[str, float]
    broken: int
    requirements: int
    kinds: int
    code_share: float
    cpu_seconds: int

    @classmethod
    def run(cls, job: str) -> Self:
        """Only one that passes is kept. In that, the empty attempt earned 0 on every seed."""
        command = [sys.executable, "-m", "tiltyard", "audit", job, "--seeds", SEEDS, "--json"]
        report = json.loads(subprocess.run(command, stdout=subprocess.PIPE).stdout)
        if failed := [check for check in report["checks"] if not check["ok"]]:
            sys.exit("\n".join(f"{check['name']}: {check['detail']}" for check in failed))
        figures = {check["name"]: check["figures"] for check in report["checks"]}
        least = figures["code-share"]
        return cls(
            version=report["environment"]["version"],
            seeds=SEEDS,
            reference=figures["reference"]["mean"],
            lazy={name: round(mean, 3) for name, mean in figures["lazy"].items()},
            broken=len(figures["can-fail"]["broken_by"]),
            requirements=least["requirements"],
            kinds=least["kinds"],
            code_share=round(least["share"], 3),
            cpu_seconds=round(sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])),
        )


class Attempt(Value):
    """A model's blind play.

    Attributes:
        lost: The grader's report, cut down to what was not met: points earned, and the evidence.
        review: What a model that read the lost points made of them.
    """

    version: str
    seed: int
    briefing: str
    steps: int
    reward: float
    lost: dict[str, str]
    review: str

    @classmethod
    def of(cls, episode: Episode, review: str) -> Self:
        assert episode.grade, f"{episode.id} was not graded"
        return cls(
            version=episode.environment.version,
            seed=episode.task.seed,
            briefing=episode.task.briefing,
            steps=episode.steps,
            reward=round(episode.grade.reward, 3),
            lost={
                r.id: f"{r.earned:.2f} of {r.weight:.2f}. {r.evidence[:_EVIDENCE_CHARACTERS]}"
                for r in episode.grade.requirements
                if not r.met
            },
            review=review,
        )


class Results(Value):
    format: Literal[1] = 1
    audit: Audit | None = None
    attempts: tuple[Attempt, ...] = ()

    @classmethod
    def read(cls, job: str) -> Self:
        file = FOLDER / f"{job}.json"
        return cls.model_validate_json(file.read_bytes()) if file.exists() else cls()

    def write(self, job: str) -> None:
        (FOLDER / f"{job}.json").write_text(self.model_dump_json(indent=1) + "\n")
