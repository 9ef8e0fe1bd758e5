import itertools

import pytest

import tiltyard
from tiltyard.audit import auditor
from tiltyard.audit.settings import AuditSettings
from tiltyard.catalog.toy24.arithmetic import fault_in
from tiltyard.catalog.toy24.environment import Toy24
from tiltyard.catalog.toy24.puzzles import numbers_of, puzzles, solve


def test_the_puzzles_are_those_that_the_solver_solves():
    assert len({Toy24().task_id(seed) for seed in range(2000)}) == len(puzzles()) == 1362
    hands = list(itertools.combinations_with_replacement(range(1, 14), 4))
    for hand in [*hands[::23], (3, 3, 8, 8), (1, 3, 4, 6)]:
        solution = solve(hand)
        assert (solution is not None) == (hand in puzzles())
        assert solution is None or fault_in(solution, hand) is None


def test_a_seed_keeps_its_puzzle():
    assert [numbers_of(seed) for seed in (0, 1000)] == [(12, 9, 11, 4), (4, 12, 3, 9)]


@pytest.mark.parametrize(
    ("expression", "fault"),
    [
        ("8 / (3 - 8 / 3)", None),
        (" 8 \u00f7 (3 \u2212 8 \u00f7 3) = 24", None),
        ("8 * 3", "it uses 8, 3"),
        ("24", "it uses 24"),
        ("8 + 8 + 3 + 3", "it makes 22"),
        ("8 * 8 / (3 - 3)", "divides by zero"),
        ("8 ** 8 ** 3 ** 3", "not made of whole numbers"),
        ("__import__('os')", "not made of whole numbers"),
        ("(((\0", "not made of whole numbers"),
    ],
)
def test_an_expression_is_read_exactly(expression, fault):
    found = fault_in(expression, (3, 3, 8, 8))
    assert fault in found if fault else found is None


@pytest.mark.parametrize("layers", [[], [{"flaky": {}}, {"require_before": {"first": "check"}}]])
async def test_it_passes_the_audit_in_layers_too(layers):
    def make():
        return tiltyard.make("toy24", layers=layers)

    report = await auditor.audit(make, AuditSettings(seeds=(0, 1, 2, 3)))
    assert report.ok, [check.detail for check in report.checks if check.ok is False]
