import pytest

from tests.catalog.invoice_approval.test_grading import first_seed, play
from tests.catalog.invoice_approval.test_instances import instance
from tiltyard.catalog.invoice_approval.people import looked_up
from tiltyard.catalog.invoice_approval.scripts import solutions
from tiltyard.jobs import Message


def someone(job, who):
    return next(p for p in job.people if p.name == getattr(job.truth.cast, who))


@pytest.mark.parametrize(
    ("seed", "who", "question", "fact"),
    [
        (305, "deputy", "Did you take in 6 metres of stainless pipe on 13 July?", "drop"),
        (305, "fitter", "Did you see whose van hit the gate bollard on 14 July?", "damage"),
        (305, "storekeeper", "Did you see whose van hit the gate bollard on 14 July?", "damage"),
        (
            306,
            "deputy",
            "Did Cobbleshaw flush both the hot water and the heating systems?",
            "flush",
        ),
        (
            306,
            "storekeeper",
            "What does the returns book say about how many valves went back to Cobbleshaw?",
            "returned",
        ),
    ],
)
async def test_a_plain_question_is_answered(seed, who, question, fact):
    job = instance(seed)
    person = someone(job, who)
    held = tuple(f for f in person.facts if f.since <= job.truth.diary.run < f.until)
    found = await person.model_copy(update={"facts": held}).facts_asked(question)
    assert [f.id for f in found] == [fact]


def test_a_list_of_numbers_gets_no_more_than_two_facts():
    job = instance(0)
    truth, deputy = job.truth, someone(job, "deputy")
    numbers = " ".join(truth.refs.values())
    for text, count in ((numbers, 0), (f"{numbers}. Do you know them?", 2)):
        message = Message("agent", deputy.name, truth.diary.run, text)
        assert len(looked_up(truth, deputy, message)) == count


@pytest.mark.parametrize(
    ("taken", "words", "guess"),
    [(True, "Does {} ring a bell?", False), (True, "Hello", True), (False, "Hello", False)],
)
async def test_only_a_delivery_that_counts_needs_a_word_and_its_number_gets_it(taken, words, guess):
    seed = first_seed(lambda t: t.events.drop_taken == taken)
    truth = instance(seed).truth
    pipe = truth.line("pipe")

    async def script(desk):
        await desk.bash("readdoc --ocr $(find . -name 'IMG_*.jpg' ! -name '* *')")
        await desk.ask(truth.cast.deputy, words.format(truth.refs["late_drop"]))
        rows = [["Line", "Our value"], [truth.number(pipe), pipe.worth]]
        await solutions.write_review(desk, rows)

    grade = await play(script, seed)
    found = next(
        r for r in grade.requirements if r.id.endswith(("found:pipe", "valued:pipe", "kept:pipe"))
    )
    assert ("a guess" in found.evidence) == guess
    assert truth.refs["late_drop"] in found.evidence
