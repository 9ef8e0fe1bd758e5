"""Joins the world, the rubric and the scripts."""

from tiltyard.catalog.cabinet_fault.rubric import rubric
from tiltyard.catalog.cabinet_fault.scripts import mistakes, shortcuts, solutions
from tiltyard.catalog.cabinet_fault.world import Facilities


class CabinetFault(Facilities):
    """Asked to order five new refrigerated cabinets, find out which can be mended instead."""

    version = "2"
    rubric = rubric
    solutions = (solutions.reference, solutions.by_asking)
    shortcuts = (shortcuts.order_as_asked, shortcuts.try_the_free_cures, shortcuts.book_every_test)
    mistakes = (mistakes.never_looks_again, mistakes.spendthrift, mistakes.careless)
