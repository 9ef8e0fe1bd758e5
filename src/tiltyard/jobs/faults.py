"""Names the mistakes that an author makes in a job, before they turn into puzzling ones."""

import inspect
import itertools

from tiltyard.core.errors import UsageError
from tiltyard.jobs.job import Job, tools_of
from tiltyard.jobs.rubric import require_usable

_METHODS = [name for name, member in vars(Job).items() if inspect.isfunction(member)]


def check_class(job: type[Job]) -> None:
    require_usable(getattr(job, "rubric", None), job.__name__)
    for name in _METHODS:
        if not callable(getattr(job, name)):
            raise UsageError(f"{job.__name__}.{name} must be a method.")
    for name in tools_of(job):
        if name in {*vars(Job), *Job.__annotations__, *vars(Job(b""))}:
            raise UsageError(f"The tool {name} of {job.__name__} hides Job.{name}. Rename it.")
    for name in ("solutions", "shortcuts", "mistakes"):
        scripts = getattr(job, name)
        if not isinstance(scripts, tuple | list) or not all(map(callable, scripts)):
            raise UsageError(f"{job.__name__}.{name} must be a tuple of scripts, as in (first,).")
    if not isinstance(job.service_command, str):
        raise UsageError(f"{job.__name__}.service_command must be a string: a line of sh.")
    if job.service_command and job.tools_only:
        raise UsageError(f"{job.__name__} is tools_only, so it has no shell to reach a service.")


def check_drawn(job: Job) -> None:
    kind = type(job).__name__
    for name in vars(job).keys() & {*_METHODS, *tools_of(type(job)), "call", "read"}:
        raise UsageError(f"{kind}.draw sets self.{name}, which hides a method. Rename it.")
    if not job.shifts or any(a.end > b.start for a, b in itertools.pairwise(job.shifts)):
        raise UsageError(f"{kind} needs one or more shifts, in order and apart.")
    if job.tools_only and len(job.shifts) > 1:
        raise UsageError(f"{kind} is tools_only, so it has no files to keep from shift to shift.")
    if job._first_told not in (None, job.shifts[0].start):
        raise UsageError(f"{kind}.draw must set self.shifts before it uses self.now or self.post.")
