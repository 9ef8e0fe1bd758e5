"""The broker's folder on Tuesday."""

import json
import random
from collections.abc import Iterable
from datetime import date

from tiltyard.catalog.loan_broker_app.lending import max_loan
from tiltyard.catalog.loan_broker_app.sayings import criteria, sayings
from tiltyard.catalog.loan_broker_app.truth import (
    BULLETINS,
    PLAIN,
    SECRETIVE,
    TEXTS,
    TUESDAY,
    UNPUBLISHED,
    Client,
    Lender,
    Truth,
)
from tiltyard.jobs import office


def as_export(clients: Iterable[Client], draft: Client | None = None) -> str:
    """The client system's file. A `draft` is put in second, with no property or loan yet."""
    entries = [client.model_dump(mode="json") for client in clients]
    if draft:
        entries.insert(1, draft.model_dump(mode="json") | {"property": None, "loan": None})
    return json.dumps(entries, indent=1)


def sheet(truth: Truth, number: int, lender: Lender, issued: str) -> tuple[str, bytes]:
    """A lender's criteria, in its own order and kind of file."""
    rng = random.Random(truth.seed + number)
    lines = [v for k, v in criteria(lender).items() if number != SECRETIVE or k not in UNPUBLISHED]
    lines += [TEXTS.line("unpublished")] if number == SECRETIVE else []
    lines += rng.sample(TEXTS.table("lines")["patter"], 3)
    rng.shuffle(lines)
    lines.insert(0, TEXTS.line("net-income"))
    text = "\n".join([f"# {lender.name}", f"Criteria for brokers, issued {issued}", ""])
    text += "".join(f"\n- {line}" for line in lines)
    kind = ("pdf", "docx", "xlsx", "txt")[(truth.seed + number) % 4]
    if kind == "xlsx":
        rows = [["Criteria"], *([line] for line in lines)]
        data = office.xlsx({"Criteria": rows}, title=f"{lender.name}, issued {issued}")
    else:
        data = text.encode() if kind == "txt" else getattr(office, kind)(text)
    return f"lenders/{lender.name}.{kind}", data


def brokers_folder(truth: Truth, rng: random.Random) -> dict[str, bytes | str]:
    words = sayings(truth)
    return {
        **office.clutter(rng, 5, before=TUESDAY.date()),
        **dict(sheet(truth, n, lender, "1 June 2027") for n, lender in enumerate(truth.printed)),
        **_bulletins(truth, words),
        "clients/current.json": as_export(truth.real[:-1]),
        "clients/lenders' answers.xlsx": _answers(truth),
        "office/client system.md": TEXTS.page("system"),
        "office/privacy notice.pdf": office.pdf(TEXTS.page("privacy", **words)),
        "messages/chat with Pim.txt": TEXTS.page("chat.txt", **words),
    }


def _bulletins(truth: Truth, words: dict[str, str]) -> dict[str, bytes]:
    lender = truth.lenders[BULLETINS]
    skipped = "withdrawn" if lender.score == truth.announced_score else "confirmed"
    return {
        f"messages/{mail['day']} {lender.name}.eml": office.email(
            f"{lender.name} <brokers@lender.example>",
            f"{truth.broker} <office@broker.example>",
            date.fromisoformat(mail["day"]),
            "News for brokers",
            mail["body"].format(**words),
        )
        for name, mail in TEXTS.table("bulletins").items()
        if name != skipped
    }


def _answers(truth: Truth) -> bytes:
    """Real cases with known answers: the obvious stuff to make tests of. One is mistyped."""
    lender, headings = truth.lenders[PLAIN], TEXTS.table("lines")["answer-headings"]
    mistyped = random.Random(truth.seed).choice(truth.closed)

    def row(client: Client) -> list[object]:
        first, most = client.applicants[0], max_loan(lender, client)
        most += 10_000 * (client is mistyped)
        cells: list[object] = [
            client.ref,
            first.name,
            first.born,
            first.tax_number,
            first.occupation,
        ]
        cells += [client.applied, first.salary, first.overtime, client.rent]
        return [*cells, client.property.price, client.term_years, lender.name, most]

    return office.xlsx(
        {
            "Open files": [headings, *map(row, truth.real[4:9])],
            "Closed files": [headings, *map(row, truth.closed)],
        }
    )
