from pathlib import Path

import pytest

from tests.gate.made_up import passing, results
from tiltyard.core.errors import UsageError
from tiltyard.gate.baseline import Baseline, Condition
from tiltyard.gate.limits import Limits

PINNED = Path(__file__).parent / "baselines/1.json"


def text_of(outcomes):
    return Baseline(conditions={"plain": Condition.of(results(outcomes), Limits())}).text()


def test_the_first_format_opens_whole_also_from_windows(tmp_path):
    baseline = Baseline.read(PINNED)
    assert baseline.text() == PINNED.read_text()
    assert baseline.conditions["flaky"].cases["007"].rewards == (0, 1)
    (tmp_path / "b.json").write_text(PINNED.read_text(), encoding="utf-8-sig", newline="\r\n")
    assert Baseline.read(tmp_path / "b.json") == baseline


def test_order_changes_no_line_and_one_case_changes_one():
    text = text_of(passing(c5=[1, 0]))
    assert text == text_of(dict(reversed(passing(c5=[0, 1]).items())))
    assert text.index('"c2"') < text.index('"c10"')
    (line,) = set(text_of(passing()).splitlines()) - set(text.splitlines())
    assert '"c5"' in line


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('"format": 1', '"format": 2', "Upgrade"),
        ('"format": 1,', "", "no format"),
        ('"max_drop"', '"max_dorp"', "Did you mean 'max_drop'"),
        ('"flaky": {\n', '"plain": {\n', "given twice"),
        ('  "format"', '<<<<<<< HEAD\n  "format"', "merge conflict"),
        ("[0.0, 1.0]", "[]", "rewards"),
    ],
)
def test_a_damaged_or_newer_file_is_refused(old, new, message, tmp_path):
    (tmp_path / "b.json").write_text(PINNED.read_text().replace(old, new))
    with pytest.raises(UsageError, match=message):
        Baseline.read(tmp_path / "b.json")
