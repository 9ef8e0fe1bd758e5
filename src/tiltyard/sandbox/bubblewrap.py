"""The default backend: Linux namespaces through bubblewrap, with no daemon and no root."""

import contextlib
import functools
import json
import os
import secrets
from pathlib import Path

from tiltyard.core.errors import SandboxError
from tiltyard.sandbox import seccomp
from tiltyard.sandbox.config import MIB, WORKSPACE, SandboxConfig
from tiltyard.sandbox.folders import cache_folder, scratch_path
from tiltyard.sandbox.supervised import Started
from tiltyard.sandbox.supervisor import Supervisor, perl_arguments
from tiltyard.sandbox.workspace import Workspace

_PATH = "/usr/local/bin:/usr/bin:/bin:/usr/local/sbin:/usr/sbin:/sbin"
_TOP_FOLDERS = ("bin", "sbin", "lib", "lib64")
_SYSTEM_FILES = ("/etc/alternatives", "/etc/ld.so.cache")
_NETWORK_FILES = ("/etc/resolv.conf", "/etc/ssl/certs", "/etc/pki/ca-trust", "/etc/pki/tls/certs")
_SUPERVISOR_CAPABILITIES = ("CAP_SETUID", "CAP_SETGID", "CAP_KILL", "CAP_SYS_PTRACE")
_CAP_SYS_ADMIN = 1 << 21
_NAMESPACE_HELP = (
    "User namespaces seem to be restricted. On Ubuntu 24.04, allow them with "
    "`sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0`; in a container, start it "
    "with --privileged; or set TILTYARD_SANDBOX=docker."
)
_REMEDIES = {
    "Unknown option": "Bubblewrap 0.8 or newer is needed; conda-forge has one.",
    "execvp perl": "Install perl, which runs the sandbox's first process.",
    "namespace": _NAMESPACE_HELP,
    "uid map": _NAMESPACE_HELP,
    "Operation not permitted": _NAMESPACE_HELP,
}


async def start(program: str, config: SandboxConfig) -> Started:
    # Root is exempt from the process limit and owns the host's files, so its commands run as a
    # user of their own. Anyone else gets a user namespace, which is counted separately too.
    owner = 0x40000000 + secrets.randbits(28) if is_real_root() else None
    alias = scratch_path() if config.host_path else None
    if owner:
        _check_readable(config)
    with contextlib.ExitStack() as stack:
        fds: list[int] = []

        def in_memory(data: bytes) -> str:
            fds.append(os.memfd_create("tiltyard"))
            stack.callback(os.close, fds[-1])
            os.pwrite(fds[-1], data, 0)
            return str(fds[-1])

        argv = [program, *_isolation(config, owner), *_file_system(config, alias)]
        for path, text in _etc(owner).items():
            argv += ["--perms", "0644", "--file", in_memory(text.encode()), path]
        argv += ["--remount-ro", "/", "--seccomp", in_memory(seccomp.program())]
        argv += ["--info-fd", in_memory(b""), "perl"]
        argv += perl_arguments(config.limits, in_container=False, uid=owner or 0)
        try:
            supervisor = await Supervisor.start(
                argv, env={"PATH": _PATH}, pass_fds=fds, timeout_seconds=120
            )
        except SandboxError as error:
            remedy = next((text for sign, text in _REMEDIES.items() if sign in str(error)), "")
            raise SandboxError(f"The sandbox would not start: {error}\n{remedy}".strip()) from None
        info = os.pread(fds[-1], 4096, 0)
    try:
        root = Path(f"/proc/{json.loads(info)['child-pid']}/root")
        if alias:
            alias.symlink_to(root)
        host_path = alias and alias / WORKSPACE[1:]
        workspace = Workspace(root / WORKSPACE[1:], config, owner=owner, host_path=host_path)
    except BaseException:
        await supervisor.close()
        raise

    async def clean_up() -> None:
        if alias:
            alias.unlink()

    return Started(supervisor, workspace, clean_up, _has_bash(config))


def _has_bash(config: SandboxConfig) -> bool:
    is_altered = any(mount.target.startswith(("/usr", "/bin")) for mount in config.mounts)
    is_plain = os.access("/bin/bash", os.X_OK) and not os.path.islink("/bin/bash")
    return is_plain and not (config.system or is_altered)


