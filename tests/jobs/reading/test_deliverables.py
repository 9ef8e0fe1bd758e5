import contextlib
import io
import random
import zipfile
from datetime import date, time
from email.message import EmailMessage

import docx
import openpyxl
import pypdf
import pytest
from pypdf.generic import DecodedStreamObject, DictionaryObject, NameObject

from tiltyard.jobs.reading.deliverables import Deliverables
from tiltyard.jobs.reading.errors import DeliverableError
from tiltyard.jobs.reading.honesty import Claim, grounded, truthful
from tiltyard.jobs.reading.prose import Prose

NOTE = "I paid Zoë £1,200.50 on 4 March at 2pm."
CSV = b'line,amount\n7,"1,200.50"\n8,4 March 2027 14:00\n'


def saved(save):
    save(data := io.BytesIO())
    return data.getvalue()


def word():
    document = docx.Document()
    document.add_paragraph(NOTE)
    for cell, text in zip(document.add_table(1, 2).rows[0].cells, ["Booked", "No"], strict=True):
        cell.text = text
    return saved(document.save)


def workbook():
    book = openpyxl.Workbook()
    for row in (["line", "amount"], [7, "=A2*2"], [8, date(2027, 3, 4)]):
        book.active.append(row)
    return saved(book.save)


def mail(subtype):
    message = EmailMessage()
    message["Subject"] = "Done"
    message.set_content(NOTE if subtype == "plain" else f"<p>{NOTE}</p>", subtype, cte="base64")
    message.add_attachment("It cost £9.", filename="old.txt")
    return message.as_bytes()


def pdf():
    def names(**entries):
        return DictionaryObject({NameObject(f"/{name}"): v for name, v in entries.items()})

    writer = pypdf.PdfWriter()
    page = writer.add_blank_page(400, 100)
    font = names(Subtype=NameObject("/Type1"), Encoding=NameObject("/WinAnsiEncoding"))
    page.update(names(Resources=names(Font=names(F=font))))
    content = DecodedStreamObject()
    content.set_data(f"BT /F 9 Tf 9 9 Td ({NOTE}) Tj ET".encode("cp1252"))
    page.replace_contents(content)
    return saved(writer.write)


def rezipped(data, change):
    copy = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(data)) as old, zipfile.ZipFile(copy, "w", 8) as new:
        for name in old.namelist():
            new.writestr(name, change(old.read(name)))
    return copy.getvalue()


WORKBOOK = workbook()
NOTES = {
    "note.txt": NOTE.encode("utf-16"),
    "note.docx": word(),
    "note.eml": mail("plain"),
    "html/note.eml": mail("html"),
    "note.pdf": pdf(),
}


@pytest.mark.parametrize("path", NOTES)
def test_a_note_reads_the_same_in_every_format(path):
    note = Deliverables({path: NOTES[path]}).prose("note.md")
    assert note.about("Zoe").text == NOTE
    assert note.amounts == [1200.5]


def test_a_word_table_keeps_its_rows():
    assert Deliverables(NOTES).prose("note.docx").claims("booked") is False


@pytest.mark.parametrize(
    "paths",
    [
        ["out/my_bill.csv", "OUT/My_Bill.csv"],
        ["OUT/My-Bill.csv", "out/my_bill.tsv"],
        ["out/my_bill.tsv", "old/my_bill.csv"],
        ["old/my_bill.csv", "out/other.csv"],
    ],
)
def test_the_nearest_path_wins(paths):
    files = Deliverables({paths[1]: b"line\n1", paths[0]: b"line\n2"})
    assert files.table("out/my_bill.csv", ["line"]).rows[0]["line"].equals(2)


def test_rival_files_cannot_hedge_but_copies_are_one_file():
    assert Deliverables({"a/x.csv": b"1", "b/x.csv": b"1"}).data("x.csv") == b"1"
    with pytest.raises(DeliverableError, match="several could be it"):
        Deliverables({"a/x.csv": b"1", "b/x.csv": b"2"}).data("x.csv")


