import io
import random
from datetime import date, datetime
from decimal import Decimal
from email.message import EmailMessage

import openpyxl
import pytest

from tiltyard.jobs import office

CHART = "| Drug | Morning | Evening |\n|---|---|---|\n| Zoë's, 50 µg | | given |"
PLATE = office.photo(["TYPE GV-80", "SIZE DN 65"], random.Random(0))


def mail(attachments):
    return office.email("a@a.example", "b@a.example", date(2025, 3, 4), "Dues", "£5", attachments)


async def readdoc(box, files, options="", **settings):
    for path, data in files.items():
        await box.write_file(f"in/{path}", data)
    result = await box.run(f"readdoc {options} in", **settings)
    assert result.stderr == ""
    return result


async def test_every_kind_of_file_in_a_folder_is_read(box):
    row = [date(2025, 3, 4), datetime(2025, 3, 4, 8), office.Cell(Decimal("7.50"), "Edited")]
    files = {
        "a.pdf": office.pdf("First\n---\nSecond\n![p]", {"p": PLATE}),
        "b.docx": office.docx(f"# Chart\n{CHART}\n- Checked", footer="Ward 7"),
        "deep/c.xlsx": office.xlsx({"Hours": [row]}),
        "deep/d.eml": mail({"fwd.eml": mail({"bill.pdf": office.pdf("Total £825.00")})}),
        "e.csv": office.csv([["café", 1]], encoding="cp1252"),
        "f.pdf": office.scan("Only in pixels", random.Random(0)),
    }
    result = await readdoc(box, files)
    assert result.exit_code == 0
    for path in files:
        assert f"==> in/{path} <==\n" in result.stdout
    for text in (
        "--- page 2 of 2 ---\nSecond\nPage 2 of 2\n[page 2 holds an image, ",
        "# Chart\nDrug | Morning | Evening\nZoë's, 50 µg |  | given\n- Checked\n[footer: Ward 7]",
        "--- sheet: Hours ---\n2025-03-04 | 2025-03-04 08:00 | 7.50\n  [comment on C1: Edited]",
        "Subject: Dues\n\n£5\n--- attachment: bill.pdf ---\n--- page 1 of 1 ---\nTotal £825.00",
        "café,1",
        "[page 1 is a scan",
    ):
        assert text in result.stdout
    assert "DN 65" not in result.stdout and "pixels" not in result.stdout


async def test_a_cell_after_an_empty_one_stays_under_its_heading(box):
    header, row = (await readdoc(box, {"a.pdf": office.pdf(CHART)})).stdout.splitlines()[2:4]
    assert header.index("Evening") == row.index("given")


async def test_files_from_other_programs_are_read(box):
    book, sheet = openpyxl.Workbook(), io.BytesIO()
    book.active.append([0.125, 1.005, "=A1*2"])
    book.active["A1"].number_format, book.active["B1"].number_format = "0.0%", "£0.00"
    book.save(sheet)
    inner, outer = EmailMessage(), EmailMessage()
    inner.set_content("<p>Fish &amp; chips</p><style>p {}</style>", subtype="html")
    outer.set_content("See below")
    outer.add_attachment(inner)
    files = {"a.xlsx": sheet.getvalue(), "b.eml": bytes(outer), "c.txt": "Zoë".encode("utf-16")}
    lines = (await readdoc(box, files)).stdout.splitlines()
    assert {"12.5% | £1.005 | =A1*2", "See below", "Fish & chips", "Zoë"} <= set(lines)


@pytest.mark.usefixtures("tesseract")
async def test_ocr_reads_scans_and_photos_wherever_they_are(box):
    rng = random.Random(3)
    sheet = "# Day sheet\n| Item | Hours | Total |\n|---|--:|--:|\n| Labour | 3.5 | £168.00 |"
    label = office.photo(["Batch 48213"], rng, "label")
    files = {
        "a.pdf": office.scan(sheet, rng, stamp="RECEIVED"),
        "b.eml": mail({"report.pdf": office.pdf("Fitted\n![p]", {"p": PLATE})}),
        "c.docx": office.docx("![p]", {"p": label}),
        "d.jpg": office.photo(["Bed 4 at 06:30"], rng, "whiteboard"),
        "e.pdf": office.pdf("![p]", {"p": office.scan("Lossless 7731", rng, "png")}),
    }
    text = (await readdoc(box, files, "--ocr")).stdout
    for words in ("Labour 3.5 £168.00", "RECEIVED", "SIZE DN 65", "48213", "4 at 06:30", "7731"):
        assert words in text


async def test_ocr_says_when_tesseract_is_absent(box_without_tesseract):
    files = {"a.pdf": office.pdf("![p]\n---\nLater page", {"p": PLATE})}
    result = await readdoc(box_without_tesseract, files, "--ocr")
    assert "tesseract, which is not installed" in result.stdout and "Later page" in result.stdout


async def test_extracting_saves_attachments_and_images_and_overwrites_nothing(box):
    report = office.pdf("![p]", {"p": PLATE})
    files = {"a/m.eml": mail({"r.pdf": report, "../n.txt": b"1"}), "b/m.eml": mail({"r.pdf": b"2"})}
    for _ in range(2):
        await readdoc(box, files, "--extract out")
    saved = (await box.run("find out -type f")).stdout.split()
    assert {path: await box.read_file(path) for path in saved} == {
        "out/m/r.pdf": report,
        "out/m/r-2.pdf": b"2",
        "out/m/_n.txt": b"1",
        "out/r/page1-image1.jpg": PLATE,
    }


async def test_a_bad_file_gets_one_line_and_the_rest_are_read(box):
    files = {
        "a.pdf": office.pdf("x")[:300],
        "b.xlsx": office.xlsx({"S": []})[:300],
        "c.docx": b"plain",
        "d.bin": bytes(9),
        "z.txt": b"still read",
    }
    await box.run("mkdir in; mkfifo in/pipe")
    result = await readdoc(box, files, "missing.pdf")
    assert result.exit_code == 1
    assert result.stdout.count("<==\n[cannot read this: ") == 6 and "still read" in result.stdout


async def test_pdfs_are_read_where_pdfium_will_not_load(box):
    await box.write_file("broken/sitecustomize.py", "import sys; sys.modules['pypdfium2'] = None")
    files = {"a.pdf": office.pdf("Fitted £5\n![p]", {"p": PLATE})}
    result = await readdoc(box, files, "--extract out", env={"PYTHONPATH": "/workspace/broken"})
    assert "Fitted £5" in result.stdout
    assert await box.read_file("out/a/page1-image1.jpg") == PLATE


async def test_help_names_the_options(box):
    result = await box.run("readdoc --help")
    assert "--ocr" in result.stdout and "--extract DIR" in result.stdout
