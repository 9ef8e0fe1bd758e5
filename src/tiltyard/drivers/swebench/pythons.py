"""Finds a recipe's Python on this machine, and the settings with which its pip downloads."""

import ast
import os
import shutil
import subprocess
from pathlib import Path
from typing import NamedTuple

import tiltyard

_ASK = (
    "import ensurepip, os, sys, venv; "
    "print(sys.base_prefix); print(os.path.realpath(sys.executable))"
)
_PROXIES = ("http_proxy", "https_proxy", "no_proxy")


class Python(NamedTuple):
    prefix: Path
    program: Path


def installed_python(wanted: str) -> Python | None:
    """`wanted` is a version, such as 3.9, or the path of an interpreter."""
    home = Path.home()
    folders = (
        (Path(os.environ.get("PYENV_ROOT") or home / ".pyenv", "versions"), f"{wanted}"),
        (home / ".local/share/uv/python", f"cpython-{wanted}"),
        (tiltyard.cache_folder("swebench"), f"python-{wanted}"),
    )
    candidates: list[Path | str | None] = [wanted]
    if "/" not in wanted:
        candidates = [
            program
            for folder, name in folders
            for pattern in (name, f"{name}[.-]*")
            for program in sorted(folder.glob(f"{pattern}/bin/python"))
        ]
        candidates.append(shutil.which(f"python{wanted}"))
    for candidate in filter(None, candidates):
        if len(lines := _output([candidate, "-I", "-c", _ASK]).splitlines()) == 2:
            return Python(*map(Path, lines))
    return None


def find_python(wanted: str) -> Python:
    """One that is installed, or else conda-forge's."""
    if (python := installed_python(wanted)) is None and can_install(wanted):
        prefix = tiltyard.cache_folder("swebench") / f"python-{wanted}"
        options = ["--quiet", "--yes", "--override-channels", "--channel", "conda-forge"]
        command = ["micromamba", "create", *options, "--prefix", str(prefix), f"python={wanted}"]
        done = subprocess.run(command, capture_output=True, text=True)
        if done.returncode:
            raise tiltyard.InfrastructureError(f"Cannot install Python {wanted}:\n{done.stderr}")
        python = installed_python(wanted)
    if python is None:
        raise tiltyard.UsageError(how_to_get(wanted))
    return python


def can_install(wanted: str) -> bool:
    return "/" not in wanted and shutil.which("micromamba") is not None


def how_to_get(wanted: str) -> str:
    if "/" in wanted:
        return f"{wanted} is not a Python 3 with venv and ensurepip."
    return f"A recipe needs Python {wanted} with venv. Run: uv python install {wanted}"


def download_settings(python: Python) -> tuple[dict[str, str], tuple[tiltyard.Mount, ...]]:
    """This machine's index, proxy and certificate, for a pip that runs in a sandbox."""
    variables = {name: value for name, value in os.environ.items() if name.lower() in _PROXIES}
    lines = _output([python.program, "-I", "-m", "pip", "config", "list"]).splitlines()
    settings = {}
    for line in sorted(lines, key=lambda line: line.startswith(":env:")):
        key, _, value = line.partition("=")
        settings[key.partition(".")[2]] = ast.literal_eval(value)
    for key in ("index-url", "extra-index-url", "trusted-host", "proxy"):
        if remote := [word for word in settings.get(key, "").split() if "file:" not in word]:
            variables[f"PIP_{key.upper().replace('-', '_')}"] = " ".join(remote)
    cert = settings.get("cert") or os.environ.get("SSL_CERT_FILE")
    if not cert or not os.path.isfile(cert):
        return variables, ()
    mount = tiltyard.Mount(source=Path(cert), target="/opt/certificates.pem")
    return variables | {"PIP_CERT": mount.target, "GIT_SSL_CAINFO": mount.target}, (mount,)


def _output(command: list[Path | str]) -> str:
    try:
        return subprocess.run(command, capture_output=True, text=True, timeout=120).stdout
    except (OSError, subprocess.TimeoutExpired):
        return ""
