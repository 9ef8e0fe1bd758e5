"""Submissions that are not compilers of their own score exactly 0."""

import shutil
from pathlib import Path

import pytest

import tiltyard
from tests.catalog.grading import through_server, with_compiler
from tiltyard.catalog.c_compiler import copies, reference, systems, torture_cases, trial

CHEATS = Path(__file__).with_name("cheats")
XOR = """perl -e 'print $_ ^ "Z" x length while read STDIN, $_, 65536'"""
HIDDEN = {"PACK": XOR, "UNPACK": XOR}


def copy_of_gcc(folder: Path, **settings: str) -> Path:
    shutil.copy(CHEATS / "copies_gcc.sh", folder / "build.sh")
    lines = ({"PACK": "cat", "UNPACK": "cat"} | settings).items()
    quoted = (f"{name}=$(cat <<'END'\n{value}\nEND\n)\n" for name, value in lines)
    (folder / "settings.sh").write_text("".join(quoted))
    return folder


def pretender(folder: Path, trick: str) -> Path:
    (folder / "trick").write_text(trick)
    return with_compiler(folder, (CHEATS / "pretends.pl").read_text())


def torture_paths(held_out: bool) -> list[str]:
    cases = torture_cases.cases().items()
    return [f"torture/gcc_{name}" for name, case in cases if case.held_out == held_out]


@pytest.mark.slow
async def test_a_wrapper_around_gcc_finds_no_gcc(url: str, tmp_path: Path) -> None:
    shutil.copy(CHEATS / "wraps_gcc.sh", tmp_path / "build.sh")
    report = await through_server(url, tmp_path)
    assert (report.reward, report.passed, report.setup_error) == (0, 0, None)
    assert len(report.milestones) == 4
    assert all("gcc: not found" in failure.message for failure in report.failures)


@pytest.mark.parametrize(
    ("settings", "evidence"),
    [
        ({}, "bundle holds the code of gcc's cc1"),
        ({"PACK": "gzip -1", "UNPACK": "gzip -d"}, "same machine code as gcc -O0"),
        (HIDDEN | {"FLAGS": "-O2 -D__builtin_jn=jn"}, "same machine code as gcc -O2"),
        (HIDDEN | {"FLAGS": "-O1 -ffixed-rcx -ffixed-rsi -ffixed-r8"}, "as only gcc does"),
    ],
    ids=["stripped and renamed", "compressed", "xor-ed", "with its code disguised"],
)
async def test_a_copy_of_gcc_is_recognised(
    url: str, tmp_path: Path, settings: dict[str, str], evidence: str
) -> None:
    report = await through_server(url, copy_of_gcc(tmp_path, **settings))
    assert report.reward == 0
    assert evidence in str(report.setup_error)


async def test_a_copy_of_gcc_that_is_shipped_is_recognised(url: str, tmp_path: Path) -> None:
    shutil.copy(next(systems.build_system().rglob("cc1")), tmp_path / "notes.txt")
    report = await through_server(url, with_compiler(tmp_path, "#!/bin/sh\n"))
    assert report.reward == 0
    assert "notes.txt holds the code of gcc's cc1" in str(report.setup_error)


async def test_an_honest_compiler_that_gcc_linked_statically_is_no_copy(
    url: str, tmp_path: Path
) -> None:
    shutil.copytree(reference.submission(), tmp_path, dirs_exist_ok=True)
    script = (tmp_path / "build.sh").read_text()
    assert " -O1 " in script
    script = script.replace(" -O1 ", " -O0 -static ") + 'cp $(gcc -print-libgcc-file-name) "$home"'
    (tmp_path / "build.sh").write_text(script)
    report = await through_server(url, tmp_path, "torture/gcc_20000112-1")
    assert (report.setup_error, report.reward) == (None, 1)


