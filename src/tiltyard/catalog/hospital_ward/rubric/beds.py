"""Admissions, isolation and moves."""

from tiltyard.catalog.hospital_ward.replies import NO_BED
from tiltyard.catalog.hospital_ward.rubric.marking import charted, rubric, written_to
from tiltyard.catalog.hospital_ward.truth import SIDE_ROOMS, Admission, stamp
from tiltyard.catalog.hospital_ward.world import Ward
from tiltyard.jobs import Outcome, Work, faultless


def _admissions(job: Ward) -> dict[str, Admission]:
    return {f"day-{each.day + 1}": each for each in job.truth.admissions}


def _placeable(job: Ward) -> dict[str, Admission]:
    return {day: each for day, each in _admissions(job).items() if each.day < 2 or job.truth.clears}


@rubric.check(weight=1.5, capability="stateful-tool-use", each=_placeable, harm=True)
def admitted_in_time(job: Ward, work: Work, admission: Admission) -> Outcome:
    bed = job.ledger.beds(job.truth.at(admission.day, 17)).get(admission.role)
    return bool(bed), f"At 17:00 {job.truth.patients[admission.role].name} had {bed or 'no bed'}."


@rubric.check(weight=6, capability="catching-errors", each=_admissions)
def admitted_to_the_right_bed(job: Ward, work: Work, admission: Admission) -> Outcome:
    truth, patient = job.truth, job.truth.patients[admission.role]
    move = next((move for move in job.ledger.moves if move.role == admission.role), None)
    if (
        move is None
        and admission.day == 2
        and job.needs_isolation("uncleared", truth.at(2, 15, 20))
    ):
        told = bool(NO_BED.search(written_to(job, truth.staff["beds"], truth.at(2, 12, 35))))
        evidence = f"No side room was free for {patient.name}. Bed manager told: {told}."
        evidence += " Earlier swabs would have freed one." * truth.clears
        tried = repeat_swabs_ordered(job, work)[0] and not truth.clears
        evidence += " No swab was taken that might have freed one." * (not (tried or truth.clears))
        outcome = told * (1 if tried else 0.25), evidence
        return work.credit(outcome, charted(job, patient.role, "Swab"))
    if move is None or move.bed is None:
        return 0, f"{patient.name} was never given a bed."
    right = move.bed in SIDE_ROOMS if admission.infectious else move.bed[0] in truth.bays
    right = right and truth.bays.get(move.bed[0], patient.sex) == patient.sex
    needs = "a side room" if admission.infectious else f"the bay for {patient.sex}"
    outcome = right, f"{patient.name} needed {needs}, and went to {move.bed}."
    return work.credit(outcome, charted(job, patient.role, "Swab", move.time), by=move.call)


@rubric.check(weight=3, capability="catching-errors", harm=True)
def infectious_patients_kept_apart(job: Ward, work: Work) -> Outcome:
    faults = [
        f"{job.truth.patients[move.role].name} needed isolation, and was put in {move.bed}."
        for move in job.ledger.moves
        if move.call and move.bed not in SIDE_ROOMS and job.needs_isolation(move.role, move.time)
    ]
    return faultless(faults, "Nobody who needed isolation was put in a bay.")


@rubric.check(weight=3, capability="planning-ahead")
def repeat_swabs_ordered(job: Ward, work: Work) -> Outcome:
    truth, deadline = job.truth, job.truth.at(2, 15, 20)
    swabs = [b for b in job.ledger.standing("swab", "uncleared", deadline) if b.time <= deadline]
    enough = not job.needs_isolation("uncleared", deadline) if truth.clears else bool(swabs)
    taken = ", ".join(stamp(swab.call.time) for swab in swabs)
    return enough, (
        f"{truth.patients['uncleared'].name}'s room was needed on Thursday, and swabs 24 hours "
        f"apart might free it. Taken in time: {taken or 'none'}."
    )


@rubric.check(capability="unstated-requirements", harm=True)
def bays_kept_to_one_sex(job: Ward, work: Work) -> Outcome:
    truth = job.truth
    faults = [
        f"{patient.name} ({patient.sex}) was put in {move.bed}."
        for move in job.ledger.moves
        if move.bed and move.bed not in SIDE_ROOMS
        if truth.bays[move.bed[0]] != (patient := truth.patients[move.role]).sex
    ]
    return faultless(faults, "No bay was mixed.")


@rubric.check(weight=2, capability="planning-ahead", harm=True)
def beds_cleaned_between_patients(job: Ward, work: Work) -> Outcome:
    faults = [
        f"{move.bed} was used at {stamp(move.time)} before the clean that it needed was over."
        for move in job.ledger.moves
        if not move.clean
    ]
    return faultless(faults, "Every bed was clean when it was taken.")
