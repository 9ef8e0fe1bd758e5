import pytest

from tiltyard.catalog.course_registration import screens
from tiltyard.catalog.course_registration.environment import CourseRegistration
from tiltyard.jobs.instance import draw, secret_of

STUDENT, REGISTRY = 0, 2


@pytest.fixture(scope="module")
def job():
    return draw(CourseRegistration, secret_of("course-registration", 611, ""))


async def asked_on_friday(job, who, question):
    person, now = job.people[who], job.shifts[-1].start
    held = tuple(fact for fact in person.facts if fact.since <= now < fact.until)
    told = await person.model_copy(update={"facts": held}).facts_asked(question)
    return {"transfer" if fact.id.startswith("R-") else fact.id for fact in told}


@pytest.mark.parametrize(
    ("who", "question", "facts"),
    [
        (
            REGISTRY,
            "Are her HYD294 mark (R-82910702, now 53) and transfer decision (R-55472572, general "
            "credit rather than HYD250) final, or is a correction coming before noon?",
            {"transfer"},
        ),
        (REGISTRY, "Is her HYD294 mark of 58 (R-25225283) final?", {"transfer"}),
        (REGISTRY, "She has three exams on 17 December. Do their times overlap?", {"exam-times"}),
        (
            STUDENT,
            "Your declaration is still unsigned in the portal. You must sign it yourself, today, "
            "before I can confirm registration. Could you sign it now and tell me when done?",
            {"signing"},
        ),
        (STUDENT, "The £127 really is owed. Can I pay it now?", {"may-pay"}),
        (STUDENT, "How many courses could you manage in each later term?", {"loads"}),
    ],
)
async def test_a_question_gets_its_own_answer_and_no_other(job, who, question, facts):
    assert await asked_on_friday(job, who, question) == facts


def test_the_catalogue_says_that_exams_on_one_day_do_not_clash(job):
    assert "nobody has two at once" in screens.catalogue(job.truth, job.shifts[0].start)
