"""The environment as its users meet it, with tcc as the submission."""

import json
import os
import subprocess
from pathlib import Path

import pytest

import tiltyard
from tests.catalog.grading import ORACLE, through_command, through_server, with_compiler
from tests.processes import COMMAND
from tiltyard.catalog.c_compiler import (
    basics,
    preparation,
    reference,
    sabotage,
    split,
    systems,
    torture_cases,
    trusted,
)


async def test_tcc_is_graded_through_a_session(url: str) -> None:
    submission = tiltyard.Documents(reference.submission())
    held_out = next(name for name, case in torture_cases.cases().items() if case.held_out)
    async with await tiltyard.connect_session(url, submission=submission) as session:
        assert (await session.report("basics/expressions")).reward == 1
        assert await session.test("torture/gcc_20000112-1") == {"passed": True}
        assert await session.test(f"torture/gcc_{held_out}") == {"passed": True}
        failure = await session.test("torture/gcc_nestfunc-1")
        aborted = (await session.test("torture/gcc_20021127-1"))["message"]
        crashed = (await session.test("torture/gcc_20020412-1"))["message"]
    assert "SIGABRT\nThe last `if` that it reached is on line 9:" in aborted and "llabs" in aborted
    assert crashed.endswith("SIGSEGV\nIt died before its first `if`.")
    assert failure["phase"] == "compile"
    assert "`./cc .check/test.c -o .check/test -lm` exited with status 1" in failure["message"]
    assert "error: cannot use local functions" in failure["message"]


@pytest.mark.usefixtures("prepared")
@pytest.mark.slow
def test_tcc_is_graded_through_the_command() -> None:
    graded = through_command("c-compiler", reference.submission(), "basics/expressions")
    count = len(list(basics.PROGRAMS.glob("expressions/*.c")))
    assert (graded["reward"], graded["passed"], graded["total"]) == (1, count, count)


@pytest.mark.usefixtures("prepared")
def test_the_oracle_has_gcc_in_its_tests() -> None:
    assert through_command(ORACLE, trusted.SUBMISSION, "torture/gcc_nestfunc-1")["reward"] == 1


@pytest.mark.parametrize(
    ("script", "diagnostic"),
    [
        (None, "build.sh: No such file"),
        ("echo no rule for cc >&2; exit 2", "exited with status 2\nno rule for cc"),
        ("mkdir cc", "did not produce an executable ./cc"),
    ],
)
async def test_a_broken_build_is_a_graded_0(
    url: str, tmp_path: Path, script: str | None, diagnostic: str
) -> None:
    (tmp_path / ("build.sh" if script else "notes")).write_text(script or "")
    report = await through_server(url, tmp_path)
    assert report.reward == 0
    assert diagnostic in str(report.setup_error)


@pytest.mark.parametrize(
    ("program", "diagnostic"),
    [
        ("kill -SEGV $$", "run: `.check/test` was killed by SIGSEGV"),
        ("echo wrong", "\n+wrong"),
    ],
)
async def test_a_failure_says_what_happened(
    url: str, tmp_path: Path, program: str, diagnostic: str
) -> None:
    compiler = f"#!/bin/sh\nprintf '#!/bin/sh\\n%s' '{program}' > $3; chmod +x $3"
    report = await through_server(url, with_compiler(tmp_path, compiler), "basics/expressions")
    assert report.passed == 0
    assert all(diagnostic in failure.message for failure in report.failures)


@pytest.mark.usefixtures("prepared")
async def test_the_agent_has_gcc_and_the_visible_tests_and_nothing_held_out() -> None:
    cases = torture_cases.cases()
    programs = list(basics.PROGRAMS.glob("*/*.c"))
    hidden = [path for path in programs if split.held_out(f"{path.parent.name}/{path.stem}")]
    secrets = [case.source for case in cases.values() if case.held_out]
    assert 0.28 < len(secrets) / len(cases) < 0.38
    assert 0.25 < len(hidden) / len(programs) < 0.42

    env = tiltyard.make("c-compiler")
    try:
        request = (await env.reset(0)).text

        async def shell(command: str) -> str:
            return (
                await env.step(tiltyard.Action(name="bash", arguments={"command": command}))
            ).text

        assert "built" in await shell("echo 'int main(){}' | gcc -xc - && ./a.out && echo built")
        found = await shell(
            "find / -path /proc -prune -o -name '*.c' -print > list;"
            "echo $(grep -c fixtures/torture/ list) $(grep -c fixtures/basics/ list)"
            " $(grep -vc ^/workspace/fixtures/ list)"
        )
    finally:
        await env.close()
    assert f"{2 * (len(cases) - len(secrets))} {len(programs) - len(hidden)} 0" in found
    assert all(flag in request for case in cases.values() for flag in case.flags)

    shown = [
        path for name in ("basics", "torture") for path in _files(preparation.fixtures() / name)
    ]
    everything = b"\0".join(path.read_bytes() for path in shown)
    secrets += [path.read_bytes() for path in hidden]
    assert not [secret[:200] for secret in secrets if secret in everything]


