"""E-mail messages, as .eml files."""

import datetime
import hashlib
from collections.abc import Mapping, Sequence

_OFFICE = "application/vnd.openxmlformats-officedocument"
# The `mimetypes` module would ask the host.
_TYPES = {
    "csv": "text/csv",
    "docx": f"{_OFFICE}.wordprocessingml.document",
    "jpeg": "image/jpeg",
    "jpg": "image/jpeg",
    "pdf": "application/pdf",
    "png": "image/png",
    "txt": "text/plain",
    "xlsx": f"{_OFFICE}.spreadsheetml.sheet",
}


def email(
    sender: str,
    to: str | Sequence[str],
    date: datetime.date,
    subject: str,
    body: str,
    attachments: Mapping[str, bytes] | None = None,
    *,
    cc: str | Sequence[str] = (),
) -> bytes:
    """A message. An address is `Name <name@firm.example>`, and a bare date means 09:00."""
    from email import policy
    from email.message import EmailMessage

    if not isinstance(date, datetime.datetime):
        date = datetime.datetime.combine(date, datetime.time(9))
    token = hashlib.sha256(repr((sender, str(date), subject, body)).encode()).hexdigest()
    message = EmailMessage(policy.default)
    message["From"] = sender
    for header, people in (("To", to), ("Cc", cc)):
        if people:
            message[header] = people if isinstance(people, str) else ", ".join(people)
    message["Date"] = date if date.tzinfo else date.replace(tzinfo=datetime.UTC)
    message["Subject"] = subject
    message["Message-ID"] = f"<{token[:20]}@mail.example>"
    message.set_content(body, cte="8bit")  # so that `cat` and `grep` see the words as written
    for name, data in (attachments or {}).items():
        kind = _TYPES.get(name.rpartition(".")[2].lower(), "application/octet-stream")
        message.add_attachment(data, *kind.split("/"), filename=name)
    if attachments:
        message.set_boundary(f"=_{token[20:44]}")
    return message.as_bytes()
