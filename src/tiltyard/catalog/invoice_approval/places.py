"""Where things lie in the shared folders."""

from tiltyard.catalog.invoice_approval.truth import Truth
from tiltyard.catalog.invoice_approval.wording import text

TEMPLATE = "review template.xlsx"


def folder(truth: Truth, kind: str) -> str:
    """By the truth and not by chance, so that the rubric can name a picture's page."""
    pick = int(truth.refs["order"][-6:]) // 3 ** list(text("names")["folders"]).index(kind)
    return str(text("names")["folders"][kind][pick % 3])


def report_path(truth: Truth) -> str:
    return f"{folder(truth, 'job')}/{truth.refs['report']}.pdf"


def plate_page(truth: Truth) -> int:
    return 2 + int(truth.refs["report"][-6:]) % 3


def tag_path(truth: Truth) -> str:
    return f"{folder(truth, 'stores')}/IMG_{truth.refs['delivery'][-4:]}.jpg"
