from datetime import date, datetime, time
from decimal import Decimal

import pytest

from tiltyard.jobs.reading.cell import Cell

DAY = date(2027, 3, 4)
DECISIONS = {
    "approve": ["approved", "pay"],
    "correct": ["pay in part", "approve with changes"],
    "dispute": ["reject", "do not pay"],
}


@pytest.mark.parametrize(
    ("number", "texts"),
    [
        ("1234.5", ["1,234.50", "1.234,50", "1 234,5", "1'234.50", "£ 1234.5", "1234,50 €"]),
        ("1234", ["1,234", "GBP 1,234", "US$1234", "1.234e3", "**1234**", "'1234", "1.234,-"]),
        ("-12", ["(12.00)", "\u221212", "-£12", "£-12", "(£12)", "£(12)", "12-"]),
        ("12", ["12 mg", "12mg", "12%", "012", "twelve", "12 m2", "#12", "12 (net)", "+12"]),
        ("0.125", ["0,125", ".125"]),
        ("1234567", ["1.234.567", "12,34,567"]),
    ],
)
def test_a_number_is_read_in_any_spelling(number, texts):
    assert {text: Cell(text).number for text in texts} == dict.fromkeys(texts, Decimal(number))


@pytest.mark.parametrize(
    "text",
    [
        *("", "NaN", "inf", "1e999999", "9" * 5000, "12 or 13", "12/13", "12-13", "12 13"),
        *("not 12", ">12", "12?", "12 or more", "7A", "1,2,3", "4 March", "2pm", "B12"),
    ],
    ids=lambda text: text[:12],
)
def test_a_hedge_or_a_non_number_has_no_number(text):
    assert Cell(text).number is None


@pytest.mark.parametrize(
    ("value", "same", "different"),
    [
        ("Zoë O'Neill", ["zoe oneill", " ZOE  O\u2019NEILL "], ["Zoe", "Zoe O'Neill or Ada"]),
        ("INV-007", ["inv 7", "INV007"], ["INV-70", "INV-007b"]),
        ("7", ["07", "7.0"], ["70", "-7"]),
        ("1.5 mg", ["1.5mg", "1,5 mg", "1.50 mg"], ["15 mg", "1.05 mg", "1.5 g"]),
        ("1000 mg", ["1,000 mg"], ["1 mg"]),
        ("O+", ["o +"], ["O-", "O"]),
        (0.2, ["20%", "0.2", "0.20000000000000004"], ["20"]),
        (True, ["Yes", "y", "TRUE", "x", "✓", "yes - by phone"], ["", "no", "yes/no", "yes, no"]),
        (False, ["No", "n", "false", "0", "No (asked twice)"], ["", "yes", "no?"]),
        (None, ["", "-", "N/A"], ["0"]),
        (
            DAY,
            ["2027-03-04", "4 March 2027", "Mar 4th", "04/03/2027", "4.3.27", "46450", "20270304"],
            ["", "5 March 2027", "2026-03-04", "2027-04-03", "4 March or 5 March", "3-4 March"],
        ),
        (
            time(14),
            ["2pm", "14.00", "14:00:00", "1400", "14h", "2:00 PM", "2027-03-04 14:00"],
            ["2:00", "14:01", "14:00, 15:00", "after 14:00", ""],
        ),
        (
            datetime(2027, 3, 4, 18),
            ["2027-03-04T18:00:00", "Thu 4 Mar, 6pm", "04/03/2027 18.00", "46450.75"],
            ["2027-03-04", "18:00", "2027-03-05 18:00"],
        ),
    ],
)
def test_a_cell_equals_its_value_and_no_other(value, same, different):
    assert [text for text in same + different if Cell(text).equals(value)] == same


def test_a_tolerance_is_inclusive():
    assert Cell("10.01").equals(10, tolerance=0.01)
    assert not Cell("10.02").equals(10, tolerance=0.01)


@pytest.mark.parametrize(
    ("choice", "texts"),
    [
        ("approve", ["APPROVE", "Approved ✅", "OK to pay", "Approve - no dispute", "to be paid"]),
        ("correct", ["Pay in part (£40)", "corrected", "Approved with changes"]),
        ("dispute", ["Disputed", "Do not pay", "Rejected, not approved", "Don't pay this"]),
        ("dispute", ["Dispute: not delivered", "Dispute pending receipt"]),
        (None, ["", "not approved", "approve or dispute", "approve/reject", "approve?"]),
        (None, ["maybe approve", "unapproved", "Approve, but perhaps dispute", "payroll"]),
    ],
)
def test_a_choice_is_the_one_option_picked(choice, texts):
    assert {text: Cell(text).choice(DECISIONS) for text in texts} == dict.fromkeys(texts, choice)


def test_options_may_be_negatives_themselves():
    options = {"yes": ["coming"], "no": ["not coming"]}
    assert Cell("Not coming (abroad)").choice(options) == "no"
    assert Cell("Yes, no dietary needs").choice(options) == "yes"
