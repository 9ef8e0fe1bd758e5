import pytest

from tiltyard import Grade, InfrastructureError, Requirement


def test_a_rubric_with_no_requirement_is_refused():
    with pytest.raises(InfrastructureError, match="at least one requirement"):
        Grade.of([])
    with pytest.raises(ValueError, match="requirements"):
        Grade(reward=1, requirements=())


@pytest.mark.parametrize("earned", [-1, 2, float("nan")])
def test_a_requirement_earns_from_nothing_to_its_weight(earned):
    with pytest.raises(ValueError, match="earned"):
        Requirement(id="a", earned=earned)


def test_all_points_earned_is_exactly_one():
    assert Grade.of(Requirement(id=str(n), weight=0.1, earned=0.1) for n in range(49)).reward == 1
