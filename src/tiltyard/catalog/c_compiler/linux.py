"""The Linux milestone: the submission compiles a tiny kernel, which must boot and run our init."""

from pathlib import Path

import tiltyard
from tiltyard.catalog.c_compiler import (
    cache,
    linux_boot,
    linux_tree,
    source_builds,
    source_trees,
    sources,
)
from tiltyard.catalog.c_compiler.linux_tree import FILES

FIRST_FILE_SECONDS = 120
BUILD_SECONDS = 3600
IMAGE_BYTES = 128 * 1024 * 1024


def prepared() -> Path:
    pin = sources.pinned("linux").model_dump_json()
    return cache.entry("linux", pin, Path(linux_tree.__file__), *source_trees.data_files(FILES))


async def prepare(folder: Path | None, report: cache.Report, fixtures: Path) -> None:
    async def fill(draft: Path) -> None:
        source_trees.require(linux_tree.TOOLS, "Configuring Linux")
        archive = await sources.fetch("linux", folder, report)
        report("Configuring Linux")
        await linux_tree.write(archive, draft)

    linux_boot.require_qemu()
    entry = await cache.make_once(prepared(), fill)
    await source_trees.publish(entry / "visible", fixtures / "linux")


def declare(suite: tiltyard.Suite, config: tiltyard.SandboxConfig) -> None:
    entry = prepared()
    _declare_boot(suite, "boot", entry / "visible", config)
    _declare_boot(suite, "boot_edited", entry / "held_out", config)


def _declare_boot(
    suite: tiltyard.Suite, name: str, variant: Path, config: tiltyard.SandboxConfig
) -> None:
    sandbox = source_builds.with_tree(config, variant / "source")

    @suite.test(name, held_out=variant.name == "held_out", sandbox=sandbox)
    async def boots() -> dict[str, object]:
        """Compile Linux, boot it, and compare what init reports."""
        fault = await _fault(variant, config)
        return {"passed": fault is None, "message": fault or "The kernel was built and booted."}


async def _fault(variant: Path, config: tiltyard.SandboxConfig) -> str | None:
    # What is ours to provide is checked first, so that no submission can choose to meet its lack.
    await linux_boot.try_qemu(config)
    initramfs = cache.read(variant / "initramfs")
    # One file goes first: a compiler that hangs then costs minutes, not the whole limit.
    for target, seconds in (("first", FIRST_FILE_SECONDS), ("vmlinux", BUILD_SECONDS)):
        if fault := await source_builds.make(target, seconds):
            return fault
    await tiltyard.run(f"cp -T --remove-destination {source_builds.BUILD}/vmlinux .vmlinux")
    try:
        image = await tiltyard.session_sandbox().read_file(".vmlinux", IMAGE_BYTES)
    except tiltyard.WorkspaceError as error:
        return f"build: vmlinux cannot be read: {error}"
    boot = await linux_boot.boot(image, initramfs, config)
    expected = (FILES / variant.name / "expected.txt").read_bytes()
    if boot.report == expected:
        return None
    return (
        f"boot: QEMU {boot.ending}, and init's report is wrong\n"
        f"{source_builds.difference(expected, boot.report)}\n"
        f"The console ends:\n{source_builds.tail(boot.log)}"
    )
