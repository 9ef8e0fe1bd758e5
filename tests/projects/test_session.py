import asyncio

import pytest

import tiltyard
from tests.processes import WORDCOUNT, first_process_of, running, unique_sleep, until
from tests.projects.grading import files, graded
from tiltyard import Documents, InfrastructureError, UsageError
from tiltyard.projects.session import Session

ENVOI_STYLE = """
    from pathlib import Path
    from pydantic import BaseModel

    class Outcome(BaseModel):
        passed: bool
        seen: list[str]

    @envoi.setup
    async def build(submission: envoi.Documents):
        global source
        source = (Path(submission.dir) / "main.txt").read_text()
        (envoi.session_path() / "out").mkdir()
        out = str(envoi.session_path() / "out")
        await envoi.run(f"cat {submission.dir}/main.txt > built", cwd=out)

    @envoi.test
    async def check(submission: envoi.Documents) -> Outcome:
        fixture = Path(__file__).parent / "fixtures" / "public.txt"
        shown = await envoi.run(f"cat fixtures/public.txt {fixture}")
        built = (envoi.session_path() / "out" / "built").read_text()
        return Outcome(passed=True, seen=[source, built, shown.stdout])
"""


async def test_an_environment_written_for_envoi_runs_and_its_sessions_share_nothing(
    project_at, backend
):
    project = tiltyard.make(project_at(ENVOI_STYLE, {"fixtures/public.txt": "open\n"})).project
    sessions = [await Session.open(project, files({"main.txt": text})) for text in "AB"]
    try:
        seen = [(await session.test("check")).value["seen"] for session in sessions]
    finally:
        await asyncio.gather(*(session.close() for session in sessions))
    assert seen == [["A", "A", "open\nopen"], ["B", "B", "open\nopen"]]


async def test_held_out_tests_run_on_every_backend(backend):
    assert (await graded(WORDCOUNT, {"count.sh": 'wc -w < "$1"'})).reward == 1


async def test_each_held_out_input_enters_one_fork_of_the_build(project_at):
    code = """
        @envoi.setup
        async def build(): await envoi.run("touch built")

        @envoi.test("t_{name}", cases=["a", "b", "x", "y"], held_out=lambda name: name > "m")
        async def one(name):
            listing = await envoi.run(f"touch {name} /tmp/mark_{name}; echo * /tmp/mark_*")
            return listing.stdout
    """
    session = await Session.open(tiltyard.make(project_at(code)).project, [])
    try:
        assert (await session.test()).results == {
            "t_a": "a built /tmp/mark_a",
            "t_b": "a b built /tmp/mark_a /tmp/mark_b",
            "t_x": "built x /tmp/mark_x",
            "t_y": "built y /tmp/mark_y",
        }
        assert (await session.test("t_a")).value == "a b built /tmp/mark_a /tmp/mark_b"
    finally:
        await session.close()


async def test_tests_can_have_another_sandbox_than_the_build(project_at):
    code = """
        envoi.project(sandbox={"env": {"PHASE": "build"}}, test_sandbox={"env": {"PHASE": "test"}})

        @envoi.setup
        async def build(): await envoi.run("echo $PHASE > built")

        @envoi.test
        async def check(): return (await envoi.run("echo $(cat built) $PHASE")).stdout
    """
    assert (await graded(project_at(code))).results == {"check": "build test"}


async def test_a_link_to_the_answer_key_fails_the_test(project_at):
    code = """
        from pathlib import Path

        @envoi.test
        async def answer():
            await envoi.run("sh solve.sh")
            key = Path(__file__).with_name("key").read_text()
            return (envoi.session_path() / "answer").read_text() == key
    """
    folder = project_at(code, {"key": "42"})
    assert (await graded(folder, {"solve.sh": "printf 42 > answer"})).reward == 1
    report = await graded(folder, {"solve.sh": f"ln -s {folder}/key answer"})
    assert report.reward == 0 and "leads out" in report.failures[0].message


async def test_an_exception_in_a_test_is_its_failure_and_the_rest_run(project_at):
    code = """
        @envoi.test
        async def raises(): int((await envoi.run("echo text")).stdout)

        @envoi.test
        async def asserts(): assert "secret" == ""

        @envoi.test
        async def exits(): raise BaseException(1)

        @envoi.test
        async def hangs():
            result = await envoi.run("sleep 30", timeout_seconds=0.1)
            return (result.exit_code, result.stderr) == (-1, "timeout")
    """
    report = await graded(project_at(code))
    assert report.reward == 0.25
    assert [failure.message for failure in report.failures] == [
        "ValueError: invalid literal for int() with base 10: 'text'",
        "AssertionError at environment.py:7",
        "BaseException: 1",
    ]


