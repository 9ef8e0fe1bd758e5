"""The firm's own logs and books, as rows."""

import random
from datetime import date, datetime, time, timedelta

from tiltyard.catalog.invoice_approval.other_jobs import reference
from tiltyard.catalog.invoice_approval.particulars import VAT, Stint, pennies
from tiltyard.catalog.invoice_approval.truth import Truth
from tiltyard.catalog.invoice_approval.wording import fill, text

Rows = list[list[object]]

LEAVE_REASON = "knee operation"


def left_on_third_day(truth: Truth) -> datetime:
    """When the lead engineer's badge went out."""
    diary = truth.diary
    stint = diary.third if truth.events.altered else diary.third_copy
    return stint.end + timedelta(minutes=3 + int(truth.refs["badge_later"][-1]))


def gate_records(truth: Truth, rng: random.Random) -> tuple[Rows, dict[date, Rows]]:
    """The register of badges, and the gate's log for each week."""
    cast, diary, refs = truth.cast, truth.diary, truth.refs
    first, later, second = (refs[f"badge_{which}"] for which in ("first", "later", "second"))
    swap, since = diary.third.start.date(), date(2027, 1, 4)
    visitors = {f"B-{rng.randrange(10**7, 10**8)}": firm for firm in text("names")["suppliers"]}
    holders: Rows = [
        [first, cast.lead, cast.contractor, "engineer", since, swap - timedelta(1)],
        [later, cast.lead, cast.contractor, "engineer", swap, ""],
        [first, cast.stranger, text("names")["suppliers"][0], "engineer", swap, ""],
        [second, cast.second, cast.contractor, "mate when inducted", since, ""],
        *([badge, "Pool badge", firm, "", since, ""] for badge, firm in visitors.items()),
    ]
    rng.shuffle(holders)
    swipes: list[tuple[datetime, str, str]] = []

    def visit(badge: str, start: datetime, end: datetime) -> None:
        swipes.extend([(start, badge, "IN"), (end, badge, "OUT")])

    def slack() -> timedelta:
        return timedelta(minutes=rng.randint(3, 12))

    flush = datetime.combine(diary.flush, time(10))
    other = diary.third_copy if truth.events.altered else diary.third
    for badge, stint in (
        (second, Stint(flush, flush + timedelta(hours=3))),
        (second, Stint(flush + timedelta(1), flush + timedelta(1, hours=2))),
        (first, diary.first),
        (second, diary.second),
        (first, other),
        (later, diary.fourth),
    ):
        visit(badge, stint.start - slack(), stint.end + slack())
    if not truth.events.hours_twice:
        visit(later, truth.side_stint.start - slack(), truth.side_stint.end + slack())
    visit(later, diary.third.start - slack(), left_on_third_day(truth))
    left = diary.weekend.start + timedelta(hours=1) + slack()
    visit(later, diary.weekend.start - slack(), left)
    back = left + timedelta(hours=float(truth.events.hours_away))
    visit(later, back, diary.weekend.end + slack())
    lockout = datetime.combine(diary.monday - timedelta(7), time(17, rng.randint(10, 50)))
    lockout -= timedelta(hours=rng.randint(2, 3) * truth.events.earlier_by_day)
    for badge, arrived in ((first, lockout), (first, diary.failure), (later, diary.leak)):
        visit(badge, arrived, arrived + timedelta(minutes=rng.randint(70, 110)))
    mondays = [diary.monday + timedelta(weeks=week) for week in range(-1, 3)]
    for day in (monday + timedelta(n) for monday in mondays for n in range(5)):
        for badge in rng.sample(list(visitors), rng.randint(1, 2)):
            start = datetime.combine(day, time(rng.randint(7, 14), rng.randrange(60)))
            visit(badge, start, start + timedelta(minutes=rng.randint(20, 200)))
    logs: dict[date, Rows] = {monday: [["Date", "Time", "Badge", "Way"]] for monday in mondays}
    for moment, badge, way in sorted(swipes):
        monday = moment.date() - timedelta(moment.weekday())
        logs[monday].append([moment.date(), f"{moment:%H:%M}", badge, way])
    return [["Badge", "Holder", "Firm", "Grade", "From", "To"], *holders], logs


