"""The folders that a user shows to a `cmd:` agent, so that its program is in the sandbox."""

import os
from collections.abc import Mapping, Sequence
from pathlib import Path

from tiltyard.core.errors import UsageError
from tiltyard.sandbox.config import Mount
from tiltyard.sandbox.folders import cache_folder

_SITES = ("tiltyard", "lib*/python*/*-packages/tiltyard")


def read_mounts(given: Sequence[str], private: Mapping[str, Path]) -> tuple[Mount, ...]:
    """Each is `PATH` or `PATH:TARGET`. `private` names what none may hold or lie in."""
    mounts = tuple(map(_read, given))
    private = {**private, "Tiltyard's source": Path(__file__).parents[1]}
    for mount in mounts:
        source = mount.source
        shown = [
            what
            for what, path in private.items()
            if path.resolve().is_relative_to(source) or source.is_relative_to(path.resolve())
        ]
        if cache_folder().resolve().is_relative_to(source):
            shown.append("Tiltyard's cache")
        if any(any(source.glob(f"{site}/core/environment.py")) for site in _SITES):
            shown.append("a copy of Tiltyard, whose generators hold answers")
        if shown:
            raise UsageError(
                f"Mounting {source} would show the agent {shown[0]}. "
                "Keep the agent's program in a folder of its own."
            )
        _require_python(source, mounts)
    return mounts


def _read(text: str) -> Mount:
    source, _, target = text.partition(":")
    path = os.path.abspath(os.path.expanduser(source))
    if not source or not os.path.exists(path):
        raise UsageError(f"Cannot mount {source!r}: it does not exist.")
    mount = {"source": os.path.realpath(path), "target": target or path}
    return Mount.parse(mount, f"The mount {text}")


def _require_python(venv: Path, mounts: Sequence[Mount]) -> None:
    """Without it the program would not start, and every episode would be graded 0."""
    python = venv / "bin/python"
    if not ((venv / "pyvenv.cfg").is_file() and python.is_symlink()):
        return
    while python.is_symlink() and python.is_relative_to(venv) and python.exists():
        python = Path(os.path.normpath(python.parent / python.readlink()))
    folders = ("/usr", "/bin", str(venv), *(mount.target for mount in mounts))
    if python.exists() and not any(map(python.is_relative_to, folders)):
        raise UsageError(
            f"{venv} runs {python}, which the sandbox lacks. Add --mount {python.parents[1]}."
        )