async def test_a_failed_setup_fails_every_test(project_at):
    code = """
        @envoi.setup
        async def build(): raise RuntimeError("no build.sh")

        @envoi.test("t{n}", cases=range(3))
        async def one(n): return True
    """
    report = await graded(project_at(code))
    assert (report.reward, report.total, report.setup_error) == (0, 3, "RuntimeError: no build.sh")


@pytest.mark.parametrize("hook", ["setup", "test"])
@pytest.mark.parametrize("kind", ["envoi.InfrastructureError(", "OSError(24, "])
async def test_an_infrastructure_error_is_never_graded(project_at, hook, kind):
    code = f"""
        @envoi.{hook}
        async def fails(): raise {kind}"the data set is gone")

        @envoi.test
        async def fine(): return True
    """
    with pytest.raises(InfrastructureError, match="data set is gone"):
        await graded(project_at(code))


async def test_a_lost_sandbox_is_no_zero_even_if_the_test_swallows_it(project_at):
    sleep = unique_sleep()
    code = f"""
        @envoi.test
        async def careless():
            try: await envoi.run("{sleep}")
            except Exception: return False
    """
    grading = asyncio.create_task(graded(project_at(code)))
    first_process_of((await until(lambda: running(sleep)))[0]).kill()
    with pytest.raises(InfrastructureError):
        await grading


async def test_the_teardown_runs_in_the_session_and_cannot_change_the_grade(project_at, tmp_path):
    code = f"""
        @envoi.test
        async def fine(): return (await envoi.run("echo left > file")).exit_code == 0

        @envoi.teardown
        async def finish():
            with open("{tmp_path}/seen", "w") as file:
                file.write((await envoi.run("cat file")).stdout)
            raise RuntimeError
    """
    assert (await graded(project_at(code))).reward == 1
    assert (tmp_path / "seen").read_text() == "left"


async def test_there_is_no_bare_host_to_fall_back_on():
    with pytest.raises(LookupError, match="only inside"):
        await tiltyard.run("true")


def test_documents_come_from_files_folders_and_text(write):
    folder = write("in", {"a.c": "A", "sub/b.c": "B"})

    def contents(documents):
        return {file.path: file.data for file in documents.files() if file.kind == "file"}

    assert contents(Documents(folder)) == {b"a.c": b"A", b"sub/b.c": b"B"}
    assert contents(Documents.from_dir(folder)) == contents(Documents(str(folder)))
    assert contents(Documents([folder / "sub", folder / "a.c"])) == {b"a.c": b"A", b"b.c": b"B"}
    assert contents(Documents.from_text("x/y.c", "é")) == {b"x/y.c": "é".encode()}
    assert Documents.from_dir(folder).dir == str(folder)
    with pytest.raises(UsageError, match="missing: No such file"):
        Documents(folder / "missing").files()
    with pytest.raises(UsageError, match="twice"):
        Documents([folder, folder / "a.c"]).files()
    with pytest.raises(UsageError, match="inside the submission"):
        Documents.from_text("../x", "")


async def test_a_path_that_the_build_kept_holds_in_a_fork(project_at, backend):
    code = """
        @envoi.setup
        async def build():
            await envoi.run(f"echo built > data; echo cat {envoi.session_path()}/data > program")

        @envoi.test(held_out=True)
        async def check(): return (await envoi.run("echo own >> data; sh program")).stdout
    """
    assert (await graded(project_at(code))).results == {"check": "built\nown"}


async def test_a_pipe_in_place_of_an_output_cannot_block_the_grader(project_at):
    code = """
        @envoi.test
        async def check():
            await envoi.run("mkfifo out")
            return open(f"{envoi.session_path()}/out").read()
    """
    assert "not a regular file" in (await graded(project_at(code))).failures[0].message


async def test_a_command_that_names_a_host_file_is_pointed_out(project_at, caplog):
    code = "@envoi.test\nasync def check(): return (await envoi.run(f'cat {__file__}')).stdout"
    assert (await graded(project_at(code))).results == {"check": ""}
    assert "on the host and not in its sandbox" in caplog.text