def absences(truth: Truth) -> Rows:
    cast, monday = truth.cast, truth.diary.monday
    early, late = ([monday + timedelta(n), monday + timedelta(n + 1)] for n in (7, 10))
    taken, dropped = (early, late) if truth.events.deputy_covered else (late, early)
    rows: Rows = [
        [cast.fitter, monday - timedelta(14), monday - timedelta(10), "holiday", "taken"],
        [cast.manager, *dropped, LEAVE_REASON, "moved"],
        [cast.clerk, monday + timedelta(30), monday + timedelta(36), "holiday", "taken"],
        [cast.manager, *taken, LEAVE_REASON, "taken"],
        [cast.storekeeper, monday + timedelta(49), monday + timedelta(53), "holiday", "booked"],
    ]
    first = int(truth.refs["leave"].removeprefix("AL-")) - 3
    numbered: Rows = [[f"AL-{n}", *row] for n, row in enumerate(rows, first)]
    return [["Form", "Name", "First day", "Last day", "Reason", "Status"], *numbered]


def goods_in(truth: Truth, rng: random.Random) -> Rows:
    them, events, day = truth.cast.contractor, truth.events, truth.diary.first.start.date()
    names, ours, side = text("names"), truth.refs["delivery"], truth.refs["side_drop"]
    pipe, later = "Stainless pipe, metres", day + timedelta(2)
    second: Rows = [[events.pipe_counted[1], ours], [events.side_metres, side]]
    if events.counted_together:
        second = [[events.pipe_counted[1] + events.side_metres, f"{ours}, {side}"]]
    conduit = rng.choice((6, 9)), reference(rng, "DN")
    rows: Rows = [
        [day, them, "Pump set, crated", 1, ours],
        [day, them, "Isolating valves", events.valves, ours],
        [day, them, pipe, "on the tag", ours],
        *([day + timedelta(1), them, pipe, *count] for count in second),
        [later, them, "Variable speed drive", 1, ""],
        [later, names["suppliers"][2], "Steel conduit, metres", *conduit],
    ]
    for _ in range(24):
        when = truth.diary.monday + timedelta(7 * rng.randint(-1, 2) + rng.randrange(5))
        notes = ", ".join(reference(rng, "DN") for _ in range(rng.choice((1, 1, 2))))
        rows.append([when, rng.choice(names["suppliers"]), "Cartons", rng.randint(2, 40), notes])
    header: list[object] = ["Date", "From", "Goods", "Counted", "Against"]
    return [header, *sorted(rows, key=lambda row: str(row[0]))]


def faults(truth: Truth) -> Rows:
    cast, diary = truth.cast, truth.diary
    return [
        ["Date", "Fault", "Called", "Attended for us"],
        [diary.monday - timedelta(19), "Shutter stuck", "Withergate Doors", cast.fitter],
        [diary.monday - timedelta(7), "Boiler locked out", cast.contractor, cast.deputy],
        [diary.failure.date(), "No hot water", cast.contractor, cast.deputy],
        [diary.monday + timedelta(9), "Goods lift alarm", "Tansyfold Lifts", cast.deputy],
        [diary.leak.date(), "Water on plant room floor", cast.contractor, cast.fitter],
    ]


def ledger(truth: Truth, now: datetime) -> list[dict[str, object]]:
    """The contractor's account as it stands. Sums include VAT, and ours are negative."""
    events, refs, monday = truth.events, truth.refs, truth.diary.monday
    earlier = pennies(truth.terms.earlier_net * (1 + VAT))
    passed, side = truth.earlier_passed, truth.side_gross
    recovered = events.recovered + events.recovered_later - truth.unposted
    remark = fill(text("desk")["flush_remarks"][events.flush], truth)
    today = truth.diary.run.date()
    entries: Rows = [
        [monday - timedelta(60), refs["old_credit"], "Credit note, gaskets", -84, -84],
        [monday - timedelta(2), refs["advance"], "Advance", -events.advance, -recovered],
        [
            monday + timedelta(10),
            refs["earlier_invoice"],
            f"Invoice for {earlier}, settled on {refs['remittance']}: {remark}",
            passed,
            passed,
        ],
        [
            monday + timedelta(31),
            refs["side_invoice"],
            f"Invoice for {side}, settled on {refs['side_remittance']}: paid in full",
            side,
            side,
        ],
    ]
    keyed = now >= truth.diary.keyed
    if events.credited and (keyed or not events.credit_late):
        day = today if events.credit_late else monday + timedelta(24)
        what = f"Credit note, {events.credited} of the isolating valves on {refs['order']}"
        entries.append([day, refs["credit"], what, -truth.valve_credit, 0])
    if keyed:
        hit = (truth.diary.first if events.recharge_theirs else truth.diary.third).start
        what = f"Recharge, gate bollard hit by van, {hit:%d %b}, badge {refs['badge_first']}"
        entries.append([today, refs["recharge"], what, -events.recharge, 0])
    columns = ("posted", "ref", "what", "amount", "of_which_settled")
    return [dict(zip(columns, map(str, entry), strict=True)) for entry in entries]
