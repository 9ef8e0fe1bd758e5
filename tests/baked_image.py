"""A base image with all that an exported task installs, since builds here have no network."""

import fcntl
import hashlib
import os
import shutil
import subprocess
import tarfile
import tempfile
from pathlib import Path

import tiltyard
from tests.debian_engine import DEBIAN
from tiltyard.interop.harbor_export import libraries
from tiltyard.jobs.matching.files import EMBEDDER, READER

UV = Path(__file__).parents[1] / ".venv/bin/uv"


def baked_image(variables, packages=()):
    """Its name, in the engine that `variables` reach. `packages` are further ones of Debian's."""
    variables = os.environ | variables
    wanted = repr((libraries.of_tiltyard(), libraries.OF_TOOLKIT, READER, EMBEDDER, packages))
    image = f"localhost/tiltyard-test-baked:{hashlib.sha256(wanted.encode()).hexdigest()[:12]}"
    if not _call("docker", "images", "--quiet", image, variables=variables):
        if packages:
            _bake(image, baked_image(variables), variables, _debs(packages, variables))
        else:
            _bake(image, DEBIAN, variables, _python(image.rpartition(":")[2]))
    return image


def _bake(image, base, variables, addition):
    archive, script = addition
    with open(archive, "rb") as stream, tempfile.TemporaryDirectory() as folder:
        run = ["docker", "run", "-i", "--network=none", f"--cidfile={folder}/id", base]
        try:
            _call(*run, "sh", "-ec", f"tar -x -C /; {script}", variables=variables, stdin=stream)
            commit = ["docker", "commit", '--change=CMD ["sh"]', Path(folder, "id").read_text()]
            _call(*commit, image, variables=variables)
        finally:
            _call("docker", "rm", "--force", Path(folder, "id").read_text(), variables=variables)


def _python(key):
    archive = tiltyard.cache_folder("test-images") / f"baked-{key}.tar"
    archive.parent.mkdir(parents=True, exist_ok=True)
    with open(f"{archive}.lock", "w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if not archive.exists():
            _pack_python(archive)
    return archive, "python3 -m venv /opt/tiltyard/venv"


def _pack_python(archive):
    targets = {
        "opt/tiltyard/venv/lib/python3.11/site-packages": libraries.of_tiltyard(),
        "opt/office/lib": libraries.OF_TOOLKIT,
    }
    python = Path(__file__).parents[1] / ".venv/bin/python"
    install = [UV, "pip", "install", "--quiet", "--compile-bytecode", "--python", python]
    with tempfile.TemporaryDirectory(dir=archive.parent) as folder:
        with tarfile.open(f"{folder}/draft", "w", dereference=True) as tar:
            for number, (target, wanted) in enumerate(targets.items()):
                _call(*install, "--python-version=3.11", f"--target={folder}/{number}", *wanted)
                tar.add(f"{folder}/{number}", target)
            for model in (EMBEDDER, READER):
                repo = model.repo.replace("/", "--")
                home = f"opt/tiltyard/models/hub/models--{repo}/snapshots/{model.revision}"
                for name in (model.weights, "tokenizer.json"):
                    tar.add(model.file(name), f"{home}/{name}", filter=_for_all)
        os.rename(f"{folder}/draft", archive)


def _debs(packages, variables):
    """This machine's apt fetches what the image lacks, so it must be Debian 12 too."""
    folder = tiltyard.cache_folder("test-images") / "-".join(("debs", *packages))
    if not (archive := folder.with_name(f"{folder.name}.tar")).exists():
        (folder / "partial").mkdir(parents=True, exist_ok=True)
        show = ["docker", "run", "--rm", "--network=none", DEBIAN, "cat", "/var/lib/dpkg/status"]
        (folder / "status").write_text(_call(*show, variables=variables))
        private = [f"-oDir::State::status={folder}/status", f"-oDir::Cache={folder}"]
        private += [f"-oDir::Cache::archives={folder}", "-oDebug::NoLocking=1"]
        options = ["--yes", "--download-only", "--no-install-recommends"]
        _call("apt-get", *private, "install", *options, *packages)
        with tarfile.open(folder / "draft", "w") as tar:
            for deb in folder.glob("*.deb"):
                tar.add(deb, f"debs/{deb.name}")
        (folder / "draft").rename(archive)
        shutil.rmtree(folder)
    return archive, "dpkg --install --force-unsafe-io /debs/*.deb; rm -r /debs"


def _for_all(entry):
    entry.mode = 0o644
    return entry


def _call(*command, variables=None, stdin=subprocess.DEVNULL):
    done = subprocess.run(command, env=variables, stdin=stdin, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout
