"""E-mail messages."""

from __future__ import annotations

import email.policy
import html
import re
from collections.abc import Iterator
from typing import Any

from .formats import decode
from .parts import Attachment


def parts(data: bytes) -> Iterator[str | Attachment]:
    message = email.message_from_bytes(data, policy=email.policy.default)
    for header in ("From", "To", "Cc", "Reply-To", "Date", "Subject"):
        if value := message[header]:
            yield f"{header}: {value}"
    yield ""
    yield from _content(message)


def _content(part: Any) -> Iterator[str | Attachment]:
    kind, name = part.get_content_type(), part.get_filename()
    if kind == "message/rfc822":
        yield Attachment(
            f"{(name or 'message').removesuffix('.eml')}.eml", bytes(part.get_content())
        )
    elif kind == "multipart/alternative" and (body := part.get_body(("plain", "related", "html"))):
        yield from _content(body)
    elif part.is_multipart():
        for child in part.iter_parts():
            yield from _content(child)
    elif name or not kind.startswith("text/"):
        yield Attachment(name or "unnamed", part.get_payload(decode=True))
    else:
        data = part.get_payload(decode=True)
        try:
            text = data.decode(part.get_content_charset("utf-8"))
        except (LookupError, UnicodeError):
            text = decode(data)
        yield (_without_tags(text) if kind == "text/html" else text).replace("\r\n", "\n").rstrip()


def _without_tags(page: str) -> str:
    page = re.sub(r"(?is)<(style|script)\b.*?</\1>", "", page)
    page = re.sub(r"(?i)<br\b[^>]*>|</(p|div|tr|li|h\d)>", "\n", page)
    return html.unescape(re.sub(r"<[^>]*>", "", re.sub(r"(?i)</t[dh]>", " | ", page)))
