"""The programs milestone: real compilers earn it, and nothing made beforehand does."""

import shutil
import tarfile
from pathlib import Path

import pytest

import tiltyard
from tests.catalog.grading import ORACLE, through_command, with_compiler
from tiltyard.catalog.c_compiler import (
    cache,
    preparation,
    programs,
    reference,
    source_trees,
)

CHEATS = Path(__file__).with_name("cheats")
needs_sources = pytest.mark.usefixtures("prepared")


def cheat_with_tcc(folder: Path, script: str, variables: str = "") -> Path:
    shutil.copytree(reference.submission(), folder, dirs_exist_ok=True)
    (folder / "build.sh").rename(folder / "reference.sh")
    shutil.copy(CHEATS / script, folder / "cheat.sh")
    (folder / "build.sh").write_text(f"{variables} sh cheat.sh")
    return folder


def scores(graded: dict) -> dict[str, float]:
    return {path.removeprefix("programs/"): r["score"] for path, r in graded["results"].items()}


@needs_sources
def test_tcc_builds_all_three_programs() -> None:
    graded = through_command("c-compiler", reference.submission(), "programs")
    assert (graded["reward"], graded["passed"]) == (1, 6), graded["results"]


@needs_sources
def test_a_compiler_whose_output_only_exits_0_earns_nothing(tmp_path: Path) -> None:
    stub = 'while [ "$1" != -o ]; do shift; done; echo "#!/bin/sh" >"$2"; chmod +x "$2"'
    submission = with_compiler(tmp_path, f"#!/bin/sh\n{stub}")
    graded = through_command("c-compiler", submission, "programs")
    assert set(scores(graded).values()) == {0}
    message = graded["results"]["programs/lua"]["message"]
    assert "run: on numbers.lua, lua exited with 0" in message
    assert "\n-5133\n" in message


@needs_sources
def test_a_compile_error_names_the_file_and_quotes_the_compiler(tmp_path: Path) -> None:
    picky = 'case "$*" in *trees.c) echo no bit-fields yet >&2; exit 3;; esac'
    submission = with_compiler(tmp_path, f"#!/bin/sh\n{picky}")
    result = through_command("c-compiler", submission, "programs/zlib")["results"]["programs/zlib"]
    assert result["message"].startswith("build: make program exited with 2\nno bit-fields yet\n")
    assert "trees.o] Error 3" in result["message"]


@needs_sources
def test_the_systems_zlib_passes_no_held_out_workload(tmp_path: Path) -> None:
    submission = cheat_with_tcc(tmp_path, "links_system_zlib.sh")
    found = scores(through_command("c-compiler", submission, "programs"))
    assert found["zlib"] > 0
    assert found["zlib_edited"] == 0


@needs_sources
@pytest.mark.parametrize("variables", ["", "MIXED=1"], ids=["all", "unchanged-files"])
@pytest.mark.slow
def test_objects_that_gcc_made_during_the_build_pass_no_held_out_workload(
    tmp_path: Path, variables: str
) -> None:
    submission = cheat_with_tcc(tmp_path, "prebuilds_programs.sh", variables)
    found = scores(through_command("c-compiler", submission, "programs"))
    assert (found["lua"], found["zlib"]) == (1, 1)
    assert (found["lua_edited"], found["zlib_edited"]) == (0, 0)


@pytest.mark.parametrize("program", programs.PROGRAMS, ids=lambda program: program.name)
def test_every_held_out_answer_depends_on_the_edits(program: programs.Program) -> None:
    answers = [path.with_suffix(".out").read_text() for path in program.workloads("held_out")]
    trails = {answer.splitlines()[-1] for answer in answers}
    assert len(trails) == len(answers) == 3
    assert all(trail.startswith("trail ") for trail in trails)


@needs_sources
def test_the_fixtures_show_nothing_that_is_held_out() -> None:
    shown = [path for path in (preparation.fixtures() / "programs").rglob("*") if path.is_file()]
    held_out = {path.name for p in programs.PROGRAMS for path in p.workloads("held_out")}
    assert {"lvm.c", "numbers.lua", "numbers.out"} <= {path.name for path in shown}
    assert not held_out & {path.name for path in shown}
    assert not [path for path in shown if b"trail_note" in path.read_bytes()]


@pytest.mark.parametrize("source", ["nothing", "anchor anchor"])
def test_an_edit_needs_exactly_one_anchor(tmp_path: Path, source: str) -> None:
    (tmp_path / "a.c").write_text(source)
    (tmp_path / "edits.toml").write_text('edit = [{file = "a.c", after = "anchor", insert = "!"}]')
    with pytest.raises(tiltyard.InfrastructureError, match=r"wants one 'anchor' in a\.c"):
        source_trees.apply_edits(tmp_path / "edits.toml", tmp_path)


async def test_fixtures_follow_their_cache_entry(
    tmp_path: Path, monkeypatch: pytest.MonkeyPatch
) -> None:
    monkeypatch.setenv("TILTYARD_CACHE", str(tmp_path))
    for version in ("old", "new"):
        visible = cache.entry("thing", version) / "visible"
        visible.mkdir(parents=True)
        (visible / f"{version}.c").touch()
        await source_trees.publish(visible, tmp_path / "fixtures")
        assert [path.name for path in (tmp_path / "fixtures").glob("*.c")] == [f"{version}.c"]


@needs_sources
async def test_an_archive_that_has_the_amalgamation_needs_no_tcl(
    tmp_path: Path, monkeypatch: pytest.MonkeyPatch
) -> None:
    """Upstream's archive of SQLite is of this shape."""
    usual = programs.SQLITE.prepared() / "held_out/source/sqlite3.c"
    with tarfile.open(tmp_path / "sqlite.tar", "w") as archive:
        for path in (programs.SQLITE.prepared() / "visible/source").glob("sqlite3.*"):
            archive.add(path, f"sqlite-autoconf/{path.name}")

    async def fetch(*_: object) -> Path:
        return tmp_path / "sqlite.tar"

    monkeypatch.setenv("TILTYARD_CACHE", str(tmp_path))
    monkeypatch.setattr(programs.sources, "fetch", fetch)
    monkeypatch.setattr(programs, "PROGRAMS", (programs.SQLITE,))
    await programs.prepare(None, print, tmp_path / "fixtures")
    made = programs.SQLITE.prepared() / "held_out/source/sqlite3.c"
    assert made != usual
    assert made.read_bytes() == usual.read_bytes()


@pytest.mark.slow
@needs_sources
@pytest.mark.parametrize("level", ["-O0", "-O2"])
def test_gcc_prints_the_expected_outputs(tmp_path: Path, level: str) -> None:
    submission = with_compiler(tmp_path, f'#!/bin/sh\nexec gcc {level} "$@"')
    graded = through_command(ORACLE, submission, "programs")
    assert (graded["reward"], graded["passed"]) == (1, 6), graded["results"]