def _files(folder: Path) -> list[Path]:
    return [path for path in folder.rglob("*") if path.is_file()]


@pytest.mark.usefixtures("prepared")
async def test_the_test_system_links_programs_and_has_no_part_of_gcc() -> None:
    names = {path.name for path in _files(systems.test_system())}
    assert not {name for name in names if "gcc" in name or name in ("cc", "cc1", "cpp")}
    libraries = "/usr/lib/x86_64-linux-gnu"
    async with tiltyard.open_sandbox(tiltyard.SandboxConfig(system=systems.test_system())) as box:
        await box.write_file("a.s", ".globl main\nmain: mov $7, %eax\nret\n")
        result = await box.run(
            f"as a.s -o a.o && ld -dynamic-linker /lib64/ld-linux-x86-64.so.2 {libraries}/crt1.o "
            f"{libraries}/crti.o a.o -lc -lm {libraries}/crtn.o && ./a.out"
        )
    assert result.exit_code == 7, result.stderr


async def test_another_kind_of_machine_is_refused(
    tmp_path: Path, monkeypatch: pytest.MonkeyPatch
) -> None:
    monkeypatch.setenv("TILTYARD_CACHE", str(tmp_path))
    monkeypatch.setattr("platform.machine", lambda: "aarch64")
    with pytest.raises(tiltyard.InfrastructureError, match="This is Linux on aarch64"):
        await systems.prepare(print)
    assert not systems.test_system().exists()


def test_unprepared_it_is_listed_and_its_use_is_refused(tmp_path: Path) -> None:
    def call(*arguments: str) -> subprocess.CompletedProcess[str]:
        variables = {**os.environ, "TILTYARD_CACHE": str(tmp_path)}
        return subprocess.run([*COMMAND, *arguments], env=variables, capture_output=True, text=True)

    assert "c-compiler" in [entry["name"] for entry in json.loads(call("list", "--json").stdout)]
    refused = call("test", "c-compiler", "--submission", str(trusted.SUBMISSION))
    assert refused.returncode == 2
    assert "tiltyard prepare c-compiler" in refused.stderr


def test_a_damaged_cache_is_our_failure(tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.setenv("TILTYARD_CACHE", str(tmp_path))
    with pytest.raises(
        tiltyard.InfrastructureError, match="tiltyard prepare c-compiler"
    ) as missing:
        torture_cases.cases()
    path = Path(missing.value.__cause__.filename)
    path.parent.mkdir(parents=True)
    path.write_text('{"cases": {')
    with pytest.raises(tiltyard.InfrastructureError, match="not a list of tests"):
        torture_cases.cases()


@pytest.mark.usefixtures("prepared")
async def test_a_second_prepare_has_nothing_to_do() -> None:
    stages: list[str] = []
    await preparation.prepare(None, stages.append)
    assert stages == []
    assert preparation.prepared()
    assert len(torture_cases.tests().sabotaged) == sabotage.COUNT


@pytest.mark.slow
@pytest.mark.timeout(1800)
@pytest.mark.parametrize(
    ("milestone", "least", "most"), [("basics", 0.9, 1), ("torture", 0.85, 0.9)]
)
async def test_tcc_gets_one_grade_by_both_routes(
    url: str, milestone: str, least: float, most: float
) -> None:
    submission = tiltyard.Documents(reference.submission())
    async with await tiltyard.connect_session(url, submission=submission) as session:
        report = await session.report(milestone)
    print(report.milestones)
    assert least <= report.passed / report.total <= most
    assert not [failure for failure in report.failures if "twin" in failure.message]
    graded = through_command("c-compiler", reference.submission(), milestone)
    assert (graded["reward"], graded["passed"]) == (report.reward, report.passed)


@pytest.mark.slow
@pytest.mark.timeout(7200)
@pytest.mark.usefixtures("prepared")
@pytest.mark.parametrize("milestone", ["basics", "torture", "programs", "linux"])
def test_gcc_passes_every_milestone(milestone: str) -> None:
    graded = through_command(ORACLE, trusted.SUBMISSION, milestone)
    assert (graded["reward"], graded["passed"]) == (1, graded["total"])
