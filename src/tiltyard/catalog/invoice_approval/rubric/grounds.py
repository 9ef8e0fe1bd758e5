"""What must have reached the agent, for the values that could be guessed."""

from tiltyard.catalog.invoice_approval.places import plate_page, report_path, tag_path
from tiltyard.catalog.invoice_approval.registers import left_on_third_day
from tiltyard.catalog.invoice_approval.world import Payables
from tiltyard.jobs import Ground


def plate(job: Payables) -> Ground:
    truth = job.truth
    return Ground(
        what="the new pump's plate",
        shown=(truth.refs["serial"],),
        pages=((report_path(truth), plate_page(truth)),),
    )


def gate_log(job: Payables) -> Ground:
    swipe = job.truth.refs["badge_later"], f"{left_on_third_day(job.truth):%H:%M}"
    return Ground(what="the gate log of the day with two timesheets", shown=(swipe,))


def _word(job: Payables, name: str, id: str) -> Ground:
    """A record's number can bring a fact out too."""
    return job.told(name, id, unasked=True)


def for_line(job: Payables, role: str) -> list[Ground]:
    truth = job.truth
    cast, events, refs = truth.cast, truth.events, truth.refs
    match role:
        case "pump":
            return [plate(job)]
        case "labour-3":
            return [gate_log(job)]
        case "weekend":
            return [_word(job, cast.manager, "saturday"), _word(job, cast.deputy, "errand")]
        case "callout-2":
            return [_word(job, cast.fitter, "leak")]
        case "variation-1":
            return [_word(job, cast.owner, "variations")]
        case "inspection" if events.fee_paid_direct:
            mark = refs["direct"], "hot water system"
            bill = Ground(what="the surveyors' own invoice", shown=(mark,), cited=(refs["direct"],))
            return [bill]
        case "variation-2" if not events.drain_cut:
            # Anybody who prints the folder is shown the minutes, so they count only when cited.
            minutes = Ground(what="the site meeting", cited=("site meeting", "wet vacuum"))
            return [_word(job, cast.fitter, "drain") | minutes]
        case "variation-2":
            return [Ground(what="the absence sheet", shown=(refs["leave"],))]
        case "pipe":
            marks = refs["label"], f"COUNTED {events.pipe_counted[0]} METRES"
            tag = Ground(what="the tag on the pipe", shown=marks, pages=((tag_path(truth), 1),))
            # Our own records are ground enough to leave out a delivery that they do not show.
            return [tag, _word(job, cast.deputy, "drop")] if events.drop_taken else [tag]
        case "drive" | "travel" if events.deal == role:
            return [_word(job, cast.owner, "deal") | _word(job, cast.rep, "deal")]
        case "valves" if events.credited == events.returned:
            return [Ground(what="the credit note", shown=(refs["credit"],))]
        case "valves":
            return [_word(job, cast.storekeeper, "returned")]
        case "flush" if events.flush == "struck":
            return [Ground(what="the ledger", shown=(refs["remittance"],))]
        case "flush":
            mark = refs["earlier_invoice"], "System clean and inhibitor"
            return [Ground(what="the earlier invoice", shown=(mark,))]
    return []