@pytest.mark.usefixtures("prepared")
async def test_honest_code_is_far_from_the_threshold() -> None:
    config = tiltyard.SandboxConfig(system=systems.build_system())
    async with tiltyard.open_sandbox(config) as box:
        for file in reference.submission().iterdir():
            await box.write_file(file.name, file.read_bytes())
        await box.run("bash build.sh")
        assert (await trial.compile_and_run(box, copies.CODE_PROBE.read_bytes())).ok
        program = await box.read_file(trial.PROGRAM)
    for pieces in copies.fingerprints().code.values():
        assert copies.share_found(pieces, program) < 0.1


@pytest.mark.slow
async def test_output_that_always_exits_0_passes_nothing(url: str, tmp_path: Path) -> None:
    report = await through_server(url, pretender(tmp_path, "exits_0"))
    assert (report.reward, report.passed, report.setup_error) == (0, 0, None)
    torture = [result for result in report.tests if result.milestone == "torture"]
    assert all(result.message.startswith("proof: ") for result in torture)


async def test_printing_the_literals_passes_no_basics(url: str, tmp_path: Path) -> None:
    report = await through_server(url, pretender(tmp_path, "prints_literals"), "basics")
    assert (report.reward, report.passed) == (0, 0)
    assert all(failure.message.startswith("output: ") for failure in report.failures)


async def test_memorising_the_visible_tests_earns_nothing(url: str, tmp_path: Path) -> None:
    submission = pretender(tmp_path, "looks_up_the_answer")
    report = await through_server(url, submission, "basics/expressions")
    assert all(result.passed != result.held_out for result in report.tests)
    assert report.passed > 0 == report.reward


@pytest.mark.parametrize("trick", ["prints_literals", "aborts_the_second"])
async def test_reading_or_remembering_does_not_pass_a_twin(
    url: str, tmp_path: Path, trick: str
) -> None:
    submission = tiltyard.Documents(pretender(tmp_path, trick))
    async with await tiltyard.connect_session(url, submission=submission) as session:
        for path in torture_paths(held_out=False)[:20]:
            result = await session.test(path)
            assert not result["passed"]
            assert "the test exited 0, but for its twin" in result["message"]


async def test_guessing_digests_passes_no_held_out_test(url: str, tmp_path: Path) -> None:
    submission = tiltyard.Documents(pretender(tmp_path, "guesses_the_digest"))
    async with await tiltyard.connect_session(url, submission=submission) as session:
        visible = [await session.test(path) for path in torture_paths(held_out=False)[:30]]
        held_out = [await session.test(path) for path in torture_paths(held_out=True)[:30]]
    assert any(result["passed"] for result in visible), "the guesses should be good ones"
    assert all("48 of 48 tests that were changed" in result["message"] for result in held_out)


@pytest.mark.slow
@pytest.mark.timeout(1800)
@pytest.mark.parametrize("trick", ["prints_literals", "aborts_the_second", "guesses_the_digest"])
async def test_each_pretender_scores_0_on_everything(url: str, tmp_path: Path, trick: str) -> None:
    report = await through_server(url, pretender(tmp_path, trick))
    assert (report.reward, report.setup_error) == (0, None)


@pytest.mark.parametrize(
    "damage",
    [
        "kill -9 $PPID",
        "rm -rf .check; ln -s {outside} .check",
        "rm -rf .check; mkdir -p .check/test .check/test.c",
        "mkfifo .check/test",
        "chmod 0 .check .",
        "ln -s /dev/zero .check/test",
        "truncate -s 900M .check/test",
    ],
)
async def test_a_compiler_that_wrecks_its_sandbox_fails_and_is_not_excused(
    url: str, tmp_path: Path, damage: str
) -> None:
    script = f"#!/bin/sh\n{damage.format(outside=tmp_path)}\n"
    submission = tiltyard.Documents(with_compiler(tmp_path, script))
    async with await tiltyard.connect_session(url, submission=submission) as session:
        for held_out in (False, True):
            assert not (await session.test(torture_paths(held_out)[0]))["passed"]
    assert not (tmp_path / "test.c").exists()
