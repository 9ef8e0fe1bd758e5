"""The shop's folder on Monday."""

import random
from datetime import date

from tiltyard.catalog.records_migration.books import Books
from tiltyard.catalog.records_migration.sayings import blanks, retention, say
from tiltyard.catalog.records_migration.truth import MONDAY, TEXTS, Truth
from tiltyard.jobs import office


def shop_folder(books: Books, rng: random.Random) -> dict[str, bytes]:
    truth, words = books.truth, blanks(books.truth)
    return {
        **office.clutter(rng, 6, firm=truth.firm, before=MONDAY.date()),
        **{f"export/{name}": data for name, data in books.export(MONDAY.date()).items()},
        "tallybook/manual, chapter 9.pdf": office.pdf(TEXTS.page("manual", **words), style=3),
        "counter/counter notes.docx": office.docx(TEXTS.page("counter", **words)),
        **code_list(truth),
        **mail_of(truth, "mail"),
    }


def code_list(truth: Truth, *added: tuple[str, str]) -> dict[str, bytes]:
    comments = {truth.switched[0]: say(truth, "switching")}
    rows = [
        [code, office.Cell(name, comment=comments.get(code, ""))]
        for code, name in sorted([*truth.instruments.items(), *added])
    ]
    book = office.xlsx({"Codes": [["Code", "Instrument"], *rows]})
    return {"counter/instrument codes.xlsx": book}


def mail_of(truth: Truth, batch: str) -> dict[str, bytes]:
    words = blanks(truth) | {
        "lapse": retention(truth, truth.retention[0]),
        "extra": say(truth, "extra"),
        "survivor": say(truth, "survivor", truth.survivor[0]),
    }

    def address(role: str) -> str:
        host = "larkbase" if role == "vendor" else "hire"
        return f"{truth.staff[role]} <{truth.staff[role].split()[0].lower()}@{host}.example>"

    return {
        f"mail/{mail['day']} {mail['subject']}.eml": office.email(
            address(mail["from"]),
            address(mail["to"]),
            date.fromisoformat(mail["day"]),
            mail["subject"],
            mail["body"].format(**words),
        )
        for mail in TEXTS.table("mail")[batch]
    }
