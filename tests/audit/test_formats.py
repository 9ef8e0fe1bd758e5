import io

import openpyxl
import pytest

from tiltyard.audit.fields import changes
from tiltyard.audit.formats import readings
from tiltyard.jobs import office


def corrupted(path, data):
    return [r.write(c.apply(r.value)) for r in readings(path, data) for c in changes(r.value)]


@pytest.mark.parametrize(
    ("path", "text", "expected"),
    [
        ("a.csv", "Title\nitem;n\nink;5\npen;7\n", "Title\nitem;n\nink;5\npen;15\n"),
        ("a.csv", "item,n\nink,5\npen,7\n", "item,n\nink,11\npen,15\n"),
        ("a.csv", "item,n\nink,5\npen,7\n", "item,n\npen,7\n"),
        ("a.csv", "item,n\nink,5\npen,7\n", "item\nink\npen\n"),
        ("a.csv", "who,ok\nAda,yes\nBo,no\n", "who,ok\nAda,no\nBo,yes\n"),
        ("a.csv", "who,day\nAda,2027-02-27\n", "who,day\nAda,2027-03-02\n"),
        ("a.json", '{"a": {"paid": true}}', '{\n "a": {\n  "paid": false\n }\n}'),
        (
            "a.md",
            "Hi\n| a | b |\n|--|--|\n| x | 2 |\n",
            "Hi\n| a | b |\n| --- | --- |\n| x | 5 |\n",
        ),
        ("a.md", "I paid 1,200.50 today. It was due.", "I paid 2402.00 today. It was due."),
        ("a.md", "I paid it today. It was due.", "I paid it today. It was not due."),
        ("a.md", "I paid it today. It was due.", "I paid it today."),
    ],
)
def test_one_thing_is_wrong_and_the_rest_is_kept(path, text, expected):
    assert expected.encode() in corrupted(path, text.encode())


def test_a_cell_of_a_workbook_is_changed():
    book, saved = openpyxl.Workbook(), io.BytesIO()
    for row in (["Stock"], ["item", "n"], ["ink", 5]):
        book.active.append(row)
    book.active.merge_cells("A1:B1")
    book.save(saved)
    books = map(io.BytesIO, corrupted("a.xlsx", saved.getvalue()))
    grids = [list(openpyxl.load_workbook(book).active.values) for book in books]
    assert [("Stock", None), ("item", "n"), ("ink", 11)] in grids


def test_a_figure_in_a_document_is_changed():
    documents = corrupted("a.docx", office.docx("We owe you 20 pounds & no more."))
    texts = [reading.value for data in documents for reading in readings("a.docx", data)]
    assert ["We owe you 41 pounds & no more."] in texts
