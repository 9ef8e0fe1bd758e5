"""Builds a recipe into the cache, once. All of other people's code runs in sandboxes."""

import asyncio
import contextlib
import dataclasses
import fcntl
import hashlib
import io
import os
import re
import shutil
import subprocess
import tarfile
from collections.abc import AsyncIterator, Callable
from pathlib import Path
from typing import Literal

from pydantic import BaseModel

import tiltyard
from tiltyard.drivers.swebench import pythons
from tiltyard.drivers.swebench.grading import run_tests
from tiltyard.drivers.swebench.instances import Instance
from tiltyard.drivers.swebench.recipes import Recipe
from tiltyard.drivers.swebench.testbed import LIMITS, ROOT, Testbed, blanks, set_up

_VENV = "/opt/venv"
_PATH = "/usr/local/bin:/usr/bin:/bin"
_PACKAGES = "lib*/python*/*-packages"


class _Built(BaseModel):
    format: Literal[1] = 1
    python: Path
    copies: tuple[str, ...]


@dataclasses.dataclass(frozen=True)
class Build:
    instance: Instance
    recipe: Recipe

    def folder(self) -> Path:
        """Any change to the instance, the recipe or the files that it names gives another."""
        recipe, source = self.recipe, self.recipe.path
        settings = recipe.model_dump_json(exclude={"instances", "requirements_file"})
        paths = [source, *sorted(source.rglob("*"))] if source else []
        editions = [(p, p.stat().st_size, p.stat().st_mtime_ns) for p in paths if p.is_file()]
        parts = (self.instance.model_dump_json(), settings, recipe.requirement_lines(), editions)
        digest = hashlib.sha256(repr(parts).encode()).hexdigest()[:12]
        return tiltyard.cache_folder("swebench") / f"{self.instance.instance_id}-{digest}"

    async def ensure(self, folder: Path, source: Path | None, say: Callable[[str], None]) -> None:
        """`source` is a folder of wheels and sdists, to use in place of the network."""
        async with _locked(folder):
            if is_built(folder):
                return
            await asyncio.to_thread(shutil.rmtree, folder, ignore_errors=True)
            folder.mkdir()
            built = await self._install(folder, source, say)
            say(f"{self.instance.instance_id}: running the tests without and with the gold patch")
            await self._prove(await asyncio.to_thread(self._testbed, folder, built))
            (folder / "built.new").write_text(built.model_dump_json())
            (folder / "built.new").rename(folder / "built.json")

    def load(self, folder: Path) -> Testbed:
        built = _Built.model_validate_json((folder / "built.json").read_bytes())
        return self._testbed(folder, built)

    async def _install(
        self, folder: Path, source: Path | None, say: Callable[[str], None]
    ) -> _Built:
        instance, recipe, id = self.instance, self.recipe, self.instance.instance_id
        async with _locked(folder.with_name("python")):
            python = await asyncio.to_thread(pythons.find_python, recipe.python)
        offline = _config(python.prefix)
        variables = {
            "PYTHON": str(python.program),
            "SDIST": recipe.sdist or "",
            "SHA256": recipe.sha256 or "",
            "GIT": "/opt/source" if recipe.git and recipe.local_source else recipe.git or "",
            "COMMIT": instance.base_commit,
            "PACKAGE": instance.package,
            "INSTALL": recipe.install,
            "VENV": _VENV,
            "PIP_DISABLE_PIP_VERSION_CHECK": "1",
        }
        if source:
            pip = {"PIP_NO_INDEX": "1", "PIP_FIND_LINKS": "/opt/downloads"}
            mounts = [tiltyard.Mount(source=source, target="/opt/downloads")]
        else:
            pip, certificates = await asyncio.to_thread(pythons.download_settings, python)
            mounts = list(certificates)
        if recipe.local_source:
            mounts.append(tiltyard.Mount(source=recipe.local_source, target="/opt/source"))
        say(f"{id}: getting {recipe.sdist or recipe.git or recipe.path} and its requirements")
        online = tiltyard.open_sandbox(
            offline, network=source is None, mounts=(*offline.mounts, *mounts)
        )
        async with online as box:
            failure = f"Cannot get the source or the requirements of {id}"
            await set_up(box, "download", variables | pip, failure, recipe.requirement_lines())
            downloads = await box.snapshot()
        say(f"{id}: installing with {python.program}")
        async with tiltyard.open_sandbox(offline, snapshot=downloads) as box:
            copies = await set_up(box, "install", variables, f"Cannot install {id}")
            files = await box.snapshot()
            await box.run("mv /tmp/venv.tar .git/venv.tar")
            venv = await box.read_file(".git/venv.tar")
        await asyncio.to_thread(_keep, folder, files, venv)
        return _Built(python=python.prefix, copies=tuple(copies))

    async def _prove(self, testbed: Testbed) -> None:
        instance = self.instance
        unfit = f"The recipe of {instance.instance_id} does not fit it"
        gold = await run_tests(instance, testbed, instance.patch.encode())
        if not gold.resolved:
            raise tiltyard.UsageError(f"{unfit}: the gold patch does not resolve it. {gold.told}")
        if (await run_tests(instance, testbed, b"")).resolved:
            raise tiltyard.UsageError(f"{unfit}: the tests pass with no patch.")

    def _testbed(self, folder: Path, built: _Built) -> Testbed:
        config = _config(built.python)
        venv = tiltyard.Mount(source=folder / "venv", target=_VENV)
        env = {"PATH": f"{_VENV}/bin:{_PATH}", "VIRTUAL_ENV": _VENV}
        config = config.model_copy(update={"mounts": (*config.mounts, venv), "env": env})
        files = tiltyard.Snapshot.model_validate_json((folder / "files.json").read_bytes()).files
        return Testbed(config, files, built.copies, self.recipe)


