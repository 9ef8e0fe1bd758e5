"""Private container engines, and small images made from this machine's own programs."""

import contextlib
import io
import os
import re
import shutil
import subprocess
import tarfile
import tempfile
import time
from pathlib import Path

import pytest

IMAGE = "localhost/tiltyard-test:1"
IMAGE_WITHOUT_PERL = "localhost/tiltyard-test-bare:1"
PROGRAMS = (
    "sh bash base64 cat chmod env find grep gzip head id ln ls mkdir mkfifo readlink rm seq "
    "setsid sleep stat tar touch true truncate wc yes"
)


def unavailable(why):
    """CI installs everything, so there a missing part is a failure."""
    (pytest.fail if os.environ.get("CI") else pytest.skip)(why)


@contextlib.contextmanager
def docker():
    """The variables that reach an engine of our own, in a network namespace of its own."""
    if lent := os.environ.get("TILTYARD_TEST_DOCKER_HOST"):
        yield {"DOCKER_HOST": lent}
        return
    if os.geteuid() != 0 or not shutil.which("dockerd"):
        unavailable("A private Docker engine needs root and dockerd.")
    with tempfile.TemporaryDirectory(dir="/tmp", prefix="engine") as folder:
        os.chmod(folder, 0o755)
        Path(folder, "daemon.json").write_text(f'{{"deprecated-key-path": "{folder}/key.json"}}')
        if " 20." not in subprocess.check_output(["dockerd", "--version"], text=True):
            Path(folder, "daemon.json").write_text("{}")
        start = (
            f"mount -t tmpfs tmpfs /run && exec dockerd --config-file {folder}/daemon.json "
            f"--data-root {folder}/data --exec-root {folder}/exec --pidfile {folder}/pid "
            f"-H unix://{folder}/docker.sock --iptables=false --ip6tables=false "
            "--ip-forward=false --ip-masq=false --bridge=none"
        )
        variables = {"DOCKER_HOST": f"unix://{folder}/docker.sock"}
        with open(f"{folder}/log", "w") as log:
            daemon = subprocess.Popen(
                ["unshare", "--net", "--mount", "sh", "-c", start], stdout=log, stderr=log
            )
        try:
            deadline = time.monotonic() + 120
            while _call(["docker", "info"], variables, check=False).returncode:
                alive = daemon.poll() is None and time.monotonic() < deadline
                assert alive, Path(folder, "log").read_text()
                time.sleep(0.2)
            _import_images("docker", variables)
            yield variables
        finally:
            daemon.terminate()
            daemon.wait()


@contextlib.contextmanager
def podman():
    """The variables that give Podman a storage of our own."""
    if os.geteuid() != 0 or not shutil.which("podman"):
        unavailable("These tests run Podman only as root.")
    with tempfile.TemporaryDirectory(dir="/tmp", prefix="engine") as folder:
        Path(folder, "storage.conf").write_text(
            f'[storage]\ndriver = "vfs"\nrunroot = "{folder}/run"\ngraphroot = "{folder}/data"\n'
        )
        Path(folder, "containers.conf").write_text(
            '[containers]\ndefault_ulimits = ["nofile=1024:1024", "nproc=4096:4096"]\n'
            f'[engine]\ncgroup_manager = "cgroupfs"\nevents_logger = "none"\nruntime = "runc"\n'
            f'tmp_dir = "{folder}/tmp"\n'
        )
        variables = {
            "CONTAINERS_STORAGE_CONF": f"{folder}/storage.conf",
            "CONTAINERS_CONF": f"{folder}/containers.conf",
        }
        _import_images("podman", variables)
        yield variables


def _import_images(engine, variables):
    for image, programs in ((IMAGE, f"{PROGRAMS} perl"), (IMAGE_WITHOUT_PERL, PROGRAMS)):
        command = [engine, "import", "--change", "ENV PATH=/bin", "-", image]
        _call(command, variables, input=_root_file_system(programs.split()))


def _root_file_system(programs):
    paths = {name: shutil.which(name, path="/usr/bin:/bin") for name in programs}
    listing = subprocess.check_output(["ldd", *paths.values()], text=True)
    files = {f"bin/{name}": path for name, path in paths.items()}
    files |= {path[1:]: path for path in re.findall(r"(/\S+) \(0x", listing)}
    buffer = io.BytesIO()
    with tarfile.open(fileobj=buffer, mode="w", dereference=True) as archive:
        for folder in sorted({str(p) for name in files for p in Path(name).parents} - {"."}):
            archive.add("/usr", folder, recursive=False)
        for name, path in files.items():
            archive.add(path, name)
    return buffer.getvalue()


def _call(command, variables, check=True, **options):
    done = subprocess.run(command, env=os.environ | variables, capture_output=True, **options)
    assert not (check and done.returncode), done.stderr
    return done
