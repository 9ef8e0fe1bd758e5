"""Joins a Ray cluster that is running. It never starts one."""

import contextlib
import logging
import os
import socket
from collections.abc import Iterator
from typing import NamedTuple

from tiltyard.core.errors import UsageError

_CONNECT_SECONDS = 5
_SETTINGS = {
    "RAY_USAGE_STATS_ENABLED": "0",
    # Or Ray tries a wrong address for many minutes.
    "RAY_NUM_REDIS_GET_RETRIES": "2",
    "RAY_py_gcs_connect_timeout_s": str(_CONNECT_SECONDS),
}


class Cpus(NamedTuple):
    all: int
    free: int


@contextlib.contextmanager
def connected(address: str) -> Iterator[Cpus]:
    os.environ.update(_SETTINGS)  # Ray reads them as it is imported.
    import ray

    if address != "auto":
        _knock(address)
    try:
        try:
            ray.init(address, logging_level=logging.ERROR)
        except Exception as error:  # Ray has no one type for these.
            raise UsageError(
                f"Cannot join the Ray cluster at {address}. This machine must be one of its nodes, "
                f"as after `ray start --address HOST:PORT --num-cpus 0`. Ray says: {error}"
            ) from None
        resources = ray.cluster_resources(), ray.available_resources()
        cpus = Cpus(*(int(each.get("CPU", 0)) for each in resources))
        if not cpus.all:
            raise UsageError(f"The Ray cluster at {address} has no CPUs. Start a node with some.")
        yield cpus
    finally:
        ray.shutdown()


def _knock(address: str) -> None:
    host, _, port = address.rpartition(":")
    if not host or "/" in host or not port.isdecimal() or not 0 < int(port) < 2**16:
        raise UsageError(
            f"--ray takes the head's HOST:PORT, as in 10.0.0.1:6379, or auto. Not {address!r}."
        )
    try:
        socket.create_connection((host.strip("[]"), int(port)), _CONNECT_SECONDS).close()
    except (OSError, UnicodeError) as error:
        raise UsageError(
            f"No Ray cluster answers at {address} ({error}). Give the address that "
            "`ray start --head` printed."
        ) from None
