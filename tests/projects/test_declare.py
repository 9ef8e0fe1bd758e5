import sys

import pytest

import tiltyard
from tests.projects.grading import graded
from tiltyard import InfrastructureError, UsageError

SUITES = """
    basics = envoi.suite("basics")
    deep = basics.suite("deep")
    torture = envoi.suite("torture")

    @envoi.test
    async def alone(): return True

    @basics.test
    async def plain(count: int = 1): return {"passed": True, "count": count}

    @basics.test()
    async def called(): return True

    @deep.test("named")
    async def inner(): return True

    @torture.test("gcc_{test_id}", cases=lambda: ["007", 12])
    async def listed(test_id: str): return {"passed": True, "id": test_id}

    @torture.test("part_{part}")
    async def unlisted(part): return {"passed": True, "part": part}

    @torture.test("n_{n}")
    async def typed(n: int): return {"passed": True, "n": n}

    @torture.test("{a}x{b}", cases=[{"a": 2, "b": 3, "area": 6}])
    async def two(a: int, b: int, area: int): return a * b == area
"""
TORTURE = ["torture/gcc_007", "torture/gcc_12", "torture/2x3"]
BASICS = ["basics/plain", "basics/called", "basics/deep/named"]


@pytest.mark.parametrize(
    ("path", "expected"),
    [
        ("", ["alone", *BASICS, *TORTURE]),
        ("basics/", BASICS),
        ("basics/deep", ["basics/deep/named"]),
        ("torture", TORTURE),
        ("torture/gcc_{test_id}", TORTURE[:2]),
    ],
)
async def test_a_path_selects_the_tests_at_or_below_it(project_at, path, expected):
    report = await graded(project_at(SUITES), path=path)
    assert (list(report.results), report.reward) == (expected, 1)


@pytest.mark.parametrize(
    ("path", "given"),
    [
        ("torture/gcc_007", {"id": "007"}),
        ("torture/gcc_12", {"id": "12"}),
        ("torture/part_4", {"part": 4}),
        ("torture/part_four", {"part": "four"}),
        ("torture/n_5", {"n": 5}),
    ],
)
async def test_a_template_takes_its_argument_from_the_path(project_at, path, given):
    assert (await graded(project_at(SUITES), path=path)).value == {"passed": True, **given}


async def test_parameters_reach_the_tests_that_declare_them(project_at):
    report = await graded(project_at(SUITES), path="basics", count=3)
    assert report.results["basics/plain"]["count"] == 3


@pytest.mark.parametrize(
    ("path", "params", "message"),
    [
        ("torture/n_abc", {}, "n: Input should be a valid integer"),
        ("basics", {"count": "abc"}, "count: Input should be a valid integer"),
        ("basics", {"cuont": 1}, "Did you mean 'count'"),
        ("basic", {}, "Did you mean 'basics'"),
        ("torture/gcc_13", {}, "No test matches"),
    ],
)
async def test_a_wrong_call_is_refused_and_not_graded(project_at, path, params, message):
    with pytest.raises(UsageError, match=message):
        await graded(project_at(SUITES), path=path, **params)


@pytest.mark.parametrize(
    ("code", "message"),
    [
        ("@envoi.test\ndef blocking(): pass", "line 2.*async def"),
        ("@envoi.test\nasync def a(): pass\nenvoi.test(a)", "Two tests are called 'a'"),
        ("@envoi.setup\nasync def a(): pass\nenvoi.setup(a)", "only one @setup"),
        ("@envoi.test('a_{n}')\nasync def a(m): pass", "no parameter 'n'"),
        ("@envoi.test(cases=[1])\nasync def a(n): pass", "needs a placeholder"),
        ("envoi.suite('a/b')", "without '/'"),
        ("envoi.suite('a', weight=0)", "above 0"),
        ("envoi.suite('a', weight=2)\n@envoi.test\nasync def b(): pass", "'a'.*no tests"),
        ("@envoi.suite('a', weight=2).test('{n}')\nasync def b(n): pass", "'a'.*no tests"),
        ("envoi.project(sandbox={'netwrok': False})", "Did you mean 'network'"),
        ("envoi.suite('empty')", "at least one test"),
        ("import missing_package", "line 2: ModuleNotFoundError"),
        ("def (", "SyntaxError"),
    ],
)
def test_a_faulty_project_is_refused_with_the_cause(project_at, code, message):
    with pytest.raises(UsageError, match=message):
        tiltyard.make(project_at(code))


@pytest.mark.parametrize("cases", ["list", "lambda: open('/no/such/list')"])
async def test_a_template_whose_cases_went_missing_is_our_failure(project_at, cases):
    code = (
        "@envoi.test('a_{n}', cases=list)\nasync def a(n): pass\n@envoi.test\nasync def b(): pass"
    )
    with pytest.raises(InfrastructureError, match=r"lists no cases|Cannot list the cases"):
        await graded(project_at(code.replace("list", cases)))


async def test_projects_with_modules_of_the_same_names_share_a_process(write):
    def project(word):
        suite = """
            import envoi
            from .words import WORD

            @envoi.test(WORD)
            async def check():
                import tests.words
                return {"passed": True, "word": tests.words.WORD}
        """
        modules = {"tests/suite.py": suite, "tests/words.py": f"WORD = {word!r}"}
        return write(word, {"main.py": "from tests.suite import check", **modules})

    first, second = project("first"), project("second")
    tiltyard.make(first), tiltyard.make(second)
    assert (await graded(first)).results == {"first": {"passed": True, "word": "first"}}
    assert (await graded(second)).results == {"second": {"passed": True, "word": "second"}}


async def test_a_milestone_that_lists_no_cases_is_named_as_left_out(project_at, caplog):
    code = """
        @envoi.suite("endless").test("n_{n}")
        async def a(n): pass

        @envoi.test
        async def b(): return True
    """
    assert (await graded(project_at(code))).reward == 1
    assert "endless lists no `cases=`" in caplog.text


@pytest.mark.parametrize(
    "importing",
    [
        "sys.path.insert(0, str(Path(__file__).parent / 'suites')); import hard_suite",
        "importlib.import_module('suites.hard_suite')",
    ],
)
async def test_no_test_is_lost_however_it_is_imported(project_at, monkeypatch, importing):
    monkeypatch.setattr(sys, "path", list(sys.path))
    code = f"""
        import importlib, sys
        from pathlib import Path
        {importing}

        @envoi.setup
        async def build(): pass

        @envoi.test
        async def easy(): return True
    """
    for name in ("first", "second"):
        suite = f"import tiltyard\n@tiltyard.test\nasync def {name}(): return False"
        folder = project_at(code, {"suites/hard_suite.py": suite}, name=name)
        assert (await graded(folder)).results == {name: False, "easy": True}


async def test_any_signature_that_envoi_takes_is_taken(write):
    code = """
        from __future__ import annotations
        from typing import TYPE_CHECKING
        import envoi

        if TYPE_CHECKING:
            from envoi import Documents, Unknown

        class Options: pass

        @envoi.setup
        async def build(source: Documents, word: str):
            await envoi.run(f"echo {word} > {source.dir}/word")

        @envoi.test
        async def check(options: Options | None = None, other: Unknown = 1) -> Unknown:
            return (await envoi.run("cat word")).stdout
    """
    folder = write("project", {"main.py": code})
    assert (await graded(folder, word="hello")).results == {"check": "hello"}
    with pytest.raises(UsageError, match="the setup: word: Field required"):
        await tiltyard.make(folder).reset(0)
