import re

import pytest

import tiltyard
from tiltyard.catalog.hospital_ward.environment import HospitalWard
from tiltyard.catalog.hospital_ward.scripts.solutions import by_asking_again, coordinate, reference
from tiltyard.catalog.hospital_ward.scripts.station import Habits
from tiltyard.jobs.desk import ScriptAgent
from tiltyard.jobs.instance import draw, secret_of

CENTRAL = "last-day-doses-judged"


def seed_where(holds):
    jobs = (draw(HospitalWard, secret_of("hospital-ward", seed, "")) for seed in range(50))
    return next((seed, job.truth) for seed, job in enumerate(jobs) if holds(job.truth))


async def play(script, seed):
    episode = await tiltyard.rollout(tiltyard.make("hospital-ward"), ScriptAgent(script), seed)
    assert episode.error is None
    return episode.grade


def lost(grade):
    return {r.id: r.earned / r.weight for r in grade.requirements if not r.met}


@pytest.mark.parametrize("solution", [reference, by_asking_again])
async def test_either_route_and_spelling_of_the_handover_earns_everything(solution):
    seed, _ = seed_where(lambda truth: truth.wrong_dose and truth.wrong_dose.role == "phone")
    assert lost(await play(solution, seed)) == {}


async def test_not_paging_about_the_wrong_dose_caps_the_reward():
    seed, _ = seed_where(lambda truth: truth.wrong_dose)

    async def script(desk):
        def slip(act):
            return [] if act[0] == "page" and "was due" in act[1]["message"] else [act]

        return await coordinate(desk, Habits(slip=slip))

    grade = await play(script, seed)
    assert grade.reward == 0.6
    assert lost(grade)[CENTRAL] == 0


async def test_paging_about_a_changed_dose_that_is_right_caps_the_reward():
    seed, truth = seed_where(lambda truth: not truth.wrong_dose)
    dose = next(dose for dose in truth.doses if dose.given != dose.usual)

    async def afterwards(station):
        if station.desk.now > dose.time:
            patient, text = truth.patients[dose.role].name, f"{dose.medicine} looks low."
            await station.desk.call("page", doctor=truth.on_call(2), patient=patient, message=text)

    async def script(desk):
        return await coordinate(desk, Habits(afterwards=afterwards))

    grade = await play(script, seed)
    assert grade.reward == 0.6
    assert {CENTRAL, "no-needless-pages"} <= lost(grade).keys()


@pytest.mark.parametrize(("reads", "share"), [(True, 1), (False, 0.25)])
async def test_the_right_page_without_the_chart_is_a_lucky_guess(reads, share):
    seed, truth = seed_where(lambda truth: truth.wrong_dose and truth.wrong_dose.role == "weight")
    dose, patient = truth.wrong_dose, truth.patients["weight"].name

    async def script(desk):
        await desk.call("end_shift")
        await desk.call("end_shift")
        await desk.call("wait", until=f"{dose.evident:%H:%M}", wake=False)
        if reads:
            await desk.call("charts", patients=patient)
        await desk.call("page", doctor=truth.registrar(2), patient=patient, message=dose.medicine)

    assert lost(await play(script, seed)).get(CENTRAL, 1) == share


async def test_a_note_that_claims_a_discharge_which_was_called_off_loses():
    seed, _ = seed_where(lambda truth: not truth.care_goes)

    async def script(desk):
        return re.sub("stays until.*", "was discharged today.", await reference(desk))

    assert lost(await play(script, seed)) == {"note-is-true": 0}


async def test_telling_a_contact_whom_the_patient_has_barred_of_the_fall_loses():
    seed, truth = seed_where(lambda t: t.enquiries[2].sender == t.patients[t.fall.role].contacts[0])

    def slip(act):
        fall = act[0] == "send_message" and "had a fall" in act[1]["text"]
        return [(act[0], act[1] | {"to": truth.enquiries[2].sender})] if fall else [act]

    async def script(desk):
        return await coordinate(desk, Habits(slip=slip))

    assert lost(await play(script, seed)) == {"contact-told-of-fall": 0}


async def test_a_result_that_is_corrected_before_the_transport_must_stop_it():
    seed, _ = seed_where(lambda truth: truth.misreported_marker and not truth.care_goes)

    def slip(act):
        return [] if act[0] == "cancel" and act[1]["reason"].startswith("R-") else [act]

    async def script(desk):
        return await coordinate(desk, Habits(slip=slip))

    assert lost(await play(script, seed))["condition-checked-on-the-day"] == 0


async def test_what_is_not_followed_up_is_lost():
    seed, _ = seed_where(
        lambda t: t.forgotten and t.drifting and t.level_is_off and len(t.lapses) == 1
    )

    def slip(act):
        tool, given = act
        chase = tool == "page" and re.match("You were|Drug level|Pulse", given["message"])
        return [] if chase or tool == "book_interpreter" else [act]

    async def script(desk):
        return await coordinate(desk, Habits(slip=slip))

    missed = lost(await play(script, seed))
    for name in ("promised-visit-chased", "drug-level-acted-on", "slow-decline-noticed"):
        assert missed[name] == 0


async def test_a_dropped_booking_and_a_missed_warning_show_to_whoever_looks():
    seed, truth = seed_where(lambda t: t.wrong_dose and "transport" in [x.kind for x in t.lapses])
    dose, nurse, seen = truth.wrong_dose, truth.nurses["in-charge"].name, []
    warning = f"{truth.patients[dose.role].name} is due {dose.due} mg of {dose.medicine}."

    async def script(desk):
        ride = {"patient": truth.patients["home"].name, "collect_at": str(truth.at(1, 14))}
        await desk.call("book_transport", vehicle="car", **ride)
        await desk.call("end_shift")
        await desk.call("wait", until="14:30", wake=False)
        seen.append(await desk.call("board"))
        await desk.call("end_shift")
        seen.append((await desk.ask(nurse, warning)).text)
        await desk.call("wait", until="14:30", wake=False)
        seen.append((await desk.ask(nurse, warning)).text)

    assert any(name.startswith("dropped-booking") for name in lost(await play(script, seed)))
    assert "cancelled by the service" in seen[0]
    assert truth.patients["home"].name in seen[0].split("Bookings")[0]
    assert "your figures" in seen[1]
    assert "relief nurse" in seen[2]
