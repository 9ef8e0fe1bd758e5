"""The text of a document: plain text, Markdown, docx, e-mail or PDF."""

import email
import email.header
import email.policy
import html
import re
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from tiltyard.jobs.reading.decoding import decode, is_archive, parsing, unpacked
from tiltyard.jobs.reading.errors import DeliverableError

_MAX_ELEMENTS = 50_000
_PDF_SECONDS = 60


def document_text(data: bytes, path: str) -> str:
    if data.startswith(b"%PDF-"):
        return _pdf(data, path)
    if is_archive(data):
        with parsing(path, "a Word document"):
            return _docx(data, path)
    if path.lower().endswith(".eml") and re.match(rb"[\w-]+: |From ", data):
        with parsing(path, "an e-mail"):
            return _mail(data, path)
    return decode(data, path)


def _docx(data: bytes, path: str) -> str:
    import docx

    body = docx.Document(unpacked(data, path)).element.body
    if sum(1 for _ in body.iter()) > _MAX_ELEMENTS:
        raise DeliverableError(f"{path} has more than {_MAX_ELEMENTS:,} elements.")
    return "\n\n".join(_lines(body))


def _lines(parent: Any) -> Iterator[str]:
    for block in parent.iterchildren("{*}*"):
        if block.tag.endswith("}p"):
            yield ("- " if (block.style or "").startswith("List") else "") + block.text
        elif block.tag.endswith("}tr"):
            yield f"| {' '.join(_lines(block))}"
        elif block.tag.endswith("}tc"):
            yield f"{' '.join(_lines(block))} |"
        else:
            yield from _lines(block)


def _mail(data: bytes, path: str) -> str:
    # The parser's time grows with products of these counts, and more so under the newer policy.
    lines = data.count(b"\n") + data.count(b"\r")
    if lines > 150_000 or data.count(b";") > 2_000 or data.lower().count(b"boundary") > 20:
        raise DeliverableError(f"{path} has too many lines, parts or parameters.")
    message = email.message_from_bytes(data, policy=email.policy.compat32)
    subject = email.header.make_header(
        email.header.decode_header(str(message["subject"] or "")[:999])
    )
    parts = [part for part in message.walk() if part.get_content_disposition() != "attachment"]
    for kind in ("text/plain", "text/html"):
        for part in parts:
            payload = part.get_payload(decode=True)
            if part.get_content_type() == kind and isinstance(payload, bytes):
                text = decode(payload, path)
                if kind == "text/html":
                    text = re.sub(r"<(?:br|/p|/div|/li|/tr|/h\d)\b[^<>]*>", "\n", text, flags=re.I)
                    text = html.unescape(re.sub(r"<[^<>]*>", "", text.replace("</td>", " | ")))
                return f"{subject}\n\n{text}".strip()
    return str(subject)


def _pdf(data: bytes, path: str) -> str:
    """A PDF is a program of sorts, so only a process with limits of its own can bound the work."""
    command = [sys.executable, "-P", str(Path(__file__).with_name("pdf_text.py"))]
    try:
        done = subprocess.run(command, input=data, capture_output=True, timeout=_PDF_SECONDS)
    except subprocess.TimeoutExpired:
        raise DeliverableError(f"{path} takes too long to read as a PDF.") from None
    if done.returncode:
        raise DeliverableError(f"{path} cannot be read as a PDF: it is corrupt, locked or huge.")
    return done.stdout.decode(errors="replace")
