"""A user namespace in which an image's root, and its other users, are nobodies of the host."""

import functools
import os
import platform
import pwd
import shutil
import sys
from collections.abc import Iterable, Sequence
from pathlib import Path

from tiltyard.sandbox.bubblewrap import is_real_root

_USERS = 65536
_FIRST_UNDER_ROOT = 0x30000000  # below those that other sandboxes get
ARCHITECTURES = {"x86_64": "amd64", "aarch64": "arm64"}


def obstacle() -> str | None:
    """Why this host cannot make one."""
    if sys.platform != "linux" or platform.machine() not in ARCHITECTURES:
        return "this is not Linux on x86-64 or AArch64"
    needed = ["bwrap", "perl", "tar", *([] if is_real_root() else ["newuidmap", "newgidmap"])]
    if missing := next((name for name in needed if not shutil.which(name)), None):
        return f"{missing} is not installed"
    if not (_map("uid") and _map("gid")):
        return f"/etc/subuid and /etc/subgid do not give this user {_USERS:,} ids"
    return None


def root_on_host() -> tuple[int, int]:
    return int(_map("uid").split()[1]), int(_map("gid").split()[1])


def within(
    command: Sequence[str],
    *,
    image: Path | None = None,
    megabytes: int = 0,
    cores: Iterable[int] = (),
    sources: Sequence[Path] = (),
) -> list[str]:
    """The command that runs `command` in one; see `namespace.pl`."""
    column = list(ARCHITECTURES).index(platform.machine())
    layer = [image or "", megabytes, " ".join(map(str, cores)), len(sources), *sources]
    program = shutil.which(command[0]) or command[0]
    arguments = [column, _map("uid"), _map("gid"), *layer, program, *command[1:]]
    return [shutil.which("perl") or "perl", "-e", script("namespace.pl"), *map(str, arguments)]


@functools.cache
def script(name: str) -> str:
    return Path(__file__).with_name(name).read_text()


@functools.cache
def _map(kind: str) -> str:
    if is_real_root():
        return f"0 {_FIRST_UNDER_ROOT} {_USERS}"
    try:
        names = (pwd.getpwuid(os.getuid()).pw_name, str(os.getuid()))
        rows = [line.split(":") for line in Path(f"/etc/sub{kind}").read_text().split()]
        first = next(row[1] for row in rows if row[0] in names and int(row[2]) >= _USERS - 1)
    except (OSError, LookupError, ValueError, StopIteration):
        return ""
    return f"0 {os.getuid() if kind == 'uid' else os.getgid()} 1 1 {first} {_USERS - 1}"
