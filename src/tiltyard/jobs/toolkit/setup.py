"""Builds the toolkit's folder, and shows it to a sandbox at /opt/office."""

import functools
import hashlib
import importlib.metadata
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from tiltyard.core.errors import InfrastructureError
from tiltyard.sandbox.config import Mount, SandboxConfig
from tiltyard.sandbox.folders import cache_folder
from tiltyard.sandbox.protocol import Sandbox

HOME = "/opt/office"
ABOUT = (
    "In the shell, `readdoc FILE_OR_FOLDER...` prints the text of PDF, xlsx, docx, eml, CSV and "
    "text files, e-mail attachments included. With `--ocr` it also reads scans, photos and images "
    "inside documents, and `--extract DIR` saves attachments and images. `python3` has openpyxl, "
    "pypdf and pypdfium2."
)

_PATH = "/usr/local/bin:/usr/bin:/bin:/usr/local/sbin:/usr/sbin:/sbin"
# None is tied to a Python version: pypdfium2 loads its library through ctypes.
_LIBRARIES = ("openpyxl", "et_xmlfile", "pypdf", "pypdfium2", "typing_extensions")
_SOURCE = Path(__file__).parent

_have_python: set[tuple[object, ...]] = set()


def equip(config: SandboxConfig) -> SandboxConfig:
    """`config` with the toolkit. The first call on a machine builds it, in a few seconds."""
    if any(mount.target == HOME for mount in config.mounts):
        return config
    env = {
        **config.env,
        "PATH": f"{HOME}/bin:{config.env.get('PATH') or _PATH}",
        "PYTHONPATH": ":".join(filter(None, (config.env.get("PYTHONPATH"), f"{HOME}/lib"))),
    }
    mounts = (*config.mounts, Mount(source=_folder(), target=HOME))
    return config.model_copy(update={"env": env, "mounts": mounts})


async def require(sandbox: Sandbox) -> None:
    """Raise an `InfrastructureError` unless the sandbox has a Python that runs the toolkit."""
    config = sandbox.config
    chosen = (os.environ.get(name) for name in ("TILTYARD_SANDBOX", "TILTYARD_IMAGE"))
    key = (config.backend, config.image, config.system, config.env.get("PATH"), *chosen)
    if key in _have_python:
        return
    result = await sandbox.run("python3 -I -S -c 'import sys; sys.exit(sys.version_info < (3, 9))'")
    if result.exit_code:
        raise InfrastructureError(
            "A job's sandbox needs python3, version 3.9 or newer, and this one has none. "
            "Under bubblewrap, install it in the host's /usr (`sudo apt-get install python3`). "
            "Under Docker or Podman, use an image that has it."
        )
    _have_python.add(key)


def _folder() -> Path:
    folder = cache_folder("office") / _fingerprint()
    if not folder.is_dir():
        try:
            _build(folder)
        except OSError as error:
            if not folder.is_dir():  # Otherwise another process got there first.
                raise InfrastructureError(
                    f"The office toolkit could not be built in {folder.parent}: {error}. "
                    "Set TILTYARD_CACHE to a folder that can be written."
                ) from error
    return folder


@functools.cache
def _fingerprint() -> str:
    versions = [importlib.metadata.version(name) for name in _LIBRARIES]
    contents = [(name, file.read_bytes()) for name, file in _own_files().items()]
    return hashlib.sha256(repr((versions, contents, _pythons())).encode()).hexdigest()[:16]


def _build(folder: Path) -> None:
    folder.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=folder.parent, prefix="building-") as scratch:
        draft = Path(scratch, "office")
        for name, file in {**_library_files(), **_own_files()}.items():
            (draft / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(file, draft / name)
        for python in _pythons():
            # The mount is read-only, so byte code that is missing now would never be kept.
            options = ["-qq", "-d", f"{HOME}/lib", "--invalidation-mode", "unchecked-hash"]
            subprocess.run([python, "-I", "-m", "compileall", *options, draft / "lib"], check=False)
        for path in (draft, *draft.rglob("*")):
            path.chmod(0o755 if path.is_dir() or path.parent == draft / "bin" else 0o644)
        draft.rename(folder)


def _own_files() -> dict[str, Path]:
    programs = {f"bin/{file.name}": file for file in _SOURCE.glob("bin/*") if file.is_file()}
    modules = {f"lib/readdoc/{file.name}": file for file in _SOURCE.glob("readdoc/*.py")}
    return dict(sorted({**programs, **modules}.items()))


def _library_files() -> dict[str, Path]:
    """Each library as it was installed, less the records that name the host's folders."""
    return {
        f"lib/{file}": Path(file.locate())
        for name in _LIBRARIES
        for file in importlib.metadata.files(name) or ()
        if not {"..", "__pycache__", "RECORD", "direct_url.json"} & set(file.parts)
    }


def _pythons() -> list[str]:
    """Those that bubblewrap shows. Failing that, ours may be of an image's version."""
    shown = filter(os.path.exists, ("/usr/local/bin/python3", "/usr/bin/python3"))
    return sorted(set(map(os.path.realpath, shown))) or [sys.executable]
