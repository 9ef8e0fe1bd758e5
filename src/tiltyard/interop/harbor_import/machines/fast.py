"""A machine on bubblewrap: an unpacked image under a writable layer in memory."""

import asyncio
import itertools
import math
import os
import shutil
import subprocess
from pathlib import Path
from typing import Self

from tiltyard.core.errors import SandboxError
from tiltyard.core.snapshot import File
from tiltyard.interop.harbor_import.machines import namespace
from tiltyard.interop.harbor_import.machines.engine import Image
from tiltyard.interop.harbor_import.machines.machine import Machine, supervisor_arguments
from tiltyard.interop.harbor_import.machines.plan import Plan
from tiltyard.sandbox import seccomp
from tiltyard.sandbox.config import MIB, Limits, SandboxConfig
from tiltyard.sandbox.container import host_perl
from tiltyard.sandbox.supervisor import Supervisor

NETWORK_PROGRAM = "slirp4netns"
_DEFAULT_STORAGE_MB = 4096
_PROCESSES = 4096
# Docker's defaults, and the last two for the supervisor alone. All hold only in the namespace.
_CAPABILITIES = (
    "CHOWN DAC_OVERRIDE FOWNER FSETID KILL SETGID SETUID SETPCAP NET_BIND_SERVICE NET_RAW "
    "SYS_CHROOT MKNOD AUDIT_WRITE SETFCAP SYS_ADMIN SYS_PTRACE"
)
_ETC = (
    File(path=b"hostname", data=b"sandbox\n"),
    File(path=b"hosts", data=b"127.0.0.1 localhost sandbox main\n::1 localhost\n"),
    File(path=b"resolv.conf", data=b"nameserver 10.0.2.3\n"),
)
_next_core = itertools.count(os.getpid())


class FastMachine(Machine):
    backend = "bubblewrap"
    has_veil = True
    _network: subprocess.Popen[bytes] | None = None

    @classmethod
    async def start(cls, config: SandboxConfig, plan: Plan, image: Image, root: Path) -> Self:
        lent = host_perl()
        assert lent
        limits, mounts = _limits(plan), (lent[0], *config.mounts)
        argv = ["bwrap", "--as-pid-1", "--hostname", "sandbox", "--cap-drop", "ALL"]
        argv += [word for name in _CAPABILITIES.split() for word in ("--cap-add", f"CAP_{name}")]
        argv += ["--unshare-pid", "--unshare-ipc", "--unshare-uts", "--unshare-cgroup-try"]
        argv += ["--bind", "/tmp/root", "/", "--proc", "/proc", "--dev", "/dev", "--chdir", "/"]
        argv += ["--perms", "1777", "--size", str(64 * MIB), "--tmpfs", "/dev/shm"]
        argv += ["--ro-bind-try", "/sys/devices/system/cpu", "/sys/devices/system/cpu"]
        for place, mount in enumerate(mounts):
            argv += ["--perms", "0755", "--dir", os.path.dirname(mount.target)]
            argv += ["--ro-bind", f"/tmp/{place}", mount.target]
        with open(os.memfd_create("tiltyard"), "rb") as rules:
            os.pwrite(rules.fileno(), seccomp.program(), 0)
            argv += ["--remount-ro", "/dev", "--seccomp", str(rules.fileno())]
            command = namespace.within(
                [*argv, *lent[1], *supervisor_arguments(limits)],
                image=root,
                megabytes=limits.disk_mb,
                cores=_cores(plan.section.cpus),
                sources=[mount.source.absolute() for mount in mounts],
            )
            try:
                supervisor = await Supervisor.start(
                    command,
                    env={"PATH": os.environ.get("PATH", os.defpath)},
                    pass_fds=[rules.fileno()],
                    timeout_seconds=120,
                )
            except (SandboxError, OSError) as error:
                advice = "To run the task in a container, pass --sandbox docker."
                raise SandboxError(f"The sandbox would not start: {error}\n{advice}") from None
        machine = cls(config, plan, image, supervisor)
        try:
            await machine.put("/etc", _ETC)
        except BaseException:
            await machine.close()
            raise
        return machine

    async def set_online(self, online: bool) -> None:
        if self._network and not online:
            network, self._network = self._network, None
            network.kill()
            await asyncio.to_thread(network.communicate)
        elif online and not self._network:
            # It ends when its input does, so it cannot outlive a killed runner.
            options = ["--configure", "--mtu=65520", "--disable-host-loopback", "--exit-fd=0"]
            ours, theirs = os.pipe()
            with open(ours, "rb", buffering=0) as ready:
                with open(theirs, "wb"):
                    options += [f"--ready-fd={theirs}", str(self._supervisor.pid), "tap0"]
                    self._network = subprocess.Popen(
                        [shutil.which(NETWORK_PROGRAM) or NETWORK_PROGRAM, *options],
                        stdin=subprocess.PIPE,
                        stdout=subprocess.DEVNULL,
                        stderr=subprocess.DEVNULL,
                        pass_fds=[theirs],
                        start_new_session=True,
                    )
                if not await asyncio.to_thread(ready.read, 1):
                    raise SandboxError(
                        f"{NETWORK_PROGRAM} could not give the sandbox a network. "
                        "To run the task in a container, pass --sandbox docker."
                    )

    async def _free(self) -> None:
        await asyncio.gather(self._supervisor.close(), self.set_online(False))


def _limits(plan: Plan) -> Limits:
    half = os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE") // MIB // 2
    storage = min(plan.section.storage_mb or _DEFAULT_STORAGE_MB, half)
    return Limits(memory_mb=plan.section.memory_mb or half, disk_mb=storage, processes=_PROCESSES)


def _cores(cpus: float | None) -> list[int]:
    """Machines take the host's cores in turn. None at all means every one."""
    allowed = sorted(os.sched_getaffinity(0))
    count = math.ceil(cpus) if cpus and cpus < len(allowed) else 0
    return [allowed[next(_next_core) % len(allowed)] for _ in range(count)]
