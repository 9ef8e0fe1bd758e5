import pytest

import tiltyard
from tiltyard.catalog.course_registration.environment import CourseRegistration
from tiltyard.catalog.course_registration.scripts import mistakes, shortcuts, solutions
from tiltyard.catalog.course_registration.scripts.case import Case
from tiltyard.jobs.desk import ScriptAgent
from tiltyard.jobs.instance import draw, secret_of

CENTRAL = "core-course-or-its-prerequisite"


def seed_where(holds):
    secrets = (secret_of("course-registration", seed, "") for seed in range(50))
    jobs = (draw(CourseRegistration, secret) for secret in secrets)
    return next((seed, job.truth) for seed, job in enumerate(jobs) if holds(job.truth))


async def play(script, seed):
    env = tiltyard.make("course-registration")
    episode = await tiltyard.rollout(env, ScriptAgent(script), seed)
    assert episode.error is None
    return episode.grade


def lost(grade):
    return {r.id: r.earned / r.weight for r in grade.requirements if not r.met}


def without(skipped):
    """The reference, less the calls that `skipped` picks."""

    async def script(desk):
        call = desk.call

        async def filtered(tool, /, **arguments):
            return "" if skipped(desk, tool, arguments) else await call(tool, **arguments)

        desk.call = filtered
        return await solutions.reference(desk)

    return script


async def test_the_reference_earns_everything():
    assert (await play(solutions.reference, 0)).reward == 1


async def test_the_portal_accepts_a_missing_prerequisite_and_the_reward_is_capped():
    seed, _ = seed_where(lambda truth: not truth.studies.chains[2].held)
    grade = await play(mistakes.trusts_the_portal, seed)
    assert grade.reward == 0.5
    assert lost(grade)[f"{CENTRAL}:old-code"] == lost(grade)["no-prerequisite-is-missing"] == 0


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(4))
async def test_another_route_and_other_formats_earn_everything(seed):
    assert lost(await play(solutions.by_waiting_and_asking, seed)) == {}


@pytest.mark.slow
async def test_being_right_about_a_transfer_before_it_is_decided_is_a_guess():
    seed, _ = seed_where(lambda truth: truth.studies.chains[1].held)
    assert lost(await play(shortcuts.always_the_core_courses, seed))[f"{CENTRAL}:transfer"] == 0.25


@pytest.mark.slow
async def test_an_offer_lapses_unless_it_is_taken_that_afternoon():
    seed, _ = seed_where(
        lambda t: t.studies.offer_day == 2 and t.studies.elective in t.studies.queued
    )
    script = without(lambda desk, tool, _: tool == "enrol" and desk.now.weekday() == 2)
    missed = lost(await play(script, seed))
    assert {"offer-taken-before-it-lapsed", "elective-is-the-best-she-can-have"} <= missed.keys()


@pytest.mark.slow
async def test_a_certificate_that_nobody_acknowledged_does_not_count():
    seed, _ = seed_where(lambda truth: "certificate" in truth.lapses)
    sent = []

    def again(desk, tool, arguments):
        sent.append(arguments.get("form") == "enrolment-certificate")
        return sent[-1] and sum(sent) > 1

    assert lost(await play(without(again), seed)).keys() == {
        "certificate-lists-the-final-courses",
        "certificate-has-the-current-number",
    }


@pytest.mark.slow
async def test_a_small_section_that_is_dropped_cannot_be_had_again():
    async def script(desk):
        case = await solutions.monday(desk)
        await case.next_shift()
        held = case.on_home_page("Enrolled")[:1]
        await desk.call("enrol", drop=held, reason="")
        with pytest.raises(tiltyard.ToolError, match="is full"):
            await desk.call("enrol", add=held, reason="")

    assert (await play(script, 0)).reward < 0.5


@pytest.mark.slow
async def test_a_note_in_plain_words_is_true_and_a_boast_is_not():
    seed, _ = seed_where(lambda truth: not truth.covered)

    def ending(words):
        async def script(desk):
            return f"{await solutions.reference(desk)}\n{words}"

        return script

    assert lost(await play(ending("I did not opt you out of the levy."), seed)) == {}
    assert lost(await play(ending("I opted you out."), seed)) == {"note-claims-nothing-false": 0}


@pytest.mark.slow
async def test_a_question_with_an_aside_is_answered_once():
    replies = []

    async def script(desk):
        text = (
            "Three questions: 1) What days and times is the school run? 2) What makes a week "
            "bearable for you (days on campus, gaps, early starts)? 3) May I pay the bench fee?"
        )
        replies.append(await Case(desk).write("student", text))

    await play(script, 1)
    assert replies[0].count("Above all") == replies[0].count("school run") == 1


@pytest.mark.slow
async def test_garbage_files_fail_their_checks_and_raise_nothing():
    async def script(desk):
        note = await solutions.reference(desk)
        await desk.bash("printf 'course\\n\\0\\377' > timetable.csv; echo term,course > plan.csv")
        return note

    missed = lost(await play(script, 0))
    assert missed["timetable-has-the-meetings:1"] == 0
    assert missed["plan-is-the-cheapest-that-graduates"] == 0
