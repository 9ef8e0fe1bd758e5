"""Word documents."""

import functools
import io
from collections.abc import Mapping
from typing import Any

from tiltyard.jobs.office import markup
from tiltyard.jobs.office.archive import WRITTEN, without_times
from tiltyard.jobs.office.layout import picture_size
from tiltyard.jobs.office.styles import Style, style_numbered

_STYLE_IDS = "Normal Heading1 Heading2 Heading3 ListBullet TableNormal TableGrid Header Footer"
_UNUSED_PARTS = ("stylesWithEffects", "thumbnail", "theme", "customXml", "webSettings", "fontTable")


def docx(
    text: str,
    images: Mapping[str, bytes] | None = None,
    *,
    letterhead: str = "",
    footer: str = "",
    style: int = 0,
) -> bytes:
    """A Word document. The arguments are those of `pdf`."""
    from docx import Document

    look = style_numbered(style)
    document = Document(io.BytesIO(_template(look)))
    if letterhead.strip():
        name, _, details = letterhead.strip().partition("\n")
        paragraph = document.add_paragraph()
        _write(paragraph, f"**{name}**\n{details}".strip())
        _align(paragraph, look.letterhead)
    for block in markup.parse(text, images):
        _add(document, block)
    if footer:
        document.sections[0].footer.paragraphs[0].text = footer
    out = io.BytesIO()
    document.save(out)
    return without_times(out.getvalue())


def _add(document: Any, block: markup.Block) -> None:
    from docx.shared import Pt

    match block:
        case markup.Heading(text, level):
            _write(document.add_heading(level=level), text)
        case markup.Paragraph(lines):
            _write(document.add_paragraph(), "\n".join(lines))
        case markup.Bullet(text):
            _write(document.add_paragraph(style="List Bullet"), text)
        case markup.Table(rows, has_header, right_aligned):
            table = document.add_table(len(rows), len(rows[0]), "Table Grid")
            for index, row in enumerate(table.rows):
                for column, cell in enumerate(row.cells):
                    paragraph = cell.paragraphs[0]
                    _write(paragraph, rows[index][column], bold=has_header and not index)
                    if column in right_aligned:
                        _align(paragraph, "right")
            document.add_paragraph()
        case markup.Picture(data):
            document.add_picture(io.BytesIO(data), Pt(picture_size(data, 430)[0]))
        case markup.PageBreak():
            document.add_page_break()


def _write(paragraph: Any, text: str, bold: bool = False) -> None:
    for piece, strong in markup.runs(text):
        run = paragraph.add_run(piece)
        if bold or strong:
            run.bold = True


def _align(paragraph: Any, side: str) -> None:
    from docx.enum.text import WD_ALIGN_PARAGRAPH

    name = "CENTER" if side == "centre" else side.upper()
    paragraph.alignment = getattr(WD_ALIGN_PARAGRAPH, name)


@functools.cache
def _template(look: Style) -> bytes:
    from docx import Document
    from docx.shared import Pt, RGBColor

    document = Document(io.BytesIO(_blank()))
    document.styles["Normal"].font.size = Pt(look.size)
    for name in ("Normal", "Heading 1", "Heading 2", "Heading 3"):
        font = document.styles[name].font
        font.name = look.word_font
        if name != "Normal":
            font.color.rgb = RGBColor.from_string(look.colour[1:])
    out = io.BytesIO()
    document.save(out)
    return out.getvalue()


@functools.cache
def _blank() -> bytes:
    """The library's own template, less the 800 kB of styles that make every document slow."""
    from docx import Document
    from docx.shared import Mm

    document = Document()
    styles = document.styles.element
    for element in list(styles)[1:]:
        if getattr(element, "styleId", None) not in _STYLE_IDS.split():
            styles.remove(element)
    for element in styles.xpath("w:style//w:rFonts | w:style/w:link"):
        element.getparent().remove(element)
    for relations in (document.part.rels, document.part.package.rels):
        for key, relation in list(relations.items()):
            if relation.reltype.endswith(_UNUSED_PARTS):
                del relations[key]
    document.sections[0].page_width, document.sections[0].page_height = Mm(210), Mm(297)
    properties = document.core_properties
    properties.author = properties.comments = ""
    properties.created = properties.modified = WRITTEN
    out = io.BytesIO()
    document.save(out)
    return out.getvalue()
