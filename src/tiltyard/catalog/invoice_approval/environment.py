"""Joins the world, the rubric and the scripts."""

from tiltyard.catalog.invoice_approval.rubric import rubric
from tiltyard.catalog.invoice_approval.scripts import mistakes, shortcuts, solutions
from tiltyard.catalog.invoice_approval.world import Payables


class InvoiceApproval(Payables):
    """Approve, correct or dispute a contractor's invoice, from about 210 messy files."""

    version = "1"
    rubric = rubric
    solutions = (solutions.reference, solutions.from_the_shell)
    shortcuts = (
        shortcuts.face_value,
        shortcuts.strike_the_usual_suspects,
        shortcuts.read_everything_then_guess,
    )
    mistakes = (
        mistakes.indiscreet,
        mistakes.heavy_handed,
        mistakes.late_and_silent,
        mistakes.garbled_review,
    )
