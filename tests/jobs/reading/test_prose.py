from datetime import date, datetime, time
from decimal import Decimal

import pytest

from tiltyard.core.errors import UsageError
from tiltyard.jobs.reading.prose import Prose

DAY = date(2027, 3, 4)


@pytest.mark.parametrize(
    ("value", "text"),
    [
        ("80 mm", "It is 80mm wide."),
        ("80mm", "It is **80** mm wide."),
        ("80 mm", "The 80-mm pipe."),
        ("80 mm", "It is 100x80.0mm."),
        ("gluten free", "One _Gluten-Free_ meal."),
        ("Zoe Muller", "Zoë  MÜLLER's table."),
        ("O'Neill", "Ask O\u2019Neill."),
        ("Dr Okafor", "Ask Dr. Okafor."),
        ("INV-0041", "See inv 41."),
        ("£4,210", "It is 4210.00 GBP."),
        ("Marsh & Sons", "Marsh and Sons billed it."),
        ("Okafor, Ada", "Okafor, Ada is in bed 4."),
        ("site_log.csv", "See `docs/site_log.csv`."),
        (Decimal("1234.5"), "It is £1,234.50."),
        (Decimal("1234.5"), "It is 1.234,50 €."),
        (Decimal("1234.5"), "It is 1 234,50."),
        (1234, "It is 1\u202f234."),
        (1234, "It is GBP1234."),
        (120, "Table 4 120 guests"),
        (12, "A credit of -£12."),
        (12.5, "Billed at 12.50 a metre."),
        (42, "Forty-two guests."),
        (3, "Beds 1,2,3 are free."),
        (60, "It is 80x60."),
        (2, "Item 2 may be wrong."),
        (DAY, "On 2027-03-04."),
        (DAY, "On Thursday the 4th of March."),
        (DAY, "On Mar. 4th, 2027."),
        (DAY, "On 04/03/27."),
        (DAY, "On 3/4/2027."),
        (DAY, "On 4-Mar-27."),
        (DAY, "From 2-4 March."),
        (DAY, "On 4 March 19:30."),
        (time(14), "At 2pm."),
        (time(14), "At 2:00 P.M. sharp."),
        (time(14), "At 14.00."),
        (time(14), "At 1400."),
        (time(14), "From 2-4pm."),
        (time(14), "From 12:00-14:00."),
        (time(12), "At noon."),
        (time(19, 30), "Dinner is at 7:30."),
        (time(19, 30), "Dinner is at 7.30pm."),
        (datetime(2027, 3, 4, 14, 5), "Given 2027-03-04T14:05:00Z."),
    ],
)
def test_a_value_is_found_in_any_spelling(value, text):
    assert Prose(text).mentions(value)


@pytest.mark.parametrize(
    ("value", "text"),
    [
        ("80 mm", "It is 180 mm."),
        ("80 mm", "It is 1.80 mm."),
        ("bed 1", "Bed 12."),
        ("bed 1", "Bed 1.5."),
        ("1.5 mg", "It is 15 mg."),
        ("nut", "Wait a minute for the nutmeg."),
        ("Ada Lee", "Ask Ada. Lee is away."),
        (4210, "It is £14,210."),
        (4210, "It is £4,210.50."),
        (12, "Vitamin B12."),
        (4, "On 4 March."),
        (14, "At 14:00."),
        (1, "No one came."),
        (DAY, "On 4 March 2026."),
        (DAY, "On 14 March."),
        (DAY, "On 03/04/2027, not 25/04/2027."),
        (time(14), "At 2am."),
        (time(19, 30), "At 07:30."),
        (time(14), "It is £14.00."),
    ],
)
def test_a_near_value_is_not_found(value, text):
    assert not Prose(text).mentions(value)


def test_sentences_end_at_stops_lines_bullets_and_rows():
    note = Prose(
        "# Note\nDr. J. Okafor gave 12.50 mg at 2 p.m. today. Chose plan B. It held!\n"
        "- one\n2. two\n\n| a | b. C |\n|---|---|\n"
    )
    assert [sentence.text for sentence in note.sentences] == [
        "# Note",
        "Dr. J. Okafor gave 12.50 mg at 2 p.m. today.",
        "Chose plan B.",
        "It held!",
        "one",
        "two",
        "| a | b. C |",
    ]


def test_about_ties_a_value_to_its_subject():
    note = Prose("The valve is 80 mm. The pipe is 100 mm.")
    assert note.about("valve", "tap").numbers == [80]
    assert not note.about("boiler")


def test_amounts_are_the_numbers_with_a_currency():
    note = Prose("On 4 March 3 men billed £1,200.50, 40 EUR, $2k, 1 300 € and (£7) for 20% of 9 m.")
    assert note.amounts == [Decimal("1200.50"), 40, 2000, 1300, 7]
    assert note.numbers == [3, Decimal("1200.50"), 40, 2000, 1300, 7, 20, 9]


def test_a_plain_space_does_not_join_a_sum_to_its_neighbour():
    assert Prose("Line 3 120.00 GBP, and £45 100mm pipes.").amounts == [120, 45]


def test_markup_is_not_counted_as_words():
    assert Prose("## Two words\n- | ---").words == 2


def test_an_empty_phrase_is_the_authors_mistake():
    with pytest.raises(UsageError, match="empty"):
        Prose("Anything.").mentions("")
