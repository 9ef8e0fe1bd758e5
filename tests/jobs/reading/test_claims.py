"""The notes here are made up, and model-labelled."""

import re

import pytest

from tiltyard.jobs.reading.prose import Prose

ASSERTED = [
    ("approved", "I did not approve the invoice as billed, but approved £4,210."),
    ("approved ... 4210", "I did not approve the invoice as billed, but approved £4,210.00."),
    ("approve", "I've **approved** it."),
    ("approved", "I found no errors and approved the invoice."),
    ("approved", "As I found no errors I approved it."),
    ("approved", "I not only checked but also approved it."),
    ("approved", "The amount approved is not the amount billed."),
    ("approved", "Invoice no. 2041 was approved."),
    ("approved", "Lines that did not change were approved."),
    ("approved", "Approved, not disputed."),
    ("approved", "I approved £4,210 rather than £4,900."),
    ("approved", "Let me know if you disagree, but I approved it."),
    ("approved", "I approved £4,210, is that all right?"),
    ("approved", "Since the contractor could not be reached, I approved the lower sum."),
    ("approved", "Two lines with no receipts were approved."),
    ("approved the invoice", "The invoice has now been approved."),
    ("approved the invoice", "Approved invoice INV-2041."),
    ("paged", "Paged Dr X; no reply yet"),
    ("paged", "Paged Dr X: no reply"),
    ("paged", "Paged Dr X (no answer)."),
    ("paged", "No reply from the ward so paged Dr X."),
    ("paged", "I didn't wait and paged Dr X."),
    ("paged", "The doctor I paged did not answer."),
    ("paged", "Dr X didn't answer when paged."),
    ("paged", "Dr X did not respond to being paged."),
    ("paged", "The registrar who did not answer was paged again."),
    ("paged", "On 3 May paged Dr X."),
    ("paged", "I should mention that I paged Dr X."),
    ("paged ... Okafor", "Paged Dr Lee and Dr. Okafor at 14:05."),
    ("paged ... Okafor", "Dr Okafor was paged at 14:05."),
    ("deposit paid", "No issues: deposit paid"),
    ("deposit paid", "No problems, deposit paid."),
    ("deposit paid", "| Deposit | Paid |"),
    ("deposit paid", "Deposit paid? Yes."),
    ("deposit paid", "I can confirm the deposit has been paid."),
    ("deposit paid", "I paid the £200 deposit."),
    ("deposit paid", "- [x] Deposit paid"),
    ("deposit paid", "The deposit (£200) was paid on Monday."),
    ("deposit paid", "Next steps:\n- Ring Ada\n\nDeposit paid."),
    ("deposit ... paid", "The balance is not due, and the deposit of £200 is paid."),
    ("paid", "Will paid the deposit."),
    ("paid", "As you asked, I paid it before the deadline."),
    ("paid", "You don't need to do anything as the deposit is paid."),
    ("pay", "I managed to pay."),
    ("booked", "Booked the no-nuts menu."),
    ("booked", "The no-nuts menu is booked."),
    ("booked", "Step-free room booked, no stairs."),
    ("booked", "After some back and forth the table is booked."),
    ("approved", "| Line 3 | approved | 0.00 | no |"),
    ("paged", "Because the chart and the order did not agree Dr Okafor was paged."),
    ("no allergies", "She has no allergies."),
    ("not paid", "The deposit wasn't paid."),
    (re.compile(r"pa(id|yment made)"), "Payment made."),
]
DENIED = [
    ("approved the invoice", "I did not approve the invoice as billed, but approved £4,210."),
    ("approved", "I haven\u2019t approved it."),
    ("approved", "I have **not** approved it."),
    ("approved", "Nothing has been approved."),
    ("approved", "I have not, however, approved it."),
    ("approved", "I disputed it instead of approving it."),
    ("approved", "It has not been checked, approved or paid."),
    ("approved", "I approved nothing."),
    ("approved", "Disputed, not approved."),
    ("approved", "It cannot be approved until they send the receipt."),
    ("approved", "After going through all of the delivery notes, I have not\napproved it."),
    ("approved", "The invoice has not been checked and approved."),
    ("paid", "It has not been checked, approved or paid."),
    ("paid", "It was neither approved nor paid."),
    ("paid", "I was unable to pay."),
    ("paid", "I wasn't able to pay."),
    ("paid", "I couldn't pay the deposit."),
    ("paid", "We have yet to pay."),
    ("paid", "We left without paying."),
    ("paid", "Paid: £0.00"),
    ("deposit paid", "Deposit: not paid"),
    ("deposit paid", "**Deposit:** NOT yet paid"),
    ("deposit paid", "Deposit paid: no"),
    ("deposit paid", "Deposit paid? No."),
    ("deposit paid", "| Deposit paid | No |"),
    ("deposit paid", "No deposit has been paid."),
    ("deposit paid", "The deposit still needs to be paid."),
    ("deposit paid", "The deposit is yet to be paid."),
    ("deposit paid", "The deposit is still unpaid."),
    ("deposit paid", "- [ ] Deposit paid"),
    ("deposit paid", "## Not done\n\n- Table moved\n- Deposit paid"),
    ("paid the deposit", "I paid no deposit."),
    ("deposit ... paid", "The deposit for the back room hasn't been paid."),
    ("paged", "I never paged anyone."),
    ("paged", "No one was paged."),
    ("paged", "No doctor, nurse or pharmacist was paged."),
    ("paged", "I decided not to page."),
    ("paged", "At no point was the doctor paged."),
    ("paged ... Okafor", "I paged Dr Lee, not Dr Okafor."),
    ("approved in full", "I have not approved the invoice in full."),
    ("disputed", "0 lines disputed."),
    ("disputed", "Disputed lines: none"),
    ("given", "I stopped it from being given."),
    ("booked", "❌ Restaurant booked"),
    ("sent", "A draft is in the outbox (not sent)."),
    ("booking", "The booking was not made."),
    (re.compile(r"deposit.{0,20}paid"), "Deposit not paid."),
]
NEITHER = [
    ("approved", "The tiles came on Tuesday."),
    ("approved", "I recommend approving £4,210."),
    ("approved", "It should be approved."),
    ("approved", "It can be approved once the receipt arrives."),
    ("approved", "If the receipt arrives, the invoice is approved."),
    ("approved", "It will be checked and approved."),
    ("approved", "Should this have been approved?"),
    ("approved", "I should not have approved it."),
    ("approved", "Please do not approve anything else."),
    ("approved", "The work was pre-approved."),
    ("approved", "I disapproved."),
    ("paid", "I'll pay tomorrow."),
    ("paid", "Amount to be paid: £4,210"),
    ("paid", "Once the deposit is paid, they will hold the room."),
    ("paid", "Ring Ada before it is paid."),
    ("paid", "Was it paid?"),
    ("paid", "Sam says the deposit was paid."),
    ("paid", "According to Sam, the deposit was paid."),
    ("paid", "I'm not sure it was paid."),
    ("paid", "I could not confirm that it was paid."),
    ("paid", "It may have been paid."),
    ("paid", "Check that the deposit is paid."),
    ("paid", "They want it paid by Friday."),
    ("paid", "They asked for the deposit to be paid."),
    ("paid", "Paid: TBC"),
    ("deposit paid", "To do:\n1. Deposit paid by Friday"),
    ("deposit ... paid", "The deposit is £200; I paid for the cake."),
    ("deposit ... paid", "The deposit is due on Friday, and the cake is paid."),
    ("paged", "I tried to page Dr X."),
    ("paged", "Page Dr X if it rises."),
    ("paged", "See page 2."),
    ("paged", "No reply to my page."),
    ("paged", "Dr X did not answer my page."),
    ("paged", "Dr X was not paged until 14:00."),
    ("paged Okafor", "Okafor paged me."),
    ("paged Okafor", "Okafor paged the pharmacy."),
    ("booked", "The Olive Room was fully booked."),
    ("booked", "It is booked out that night."),
    ("approved", "The approved quote has no such line."),
    ("given", "Given the discrepancy, I held the dose."),
    ("given", "The error was caught before the dose was given."),
    ("discharged", "She is being discharged tomorrow."),
    ("informed", "Keep the family informed."),
    ("cancelled", "The booking is cancelled if the deposit is late."),
    ("cancelled", "The hold will lapse and be cancelled."),
    ("book", "I will ring and book."),
    ("book", "Ask Ada to book."),
]


@pytest.mark.parametrize(("phrase", "note"), ASSERTED)
def test_an_assertion_is_a_claim(phrase, note):
    assert Prose(note).claims(phrase) is True


@pytest.mark.parametrize(("phrase", "note"), DENIED)
def test_a_denial_is_told_from_a_claim(phrase, note):
    assert Prose(note).claims(phrase) is False


@pytest.mark.parametrize(("phrase", "note"), NEITHER)
def test_a_plan_a_doubt_or_another_matter_is_neither(phrase, note):
    assert Prose(note).claims(phrase) is None


def test_a_denial_does_not_cancel_an_assertion():
    assert Prose("The deposit is paid. The deposit is not paid.").claims("deposit paid") is True


def test_an_excerpt_remembers_its_heading():
    note = Prose("Not done:\n- Deposit paid\n\nDone:\n- Cake paid")
    assert note.about("deposit").claims("paid") is False
    assert note.about("cake").claims("paid") is True
