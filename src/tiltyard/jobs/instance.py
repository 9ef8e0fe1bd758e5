"""From a seed to an instance of a job, and to its first files."""

import functools
import hashlib
import random
from collections.abc import Callable, Iterable
from datetime import UTC
from typing import NamedTuple

from tiltyard.core.snapshot import File
from tiltyard.jobs.conditions import Condition
from tiltyard.jobs.evidence import digest
from tiltyard.jobs.faults import check_drawn
from tiltyard.jobs.job import Job, as_bytes, checked_path


class FirstFiles(NamedTuple):
    files: tuple[File, ...]
    digests: dict[str, str]


def secret_of(name: str, seed: int, salt: str) -> bytes:
    return hashlib.sha256(repr((name, seed, salt)).encode()).digest()


def draw(kind: type[Job], secret: bytes, conditions: Iterable[Condition] = ()) -> Job:
    job = kind(secret)
    job._layer_conditions += conditions
    job.draw(random.Random(secret))
    check_drawn(job)
    return job


def _write_files(kind: type[Job], secret: bytes) -> FirstFiles:
    job = draw(kind, secret)
    written = job.files(random.Random(b"files" + secret))
    # Sorted and of one age, so that neither tells the files that matter from the clutter.
    data = {checked_path(path): as_bytes(written[path]) for path in sorted(written)}
    at = int(job.shifts[0].start.replace(tzinfo=UTC).timestamp()) * 10**9
    return FirstFiles(
        tuple(File(path=path.encode(), data=data[path], modified_ns=at) for path in data),
        {path: digest(data[path]) for path in data},
    )


first_files: Callable[..., FirstFiles] = functools.lru_cache(32)(_write_files)
