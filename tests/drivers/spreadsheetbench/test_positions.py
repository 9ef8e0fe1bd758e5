import pytest
from openpyxl.utils import get_column_letter

from tiltyard.drivers.spreadsheetbench.positions import areas_of

SHEETS = ["First", "Out", "My data", "Pad ", "Pad", "a, b", "Q1, Q2", "Bo's", "Hi!", " Wide "]


def spelt(position):
    return [
        f"{a.sheet}|{get_column_letter(a.left)}{a.top}:{get_column_letter(a.right)}{a.bottom}"
        for a in (area.on(SHEETS) for area in areas_of(position))
    ]


@pytest.mark.parametrize(
    ("position", "areas"),
    [
        ("C4", ["First|C4:C4"]),
        ("Z2:AB30", ["First|Z2:AB30"]),
        ("'My data'!A2:B8", ["My data|A2:B8"]),
        ("My data!A2,Out!B1:B2", ["My data|A2:A2", "Out|B1:B2"]),
        ("Out!A1,B2", ["Out|A1:A1", "First|B2:B2"]),
        ("'Pad '!A1,'Pad'!A1", ["Pad |A1:A1", "Pad|A1:A1"]),
        ("Out'!A1:F5,'My data'!A1", ["Out|A1:F5", "My data|A1:A1"]),
        ("'Out!'A1:P6,'Pad!'A1:P6'", ["Out|A1:P6", "Pad|A1:P6"]),
        ("'Out!A1:B2','Pad!C3'", ["Out|A1:B2", "Pad|C3:C3"]),
        ("'A1','B2',Out!C3", ["First|A1:A1", "First|B2:B2", "Out|C3:C3"]),
    ],
)
def test_a_position_means_what_it_does_upstream(position, areas):
    assert spelt(position) == areas


@pytest.mark.parametrize(
    ("position", "areas"),
    [
        ("Out'!A:G,'Pad'!B:B", ["Out|A1:G1048576", "Pad|B1:B1048576"]),
        ("2:3", ["First|A2:XFD3"]),
        ("Out!BD2:308", ["Out|BD2:BD308"]),
        ("B9:A1", ["First|A1:B9"]),
        ("G12\uff1aJ15\uff0cA1", ["First|G12:J15", "First|A1:A1"]),
        ("A1: A89, $c$1,", ["First|A1:A89", "First|C1:C1"]),
        ("A1,\xa0'Out'!B2", ["First|A1:A1", "Out|B2:B2"]),
        ("'a, b'!A5:V10,'Q1, Q2'!A1", ["a, b|A5:V10", "Q1, Q2|A1:A1"]),
        ("'My data\u2018!A1", ["My data|A1:A1"]),
        ("'Out'!'Out!A1:G16'", ["Out|A1:G16"]),
        ("'Bo''s'!A1,'Hi!'!A1,wide!A1", ["Bo's|A1:A1", "Hi!|A1:A1", " Wide |A1:A1"]),
    ],
)
def test_a_position_that_upstream_cannot_grade_is_read_as_it_was_meant(position, areas):
    assert spelt(position) == areas


@pytest.mark.parametrize(
    "position", ["", ",", "Out", "Out!", "A0", "A1:", "A1:B2:C3", "XFE1", "A1,then", "A1:B2 Out!C3"]
)
def test_what_names_no_cells_is_refused(position):
    with pytest.raises(ValueError, match="not a list of cells"):
        areas_of(position)


@pytest.mark.parametrize("position", ["Other!A1", "pad!A1"])
def test_an_unknown_or_doubtful_sheet_is_not_guessed(position):
    with pytest.raises(ValueError, match="no sheet"):
        spelt(position)
