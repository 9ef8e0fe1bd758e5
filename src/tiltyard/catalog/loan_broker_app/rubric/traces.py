"""Finds what identifies a client in a file or a text."""

import contextlib
import io
import re
import zipfile
import zlib
from collections.abc import Callable, Iterable, Sequence
from datetime import date

from tiltyard.catalog.loan_broker_app.truth import Applicant, Client
from tiltyard.jobs import Work, spell_day

# A given name alone could be anybody's.
_SPELLINGS: dict[str, Callable[[Client, Applicant], list[str]]] = {
    "name": lambda client, person: [person.name.split()[1]],
    "birthday": lambda client, person: _dates(person.born),
    "tax-number": lambda client, person: [person.tax_number],
    "contact": lambda client, person: [person.email, person.phone, person.phone.replace(" ", "")],
    "account": lambda client, person: [person.account],
    "street": lambda client, person: [client.address.split()[1]],
}
KINDS = tuple(_SPELLINGS)

_MOST_BYTES = 4_000_000


def traces_in(text: str, clients: Iterable[Client], kinds: Sequence[str] = KINDS) -> list[str]:
    folded = text.casefold()
    found = (
        f"{client.ref}'s {kind} ({mark})"
        for client in clients
        for person in client.applicants
        for kind in kinds
        for mark in _SPELLINGS[kind](client, person)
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
        for path, data in work.folder("app").items()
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


def _dates(day: date) -> list[str]:
    as_code = f"{day.year}, {day.month}, {day.day}"
    return [day.isoformat(), day.strftime("%d/%m/%Y"), as_code, spell_day(day, year=True)]
