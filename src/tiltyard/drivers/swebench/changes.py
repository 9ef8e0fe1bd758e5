"""What the agent changed: a small snapshot to restore from, and the patch to grade."""

import hashlib
import os
from collections.abc import Iterable

from pydantic import BaseModel

import tiltyard
from tiltyard.drivers.swebench.testbed import Testbed, script

_PATCH_BYTES = 32 << 20


class _State(BaseModel):
    """`removed` is in hexadecimal, as a name need not be text. `rest` is a digest."""

    removed: tuple[str, ...]
    rest: str


def changes_of(files: Iterable[tiltyard.File], testbed: Testbed) -> tiltyard.Snapshot:
    """All of .git is kept, because it differs from one build of a testbed to the next."""
    before, after = _outside_git(testbed.files), {file.path: file for file in files}
    changed = {path: file for path, file in after.items() if file != before.get(path)}
    state = _State(
        removed=tuple(path.hex() for path in before if path not in after),
        rest=_digest(
            file for path, file in before.items() if path in after and path not in changed
        ),
    )
    return tiltyard.Snapshot(state=state.model_dump(mode="json"), files=tuple(changed.values()))


def with_changes(testbed: Testbed, changes: tiltyard.Snapshot) -> tiltyard.Snapshot:
    state = _State.model_validate(changes.state)
    gone = {*map(bytes.fromhex, state.removed), *(file.path for file in changes.files)}
    rest = [file for path, file in _outside_git(testbed.files).items() if path not in gone]
    if _digest(rest) != state.rest:
        raise tiltyard.UsageError(
            "The snapshot was taken on another image or recipe of this instance, with other files."
        )
    files = sorted([*rest, *changes.files], key=lambda file: file.path.split(b"/"))
    return tiltyard.Snapshot(files=tuple(files))


async def patch_of(files: Iterable[tiltyard.File], testbed: Testbed) -> bytes:
    """As `git add -A && git diff --cached`, but with a .git that the agent never touched."""
    everything = {file.path: file for file in files}
    before, after = _plain(testbed.files), _plain(everything.values())
    for path, file in after.items():
        if file.kind == "hardlink":
            after[path] = everything[file.data].model_copy(update={"path": path})
    changed = {path for path, file in after.items() if not _same(file, before.get(path))}
    removed = before.keys() - after.keys()
    if not changed and not removed:
        return b""
    needed = [file for file in testbed.files if file.path.split(b"/")[0] == b".git"] + [
        file.model_copy(update={"mode": file.mode | 0o600})
        for path, file in after.items()
        if path in changed or os.path.basename(path) in (b".gitignore", b".gitattributes")
    ]
    snapshot = tiltyard.Snapshot(files=tuple(needed))
    async with tiltyard.open_sandbox(testbed.config, snapshot=snapshot) as box:
        names = b"".join(path + b"\0" for path in removed)
        done = await box.run(script("patch"), stdin=names, timeout_seconds=1800)
        if done.exit_code:
            raise tiltyard.WorkspaceError(f"git failed on the files: {done.stderr[-500:]}")
        return await box.read_file(".git/patch", _PATCH_BYTES)


def _outside_git(files: Iterable[tiltyard.File]) -> dict[bytes, tiltyard.File]:
    return {file.path: file for file in files if file.path.split(b"/")[0] != b".git"}


def _plain(files: Iterable[tiltyard.File]) -> dict[bytes, tiltyard.File]:
    """Without any .git, so that the files of a repository within the repository count too."""
    return {f.path: f for f in files if f.kind != "folder" and b".git" not in f.path.split(b"/")}


def _same(one: tiltyard.File, other: tiltyard.File | None) -> bool:
    return bool(other and (one.kind, one.mode, one.data) == (other.kind, other.mode, other.data))


def _digest(files: Iterable[tiltyard.File]) -> str:
    """Of what a second build of the testbed has too, so not of times or bytecode."""
    digest = hashlib.sha256()
    for file in files:
        if b"__pycache__" not in file.path:
            digest.update(b"%b\0%d\0" % (file.path, len(file.data)))
            digest.update(file.data)
    return digest.hexdigest()
