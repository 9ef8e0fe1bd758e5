"""What the code says of each whole job in the catalog."""

import functools
import re
from importlib.metadata import entry_points
from pathlib import Path
from typing import NamedTuple

from tiltyard import Spec
from tiltyard.jobs import Job
from tiltyard.jobs.environment import JobEnvironment
from tiltyard.jobs.instance import draw, secret_of


class Entry(NamedTuple):
    """`job` is the instance of seed 0."""

    spec: Spec
    job: Job
    caps: dict[str, float]
    untagged: list[str]
    credits_reasons: bool
    runs_unseen: bool


@functools.cache
def entries() -> list[Entry]:
    points = entry_points(group="tiltyard.environments")
    ours = (p.load() for p in points if p.module.startswith("tiltyard.catalog.") and p.attr)
    jobs = [job for job in ours if issubclass(job, Job) and not job.tools_only]
    return sorted(map(_entry, jobs), key=lambda entry: entry.spec.name)


def _entry(job: type[Job]) -> Entry:
    spec, checks = JobEnvironment(job).spec, job.rubric._checks.values()
    folder = Path(job.draw.__code__.co_filename).parent
    rubric = "".join(file.read_text() for file in folder.glob("rubric/*.py"))
    return Entry(
        spec=spec,
        job=draw(job, secret_of(spec.name, 0, "")),
        caps={check.id: check.cap for check in checks if check.cap is not None},
        untagged=[check.id for check in checks if not check.capability],
        credits_reasons=bool(re.search(r"\bwork\.credit\(", rubric)),
        runs_unseen="run_unseen" in rubric,
    )
