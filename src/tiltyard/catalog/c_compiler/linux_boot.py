"""Booting a kernel under QEMU, in a sandbox that holds only the image and our init."""

from dataclasses import dataclass
from pathlib import Path

import tiltyard
from tiltyard.catalog.c_compiler import source_builds

QEMU = Path("/usr/bin/qemu-system-x86_64")
SECONDS = 120
_REPORT_BYTES = 64 * 1024
_MACHINE = (
    "-nodefaults -display none -no-reboot -machine pc -cpu qemu64 -m 256 -accel tcg,tb-size=64 "
    # The guest's clock counts instructions, so a busy host changes nothing that it sees.
    "-icount shift=4,sleep=off -rtc base=2023-01-01,clock=vm"
)
_GUEST = "-serial stdio -serial file:report -kernel vmlinux -initrd initramfs"
_COMMAND_LINE = "console=ttyS0 earlyprintk=ttyS0 panic=-1 oops=panic reboot=triple"


@dataclass(frozen=True)
class Boot:
    """`report` is what init wrote, `log` the kernel's console, and `ending` how QEMU stopped."""

    report: bytes
    log: str
    ending: str


def require_qemu() -> None:
    if not QEMU.exists():
        raise tiltyard.InfrastructureError(
            f"Booting Linux needs {QEMU}. Run: sudo apt-get install qemu-system-x86"
        )


async def try_qemu(config: tiltyard.SandboxConfig) -> None:
    """Start QEMU without an image, so that a broken one is never blamed on a submission."""
    require_qemu()
    async with tiltyard.open_sandbox(_sandbox(config)) as box:
        command = [str(QEMU), *_MACHINE.split(), "-S", "-monitor", "stdio"]
        result = await box.run(command, stdin=b"quit\n")
    if result.exit_code != 0:
        raise tiltyard.InfrastructureError(f"QEMU does not run in a sandbox: {result.stderr}")


async def boot(image: bytes, initramfs: bytes, config: tiltyard.SandboxConfig) -> Boot:
    """Whatever `image` holds, this returns."""
    async with tiltyard.open_sandbox(_sandbox(config)) as box:
        await box.write_file("vmlinux", image)
        await box.write_file("initramfs", initramfs)
        command = [str(QEMU), *_MACHINE.split(), *_GUEST.split(), "-append", _COMMAND_LINE]
        result = await box.run(command, timeout_seconds=SECONDS)
        report = await box.run(["head", "-c", str(_REPORT_BYTES), "report"])
    log = f"{result.stdout}\n{result.stderr}".strip()
    return Boot(report.stdout_bytes, log, source_builds.ending(result, SECONDS))


def _sandbox(tests: tiltyard.SandboxConfig) -> tiltyard.SandboxConfig:
    # Named, because a container would otherwise have its image's /usr, which has no QEMU.
    return tiltyard.SandboxConfig(backend=tests.backend, system=Path("/usr"))
