"""Calls to Docker, and the images that it builds, kept by their content."""

import contextlib
import fcntl
import json
import logging
import subprocess
from collections.abc import Iterator, Mapping
from typing import Any, Literal, Self

from tiltyard.core.errors import SandboxError
from tiltyard.core.value import Value
from tiltyard.sandbox.backends import find_program, install_line
from tiltyard.sandbox.folders import cache_folder

_log = logging.getLogger("tiltyard")


class Image(Value):
    """What an image, or a container, says about how commands run in it."""

    format: Literal[1] = 1
    id: str
    user: str
    workdir: str
    env: dict[str, str]
    architecture: str = ""
    has_entrypoint: bool = False
    has_healthcheck: bool = False

    @classmethod
    def of(cls, inspected: Mapping[str, Any]) -> Self:
        config = inspected.get("Config") or {}
        pairs = (each.partition("=") for each in config.get("Env") or ())
        return cls(
            id=inspected["Id"].rpartition(":")[2],
            user=config.get("User") or "root",
            workdir=config.get("WorkingDir") or "/",
            env={name: value for name, is_set, value in pairs if is_set},
            architecture=inspected.get("Architecture", ""),
            has_entrypoint=bool(config.get("Entrypoint")),
            has_healthcheck=(config.get("Healthcheck") or {}).get("Test", ["NONE"]) != ["NONE"],
        )


def program() -> str:
    if found := find_program("docker"):
        return found
    raise SandboxError(f"A Harbor task's image needs Docker. Run: {install_line('docker')}")


def docker(*arguments: object, doing: str, seconds: float = 120, **options: Any) -> bytes:
    """Its output, or a `SandboxError` that begins "Docker could not `doing`"."""
    command = [program(), *map(str, arguments)]
    try:
        done = subprocess.run(
            command, stdin=subprocess.DEVNULL, capture_output=True, timeout=seconds, **options
        )
    except subprocess.TimeoutExpired:
        raise SandboxError(f"Docker could not {doing} in {seconds:g} s.") from None
    if done.returncode:
        said = (done.stdout[-1500:] + done.stderr[-1500:]).decode(errors="replace").strip()
        raise SandboxError(f"Docker could not {doing}: {said}")
    return bytes(done.stdout)


def inspect(name: str) -> Image | None:
    try:
        return Image.of(json.loads(docker("image", "inspect", name, doing=f"look at {name}"))[0])
    except SandboxError as error:
        if "no such image" in str(error).lower():
            return None
        raise


def obtain(
    name: str, *command: object, what: str, seconds: float, env: Mapping[str, str] | None = None
) -> Image:
    """The image `name`. If it is missing, one process runs `command`, and the others wait."""
    with only_one(name):
        if image := inspect(name):
            return image
        _log.info("Docker is to %s.", what)
        docker(*command, doing=what, seconds=seconds, env=env)
        if image := inspect(name):
            return image
    raise SandboxError(f"Docker was to {what}, but has no image {name}.")


def tag(digest: str) -> str:
    return f"localhost/tiltyard-harbor:{digest}"


@contextlib.contextmanager
def only_one(name: str) -> Iterator[None]:
    # Private, because the unpacked images beside the locks hold set-user-id programs.
    cache_folder("harbor").mkdir(parents=True, exist_ok=True, mode=0o700)
    with open(cache_folder("harbor") / f"{name.replace('/', '_')[-200:]}.lock", "w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        yield
