import io
import random

import PIL.Image
import pytest

from tiltyard import Image, ToolError
from tiltyard.jobs import office
from tiltyard.jobs.toolkit.pictures import render, text_in

MIB = 1024 * 1024


def saved(picture, format="PNG"):
    out = io.BytesIO()
    picture.save(out, format)
    return out.getvalue()


def opened(rendered):
    return PIL.Image.open(io.BytesIO(rendered.image.data)).convert("RGB")


@pytest.mark.usefixtures("tesseract")
async def test_a_picture_of_a_page_shows_that_page_and_the_photo_on_it(box):
    plate = office.photo(["SIZE DN 65"], random.Random(0))
    await box.write_file("my report.pdf", office.pdf("Cover\n---\nFitted\n![p]", {"p": plate}))
    rendered = await render(box, "/workspace/my report.pdf", 2)
    assert (rendered.pages, opened(rendered).height) == (2, 1600)
    text = await text_in(box, rendered.image)
    assert "Fitted" in text and "SIZE DN 65" in text and "Cover" not in text
    assert await text_in(box, Image(data=b"not a picture")) == ""


async def test_without_tesseract_a_picture_has_no_text(box_without_tesseract):
    image = Image(data=office.photo(["DN 65"], random.Random(0)), media_type="image/jpeg")
    assert await text_in(box_without_tesseract, image) == ""


@pytest.mark.parametrize("mode", ["1", "L", "P", "RGB", "LA", "RGBA"])
async def test_every_kind_of_png_keeps_its_pixels_and_is_white_where_clear(box, mode):
    source = PIL.Image.new("RGBA", (33, 20), (200, 30, 60, 255))
    source.paste((0, 0, 0, 0), (0, 0, 10, 10))
    source = (source if "A" in mode else source.convert("RGB")).convert(mode)
    await box.write_file("a.png", saved(source))
    white = PIL.Image.new("RGBA", source.size, "white")
    expected = PIL.Image.alpha_composite(white, source.convert("RGBA")).convert("RGB")
    assert opened(await render(box, "a.png", 1)).tobytes() == expected.tobytes()


async def test_a_large_picture_is_shrunk_passes_the_output_limit_and_leaves_nothing(box):
    noise = PIL.Image.frombytes("RGB", (1700, 1300), random.Random(0).randbytes(1700 * 1300 * 3))
    await box.write_file("a.jpg", saved(noise, "JPEG"))
    rendered = await render(box, "a.jpg", 1)
    assert MIB < len(rendered.image.data) <= 3 * MIB
    assert 800 < opened(rendered).width <= 1600
    assert (await box.run("find /workspace /tmp -type f")).stdout == "/workspace/a.jpg\n"


async def test_modules_in_the_workspace_do_not_get_in_the_way(box):
    await box.write_file("json.py", "raise SystemExit(1)")
    await box.write_file("a.pdf", office.pdf("Hello"))
    assert (await render(box, "a.pdf", 1)).pages == 1


async def test_a_wrong_request_says_what_to_do(box):
    await box.write_file("in/a.pdf", office.pdf("Hello"))
    await box.write_file("a.docx", office.docx("Hello"))
    await box.write_file("cut.pdf", office.pdf("Hello")[:200])
    await box.write_file("cut.png", saved(PIL.Image.new("L", (9, 9)))[:45])
    for path, page, advice in (
        ("a.pdf", 1, "no such file"),
        ("a\0\ud800", 1, "no such file"),
        ("in", 1, "is a folder"),
        ("in/a.pdf", 0, "from 1 to 1"),
        ("in/a.pdf", 2, "from 1 to 1"),
        ("a.docx", 1, "`readdoc FILE`"),
        ("cut.pdf", 1, "corrupt"),
        ("cut.png", 1, "cut short"),
    ):
        with pytest.raises(ToolError, match=advice):
            await render(box, path, page)
