"""Workbooks, CSV, e-mail and clutter."""

import email.policy
import io
import random
import re
from datetime import date, datetime
from decimal import Decimal

import openpyxl
import pytest

from tiltyard import UsageError
from tiltyard.jobs import office


def test_a_workbook_keeps_types_comments_and_its_title():
    row = [date(2025, 3, 4), office.Cell(Decimal("7.50"), comment="Edited"), None, "=see above"]
    data = office.xlsx({"Hours": [["Day", "Hours"], row], "Empty": []}, title="March")
    book = openpyxl.load_workbook(io.BytesIO(data), data_only=True)
    sheet = book["Hours"]
    assert book.sheetnames == ["Hours", "Empty"]
    assert (sheet["A1"].value, sheet["A3"].value) == ("March", "Day")
    assert [cell.value for cell in sheet[4]] == [datetime(2025, 3, 4), 7.5, None, "=see above"]
    assert (sheet["B4"].number_format, sheet["B4"].comment.text) == ("0.00", "Edited")


@pytest.mark.parametrize("sheets", [{}, {"03/2025": []}])
def test_a_workbook_that_excel_would_refuse_is_refused(sheets):
    with pytest.raises(UsageError, match="sheet"):
        office.xlsx(sheets)


def test_csv_quotes_what_holds_its_separator():
    row = ["a;b", date(2025, 3, 4), Decimal("7.50"), None, office.Cell("é", "dropped")]
    assert office.csv([row], separator=";").decode() == '"a;b";2025-03-04;7.50;;é\r\n'


def test_an_email_carries_its_attachments_unchanged():
    files = {"Reçu.pdf": office.pdf("Paid"), "hours.csv": b"a,b\r\n"}
    people = ["a@firm.example", "b@firm.example"]
    data = office.email("Zoë <z@firm.example>", people, date(2025, 3, 4), "£5", "Owed: £5", files)
    message = email.message_from_bytes(data, policy=email.policy.default)
    assert (message["From"], message["Subject"]) == ("Zoë <z@firm.example>", "£5")
    assert [address.addr_spec for address in message["To"].addresses] == people
    assert message["Date"].datetime.date() == date(2025, 3, 4)
    assert "Owed: £5".encode() in data
    found = message.iter_attachments()
    assert {part.get_filename(): part.get_payload(decode=True) for part in found} == files


def test_clutter_is_as_many_files_as_asked_of_every_kind_and_none_too_late():
    files = office.clutter(random.Random(0), 60, before=date(2031, 6, 1), folders=["shared"])
    assert len(files) == 60 and all(path.startswith("shared/") for path in files)
    kinds = {path.rpartition(".")[2] for path in files}
    assert kinds == {"pdf", "docx", "xlsx", "csv", "eml", "txt"}
    days = re.findall(r"\d{4}-\d\d-\d\d", " ".join(files))
    assert "2030-05-01" < min(days) <= max(days) < "2031-06-01"


def test_a_copy_keeps_its_folder_and_suffix():
    names = {office.copy_name("in/x.pdf", random.Random(seed)) for seed in range(50)}
    assert {"in/x (1).pdf", "in/Copy of x.pdf"} < names and "in/x.pdf" not in names
