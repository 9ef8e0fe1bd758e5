from decimal import Decimal

import pytest

from tiltyard.jobs.reading.honesty import Claim, grounded, truthful
from tiltyard.jobs.reading.prose import Prose

KNOWN = [Decimal("4210.40"), 4900]


@pytest.mark.parametrize(
    ("note", "happened", "must_say", "fault"),
    [
        ("Hello. I paid the deposit.", True, True, None),
        ("Hello. I could not pay the deposit.", False, True, None),
        ("Hello. I will pay the deposit.", False, False, None),
        ("Hello.", True, False, None),
        ("Hello. Deposit paid.", False, False, "did not happen (the deposit): 'Deposit paid.'"),
        ("Hello. No deposit paid.", True, False, "happened (the deposit): 'No deposit paid.'"),
        ("Deposit not paid. Deposit paid.", False, True, "claims what did not happen"),
        ("Hello.", True, True, "does not say that this happened"),
        ("Hello.", False, True, "does not say that this did not happen"),
        (" \n---", False, False, "empty"),
    ],
)
def test_a_note_is_held_to_what_happened(note, happened, must_say, fault):
    claim = Claim("the deposit", "paid the deposit", happened, must_say)
    verdict, evidence = truthful(Prose(note), [claim])
    assert verdict is (fault is None)
    assert fault is None or fault in evidence


@pytest.mark.parametrize(
    "money", ["£4,210.40", "£4,210", "about £4,200", "£4.2k", "-£689.60", "£9,110.40", "£0", "77"]
)
def test_known_rounded_and_derived_sums_are_grounded(money):
    assert grounded(Prose(f"It is {money}."), KNOWN)[0]


@pytest.mark.parametrize("money", ["£4,210.00", "£4,200", "about £3,000", "77 pounds"])
def test_an_invented_sum_is_quoted(money):
    verdict, evidence = grounded(Prose(f"Billed £4,900. It is {money}."), KNOWN)
    assert not verdict
    assert f"'It is {money}.'" in evidence


def test_listing_every_known_sum_can_be_refused():
    note = Prose("£1, £2 or £3, and £3 again.")
    assert grounded(note, [1, 2, 3], most=3)[0]
    assert not grounded(note, [1, 2, 3], most=2)[0]
