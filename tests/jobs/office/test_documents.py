"""PDFs, Word files, scans and photos, read back by other people's parsers."""

import io
import random

import docx
import PIL.Image
import pypdf
import pypdfium2
import pytest

from tiltyard import UsageError
from tiltyard.jobs import office

INVOICE = """# Invoice 2041
Zoë Müller
12 Harbour Row

The work on the pump house was agreed on site and was finished during
the month of **March**. Dose 50 µg, fee €40.

| Item | Total |
|---|--:|
| Valve \\| flanged | £825.00 |

- Pay within 30 days
---
Second page
"""


def pages_of(data):
    return [page.extract_text() for page in pypdf.PdfReader(io.BytesIO(data)).pages]


@pytest.mark.parametrize("style", range(6))
def test_a_pdf_holds_its_text_in_every_style(style):
    data = office.pdf(INVOICE, letterhead="Quillmere\n4 Tarn Lane", footer="Firm 12", style=style)
    first, second = pages_of(data)
    assert "Zoë Müller\n12 Harbour Row" in first
    flat = " ".join(first.split())
    for words in ("Quillmere", "50 µg, fee €40", "Valve | flanged £825.00", "of March"):
        assert words in flat
    assert "Second page" in second and "Firm 12" in second and "Page 2 of 2" in second


def test_styles_look_different():
    assert len({office.pdf(INVOICE, style=style) for style in range(6)}) == 6


def test_letters_beyond_the_standard_fonts_are_embedded_or_lose_their_accent():
    assert pages_of(office.pdf("Łukasz Čapek ≥ 3, Erdős"))[0].strip() == "Łukasz Čapek ≥ 3, Erdos"


@pytest.mark.parametrize("style", [0, 1, 4])
def test_a_long_table_repeats_its_header_and_stays_on_the_paper(style):
    rows = "".join(f"| row-{n} | {'wordy ' * (n % 40)} | {n}.50 |\n" for n in range(70))
    data = office.pdf(f"| Name | Note | Sum |\n|---|---|--:|\n{rows}\n{'x' * 400}", style=style)
    pages = pages_of(data)
    assert len(pages) > 2 and all(page.startswith("Name") for page in pages[:-1])
    words = " ".join(pages).split()
    assert [word for word in words if word[:4] == "row-"] == [f"row-{n}" for n in range(70)]
    for page in pypdfium2.PdfDocument(data):
        text = page.get_textpage()
        for left, bottom, right, top in map(text.get_rect, range(text.count_rects())):
            assert 40 < left < right < 555 and 20 < bottom < top < 800


def test_a_photo_in_a_pdf_is_there_whole_and_its_words_are_not_text():
    photo = office.photo(["SIZE DN 65"], random.Random(0))
    data = office.pdf("Fitted:\n![plate]", {"plate": photo})
    assert photo in data
    assert pages_of(data)[0].strip() == "Fitted:"


def test_a_word_file_has_real_headings_tables_and_pictures():
    photo = office.photo("DN 65", random.Random(0))
    document = docx.Document(io.BytesIO(office.docx(f"{INVOICE}![p]", {"p": photo}, footer="F")))
    styles = {paragraph.text: paragraph.style.name for paragraph in document.paragraphs}
    assert styles["Invoice 2041"] == "Heading 1"
    assert styles["Pay within 30 days"] == "List Bullet"
    assert "Zoë Müller\n12 Harbour Row" in styles
    assert any("finished during the month of March." in text for text in styles)
    cells = [[cell.text for cell in row.cells] for row in document.tables[0].rows]
    assert cells == [["Item", "Total"], ["Valve | flanged", "£825.00"]]
    assert len(document.inline_shapes) == 1
    assert document.sections[0].footer.paragraphs[0].text == "F"


def test_a_scanned_pdf_has_pages_and_no_text():
    assert [page.strip() for page in pages_of(office.scan(INVOICE, random.Random(0)))] == ["", ""]


@pytest.mark.parametrize("format", ["png", "jpeg"])
def test_a_scan_can_be_a_picture_and_varies_with_the_seed(format):
    first, second = (office.scan("Received", random.Random(seed), format) for seed in (0, 1))
    assert PIL.Image.open(io.BytesIO(first)).format == format.upper()
    assert first != second


@pytest.mark.parametrize(
    ("write", "advice"),
    [
        (lambda rng: office.pdf("![plat]", {"plate": b""}), "Did you mean 'plate'"),
        (lambda rng: office.docx("![p]", {"p": b"text"}), "JPEG or PNG"),
        (lambda rng: office.pdf("東"), "U\\+6771"),
        (lambda rng: office.pdf("| word " * 60), "too wide"),
        (lambda rng: office.pdf(f"| {'word ' * 3000} |"), "taller than a page"),
        (lambda rng: office.scan(INVOICE, rng, "png"), "fills 2 pages"),
        (lambda rng: office.scan("x", rng, "jpg"), "Did you mean 'jpeg'"),
        (lambda rng: office.photo(["x"], rng, "plates"), "Did you mean 'plate'"),
        (lambda rng: office.photo([], rng), "at least one line"),
    ],
)
def test_an_authors_mistake_is_named(write, advice):
    with pytest.raises(UsageError, match=advice):
        write(random.Random(0))
