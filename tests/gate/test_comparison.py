import pytest

from tests.gate.made_up import passing, results
from tiltyard.core.environment import Spec
from tiltyard.core.errors import UsageError
from tiltyard.gate.comparison import compare_results


def test_repeating_attempts_does_not_narrow_an_interval():
    def reward(times):
        first = results({id: [0] * times for id in "abcd"})
        second = results({id: [int(id < "c")] * times for id in "abcd"})
        return compare_results(first, second).differences["reward"]

    assert reward(1) == reward(50)
    assert reward(1).low < 0 < reward(1).difference == 0.5


def test_errors_and_edits_are_left_out_and_named():
    second = results(
        {id: [0.5] for id in passing()} | {"c0": ["error"]}, steps=5, digests={"c1": "second"}
    )
    found = compare_results(results(passing()), second)
    assert (found.cases, found.unpaired, found.edited) == (18, ("c0",), ("c1",))
    assert (found.second.errors, len(found.worse), found.better) == (1, 18, ())
    differences = {name: one.difference for name, one in found.differences.items()}
    assert differences == {"reward": -0.5, "pass_rate": -1, "steps": 3, "tokens": 0}
    assert found.differences["reward"].high < 0


@pytest.mark.parametrize(
    ("other", "message"),
    [
        ({"environment": Spec(name="theirs")}, "environment was 'ours'"),
        ({"environment": Spec(name="ours", version="2")}, "version was '1'"),
        ({"unjudged": {"tone": 1}}, "were judged, and are now unjudged"),
        ({"environment_settings": {"salt": "abc"}}, "salt was None"),
        ({"digests": dict.fromkeys(passing(), "second")}, "share no case"),
    ],
)
def test_unlike_runs_are_refused(other, message):
    with pytest.raises(UsageError, match=message):
        compare_results(results(passing()), results(passing(), **other))
