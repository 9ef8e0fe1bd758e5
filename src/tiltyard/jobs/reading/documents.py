"""The text of a document: plain text, Markdown, docx, e-mail or PDF."""

import email
import email.header
import email.policy
import html
import re
import subprocess
import sys
from pathlib import Path

from tiltyard.jobs.reading.decoding import decode, is_archive, parsing, unpacked
from tiltyard.jobs.reading.errors import DeliverableError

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
    lines = []
    for block in body.xpath(".//w:p[not(ancestor::w:tr)] | .//w:tr[not(ancestor::w:tr)]"):
        if block.tag.endswith("}tr"):
            cells = (" ".join(p.text for p in c.xpath(".//w:p")) for c in block.tc_lst)
            lines.append(f"| {' | '.join(cells)} |")
        else:
            lines.append(("- " if (block.style or "").startswith("List") else "") + block.text)
    return "\n\n".join(lines)


def _mail(data: bytes, path: str) -> str:
    # The old policy, because the new one's header parser takes quadratic time.
    message = email.message_from_bytes(data, policy=email.policy.compat32)
    subject = email.header.make_header(
        email.header.decode_header(str(message["subject"] or "")[:999])
    )
    parts = [
        part for part in message.walk() if not part.get("content-disposition", "").startswith("att")
    ]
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
