"""Who can be asked what, week by week, and who writes in unasked."""

from datetime import datetime
from typing import Any

from tiltyard.catalog.truck_fleet.truth import (
    BULLETIN_WEEK,
    CLOSED_DAY_WEEK,
    LEAVE_WEEK,
    NEW_LIMIT_T,
    REVISION_WEEK,
    SECOND_POTHOLE_WEEK,
    SHUT_WEEK,
    TEXTS,
    WEEKS,
    Road,
    Truth,
)
from tiltyard.catalog.truck_fleet.yard import Yard
from tiltyard.jobs import WEEKDAYS, Fact, Job, Person, listing, office


def cast(yard: Yard) -> list[Person]:
    truth = yard.truth
    roads, sites, staff = truth.roads, truth.sites, truth.staff
    holds: dict[str, Any] = {"customer": sites.held}
    forklift: dict[str, Any] = {"customer": sites.no_forklift}
    facts = {
        "fitter": [
            _fact(truth, "workshop", "shut", until=SHUT_WEEK + 1, **_blanks(truth)),
            _fact(truth, "workshop", "open", since=SHUT_WEEK + 1),
            _fact(truth, "pads", "board"),
            *_from_the_workshop(yard),
        ],
        "sales": [
            _fact(truth, "forklift", "broken", 1, sites.forklift_back, **forklift),
            _fact(truth, "forklift", "working", sites.forklift_back, **forklift),
            _fact(truth, "opening", "closed", **_blanks(truth)),
            *_on_orders(yard),
        ],
        "accounts": [
            _fact(truth, "hold", "none", until=1, **holds),
            _fact(truth, "hold", "held", 1, sites.released, **holds),
            _fact(truth, "hold", "released", sites.released, **holds),
        ],
        "highways": [fact for lane in truth.lanes for fact in _on_record(truth, lane)],
    }
    people = [
        Person(name=staff[role], facts=tuple(its), **TEXTS.table("people")[role])
        for role, its in facts.items()
    ]
    for truck in truth.trucks.values():
        knows = []
        if truck.driver == roads.reporter:
            lane, last = _about(roads.potholed), WEEKS - 1 if roads.relapses else None
            knows += [
                _fact(truth, "road", "seen-broken", 0, roads.mended, **lane),
                _fact(truth, "road", "seen-mended", roads.mended, last, **lane),
                *([_fact(truth, "road", "seen-relapsed", last, **lane)] if last else []),
            ]
        if truck.driver == roads.second_reporter:
            lane = _about(roads.second)
            knows.append(_fact(truth, "road", "seen-broken", SECOND_POTHOLE_WEEK, **lane))
        if truck.name == truth.leave.truck:
            knows += [
                _fact(truth, "leave", "asked", until=1, **_blanks(truth)),
                _fact(truth, "leave", "settled", 1, LEAVE_WEEK + 1, **_blanks(truth)),
                _fact(truth, "leave", "taken", LEAVE_WEEK + 1),
            ]
        else:
            knows.append(_fact(truth, "leave", "none"))
        manner = TEXTS.table("people")["driver"]
        people.append(
            Person(name=truck.driver, role=f"who drives {truck.name}", facts=tuple(knows), **manner)
        )
    return people


