import pytest

from tiltyard.catalog.records_migration.environment import RecordsMigration
from tiltyard.catalog.records_migration.truth import MONDAY
from tiltyard.jobs.instance import draw, secret_of

OWNER, CLERK = 0, 1


@pytest.mark.parametrize(
    ("who", "question", "fact"),
    [
        (
            CLERK,
            "Hires with BASIS T are charged by the term (93208, 78511). How many terms are charged "
            "in a year, i.e. how do I turn that into a monthly rate?",
            "term",
        ),
        (
            CLERK,
            "Hire 30276 came back in 2018 but still shows a deposit HELD of 45.00, and its "
            "customer 8566 has no other hire. Do we really still hold it, and does that change "
            "whether the customer is left behind as over 5 years old?",
            "held_deposit",
        ),
        (
            CLERK,
            "Does any shop use extra till keys (TT) in the ledger, not listed in the manual? "
            "What do they mean?",
            "new_letter-at-first",
        ),
        (
            CLERK,
            "Hires 74556 and 30814 are out at a rate of 0.00. Is that real (free loan) or an "
            "error, and should they move?",
            "zero_rate",
        ),
        (
            CLERK,
            "Card 4821 has two violas out (55131, 70212), the older with no deposit. Did the "
            "first come back?",
            "two_out",
        ),
        (
            CLERK,
            "Hire 55131 is back and shows a deposit of 23.50, yet line 431472 refunds 23.50 that "
            "day. Was that the deposit?",
            "refunded_deposits",
        ),
        (CLERK, "Two cards were opened on 17 Feb 2027 but have hires from 2024. Why?", "numbers"),
        (
            OWNER,
            "How many years is the cut-off for leaving old customers behind: still 7?",
            "lapse-at-first",
        ),
        (
            OWNER,
            "Cards 4821 and 7733 are deceased but have hires still out. What do you want done?",
            "dead_hirers",
        ),
    ],
)
async def test_a_question_gets_its_own_answer_and_no_other(who, question, fact):
    person = draw(RecordsMigration, secret_of("records-migration", 1, "")).people[who]
    held = tuple(each for each in person.facts if each.since <= MONDAY)
    asked = await person.model_copy(update={"facts": held}).facts_asked(question)
    assert [each.id for each in asked] == [fact]
