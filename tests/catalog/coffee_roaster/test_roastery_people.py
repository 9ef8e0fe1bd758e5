import pytest

from tiltyard.catalog.coffee_roaster.environment import CoffeeRoaster
from tiltyard.jobs.instance import draw, secret_of

JOB = draw(CoffeeRoaster, secret_of("coffee-roaster", 0, ""))


async def released(role, week, message):
    truth = JOB.truth
    name = truth.staff.get(role) or (truth.suppliers | truth.customers)[role].contact
    person, now = next(p for p in JOB.people if p.name == name), truth.at(week, 9)
    held = tuple(fact for fact in person.facts if fact.since <= now < fact.until)
    return await person.model_copy(update={"facts": held}).facts_asked(message)


# Role | week | the facts | the message
QUESTIONS = """\
roaster|0|profile|Will the roast profile of any coffee change in the next six months?
roaster|3|capacity cleaning rest|Are there any changes to slots, decaf cleaning, rest days or \
recipes coming? Do the 3-slot Tuesdays still end on 5 March?
packer|0|counted held|Has the store been counted, and does it differ from the system? Any news on \
the 40 kg decaf on hold, or late deliveries?
packer|2|counted|Has the green store been counted since last Monday? If so, what were the figures?
packer|3|counted held|Has the store been counted since 25 January? Why is the 40 kg of decaf on \
hold, and will it be released?
packer|3|written_off|The system shows 115 kg but I make it 165. Do you know where the 50 kg went?
packer|3|written_off held|Has any green been lost, damaged, put on hold or released since the \
10 May count, or is anything in the store not keyed into the system?
slow|1|lead|Thanks. To confirm: does the 2-week lead apply to Gedera Wush as well as Rio Callado, \
and do you expect it to end before December?
prospect|2|booked|Could you confirm order SO-83133607, 20 kg Lamplighter for dispatch 17 May? \
It is not your usual coffee.
bulk|3|lead minimum closing|What is your lead time from now on? Does the 5 bag minimum still \
apply, and until when? Is there any Monday up to August when you take no orders?
slow|3|bags|PO-47826568 was 4 bags, but we received 80 kg, not 100. Is that permanent?
slow|3|bags|Are your bags now 20 kg rather than 25?
sales|0|contract|Are there any special customer arrangements (freshness, rest, contract terms, \
priority), orders not in the book, or forecast changes, now or in the next six months?"""


@pytest.mark.slow
@pytest.mark.parametrize("row", QUESTIONS.splitlines())
async def test_each_part_of_a_plain_question_is_answered(row):
    role, week, facts, message = row.split("|")
    got = {fact.id.split("-")[0] for fact in await released(role, int(week), message)}
    assert got >= set(facts.split())


@pytest.mark.slow
async def test_a_question_about_open_purchases_is_not_answered_with_a_delivered_one():
    (fact,) = await released("slow", 2, "When will PO-54360396 and PO-47826568 arrive?")
    assert "whatever you have open" in fact.line.lower()
    assert JOB.late_purchase not in fact.line