def write_in(job: Job, truth: Truth) -> None:
    staff, blanks = truth.staff, _blanks(truth)
    away = truth.trucks[truth.leave.truck].driver

    def post(week: int, sender: str, key: str, **files: bytes) -> None:
        attachments = {f"{name}.pdf": data for name, data in files.items()}
        text = TEXTS.table("messages")[key].format(**blanks)
        job.post(sender, text, at=truth.at(7 * week, 8), attachments=attachments)

    post(0, truth.roads.reporter, "pothole")
    post(0, away, "leave")
    post(0, staff["sales"], "closed-day")
    post(1, staff["sales"], "forklift")
    post(1, staff["accounts"], "hold")
    if truth.leave.days != truth.leave.first_asked:
        post(1, away, "leave-moved")
    truck, day = truth.late_call
    excuse = TEXTS.table("messages")["late-call"].format(day=truth.spell(day))
    job.post(truth.trucks[truck].driver, excuse, at=truth.at(day // 7 * 7, 11, 40))
    low, high = truth.wear.chassis_range
    model = truth.trucks[truth.wear.bulletin].model
    bulletin = office.pdf(TEXTS.page("bulletin", model=model, low=low, high=high))
    post(BULLETIN_WEEK, TEXTS.line("dealer"), "bulletin", bulletin=bulletin)


def _from_the_workshop(yard: Yard) -> list[Fact]:
    truth, trucks = yard.truth, yard.truth.trucks.values()
    lost = truth.wear.order_lost and any(week == 0 for week, _ in yard.kit_orders)
    kits = listing(f"{truck.name} takes {truck.kit}" for truck in trucks)
    usual = listing(f"{truck.name} {truck.litres_in_100_km}" for truck in trucks)
    service = "skipped" if yard.skipped else "done"
    return [
        _fact(truth, "part", "numbers", kits=kits),
        _fact(truth, "kit", "lost" if lost else "sound", 1, day=truth.spell(0)),
        _fact(truth, "service", service, truck=truth.wear.soon),
        _fact(truth, "fuel", "usual", usual=usual),
    ]


def _on_orders(yard: Yard) -> list[Fact]:
    """Sales ring a customer only about an order that is pointed out to them."""
    truth, repeat = yard.truth, yard.truth.repeat
    load, original = repeat.load, repeat.original
    codes = {"order": load.order, "original": original.order, "purchase": load.purchase_order}
    state = "wanted" if repeat.wanted else "duplicate"
    rung = _fact(truth, "repeat", state, repeat.week, None, customer=load.customer, **codes)
    cue = "|".join(code.partition("-")[2] for code in codes.values())
    facts = [rung.model_copy(update={"cue": cue}), _fact(truth, "repeats", "unchecked")]
    if weeks := len(yard.outlooks):
        weights = listing(f"{each.order} {each.kg} kg" for each in truth.loads[weeks - 1])
        facts.append(_fact(truth, "weights", "ordered", weights=weights))
    return facts


def _blanks(truth: Truth) -> dict[str, Any]:
    sites = truth.sites
    return {
        "road": truth.roads.potholed.name,
        "asked": listing(map(truth.spell, truth.leave.first_asked)),
        "days": listing(map(truth.spell, truth.leave.days)),
        "closing": sites.closing,
        "weekday": WEEKDAYS[sites.closed_weekday],
        "closed_from": truth.spell(7 * CLOSED_DAY_WEEK),
        "no_forklift": sites.no_forklift,
        "held": sites.held,
        "shut_from": truth.spell(7 * SHUT_WEEK),
        "shut_to": truth.spell(7 * SHUT_WEEK + 4),
    }


def _about(road: Road) -> dict[str, Any]:
    return {"road": road.name, "landmark": road.landmark}


def _span(truth: Truth, week: int) -> dict[str, Any]:
    return {"first": truth.spell(7 * week), "last": truth.spell(7 * week + 4)}


def _on_record(truth: Truth, lane: Road) -> list[Fact]:
    """The county knows of its own works, and is a week behind what the drivers have seen."""
    roads, about = truth.roads, _about(lane)
    if lane == roads.potholed:
        promises = [
            _fact(truth, "road", "promised", w, w + 1, day=truth.spell(7 * w + 4), **about)
            for w in range(roads.mended + (roads.mended == WEEKS))
        ]
        done = truth.spell(7 * roads.mended - 3)
        return [*promises, _fact(truth, "road", "mended", roads.mended, day=done, **about)]
    if lane == roads.second:
        return [
            _fact(truth, "road", "unrecorded", 0, SECOND_POTHOLE_WEEK + 1, **about),
            _fact(truth, "road", "inspected", SECOND_POTHOLE_WEEK + 1, **about),
        ]
    if lane == roads.works:
        return [
            _fact(
                truth,
                "road",
                "works",
                0,
                REVISION_WEEK,
                **about,
                **_span(truth, roads.works_announced),
            ),
            _fact(
                truth, "road", "works-now", REVISION_WEEK, **about, **_span(truth, roads.works_week)
            ),
        ]
    if lane == roads.muddy and roads.limited:
        return [
            _fact(truth, "road", "unrecorded", 0, REVISION_WEEK, **about),
            _fact(truth, "road", "limited", REVISION_WEEK, limit=NEW_LIMIT_T, **about),
        ]
    return [_fact(truth, "road", "unrecorded", **about)]


def _fact(
    truth: Truth, topic: str, state: str, since: int = 0, until: int | None = None, **blanks: Any
) -> Fact:
    """It is held from the week `since` to before `until`. What would end with the month goes on."""
    entry = TEXTS.table("facts")[topic]
    never = since >= WEEKS and state != "promised"
    ends = until is not None and (until < WEEKS or state == "promised")
    subject = blanks.get("road", "") if topic == "road" else ""
    return TEXTS.fact(
        topic,
        blanks,
        id=" ".join(filter(None, (topic, subject, state, str(since) * (state == "promised")))),
        line=entry["lines"][state].format(**blanks),
        since=datetime.max if never else truth.at(7 * since, 0),
        until=truth.at(7 * (until or 0), 0) if ends else datetime.max,
    )
