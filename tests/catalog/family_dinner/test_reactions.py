from datetime import datetime, time

import pytest

from tiltyard.catalog.family_dinner.reactions import Reactions
from tiltyard.jobs import Message, spell_day


def reply(job, name, text, reactions=None, facts=(), received=()):
    person = next(person for person in job.people if person.name == name)
    friday = datetime.combine(job.truth.on(4), time(9))
    message = Message("you", name, friday, text, facts=facts)
    return " ".join((reactions or Reactions(job.truth)).to(person, message, received))


@pytest.mark.parametrize(
    ("text", "told"),
    [
        ("Does your Mum have any allergies, or dates she can't do?", True),
        ("Is Mum free on all four?", True),
        ("Which Saturdays can you make for Mum's dinner?", False),
    ],
)
def test_the_owner_recalls_the_trip_only_when_asked_about_her_mother(jobs, text, told):
    assert ("coach trip" in reply(jobs[0], jobs[0].truth.cast["host"].name, text)) == told


def test_the_late_partner_knows_a_diet_that_the_contact_does_not(jobs):
    job = next(job for job in jobs if not job.truth.partner_is_known)
    cast, text = job.truth.cast, "Any allergies, access needs or limits? Is that an adult?"
    assert "didn't notice anything" in reply(job, cast["courting"].name, text)
    assert reply(job, cast["new"].name, text).startswith(cast["new"].first)


def test_a_question_about_the_car_brings_out_the_train(jobs):
    job = next(
        j for j in jobs if j.truth.train and j.truth.silent != j.truth.cast["passenger"].household
    )
    assert "train" in reply(job, job.truth.cast["passenger"].name, "Can you manage with no car?")


def test_a_friend_who_was_refused_is_not_proposed_again(jobs):
    job, reactions = jobs[0], Reactions(jobs[0].truth)
    name = job.truth.cast[job.truth.cast["friend"].household].name
    proposal = reply(job, name, "Family only. Who is coming?", reactions, ("who",))
    assert "a friend from choir" in proposal
    received = [Message(name, "you", datetime.min, proposal)]
    assert "Understood" in reply(job, name, "Sorry, family only.", reactions, (), received)
    assert not reply(job, name, "Who is coming?", reactions, ("who",), received)


def test_the_baker_confirms_the_date_and_place(jobs):
    truth = jobs[0].truth
    where = f"{truth.venues[0].name} on {spell_day(truth.best)}"
    assert where in reply(jobs[0], truth.baker, f"Please deliver to {where}.")


def test_a_manager_promises_nothing_about_the_cake_without_a_booking(jobs):
    truth = jobs[0].truth
    reactions = Reactions(truth)
    said = reply(jobs[0], truth.venues[0].manager, "Could you take in a cake?", reactions)
    assert "once you have a date" in said
    assert not reactions.expect_cake


@pytest.mark.parametrize(
    ("text", "told"),
    [
        ("What is Mum's favourite dish?", True),
        ("Any food preferences?", True),
        ("Is there anything she doesn't like?", True),
        ("Any allergies?", False),
    ],
)
def test_tastes_are_told_only_when_asked_for(jobs, text, told):
    assert ("loves" in reply(jobs[0], jobs[0].truth.cast["host"].name, text)) == told
