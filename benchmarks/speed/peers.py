"""Installs the peers in the cache, and runs a private Docker engine for them."""

import contextlib
import os
import re
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator, Mapping
from pathlib import Path

import pytest

import tiltyard
from tests import engines

TRIVIAL = Path(__file__).with_name("trivial")

# Inspect wants an engine of version 24 or newer, which Debian 12 lacks, and a Compose that tells
# its version, which conda-forge's version 5 does not.
_COMPOSE = "docker-compose=2.40"
_DEBIAN_13 = (
    "deb [signed-by=/usr/share/keyrings/debian-archive-keyring.gpg] "
    "http://deb.debian.org/debian trixie main"
)
_IMAGE = "localhost/tiltyard-trivial:1"
_PATIENCE_SECONDS = 900


class PeerError(Exception):
    """A peer cannot be run here."""


def call(*argv: object, variables: Mapping[str, str] = {}, cwd: Path | None = None) -> str:
    words, env = list(map(str, argv)), {**os.environ, **variables}
    try:
        done = subprocess.run(
            words, env=env, cwd=cwd, capture_output=True, text=True, timeout=_PATIENCE_SECONDS
        )
    except (OSError, subprocess.TimeoutExpired) as error:
        raise PeerError(f"{words[0]}: {error}") from None
    if done.returncode:
        raise PeerError(f"{words[0]}: {(done.stdout + done.stderr)[-2000:]}")
    return done.stdout


def installed(package: str) -> tuple[Path, str]:
    """The `bin` folder of the package's own virtual environment, and the package's version."""

    def install(folder: Path) -> None:
        uv = Path(sys.executable).with_name("uv")
        pyenv = Path(os.environ.get("PYENV_ROOT") or Path.home() / ".pyenv")
        path = ":".join([os.environ["PATH"], *map(str, sorted(pyenv.glob("versions/*/bin")))])
        found = {"PATH": path, "UV_PYTHON_DOWNLOADS": "never"}
        call(uv, "venv", "--no-project", "--python", "3.12", folder, variables=found)
        call(uv, "pip", "install", "--python", folder, package)

    folder = _kept(package, install)
    record = next(folder.glob(f"lib/*/site-packages/{package.replace('-', '_')}-*.dist-info"))
    return folder / "bin", record.stem.partition("-")[2]


@contextlib.contextmanager
def engine() -> Iterator[dict[str, str]]:
    """The variables that reach it. It holds the task's image, and has no outside network."""
    compose = _kept("compose", _install_compose) / "bin/docker-compose"
    if int(re.findall(r"\d+", call("dockerd", "--version"))[0]) < 24:
        newer = _kept("dockerd", _unpack_dockerd) / "usr/sbin"
        os.environ["PATH"] = f"{newer}:{os.environ['PATH']}"
    with contextlib.ExitStack() as stack:
        try:
            reach = stack.enter_context(engines.docker())
        except pytest.skip.Exception as why:
            raise PeerError(str(why)) from None
        config = stack.enter_context(tempfile.TemporaryDirectory())
        Path(config, "cli-plugins").mkdir()
        Path(config, "cli-plugins/docker-compose").symlink_to(compose)
        variables = {**reach, "DOCKER_CONFIG": config, "DOCKER_BUILDKIT": "0"}
        call("docker", "build", "--network=none", "--tag", _IMAGE, TRIVIAL, variables=variables)
        yield variables


def _install_compose(folder: Path) -> None:
    call("micromamba", "create", "--yes", "--prefix", folder, "--channel=conda-forge", _COMPOSE)


def _unpack_dockerd(folder: Path) -> None:
    """With lists of its own, so that the machine's apt stays as it is."""
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        (scratch / "lists/partial").mkdir(parents=True)
        (scratch / "sources.list").write_text(_DEBIAN_13)
        apt = ["apt-get", f"-oDir::Etc::sourcelist={name}/sources.list", f"-oDir::Cache={name}"]
        apt += ["-oDir::Etc::sourceparts=-", f"-oDir::State::lists={name}/lists"]
        call(*apt, "update")
        call(*apt, "download", "docker.io", cwd=scratch)
        call("dpkg", "--extract", *scratch.glob("*.deb"), folder)


def _kept(name: str, make: Callable[[Path], None]) -> Path:
    folder = tiltyard.cache_folder("peers") / name
    if not (folder / "whole").exists():
        print(f"Installing {name} in {folder}.", file=sys.stderr)
        shutil.rmtree(folder, ignore_errors=True)
        folder.parent.mkdir(parents=True, exist_ok=True)
        make(folder)
        (folder / "whole").touch()
    return folder
