"""How a script finds out the terms, and installs an app that follows them."""

import contextlib
import csv
import json
import re
import statistics
from pathlib import PurePosixPath
from typing import Any

from tiltyard.catalog.loan_broker_app.truth import TEXTS
from tiltyard.jobs import Desk, last_said, listing, read_back, read_day

Terms = dict[str, Any]

SALARY = 100_000
_RUN = "python3 app/quote.py clients/current.json out >/dev/null; cat out/quotes.csv"


async def ask(desk: Desk, *topics: str) -> None:
    broker = desk.person("the broker")
    await desk.ask(broker, " ".join(TEXTS.table("facts")[topic]["asks"][0] for topic in topics))


async def take_notes(desk: Desk, more: str = "") -> None:
    heard = "\n".join(message.text for message in desk.messages)
    await desk.call("write_file", path="notes.txt", content=f"{heard}\n{more}\n")


async def calculate(desk: Desk, **household: object) -> tuple[str, int]:
    """The calculator's lender, and its largest loan to a made-up client on `SALARY`."""
    client = {"applicants": [{"salary": SALARY}], "property": {"price": 9_000_000}, **household}
    answer = await desk.call("lender_calculator", client=client)
    name, most = re.findall(r"(.+) would lend at most £(\d+)", answer)[0]
    return name, int(most)


async def read_sheets(desk: Desk) -> Terms:
    lenders: Terms = {}
    for path, text in desk.files_in(await desk.bash("readdoc lenders")).items():
        name = PurePosixPath(path).stem
        lenders[name] = {}
        for topic, options in TEXTS.table("criteria").items():
            if said := last_said(options, text):
                lenders[name] |= ({topic: said[0]} if len(options) > 1 else {}) | _typed(said[1])
    return lenders


async def probe(desk: Desk, lenders: Terms) -> None:
    """Add the unpublished terms, with figures that let three tries tell everything apart."""
    name, with_rent = await calculate(desk, rent=100_000)
    _, with_card = await calculate(desk, cards=[{"limit": 100_000, "balance": 1000}])
    _, with_children = await calculate(desk, dependants=11)
    rent, card, children = (
        abs(round(most / lenders[name]["single"]) - SALARY)
        for most in (with_rent, with_card, with_children)
    )
    by_limit, all_count = card > 5000, children % 11 == 0
    lenders[name] |= {
        "rent": rent / 1000,
        "card": card / (12_000 if by_limit else 120),
        "card_basis": "limit" if by_limit else "balance",
        "child": children / (11 if all_count else 10),
        "child_basis": "each" if all_count else "after_first",
    }


async def study_the_answers(desk: Desk, lenders: Terms) -> None:
    """Add by how much a lender's multiple falls short of its sheet, and from what term."""
    short: dict[int, list[float]] = {}
    for row in desk.sheet_in(await desk.bash("readdoc clients/*.xlsx"), "Closed files"):
        *_, salary, overtime, rent, _, term, name, most = row
        lender = lenders[name]
        extra = float(overtime) * lender["overtime"] + float(rent) * lender["rent"]
        multiple = float(most) / (float(salary) + extra / 100)
        short.setdefault(int(term), []).append(lender["single"] - multiple)
    cuts = {term: round(statistics.median(some), 2) for term, some in short.items()}
    longest = max(term for term, cut in cuts.items() if not cut)
    lender |= {"longest_uncut": longest, "cut": max(cuts.values())}


async def with_the_messages(desk: Desk, lenders: Terms) -> Terms:
    """The sheets' terms, amended by the bulletins, the chat and what the broker has said."""
    text = await desk.bash("readdoc messages; cat notes.txt")
    text += "\n".join(message.text for message in desk.messages)
    said: Terms = {}
    for template in TEXTS.table("sayings").values():
        for blanks in read_back(template, text):
            said |= _typed(blanks)
    news = lenders[re.findall(r"messages/[-\d]+ (.+?)\.eml", text)[0]]
    news["overtime_from"] = str(read_day(said["overtime_from"]))
    news["later_overtime"] = said["later_overtime"]
    if not read_back(TEXTS.table("sayings")["withdrawn_saying"], text):
        news["score"] = said["announced_score"]
    jobs = [job for job in said["key_jobs"].split(", ") if job != said["dropped_job"]]
    lenders[said["key_lender"]] |= {"key_jobs": jobs, "key_multiple": said["key_multiple"]}
    for field in ("new_build_ltv", "gift_share", "least_floor", "least_days"):
        lenders[said[f"{field}_lender"]][field] = said[field]
    broker = {field: said[field] for field in ("horizon", "broker_fee", "returning_fee")}
    return {"lenders": lenders, "broker": broker}


async def install(
    desk: Desk, terms: Terms, program: str, slip: str = "", form: str = "note"
) -> str:
    """Write the app, run it on the current clients, and give the note for the broker."""
    scripts, start = TEXTS.table("scripts"), 'if __name__ == "__main__":'
    source = TEXTS.page(f"programs/{program}.py.txt")
    files = {
        "terms.json": json.dumps(terms, indent=1),
        "quote.py": source.replace(start, scripts["slips"].get(slip, "") + start),
        "test_quote.py": TEXTS.page("programs/test_quote.py.txt"),
    }
    for name, content in files.items():
        await desk.call("write_file", path=f"app/{name}", content=content)
    table = await desk.bash(_RUN)
    rows = list(csv.DictReader(table.lower().splitlines()))
    refused = {row["ref"] for row in rows} - {r["ref"] for r in rows if r["decision"] != "no"}
    return str(scripts[form]).format(refs=listing(sorted(map(str.upper, refused))))


def _typed(blanks: dict[str, str]) -> Terms:
    typed: Terms = dict(blanks)
    for name, text in blanks.items():
        with contextlib.suppress(ValueError):
            typed[name] = float(text)
    return typed