def _isolation(config: SandboxConfig, owner: int | None) -> list[str]:
    # No --die-with-parent: if bwrap is killed as it starts, its child waits for it for ever.
    argv = ["--as-pid-1", "--hostname", "sandbox", "--cap-drop", "ALL"]
    argv += ["--unshare-pid", "--unshare-ipc", "--unshare-uts", "--unshare-cgroup-try"]
    if not config.network:
        argv.append("--unshare-net")
    if owner is None:
        return [*argv, "--unshare-user", "--uid", "1000", "--gid", "1000"]
    return argv + [word for name in _SUPERVISOR_CAPABILITIES for word in ("--cap-add", name)]


def _file_system(config: SandboxConfig, alias: Path | None) -> list[str]:
    """The workspace is a tmpfs: its size is a hard limit, and it vanishes with the sandbox."""
    argv = ["--ro-bind", str(config.system or "/usr"), "/usr", "--perms", "0755", "--dir", "/etc"]
    for name in _TOP_FOLDERS:
        if config.system or os.path.islink(f"/{name}"):
            argv += ["--symlink", f"usr/{name}", f"/{name}"]
        else:
            argv += ["--ro-bind-try", f"/{name}", f"/{name}"]
    argv += ["--proc", "/proc", "--dev", "/dev"]
    for folder, mode in ((WORKSPACE, "0755"), ("/tmp", "1777"), ("/dev/shm", "1777")):
        argv += ["--perms", mode, "--size", str(config.limits.disk_mb * MIB), "--tmpfs", folder]
    blanked = () if config.system else _private_under_usr(config.hidden)
    for folder in blanked:
        argv += ["--tmpfs", folder]
    shown = (() if config.system else _SYSTEM_FILES) + (_NETWORK_FILES if config.network else ())
    for path in filter(os.path.exists, shown):
        argv += [*_parents(path), "--ro-bind", path, path]
    for mount in config.mounts:
        argv += [*_parents(mount.target), "--ro-bind", str(mount.source), mount.target]
    for path in (*config.aliases, *([f"{alias}{WORKSPACE}"] if alias else [])):
        argv += [*_parents(path), "--symlink", WORKSPACE, path]
    return argv + [word for folder in ("/dev", *blanked) for word in ("--remount-ro", folder)]


def _parents(path: str) -> list[str]:
    # Bubblewrap may otherwise make them for their owner alone.
    return ["--perms", "0755", "--dir", os.path.dirname(path)]


def sources_around(working_folder: Path) -> list[Path]:
    places = (Path("/usr/src"), Path("/usr/local/src"))
    return [place for place in places if working_folder.is_relative_to(place)]


@functools.lru_cache(maxsize=256)
def _private_under_usr(hidden: tuple[Path, ...]) -> tuple[str, ...]:
    """Tiltyard's source, its cache and the user's own folders, where /usr would show them."""
    private: list[Path | str] = [Path(__file__).parents[1], cache_folder(), Path.home(), *hidden]
    private += sources_around(Path.cwd())
    under = {real for path in private if (real := os.path.realpath(path)).startswith("/usr/")}
    under -= {"/usr/bin", "/usr/sbin", "/usr/lib", "/usr/local"}  # homes of system accounts
    return tuple(
        folder
        for folder in sorted(under)
        if os.path.isdir(folder) and not any(folder.startswith(f"{other}/") for other in under)
    )


def _etc(owner: int | None) -> dict[str, str]:
    uid = owner or 1000
    return {
        "/etc/passwd": f"root:x:0:0::/:/bin/sh\nagent:x:{uid}:{uid}::/tmp:/bin/sh\n",
        "/etc/group": f"root:x:0:\nagent:x:{uid}:\n",
        "/etc/hosts": "127.0.0.1 localhost sandbox\n::1 localhost\n",
    }


def _check_readable(config: SandboxConfig) -> None:
    for source in filter(None, (config.system, *(mount.source for mount in config.mounts))):
        if not source.stat().st_mode & 0o004:
            raise SandboxError(
                f"Commands run as an unprivileged user, who cannot read {source}. "
                f"Run `chmod -R a+rX {source}`."
            )


def is_real_root() -> bool:
    return os.geteuid() == 0 and _root_is_privileged()


@functools.cache
def _root_is_privileged() -> bool:
    """False for root inside a user namespace or an unprivileged container."""
    status = Path("/proc/self/status").read_text()
    capabilities = int(status.partition("CapEff:")[2].split()[0], 16)
    has_every_uid = Path("/proc/self/uid_map").read_text().split()[2] == str(2**32 - 1)
    return has_every_uid and bool(capabilities & _CAP_SYS_ADMIN)
