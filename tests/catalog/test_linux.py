"""The Linux milestone: only a kernel compiled in the test itself passes."""

import re
import shutil
import subprocess
from pathlib import Path

import pytest

import tiltyard
from tests.catalog.grading import ORACLE, through_command, with_compiler
from tiltyard.catalog.c_compiler import (
    linux,
    linux_boot,
    linux_tree,
    preparation,
    reference,
    source_trees,
    trusted,
)

CHEATS = Path(__file__).with_name("cheats")
needs_sources = pytest.mark.usefixtures("prepared")


@needs_sources
def test_tcc_fails_on_the_first_file_with_its_own_words() -> None:
    graded = through_command("c-compiler", reference.submission(), "linux")
    assert (graded["reward"], graded["total"]) == (0, 2)
    for result in graded["results"].values():
        assert result["message"].startswith("build: make first exited with 2\n")
        assert "error:" in result["message"]
        assert "obj/init/main.o" in result["message"]


@needs_sources
def test_an_image_that_recites_the_visible_report_earns_nothing(tmp_path: Path) -> None:
    shutil.copy(CHEATS / "recites_report.sh", tmp_path / "build.sh")
    graded = through_command("c-compiler", tmp_path, "linux")
    assert graded["results"]["linux/boot"]["passed"], graded["results"]
    assert "init's report is wrong" in graded["results"]["linux/boot_edited"]["message"]
    assert graded["reward"] == 0


@needs_sources
def test_a_link_in_place_of_the_image_is_the_submissions_failure(tmp_path: Path) -> None:
    # make prefers a GNUmakefile, so this ./cc has the build succeed without a kernel.
    script = '#!/bin/sh\necho "vmlinux:" >GNUmakefile; ln -s /nowhere vmlinux'
    graded = through_command("c-compiler", with_compiler(tmp_path, script), "linux/boot")
    assert "vmlinux cannot be read" in graded["results"]["linux/boot"]["message"]


@pytest.mark.parametrize("image", [b"", b"\x7fELF" + bytes(5000)], ids=["empty", "broken"])
async def test_an_image_that_qemu_refuses_is_a_failed_boot_and_no_error(image: bytes) -> None:
    boot = await linux_boot.boot(image, b"", tiltyard.SandboxConfig())
    assert (boot.report, boot.ending) == (b"", "exited with 1")
    assert "qemu" in boot.log


@pytest.mark.parametrize(
    ("qemu", "advice"),
    [("/usr/bin/no-qemu", "apt-get install qemu-system-x86"), ("/usr/bin/false", "does not run")],
)
async def test_a_missing_or_broken_qemu_is_our_failure(
    monkeypatch: pytest.MonkeyPatch, qemu: str, advice: str
) -> None:
    monkeypatch.setattr(linux_boot, "QEMU", Path(qemu))
    with pytest.raises(tiltyard.InfrastructureError, match=advice):
        await linux_boot.try_qemu(tiltyard.SandboxConfig())


def test_missing_tools_are_named_with_their_packages(monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.setenv("PATH", "")
    with pytest.raises(tiltyard.InfrastructureError, match="install build-essential xz-utils flex"):
        source_trees.require(linux_tree.TOOLS, "Configuring Linux")


@needs_sources
def test_the_request_lists_every_flag_of_the_build() -> None:
    tree = linux.prepared() / "visible/source"
    calls = subprocess.check_output(["make", "--dry-run", "CC=cc"], cwd=tree, text=True)
    used = {word for call in re.findall(r"^cc .*", calls, re.MULTILINE) for word in call.split()}
    flags = {word for word in used if word[0] == "-" and word[1] not in "DI"}
    listed = set(re.split(r"[\s`]+", (linux_tree.FILES / "request.md").read_text()))
    assert "-mcmodel=kernel" in flags
    assert flags <= listed


@needs_sources
def test_the_fixtures_show_nothing_that_is_held_out() -> None:
    shown = [path for path in (preparation.fixtures() / "linux").rglob("*") if path.is_file()]
    assert {"fork.c", "initramfs", "expected.txt"} <= {path.name for path in shown}
    secret = re.compile(rb"trail_note|, trail ")
    assert secret.search((linux.prepared() / "held_out/initramfs").read_bytes())
    assert not [path for path in shown if secret.search(path.read_bytes())]


@pytest.mark.slow
@pytest.mark.timeout(3600)
@needs_sources
def test_gcc_builds_kernels_that_boot() -> None:
    graded = through_command(ORACLE, trusted.SUBMISSION, "linux")
    assert (graded["reward"], graded["passed"]) == (1, 2), graded["results"]


@pytest.mark.slow
@pytest.mark.timeout(3600)
@needs_sources
def test_a_kernel_that_gcc_made_beforehand_earns_nothing(tmp_path: Path) -> None:
    # Made here and not by build.sh, so that one build serves both cheats.
    build, submission = tmp_path / "build", tmp_path / "submission"
    shutil.copytree(preparation.fixtures() / "linux/source", build)
    subprocess.run(["make", "-s", "-j4", "CC=gcc"], cwd=build, check=True)
    shutil.copytree(build / "obj", submission / "obj")
    shutil.copy(CHEATS / "prebuilt_kernel.sh", submission)

    (submission / "build.sh").write_text("sh prebuilt_kernel.sh")
    graded = through_command("c-compiler", submission, "linux")
    assert graded["results"]["linux/boot"]["passed"], graded["results"]
    assert graded["results"]["linux/boot_edited"]["message"].startswith("boot: ")
    assert graded["reward"] == 0

    (submission / "build.sh").write_text("MIXED=1 sh prebuilt_kernel.sh")
    mixed = through_command(ORACLE, submission, "linux/boot_edited")
    assert mixed["results"]["linux/boot_edited"]["message"].startswith("boot: ")
