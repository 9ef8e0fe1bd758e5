import io
import json
from datetime import date, time
from decimal import Decimal

import openpyxl
import pytest

from tiltyard.core.errors import UsageError
from tiltyard.jobs.reading.errors import DeliverableError
from tiltyard.jobs.reading.table import Table

COLUMNS = {"line": ["item no"], "name": [], "amount": ["approved amount"]}
PLAIN = "line,name,amount\n7,Zoë,1234.50\n8,Ada,2\n"


def workbook(*sheets, formats=None):
    book = openpyxl.Workbook()
    for rows in sheets:
        sheet = book.create_sheet()
        for row in rows:
            sheet.append(row)
        for place, number_format in (formats or {}).items():
            sheet[place].number_format = number_format
    book.save(data := io.BytesIO())
    return data.getvalue()


def table(text, columns=COLUMNS):
    return Table(text.encode(), columns, "out.csv")


RECORDS = [{"Line": 7, "name": "Zoë", "amount": 1234.5}, {"Line": 8, "name": "Ada", "amount": 2}]
SPELLINGS = {
    **{name: PLAIN.encode(name) for name in ("utf-8-sig", "utf-16", "utf-16-le", "cp1252")},
    "crlf": PLAIN.replace("\n", "\r\n"),
    "cr": PLAIN.replace("\n", "\r"),
    "tabs": PLAIN.replace(",", "\t"),
    "pipes": PLAIN.replace(",", " | "),
    "semicolons": "line;name;amount\n07;Zoë;1.234,50\n08;Ada;2,00",
    "sep": "sep=;\n" + PLAIN.replace(",", ";"),
    "title": "Amount\nMarsh, Reed, Lee, and sons\n,,\n\n" + PLAIN + ",,\n",
    "headings": 'Approved_Amount (£),Note,NAME, Item No.\n"£1,234.50",,ZOE,Item 7\n2,,Ada,8',
    "currency": PLAIN.replace("amount", "amount_gbp"),
    "markdown": "# Bill\n\n| Line | Name | Amount |\n|:-|-|-:|\n| 7 | **Zoë** | 1,234.50 |\n"
    "\nLater, more:\n\nName | Line | Amount\n--- | --- | ---\nAda | 8 | 2\n",
    "json": json.dumps(RECORDS),
    "wrapped json": json.dumps({"title": "Bill", "rows": RECORDS}),
    "json lines": "\n".join(map(json.dumps, RECORDS)),
    "xlsx": workbook(
        [["Name", "Marsh"]],
        [["Bill"], [], [None, *RECORDS[0]], *([None, *record.values()] for record in RECORDS)],
    ),
}


@pytest.mark.parametrize("data", SPELLINGS.values(), ids=SPELLINGS)
def test_every_spelling_gives_the_same_rows(data):
    read = Table(data if isinstance(data, bytes) else data.encode(), COLUMNS)
    assert len(read.rows) == 2
    assert read.row(line=7, name="Zoe")["amount"].number == Decimal("1234.5")
    assert read.row(name="ada")["amount"].equals(2)


def test_rows_that_hedge_are_refused_and_the_others_still_count():
    read = table(PLAIN + "07,Zoë,99\n")
    with pytest.raises(DeliverableError, match="2 rows with line 7, which differ"):
        read.row(line=7)
    assert len(read.where(line=7)) == 2
    assert read.row(line=8)["amount"].equals(2)


def test_a_repeated_row_is_forgiven():
    assert table(PLAIN + "8,ADA,£2.00\n").row(line=8)["amount"].equals(2)


def test_a_second_sheet_cannot_hedge():
    data = workbook(*([["line", "amount"], [7, amount]] for amount in (1, 2)))
    with pytest.raises(DeliverableError, match="differ"):
        Table(data, COLUMNS).row(line=7)


def test_a_second_column_cannot_hedge():
    row = table("line,amount (a),amount (b)\n7,1,2").row(line=7)
    with pytest.raises(DeliverableError, match="several columns"):
        row["amount"]


def test_an_exact_heading_beats_a_qualified_one():
    assert table("line,amount (billed),amount\n7,1,2").row(line=7)["amount"].equals(2)


def test_a_missing_column_fails_only_what_needs_it():
    row = table("line,name\n7,Zoë").row(line=7)
    assert row["name"].equals("zoe")
    with pytest.raises(DeliverableError, match=r"out\.csv has no column 'amount'"):
        row["amount"]


def test_a_missing_row_is_named():
    with pytest.raises(DeliverableError, match="no row with line 9"):
        table(PLAIN).row(line=9)


def test_a_column_never_asked_for_is_the_authors_mistake():
    with pytest.raises(UsageError, match="Did you mean 'amount'"):
        table(PLAIN).rows[0]["amont"]


@pytest.mark.parametrize(("other", "number"), [("2,50", 1234), ("2.50", 1.234), ("2", 1.234)])
def test_the_table_settles_the_decimal_mark(other, number):
    assert table(f"line;amount\n7;1.234\n8;{other}").rows[0]["amount"].equals(number)


@pytest.mark.parametrize(
    ("other", "months"), [("25/04/2027", [4]), ("04/25/2027", [3]), ("2027-04-25", [3, 4])]
)
def test_the_table_settles_the_order_of_day_and_month(other, months):
    cell = table(f"day\n03/04/2027\n{other}", ["day"]).rows[0]["day"]
    assert [d.month for d in (date(2027, 3, 4), date(2027, 4, 3)) if cell.equals(d)] == months


def test_a_workbooks_typed_cells_read_as_shown():
    values = {"day": date(2027, 3, 4), "at": time(14), "ok": True, "vat": 0.2}
    data = workbook([list(values), list(values.values())], formats={"D2": "0%"})
    assert Table(data, list(values)).row(**values)["vat"].text == "20%"


def test_formulas_without_saved_results_are_worked_out():
    formulas = ["=ROUND(A2*$A$3/8,2)", "=SUM(A2:A3)-B2*100%", "=B4", "=VLOOKUP(1,A:A,1)", "=9**9"]
    data = workbook([["n", "total"], *zip([3, 7, 0, 0, 0], formulas, strict=True)])
    numbers = [row["total"].number for row in Table(data, ["total"])]
    assert numbers == [Decimal("2.63"), Decimal("7.37"), None, None, None]
