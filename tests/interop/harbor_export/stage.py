"""A task with no engine: the real sidecar, and bubblewrap for the other services."""

import asyncio
import contextlib
import subprocess
import tarfile
from pathlib import Path

import yaml

from tiltyard import Action
from tiltyard.interop.harbor_export.exporter import Order, export
from tiltyard.interop.harbor_export.images import FILES
from tiltyard.interop.harbor_export.plan import PART_VARIABLE, Part, Places
from tiltyard.interop.harbor_export.world.sidecar import Sidecar
from tiltyard.interop.harbor_export.world.verifier import verify
from tiltyard.jobs.toolkit.setup import equip
from tiltyard.lookup import Recipe
from tiltyard.sandbox.config import SandboxConfig
from tiltyard.sandbox.folders import remove_folder, scratch_path

DEPOT = Path(__file__).with_name("depot.py")


async def exported(env, out, seeds=(0,), layers=(), data=None, **order):
    recipe = Recipe(env=str(env), layer_files=tuple(layers), data=data)
    return await export(Order(recipe, seeds, out, **order), lambda _: None)


def services(task):
    return yaml.safe_load((task / "environment/docker-compose.yaml").read_text())["services"]


def unpacked_bundle(task, folder):
    with tarfile.open(task / "environment/world/world.tar.gz") as tar:
        bundle = [m for m in tar if m.name.startswith("opt/tiltyard/bundle")]
        tar.extractall(folder, bundle, filter="data")
    return folder / "opt/tiltyard/bundle"


class Stage:
    def __init__(self, places, seat):
        self.places, self.seat = places, seat

    async def call(self, name, **arguments):
        return await self.seat.call(Action(name=name, arguments=arguments))

    async def shell(self, command):
        """In the agent's own shell, which the world does not see."""
        argv = [*_container(self.places, self.places.main), "sh", "-c", command]
        return await asyncio.to_thread(subprocess.run, argv, capture_output=True, text=True)

    async def close_step(self):
        reader, writer = await asyncio.open_unix_connection(self.places.handover / "close.sock")
        with contextlib.closing(writer):
            return (await reader.read()).decode()

    async def grade(self, steps_left=1):
        for _ in range(steps_left):
            assert await self.close_step() == "ok"
        return await verify(self.places)


@contextlib.asynccontextmanager
async def staged(task, bundle):
    root = scratch_path()
    places = Places(bundle, *(root / name for name in Places._fields[1:]))
    for folder in places[1:]:
        folder.mkdir(parents=True)
    part = Part.model_validate_json(services(task)["world"]["environment"][PART_VARIABLE])
    attend = ["--as-pid-1", "python3", "-IS", "/opt/attend.py"]
    with contextlib.ExitStack() as stack:
        stack.callback(remove_folder, root)
        if "shell" in services(task):
            shell = subprocess.Popen([*_container(places, places.shell), *attend])
            stack.enter_context(shell)
            stack.callback(shell.kill)
        async with Sidecar(places, part).running() as seat:
            yield Stage(places, seat)


def _container(places, line):
    office = equip(SandboxConfig()).mounts[0].source
    shown = {
        "/usr": "/usr",
        "/opt/office": office,
        "/opt/attend.py": FILES / "attend.py",
        "/opt/main/readdoc": FILES / "readdoc.py",
        "/run/world": line,
    }
    argv = ["bwrap", "--unshare-all", "--die-with-parent", "--proc", "/proc", "--dev", "/dev"]
    argv += [word for target, source in shown.items() for word in ("--ro-bind", source, target)]
    argv += [word for top in ("bin", "lib", "lib64") for word in ("--symlink", f"usr/{top}", top)]
    argv += ["--tmpfs", "/tmp", "--symlink", "/run/world/tools.sock", "/opt/tools.sock"]
    argv += ["--clearenv", "--setenv", "PATH", "/opt/main:/opt/office/bin:/usr/bin"]
    return [*argv, "--bind", places.workspace, "/workspace", "--chdir", "/workspace"]
