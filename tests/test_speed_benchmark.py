"""The benchmark's own workings. Nothing here is timed."""

import pytest

from benchmarks.speed.__main__ import ROWS
from benchmarks.speed.playing import ANSWER, PROJECT, player
from benchmarks.speed.table import Line, faster, markdown, times
from tests.processes import ROOT


def test_the_table_tells_what_held_what_was_missed_and_what_was_not_run():
    lines = [
        times("a", 0.012, "floor", 0.004, 3.1),
        times("b", 0.013, "floor", 0.004, 3.1),
        faster("c", 0.03, "peer", 2.4, 100),
        faster("d", 0.03, "peer", 2.4),
        Line("e"),
    ]
    assert markdown(lines).splitlines()[2:] == [
        "| a | 12 ms | floor: 4 ms | 3.0 times | at most 3.1 | held |",
        "| b | 13 ms | floor: 4 ms | 3.2 times | at most 3.1 | **missed** |",
        "| c | 30 ms | peer: 2.4 s | 80 times faster | at least 100 | **missed** |",
        "| d | 30 ms | peer: 2.4 s | 80 times faster | | |",
        "| e | | | | | not run |",
    ]


async def test_only_an_episode_that_was_solved_is_measured():
    with player(PROJECT) as play:
        assert (await play(ANSWER)).reward == 1
        with pytest.raises(RuntimeError, match="measured work failed"):
            await play("true")


def test_the_manual_describes_every_row():
    manual = (ROOT / "docs/speed.md").read_text()
    assert [name for name in ROWS if f"| `{name}` |" not in manual] == []
