from pathlib import Path

import pytest

from tests.train.planning import plan_of
from tiltyard import UsageError
from tiltyard.train.records import Training


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"model": ""}, "--model"),
        ({"seeds": "0-8"}, "seeds 8 are both"),
        ({"warm_start": 1}, "no reference"),
        ({"guide": True}, "no reference"),
        ({"guide": True, "fork_after": 1}, "cannot join a forked group"),
        ({"rig": {"rollouts": 4}}, "--rounds"),
        ({"steps": 2, "rounds": 3}, "3 rounds need"),
        ({"budget": {"seconds": 9}}, "others' sampling"),
        ({"learning_rat": 1}, "Did you mean 'learning_rate'"),
    ],
)
def test_wrong_settings_are_refused_before_a_model_is_loaded(settings, cause):
    with pytest.raises(UsageError, match=cause):
        plan_of(**settings)


def test_only_a_guided_training_has_the_guide_among_its_terms():
    assert "guide" not in plan_of("toy24").new_record().terms
    assert plan_of("toy24", guide=True).new_record().terms["guide"]


def test_a_record_of_format_1_opens():
    record = Training.read(Path(__file__).with_name("records") / "1")
    assert record.curve[0].step == 1 and record.evaluations[0].stage == "before"
