import pytest

from tests.gate.made_up import finding, passing, results
from tiltyard.core.errors import UsageError
from tiltyard.gate.limits import Limits

BEFORE = results(passing())


def changes(found):
    return {case.id: case.change for case in found.changed}


def test_a_drop_fails_only_beyond_the_limit():
    assert finding(BEFORE, results(passing(c1=[0]))).verdict == "passed"
    assert finding(BEFORE, results(passing(c1=[0])), max_drop=0).verdict == "failed"
    found = finding(BEFORE, results(passing(c1=[0], c2=[0.9])))
    assert found.verdict == "failed" and "by 10 points" in found.dropped
    assert finding(BEFORE, results(passing(c1=[0], c2=[0.9])), pass_at=0.9).verdict == "passed"


def test_steps_fail_only_beyond_the_limit():
    before = results(passing(), steps=10)
    assert finding(before, results(passing(), steps=12)).verdict == "passed"
    found = finding(before, results(passing(), steps=13))
    assert "by 30.0%" in found.climbed and set(changes(found).values()) == {"slower"}


def test_each_case_weighs_the_same_however_many_attempts_it_had():
    assert finding(BEFORE, results(passing(c0=[1] * 99, c1=[0, 0, 1, 1]))).after.pass_rate == 0.975


def test_cases_are_matched_by_id_and_only_unedited_ones_count():
    before = results(passing(gone=[1], hard=[0]))
    outcomes = dict(reversed(passing(hard=[1], added=[0], c3=[0], c4=[0]).items()))
    found = finding(before, results(outcomes, digests={"c4": "second"}), max_drop=0)
    assert changes(found) == {
        "c3": "regressed",
        "gone": "missing",
        "c4": "edited",
        "added": "new",
        "hard": "mended",
    }
    assert (found.verdict, found.compared) == ("passed", 20)


@pytest.mark.parametrize(
    ("after", "doubt"),
    [
        (results(passing(c1=["error"])), "1 of 20 episodes ended in error"),
        (results(passing(c1=[1, "fault"])), "had a rule fail"),
        (results(passing(added=["error"])), "ended in error"),
        (results(passing(c1=["unfinished"])), "unfinished"),
        (results({}, tasks=20), "unfinished"),
        (results(passing(c1=["canary"])), "canary"),
        (results(passing(15), tasks=20), "did not play 5"),
        (results(passing(3)), "Only 3 cases"),
        (results(passing(3, c0=[0])), "Only 3 cases"),
        (results({id: ["error"] for id in passing()}), "20 of 20"),
    ],
)
def test_what_cannot_be_decided_is_no_pass(after, doubt):
    found = finding(BEFORE, after)
    assert found.verdict == "undecided" and doubt in " ".join(found.doubts)


def test_a_baseline_that_is_mostly_out_of_date_decides_nothing():
    edited = results(passing(), digests={f"c{number}": "second" for number in range(11)})
    assert finding(BEFORE, edited, min_cases=1).verdict == "undecided"


def test_with_errors_a_run_fails_only_if_they_could_not_have_saved_it():
    assert finding(BEFORE, results(passing(c1=[0], c2=["error"]))).verdict == "undecided"
    assert finding(BEFORE, results(passing(c1=[0], c2=["error"], c3=[0]))).verdict == "failed"


def test_allowed_errors_are_left_out_and_still_named():
    found = finding(BEFORE, results(passing(c1=["error"])), max_errors="5%")
    assert (found.verdict, found.after.pass_rate, found.errors) == ("passed", 1, 1)
    assert changes(found) == {"c1": "error"}
    assert finding(BEFORE, results(passing(c1=["unfinished"])), max_errors=0.5).doubts


@pytest.mark.parametrize("typed", ["1", "5", "nan", "inf", "-1%", "lots", "150%"])
def test_a_limit_that_could_switch_the_gate_off_by_mistake_is_refused(typed):
    with pytest.raises(UsageError, match="max_drop"):
        Limits.parse({"max_drop": typed}, "Wrong flag")
