"""Chooses where a machine runs, builds its image once, and starts it."""

import os
import platform
import shutil
import threading
import weakref
from collections.abc import Awaitable, Callable
from typing import NamedTuple

from tiltyard.core.blocking import on_own_thread
from tiltyard.core.errors import SandboxError, UsageError, suggest
from tiltyard.interop.harbor_import import contents
from tiltyard.interop.harbor_import.machines import compose, namespace, roots
from tiltyard.interop.harbor_import.machines.containers import ComposeMachine
from tiltyard.interop.harbor_import.machines.engine import Image
from tiltyard.interop.harbor_import.machines.fast import NETWORK_PROGRAM, FastMachine
from tiltyard.interop.harbor_import.machines.machine import Machine
from tiltyard.interop.harbor_import.machines.plan import COMPOSE_FILE, Plan
from tiltyard.sandbox.config import SandboxConfig

_BACKENDS = ("bubblewrap", "docker")


class Placed(NamedTuple):
    """`where` is the backend, and for Docker the reason."""

    where: str
    start: Callable[[SandboxConfig, Plan], Awaitable[Machine]]


_placed: weakref.WeakKeyDictionary[Plan, dict[object, Placed]] = weakref.WeakKeyDictionary()
_locks: weakref.WeakKeyDictionary[Plan, threading.Lock] = weakref.WeakKeyDictionary()


async def place(plan: Plan) -> Placed:
    key = tuple(map(os.environ.get, ("TILTYARD_SANDBOX", "TILTYARD_CACHE", "DOCKER_HOST")))
    known, lock = _placed.setdefault(plan, {}), _locks.setdefault(plan, threading.Lock())

    def once() -> Placed:
        with lock:
            if key not in known:
                known[key] = _place(plan, key[0])
            return known[key]

    return known.get(key) or await on_own_thread(once)


async def start(plan: Plan, config: SandboxConfig) -> Machine:
    """With the folders and files that Harbor gives every machine."""
    machine = await (await place(plan)).start(config, plan)
    try:
        await machine.set_online(plan.online)
        await machine.arrange("folder", "777", "/logs/agent", "/logs/artifacts", "/logs/verifier")
        files = contents.files_in(plan.folder) if plan.copies_folder else ()
        await machine.put(machine.workdir, files)
    except BaseException:
        await machine.close()
        raise
    return machine


def _place(plan: Plan, named: str | None) -> Placed:
    if named and named not in _BACKENDS:
        raise UsageError(f"A Harbor task cannot run on {named}. {suggest(named, _BACKENDS)}")
    reason = "it was asked for" if named == "docker" else _on_bubblewrap(plan)
    if isinstance(reason, Placed):
        return reason
    if named == "bubblewrap":
        raise UsageError(f"{plan.folder} cannot run on bubblewrap, because {reason}.")
    model = compose.build(plan)
    return Placed(
        f"docker, because {reason}", lambda config, plan: ComposeMachine.start(config, plan, model)
    )


def _on_bubblewrap(plan: Plan) -> Placed | str:
    """Or why not."""
    if plan.has_compose:
        return f"it has a {COMPOSE_FILE}"
    if obstacle := namespace.obstacle() or _networks_obstacle(plan):
        return obstacle
    image = roots.unpacked_before(plan) or roots.image_of(plan)
    if obstacle := _images_obstacle(image):
        return obstacle
    try:
        root = roots.unpack(plan, image)
    except SandboxError as error:
        return str(error)
    others = {user.partition(":")[0] for user in (image.user, *plan.users)} - {"root", "0"}
    if others and any(os.path.lexists(root / "usr/bin" / name) for name in ("sudo", "doas")):
        return f"the user {min(others)} may need sudo"
    return Placed("bubblewrap", lambda config, plan: FastMachine.start(config, plan, image, root))


def _networks_obstacle(plan: Plan) -> str | None:
    if True not in plan.phases:
        return None
    if not shutil.which(NETWORK_PROGRAM):
        return f"it has the network, and {NETWORK_PROGRAM} is not installed"
    if not os.access("/dev/net/tun", os.R_OK | os.W_OK):
        return "it has the network, and /dev/net/tun cannot be opened"
    return None


def _images_obstacle(image: Image) -> str | None:
    if image.has_entrypoint or image.has_healthcheck:
        return f"its image has {'an ENTRYPOINT' if image.has_entrypoint else 'a HEALTHCHECK'}"
    if image.architecture != namespace.ARCHITECTURES[platform.machine()]:
        return f"its image is for {image.architecture}"
    return None
