"""The published rule, on values that have been through a real file."""

import io
from datetime import datetime, time, timedelta

import openpyxl
import pytest

from tests.drivers.spreadsheetbench.made_up import rewritten, workbook
from tiltyard.drivers.spreadsheetbench import cells
from tiltyard.drivers.spreadsheetbench.comparison import difference
from tiltyard.drivers.spreadsheetbench.positions import areas_of

ALIKE = [
    (1, 1.004),
    (2.675, 2.67),
    (12, "12"),
    (1000, " 1e3 "),
    ("007", "7.001"),
    (True, 1),
    (False, "0"),
    (None, ""),
    (datetime(2020, 8, 1), 44044),
    (datetime(2020, 8, 1), datetime(2020, 8, 1, 11, 59)),
    (datetime(2020, 8, 2), datetime(2020, 8, 1, 12, 1)),
    (datetime(2020, 8, 1), datetime(2020, 8, 1, 12)),  # Half rounds to the even day.
    (time(9, 30), time(9, 30, 59)),
    (time(9, 30), "09:30"),
    (timedelta(hours=30), timedelta(hours=30)),
    ("#N/A", "#N/A"),
    ("NaN", "NaN"),
]
UNLIKE = [
    (1, 1.006),
    (0, None),
    (False, None),
    (" ", None),
    ("a", "A"),
    ("a", "a "),
    (True, "TRUE"),
    (1000, "1,000"),
    (0.5, "50%"),
    (datetime(2020, 8, 1), "2020-08-01"),
    (datetime(2020, 8, 1), datetime(2020, 8, 1, 12, 1)),
    (datetime(2020, 8, 1, 6), 44044.25),
    (time(9, 30), time(9, 31)),
    (time(9, 30), "9:30"),
    (time(12), 0.5),
    (timedelta(hours=30), 1.25),
    (timedelta(hours=10), "10:00:00"),
    (timedelta(hours=30), timedelta(hours=30, seconds=1)),
    ("#N/A", "#REF!"),
]


def read(data, position):
    book = openpyxl.load_workbook(io.BytesIO(data), data_only=True)
    return cells.values(book, [area.on(["Sheet1", "Two"]) for area in areas_of(position)])


@pytest.mark.parametrize(("pairs", "alike"), [(ALIKE, True), (UNLIKE, False)])
def test_values_match_by_the_published_rule(pairs, alike):
    addresses = [f"A{row}" for row in range(1, len(pairs) + 1)]
    sides = [workbook(dict(zip(addresses, side, strict=True))) for side in zip(*pairs, strict=True)]
    left, right = (read(side, "A:A")["Sheet1"] for side in sides)
    for address, pair in zip(addresses, pairs, strict=True):
        one, other = ({"Sheet1": {"A1": side.get(address)}} for side in (left, right))
        assert (difference(one, other) is None) == alike, pair
        assert (difference(other, one) is None) == alike, pair


def test_every_area_counts_and_nothing_outside_them():
    position = "A1:A2,Two!B:B"
    expected = read(workbook({"A1": 1, "C1": 5}, Two={"B1": "x"}), position)

    def fault(first, **others):
        return difference(expected, read(workbook(first, **others), position))

    assert fault({"A1": 1, "A3": 9}, Two={"B1": "x", "C1": 9}) is None
    assert fault({"A1": 1}) == "The output has no sheet 'Two'."
    assert fault({"A1": 1}, Two={"B1": "x", "B90": 0}) == (
        "Two!B90 is the number 0, and should be empty."
    )
    assert fault({"A1": "one"}, Two={}) == (
        "Sheet1!A1 is the text 'one', and should be the number 1. In all, 2 cells differ."
    )


def test_a_cell_that_a_merge_hides_is_empty():
    merge = '</sheetData><mergeCells><mergeCell ref="A1:B1"/></mergeCells>'
    data = rewritten(workbook({"A1": 1, "B1": 2}), lambda xml: xml.replace("</sheetData>", merge))
    assert read(data, "A1:B1") == {"Sheet1": {"A1": ("number", "1")}}