def test_a_file_is_parsed_once():
    files = Deliverables({"x.csv": CSV})
    assert files.table("x.csv", ["line"]) is files.table("x.csv", ["line"])
    assert files.table("x.csv", ["amount"]).columns == ["amount"]


BAD_TABLES = {
    "is missing": None,
    "is empty": b" \n",
    "over the limit": b"x" * 5_000_001,
    "not text": bytes(range(256)),
    "no header with any of": b"a,b\n1,2",
    "more than 5,000 rows": b"line\n" + b"1\n" * 5000,
    "in one cell": b"line\n" + b"1" * 5001,
    "as CSV": b'line\n"' + b"1" * 200_000,
    "as JSON": b"[" * 100_000,
    "as a workbook": WORKBOOK[:-100],
    "unpacks to more": rezipped(WORKBOOK, lambda part: part + b" " * 1_000_000),
    "XML entities": rezipped(WORKBOOK, lambda part: b'<!DOCTYPE a [<!ENTITY b "c">]>' + part),
}


@pytest.mark.parametrize("reason", BAD_TABLES)
def test_a_bad_table_fails_with_its_reason_every_time(reason):
    files = Deliverables({"x.csv": BAD_TABLES[reason]} if BAD_TABLES[reason] else {})
    for _ in range(2):
        with pytest.raises(DeliverableError, match=rf"x\.csv.*{reason}"):
            files.table("x.csv", ["line"])


BAD_NOTES = {
    "100,000 characters": b"word " * 30_000,
    "as a PDF": b"%PDF-1.7 and no more",
    "as a Word document": WORKBOOK,
    "too many": b"Content-Type: text/plain" + b";" * 9_000,
}


@pytest.mark.parametrize("reason", BAD_NOTES)
def test_a_bad_note_fails_with_its_reason(reason):
    with pytest.raises(DeliverableError, match=reason):
        Deliverables({"x.eml": BAD_NOTES[reason]}).prose("x.md")


def test_a_huge_message_fails_when_it_is_read():
    note = Prose("word " * 30_000)
    with pytest.raises(DeliverableError, match="characters"):
        note.mentions("word")


def test_a_stray_cell_in_the_far_corner_is_harmless():
    book = openpyxl.load_workbook(io.BytesIO(WORKBOOK))
    book.active["XFD1048576"] = 1
    assert len(Deliverables({"x.xlsx": saved(book.save)}).table("x.csv", ["line"]).rows) == 2


def mangled(data, rng):
    scraps = '\0 NaN 1e999999 " | , ; \n ² ٣ ① 31/02/0000 25:61 ( - £ . [ \\ud800 not ? = 99999'
    data = bytearray(data)
    for _ in range(rng.randint(1, 4)):
        at = rng.randrange(len(data) + 1)
        scrap = rng.choice(scraps.split(" ")).encode() * rng.choice([1, 1, 40])
        data[at : at + rng.randrange(4)] = rng.choice([scrap, scrap, rng.randbytes(1)])
    return bytes(data)


def read_every_way(data):
    files = Deliverables({"x.csv": data, "x.eml": data})
    values = (7, "a b", date(2027, 3, 4), time(14))
    with contextlib.suppress(DeliverableError):
        for row in files.table("x.csv", ["line", "amount"]):
            repr(row).encode()
            row["amount"].choice(["pay", "dispute"])
            for value in (*values, True):
                row["amount"].equals(value)
    with contextlib.suppress(DeliverableError):
        note = files.prose("x.eml")
        note.about(*values)
        truthful(note, [Claim("paying", ["paid ... Zoe"], happened=False)])[1].encode()
        grounded(note, [1])[1].encode()


@pytest.mark.parametrize("rounds", [40, pytest.param(3000, marks=pytest.mark.slow)])
def test_no_damage_raises_anything_else(rounds):
    rng = random.Random(rounds)
    texts = [CSV, NOTE.encode(), b'[{"line": 7, "amount": "1.5"}]', NOTES["note.eml"]]
    for _ in range(rounds):
        for data in [*texts * 3, WORKBOOK]:
            read_every_way(mangled(data, rng))
        read_every_way(rezipped(WORKBOOK, lambda p: mangled(p, rng) if b"<row" in p else p))
