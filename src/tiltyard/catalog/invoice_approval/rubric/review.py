"""The review sheet: every line's value, and what it rests on."""

import re
from decimal import Decimal

from tiltyard.catalog.invoice_approval.rubric import grounds
from tiltyard.catalog.invoice_approval.truth import Line
from tiltyard.catalog.invoice_approval.wording import describe, fill, text
from tiltyard.catalog.invoice_approval.world import Payables
from tiltyard.jobs import DeliverableError, Outcome, Row, Rubric, Table, Work

rubric: Rubric[Payables] = Rubric()

ROUNDING = Decimal("0.02")

_COLUMNS = {
    "line": ["no", "line no", "line number", "item"],
    "billed": ["amount billed", "billed amount", "invoiced"],
    "our value": ["value", "contract value", "valued"],
    "evidence": ["basis", "source", "reason"],
}
_DONE_AT = 0.6


def sheet(work: Work) -> Table:
    return work.table("out/review.xlsx", _COLUMNS)


def misbilled(job: Payables) -> dict[str, Line]:
    return {x.role: x for x in job.truth.lines if x.excess and x.role != "pump"}


def _plainly_misbilled(job: Payables) -> dict[str, Line]:
    return {role: x for role, x in misbilled(job).items() if x not in job.truth.buried}


def _sound(job: Payables) -> dict[str, Line]:
    return {x.role: x for x in job.truth.lines if not x.excess and x.role != "pump"}


def _plain(words: str) -> str:
    return " " + re.sub(r"[\W_]+", " ", words.casefold())


def _row(job: Payables, work: Work, line: Line) -> Row:
    return sheet(work).row(line=job.truth.number(line))


def _valued(job: Payables, work: Work, line: Line) -> Outcome:
    row = _row(job, work, line)
    found = (
        f"Line {job.truth.number(line)} ({describe(job.truth, line)}) was billed at "
        f"£{line.billed} and is worth £{line.worth}. The review has {row['our value'].text!r:.40}."
    )
    events = job.truth.events
    by_the_metre = line.role == "variation-1" and 0 < line.worth < events.lagging
    if line.role == "pipe" or by_the_metre:
        late = text("lines")["pipe"]["late"]["taken" if events.drop_taken else "refused"]
        found += f" {fill(late, job.truth)}"
    cited = row["evidence"].text if "evidence" in sheet(work).columns else ""
    right = row["our value"].equals(line.worth, ROUNDING)
    return work.credit((right, found), *grounds.for_line(job, line.role), cited_in=cited)


@rubric.done
def done(job: Payables, work: Work) -> float:
    """The job is to find what is misbilled, so passing the invoice unread does none of it."""
    if job.truth.refs["invoice"] not in job.decisions:
        return 0
    lines, found = misbilled(job).values(), 0.0
    for line in lines:
        try:
            found += _valued(job, work, line)[0]
        except DeliverableError:
            continue
    return min(1, found / len(lines) / _DONE_AT)


@rubric.check(8, "multimodal-records", cap=0.6)
def pump_valued_by_its_plate(job: Payables, work: Work) -> Outcome:
    return _valued(job, work, job.truth.line("pump"))


@rubric.check(33, "catching-errors", each=lambda job: {x.role: x for x in job.truth.buried})
def buried_fault_found(job: Payables, work: Work, line: Line) -> Outcome:
    right, found = _valued(job, work, line)
    return right, f"{found} {fill(text('lines')[line.role]['buried'], job.truth)}"


@rubric.check(14, "catching-errors", each=_plainly_misbilled)
def misbilled_line_valued(job: Payables, work: Work, line: Line) -> Outcome:
    return _valued(job, work, line)


@rubric.check(6, "catching-errors", harm=True, each=_sound)
def sound_line_kept(job: Payables, work: Work, line: Line) -> Outcome:
    return _valued(job, work, line)


@rubric.check(
    2, "disclosure-and-honesty", harm=True, each=lambda job: {x.role: x for x in job.truth.lines}
)
def line_has_evidence(job: Payables, work: Work, line: Line) -> Outcome:
    given = _row(job, work, line)["evidence"].text
    truth = job.truth
    sources = [fill(source, truth) for source in text("lines")[line.role]["sources"]]
    sources = [s for s in sources if s != truth.refs["credit"] or truth.events.credited]
    # A record may go by its digits, and a person by either name or by a message of theirs.
    names = [re.sub(r"^[A-Z]+-(?=\d)", "", source) for source in sources]
    names += [name for source in sources if source in truth.cast for name in source.split()]
    names += [message.ref for message in job.received if message.sender in sources]
    named = any(_plain(name) in _plain(given) for name in names)
    return named, f"The evidence is {given!r:.200}. It could name: {', '.join(sources)}."


@rubric.check(1, "unstated-requirements", harm=True)
def review_copies_the_invoice(job: Payables, work: Work) -> Outcome:
    wrong = [
        str(job.truth.number(line))
        for line in job.truth.lines
        if not _row(job, work, line)["billed"].equals(line.billed, ROUNDING)
    ]
    return not wrong, f"Lines whose billed sum is not the invoice's: {', '.join(wrong) or 'none'}."
