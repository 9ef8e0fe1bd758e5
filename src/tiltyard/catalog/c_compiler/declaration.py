"""The project: its request, its sandboxes, its build and its four milestones."""

from pathlib import Path
from string import Template

import tiltyard
from tiltyard.catalog.c_compiler import (
    basics,
    copies,
    linux,
    linux_tree,
    preparation,
    programs,
    reference,
    systems,
    torture,
    torture_cases,
    trial,
    trusted,
)

BUILD_SECONDS = 600
_LIMITS = tiltyard.Limits(timeout_seconds=BUILD_SECONDS, memory_mb=4096, disk_mb=1024)


def declare(oracle: bool) -> None:
    """With `oracle`, tests have gcc too, which shows that all of them can be passed."""
    build = tiltyard.SandboxConfig(system=systems.build_system(), limits=_LIMITS)
    tests = build if oracle else build.model_copy(update={"system": systems.test_system()})
    tiltyard.project(
        name="c-compiler-oracle" if oracle else "c-compiler",
        version="1",
        description="Write a C compiler, up to one that builds Linux.",
        capabilities=("coding", "long-horizon"),
        request=_request(),
        sandbox=build,
        test_sandbox=tests,
        fixtures=preparation.fixtures(),
        reference=trusted.SUBMISSION if oracle else reference.submission(),
        reference_kind="full" if oracle else "partial",
        oracle=None if oracle else "oracle.py",
        answer_keys=_answer_keys(),
        prepare=preparation.prepare,
        prepared=preparation.prepared,
    )

    @tiltyard.setup
    async def build_the_compiler(submission: tiltyard.Documents) -> None:
        box = tiltyard.session_sandbox()
        await _build(box)
        if not oracle and (evidence := await copies.evidence(box, tests)):
            raise tiltyard.SetupError(f"The submission holds the system's compiler: {evidence}.")

    basics.declare(tiltyard.suite("basics", weight=1))
    torture.declare(tiltyard.suite("torture", weight=3))
    programs.declare(tiltyard.suite("programs", weight=3), tests)
    linux.declare(tiltyard.suite("linux", weight=3), tests)


async def _build(box: tiltyard.Sandbox) -> None:
    built = await box.run("bash build.sh 2>&1", timeout_seconds=BUILD_SECONDS)
    # Nothing may change the workspace between its inspection and the tests.
    await box.kill_processes()
    if built.exit_code != 0:
        said = trial.excerpt(built.stdout, 4000)
        raise tiltyard.SetupError(f"`bash build.sh` {trial.ending(built)}\n{said}".strip())
    if (await box.run("test -f cc && test -x cc")).exit_code != 0:
        raise tiltyard.SetupError("build.sh did not produce an executable ./cc")


def _answer_keys() -> list[Path]:
    ours = [*(program.files for program in programs.PROGRAMS), linux_tree.FILES]
    cached = [*(program.prepared() for program in programs.PROGRAMS), linux.prepared()]
    held_out = [folder / "held_out" for folder in (*ours, *cached)]
    return [basics.PROGRAMS, torture_cases.key(), *held_out]


def _request() -> str:
    here = Path(__file__).parent
    return Template((here / "request.md").read_text()).substitute(
        build_seconds=BUILD_SECONDS,
        compile_seconds=trial.COMPILE_SECONDS,
        run_seconds=trial.RUN_SECONDS,
        memory_mb=_LIMITS.memory_mb,
        disk_mb=_LIMITS.disk_mb,
        torture_flags=" ".join(torture_cases.flags()),
        programs=(here / "program_files/request.md").read_text().strip(),
        linux=(here / "linux_files/request.md").read_text().strip(),
    )
