import pytest

from tests.jobs.matching.labelled import Fact
from tiltyard.jobs.matching.requests import split
from tiltyard.jobs.matching.subjects import Subjects

DIETS = ["Ivo's diet", "Zoë's diet", "Ada's diet"]
BEDS = ["the dose for bed 3", "the dose for bed 5", "the time of the round"]


@pytest.mark.parametrize(
    ("abouts", "message", "wanted"),
    [
        (DIETS, "what can't ivo eat?", [0]),
        (DIETS, "What do Ivo and Zoë eat?", [0, 1]),
        (DIETS, "What do you eat?", [2]),
        (DIETS, "What do you cook for Ivo?", [0]),
        (DIETS, "What do you and Ivo eat?", [0, 2]),
        (DIETS, "What does Corwin eat?", []),
        (DIETS, "Hi Ada. Ivo has replied. Zoë has not. What does she eat?", [1]),
        (BEDS, "What dose does bed five get?", [1, 2]),
        (BEDS, "What is the dose for bed 4?", [2]),
        (BEDS, "What is the dose?", [2]),
        (BEDS[:1], "What is the dose?", [0]),
        (BEDS[:1], "What is the dose for bed 4?", []),
        (DIETS[:1], "What does he eat?", [0]),
        (DIETS[:1], "What does Corwin eat?", []),
    ],
)
def test_only_facts_about_the_subject_named_are_allowed(
    abouts: list[str], message: str, wanted: list[int]
) -> None:
    subjects = Subjects([Fact("", "", about) for about in abouts], "Ada Voss")
    assert subjects.allowed(split(message)[0]) == wanted
