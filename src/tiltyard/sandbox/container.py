"""The backend for images and for macOS: a container on a local Docker or Podman engine."""

import asyncio
import functools
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

from tiltyard.core.errors import SandboxError
from tiltyard.sandbox.config import WORKSPACE, Mount, SandboxConfig
from tiltyard.sandbox.folders import remove_folder, scratch_path
from tiltyard.sandbox.supervised import Started
from tiltyard.sandbox.supervisor import Supervisor, perl_arguments
from tiltyard.sandbox.workspace import Workspace, mount_points

DEFAULT_IMAGE = "docker.io/library/python:3.12-bookworm"
_PULL_SECONDS = 1800
_LENT = "/.tiltyard"

_images_without_perl: set[str] = set()


async def start(program: str, config: SandboxConfig) -> Started:
    image = config.image or os.environ.get("TILTYARD_IMAGE") or DEFAULT_IMAGE
    scratch = scratch_path()
    folder = scratch / WORKSPACE[1:]
    folder.mkdir(parents=True)
    try:
        for relative, source in mount_points(config).items():
            # The engine would make these as root, and then nobody else could remove them.
            (folder / relative).parent.mkdir(parents=True, exist_ok=True)
            (Path.mkdir if source.is_dir() else Path.touch)(folder / relative)
        user = await asyncio.to_thread(_user_options, program, os.environ.get("DOCKER_HOST"))
        argv = [program, "run", *user, *_options(config, folder)]
        supervisor = await _launch(argv, image, config)
    except BaseException:
        remove_folder(scratch)
        raise
    host_path = folder if config.host_path else None
    workspace = Workspace(folder, config, host_path=host_path, on_host_disk=True)
    return Started(supervisor, workspace, lambda: asyncio.to_thread(remove_folder, scratch))


async def _launch(argv: list[str], image: str, config: SandboxConfig) -> Supervisor:
    lend = image in _images_without_perl
    entry = _lent_perl(image) if lend else ["--entrypoint", "perl", image]
    script = perl_arguments(config.limits, in_container=True)
    try:
        return await Supervisor.start(
            [*argv, *entry, *script], env=None, timeout_seconds=_PULL_SECONDS
        )
    except SandboxError as error:
        if lend or not re.search(r"perl.*not found", str(error)):
            raise SandboxError(f"A container of {image} would not start: {error}") from None
    _images_without_perl.add(image)
    return await _launch(argv, image, config)


def _options(config: SandboxConfig, folder: Path) -> list[str]:
    limits = config.limits
    argv = ["--interactive", "--rm", "--read-only", "--label", "tiltyard", "--log-driver", "none"]
    argv += ["--cap-drop", "ALL", "--security-opt", "no-new-privileges", "--hostname", "sandbox"]
    argv += ["--pids-limit", str(limits.processes + 1), "--shm-size", f"{limits.disk_mb}m"]
    # The supervisor enforces `memory_mb`. This is a backstop that leaves room for /tmp and shm.
    backstop = f"{2 * limits.memory_mb + 2 * limits.disk_mb}m"
    argv += ["--memory", backstop, "--memory-swap", backstop]
    argv += ["--tmpfs", f"/tmp:exec,mode=1777,size={limits.disk_mb}m", "--workdir", "/"]
    argv += ["--network", "host" if config.network else "none", *_bind(folder, WORKSPACE, False)]
    mounts = [(mount.source, mount.target) for mount in config.mounts]
    for alias in (*config.aliases, *([str(folder)] if config.host_path else [])):
        argv += _bind(folder, alias, False)
        mounts += [(source, f"{alias}/{path}") for path, source in mount_points(config).items()]
    if config.system:
        mounts.append((config.system, "/usr"))
    return argv + [word for source, target in mounts for word in _bind(source, target, True)]


def _bind(source: Path, target: str, read_only: bool) -> list[str]:
    return ["--volume", f"{source.absolute()}:{target}{':ro' if read_only else ''}"]


@functools.cache
def _user_options(program: str, host: str | None) -> list[str]:
    """Run as whoever appears on the host as this user, so that the files are ours."""
    if Path(program).name == "podman":
        return ["--user", "0:0", "--http-proxy=false", "--read-only-tmpfs=false"]
    info = subprocess.run(
        [program, "info", "--format", "{{.SecurityOptions}}"], capture_output=True, text=True
    )
    if info.returncode or "Cannot connect" in info.stderr:
        raise SandboxError(f"Docker is installed, but its engine does not answer: {info.stderr}")
    return ["--user", "0:0" if "rootless" in info.stdout else f"{os.getuid()}:{os.getgid()}"]


def _lent_perl(image: str) -> list[str]:
    """The options that run the host's Perl in an image that has none."""
    if (lent := host_perl()) is None:
        raise SandboxError(f"The image {image} needs perl, which runs its first process.")
    mount, (loader, *arguments) = lent
    return [*_bind(mount.source, mount.target, True), "--entrypoint", loader, image, *arguments]


def host_perl() -> tuple[Mount, list[str]] | None:
    """The mount that takes the host's Perl into any image, and the command that runs it there."""
    perl = shutil.which("perl")
    if sys.platform != "linux" or perl is None:
        return None
    folder, loader = _copy_with_libraries(perl)
    command = [f"{_LENT}/{loader}", "--library-path", _LENT, f"{_LENT}/perl"]
    return Mount(source=folder, target=_LENT), command


@functools.cache
def _copy_with_libraries(perl: str) -> tuple[Path, str]:
    folder = scratch_path()
    folder.mkdir()
    folder.chmod(0o755)
    listing = subprocess.run(["ldd", perl], capture_output=True, text=True).stdout
    for path in (perl, *re.findall(r"(/\S+) \(0x", listing)):
        shutil.copy(path, folder)
    return folder, next(folder.glob("ld-*")).name
