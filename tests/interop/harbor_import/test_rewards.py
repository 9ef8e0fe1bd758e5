import pytest

from tiltyard.core.errors import GraderError
from tiltyard.interop.harbor_import.rewards import Verdict, grade_of, parse


def graded(*rewards, strategy="mean", key=None):
    verdicts = [
        Verdict(step=f"s{n}", rewards=r, output="", sandbox="") for n, r in enumerate(rewards)
    ]
    return grade_of(verdicts, strategy, key, "")


@pytest.mark.parametrize("data", [b"", b"yes", b"inf", b"1 1", b"\xff"])
def test_a_text_reward_is_one_finite_number(data):
    assert parse("reward.txt", b" 0.25\n") == {"reward": 0.25}
    with pytest.raises(GraderError, match="one finite number"):
        parse("reward.txt", data)


@pytest.mark.parametrize("data", [b"", b"1", b"[1]", b'{"a": "1"}', b'{"a": NaN}', b'{"a": null}'])
def test_a_json_reward_is_an_object_of_numbers(data):
    assert parse("reward.json", b'{"a": 1, "b": true}') == {"a": 1, "b": 1}
    with pytest.raises(GraderError, match="an object of finite numbers"):
        parse("reward.json", data)


def test_the_reward_is_the_key_asked_for_or_reward_or_the_only_one():
    assert graded({"accuracy": 0.5}).reward == 0.5
    assert graded({"reward": 0.25, "seconds": 90}).reward == 0.25
    assert graded({"reward": 0.25, "style": 1}, key="style").reward == 1
    with pytest.raises(GraderError, match=r"Choose from: a, b.*\?reward=KEY"):
        graded({"a": 1, "b": 0})


def test_a_reward_out_of_range_is_an_error_and_is_not_clipped():
    with pytest.raises(GraderError, match="is 7; it must be from 0 to 1"):
        graded({"reward": 7})


def test_a_key_that_a_step_lacks_is_zero_in_the_mean():
    grade = graded({"reward": 1, "style": 1}, {"style": 0.5})
    assert (grade.reward, grade.details["rewards"]) == (0.5, {"reward": 0.5, "style": 0.75})
    assert graded({"reward": 1}, {"reward": 0.25}, strategy="final").reward == 0.25
