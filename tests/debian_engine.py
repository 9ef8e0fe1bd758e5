"""A private Docker engine with Compose, and a Debian image that is made without a registry."""

import contextlib
import fcntl
import os
import shutil
import subprocess
import tempfile
from pathlib import Path

import tiltyard
from tests import engines

DEBIAN = "localhost/tiltyard-test-debian:1"
PACKAGES = "python3,python3-venv,git,curl,procps,bubblewrap,poppler-utils,tesseract-ocr"


@contextlib.contextmanager
def engine():
    """The variables that reach it. It holds the image `DEBIAN`, and has no outside network."""
    compose, root = _kept("compose", _install_compose), _kept("debian", _bootstrap)
    with engines.docker() as reach, tempfile.TemporaryDirectory() as config:
        Path(config, "cli-plugins").mkdir()
        Path(config, "cli-plugins/docker-compose").symlink_to(compose / "bin/docker-compose")
        variables = {**reach, "DOCKER_CONFIG": config, "DOCKER_BUILDKIT": "0"}
        path = "ENV PATH=/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin"
        command = ["docker", "import", "--change", path, root / "root.tar", DEBIAN]
        subprocess.run(command, env=os.environ | variables, check=True, capture_output=True)
        yield variables


def _kept(name, make):
    folder = tiltyard.cache_folder("test-images") / name
    folder.parent.mkdir(parents=True, exist_ok=True)
    with open(f"{folder}.lock", "w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if not (folder / "whole").exists():
            shutil.rmtree(folder, ignore_errors=True)
            make(folder)
            (folder / "whole").touch()
    return folder


def _install_compose(folder):
    if not shutil.which("micromamba"):
        engines.unavailable("Compose is installed by micromamba, which is missing.")
    options = ["--quiet", "--yes", "--prefix", folder, "--channel", "conda-forge"]
    subprocess.run(["micromamba", "create", *options, "docker-compose"], check=True)


def _bootstrap(folder):
    if os.geteuid() != 0 or not shutil.which("debootstrap"):
        engines.unavailable("The Debian image needs root and debootstrap.")
    options = ["--variant=minbase", f"--include={PACKAGES}", "bookworm", folder / "root"]
    subprocess.run(["debootstrap", *options], check=True, capture_output=True)
    packing = ["--exclude=*.deb", "-C", folder / "root", "-cf", folder / "root.tar", "."]
    subprocess.run(["tar", *packing], check=True)
    shutil.rmtree(folder / "root")
