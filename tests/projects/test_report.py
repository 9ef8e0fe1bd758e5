import pytest

from tests.projects.grading import graded
from tiltyard import InfrastructureError


def returning(value):
    return f"@envoi.test\nasync def only():\n    return {value}"


@pytest.mark.parametrize(
    ("value", "reward", "passed", "total"),
    [
        ({"passed": True, "error": None}, 1, 1, 1),
        ({"passed": False, "diff": "-a\n+b"}, 0, 0, 1),
        ({"score": 0.25}, 0.25, 0, 1),
        ({"passed": True, "score": 0.5}, 0.5, 1, 1),
        ({"passed": 3, "total": 4}, 0.75, 3, 4),
        ({"passed": 1, "failed": 3}, 0.25, 1, 4),
        ({"passed": 0, "total": 0}, 0, 0, 0),
        ({"cases": [{"passed": True}, {"passed": False}]}, 0.5, 1, 2),
        ({"cases": []}, 0, 0, 1),
        (True, 1, 1, 1),
        ({"passed": ""}, 0, 0, 1),
        ({"error": "no output"}, 0, 0, 1),
        (None, 0, 0, 1),
        ("passed", 0, 0, 1),
    ],
    ids=str,
)
async def test_a_value_is_kept_and_makes_the_reward(project_at, value, reward, passed, total):
    report = await graded(project_at(returning(repr(value))), path="only")
    assert (report.value, report.reward, report.passed, report.total) == (
        value,
        reward,
        passed,
        total,
    )


@pytest.mark.parametrize(
    "value",
    [
        "{'score': 85}",
        "{'score': float('nan')}",
        "{'passed': 'false'}",
        "{'passed': 7}",
        "object()",
    ],
)
async def test_an_unreadable_verdict_is_an_error_and_no_reward(project_at, value):
    with pytest.raises(InfrastructureError, match="The test only returned"):
        await graded(project_at(returning(value)))


async def test_an_image_is_returned_as_json(project_at):
    report = await graded(project_at(returning("{'shot': envoi.Image(data=b'png')}")), path="only")
    assert report.value == {"shot": {"type": "image", "data": "cG5n", "media_type": "image/png"}}


async def test_milestones_count_by_weight_and_not_by_their_number_of_tests(project_at):
    code = """
        @envoi.suite("many").test("t{n}", cases=range(10))
        async def many(n): return n < 5

        @envoi.suite("heavy", weight=3).test
        async def heavy(): return True
    """
    report = await graded(project_at(code))
    assert report.reward == (0.5 + 3) / 4
    assert [(r.id, r.weight, r.earned) for r in report.grade().requirements] == [
        ("many", 1, 0.5),
        ("heavy", 3, 3),
    ]


@pytest.mark.parametrize(("passing", "reward"), [("012", 0), ("0123", 0.5), ("34", 0.4)])
async def test_visible_tests_cannot_lift_a_milestone_over_its_held_out_ones(
    project_at, passing, reward
):
    code = f"""
        @envoi.suite("all").test("t{{n}}", cases=range(5), held_out=lambda n: n > 2)
        async def one(n): return str(n) in {passing!r}
    """
    assert (await graded(project_at(code))).reward == reward


async def test_what_a_test_quotes_cannot_void_its_verdict(project_at):
    value = (
        "{'passed': False, 'got': __import__('json').loads('[' * 400 + ']' * 400), '\\ud800': 1}"
    )
    report = await graded(project_at(returning(value)))
    assert report.reward == 0 and "nested too deeply" in report.model_dump_json()


async def test_a_template_at_the_top_is_one_milestone(project_at):
    code = """
        @envoi.test("n_{n}", cases=range(9), held_out=lambda n: n == 8)
        async def one(n): return n < 8
    """
    report = await graded(project_at(code))
    assert ([milestone.name for milestone in report.milestones], report.reward) == (["n_{n}"], 0)