def is_built(folder: Path) -> bool:
    try:
        return _Built.model_validate_json((folder / "built.json").read_bytes()).python.exists()
    except (OSError, ValueError):
        return False


def _config(python: Path) -> tiltyard.SandboxConfig:
    """The host's own Python packages are blanked out, as a newer copy may be among them."""
    mounts: tuple[tiltyard.Mount, ...] = ()
    if not python.is_relative_to("/usr"):
        own = sorted({str(python / p.resolve().relative_to(python.resolve())) for p in _in(python)})
        mounts = (tiltyard.Mount(source=python, target=str(python)), *blanks(own))
    hidden = (*_in(Path("/usr")), *_in(Path("/usr/local")), *_in(python))
    return tiltyard.SandboxConfig(
        backend="bubblewrap", mounts=mounts, hidden=hidden, aliases=(ROOT,), limits=LIMITS
    )


def _in(prefix: Path) -> list[Path]:
    return [p for p in prefix.glob(_PACKAGES) if p.resolve().is_relative_to(prefix.resolve())]


def _keep(folder: Path, files: tiltyard.Snapshot, venv: bytes) -> None:
    def safe(member: tarfile.TarInfo, into: str) -> tarfile.TarInfo | None:
        if member.issym() and re.fullmatch(r"\./bin/python[\d.]*", member.name):
            return tarfile.tar_filter(member, into)  # the one link that must lead out
        return tarfile.data_filter(member, into)

    (folder / "files.json").write_text(files.model_dump_json())
    with tarfile.open(fileobj=io.BytesIO(venv)) as archive:
        archive.extractall(folder / "venv", filter=safe)
    subprocess.run(["chmod", "-R", "a+rX", folder / "venv"], check=True)


@contextlib.asynccontextmanager
async def _locked(path: Path) -> AsyncIterator[None]:
    path.parent.mkdir(parents=True, exist_ok=True)
    lock = os.open(f"{path}.lock", os.O_CREAT | os.O_RDWR)
    try:
        while True:
            with contextlib.suppress(BlockingIOError):
                fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
                break
            await asyncio.sleep(0.1)
        yield
    finally:
        os.close(lock)
