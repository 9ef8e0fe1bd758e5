"""Prints papers and e-mail, and puts them in their folders."""

import random
from datetime import datetime, time, timedelta

from tiltyard.catalog.invoice_approval.other_jobs import Letter
from tiltyard.catalog.invoice_approval.places import (
    folder,
)
from tiltyard.catalog.invoice_approval.truth import Truth
from tiltyard.catalog.invoice_approval.wording import fill, text
from tiltyard.jobs import office


class Filing:
    def __init__(self, truth: Truth, rng: random.Random) -> None:
        self._truth, self._rng = truth, rng
        self._ours, self._theirs = rng.sample(range(6), 2)
        self._files: dict[str, bytes] = {}

    def _put(self, kind: str, name: str, data: bytes) -> bytes:
        self._files[f"{folder(self._truth, kind)}/{name}"] = data
        return data

    def _text(self, paper: str, **more: object) -> str:
        return fill(text("papers")[paper], self._truth, **more)

    def _pdf(self, body: str, author: str = "") -> bytes:
        """On the contractor's paper, unless there is another author."""
        cast = self._truth.cast
        style = {"": self._theirs, cast.firm: self._ours}.get(author, len(author))
        return office.pdf(body, letterhead=author or cast.contractor, style=style)

    def _docx(self, body: str) -> bytes:
        return office.docx(body, letterhead=self._truth.cast.firm, style=self._ours)

    def _mail(
        self,
        name: str,
        attached: dict[str, bytes] | None = None,
        sent: datetime | None = None,
        **more: object,
    ) -> None:
        truth, rng, entry = self._truth, self._rng, text("mail")[name]
        if sent is None:
            day = truth.diary.monday + timedelta(entry["day"])
            sent = datetime.combine(day, time(rng.randint(9, 16), rng.randrange(60)))
        subject, body = (fill(entry[part], truth, **more) for part in ("subject", "body"))
        self._send(Letter(entry["from"], entry["to"], sent, subject, body), attached)

    def _send(self, letter: Letter, attached: dict[str, bytes] | None) -> None:
        sender, to = self._address(letter.sender), self._address(letter.to)
        sent, subject, body = letter.sent, letter.subject, letter.body
        title = subject.replace(":", "").replace("?", "").replace("'", "")
        data = office.email(sender, to, sent, subject, body, attached)
        self._put("mail", f"{sent:%Y-%m-%d %H%M} {title}.eml", data)

    def _address(self, who: str) -> str:
        cast = self._truth.cast
        if who == "bank":
            return f"{cast.rep} <{self._truth.bank.sender}>"
        name, domain = getattr(cast, who), cast.their_domain if who == "rep" else cast.domain
        return f"{name} <{name.split()[0].lower()}@{domain}>"
