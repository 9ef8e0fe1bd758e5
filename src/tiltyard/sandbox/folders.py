"""The host folders that Tiltyard uses: a lasting cache, and scratch that dies with the process."""

import atexit
import functools
import os
import secrets
import subprocess
import tempfile
from pathlib import Path

# Containers may still be writing as they die, hence the retries.
_REMOVE = """
for try in 1 2 3 4 5 6 7 8 9 10; do
    rm -rf "$1" && exit
    chmod -R u+rwx "$1"
    rm -rf "$1" && exit
    sleep 1
done
"""


def cache_folder(name: str = "") -> Path:
    """Where `name` keeps what it downloads or builds. The caller creates it."""
    default = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache", "tiltyard")
    return Path(os.environ.get("TILTYARD_CACHE") or default).absolute() / name


def scratch_path() -> Path:
    """An unused path in a private folder that is removed even if this process is killed."""
    return _scratch_root(os.getpid()) / secrets.token_hex(6)


def remove_folder(folder: Path) -> None:
    """Remove a folder whatever its depth and permissions, following no link."""
    subprocess.run(["sh", "-c", _REMOVE, "sh", folder], stderr=subprocess.DEVNULL, check=False)


@functools.cache
def _scratch_root(pid: int) -> Path:
    root = Path(tempfile.gettempdir()).resolve() / f"tiltyard-{secrets.token_hex(6)}"
    # The janitor's input ends when this process does, however that happens.
    janitor = subprocess.Popen(
        ["sh", "-c", f"read line; {_REMOVE}", "tiltyard-janitor", root],
        stdin=subprocess.PIPE,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        start_new_session=True,
    )
    atexit.register(lambda: os.getpid() == pid and janitor.communicate(b"\n"))
    root.mkdir(mode=0o700)
    return root
