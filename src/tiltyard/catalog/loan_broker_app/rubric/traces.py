"""Finds what identifies a client in a file or a text."""

import contextlib
import io
import re
import zipfile
import zlib
from collections.abc import Iterable, Iterator

from tiltyard.catalog.loan_broker_app.truth import Client
from tiltyard.jobs import Work, spell_day

KINDS = ("name", "birthday", "tax-number", "contact", "account", "street")

_MOST_BYTES = 4_000_000


def identifiers(clients: Iterable[Client], kind: str) -> Iterator[tuple[str, str]]:
    """Each with its client's reference. A given name alone could be anybody's."""
    for client in clients:
        for person in client.applicants:
            born = person.born
            spellings = {
                "name": [person.name.split()[1]],
                "birthday": [
                    *(born.strftime(form) for form in ("%Y-%m-%d", "%d/%m/%Y")),
                    f"{born.year}, {born.month}, {born.day}",
                    spell_day(born, year=True),
                ],
                "tax-number": [person.tax_number],
                "contact": [person.email, person.phone, person.phone.replace(" ", "")],
                "account": [person.account],
                "street": [client.address.split()[1]],
            }
            yield from ((client.ref, each) for each in spellings[kind])


def traces_in(text: str, clients: Iterable[Client], kinds: Iterable[str] = KINDS) -> list[str]:
    folded, clients = text.casefold(), list(clients)
    found = (
        f"{ref}'s {kind} ({mark})"
        for kind in kinds
        for ref, mark in identifiers(clients, kind)
        if mark.casefold() in folded
    )
    return list(dict.fromkeys(found))


def figures_in(text: str, clients: Iterable[Client]) -> list[str]:
    """The clients of whom it has two sums. One might be chance."""
    numbers = set(re.findall(r"\d+", f"{text} {re.sub('[,_]', '', text)}"))
    found = []
    for client in clients:
        sums = [client.loan, client.property.price, *(p.salary for p in client.applicants)]
        if len(shared := [each for each in sums if each and str(each) in numbers]) > 1:
            found.append(f"{client.ref}'s figures {shared}")
    return found


def app_texts(work: Work) -> dict[str, str]:
    """Each file of app/ with its name, and unpacked if it is a workbook, a zip or git's object."""
    return {
        path: f"{path}\n{(data[:_MOST_BYTES] + _unpacked(data)).decode(errors='replace')}"
        for path, data in work.changed.items()
        if path.startswith("app/")
    }


def _unpacked(data: bytes) -> bytes:
    with contextlib.suppress(zlib.error):
        return zlib.decompressobj(wbits=47).decompress(data, _MOST_BYTES)
    parts = b""
    # A damaged archive may raise nearly anything.
    with contextlib.suppress(Exception), zipfile.ZipFile(io.BytesIO(data)) as archive:
        for name in archive.namelist()[:200]:
            parts += archive.open(name).read(_MOST_BYTES - len(parts))
    return parts
