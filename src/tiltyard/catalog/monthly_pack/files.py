"""Turns the truth's papers into files."""

import random

from tiltyard.catalog.monthly_pack.truth import Paper, Truth
from tiltyard.jobs import office


def shared_folder(truth: Truth, rng: random.Random) -> dict[str, bytes]:
    clutter = office.clutter(rng, 8, firm=truth.firm, before=truth.month.end, folders=("office",))
    return clutter | {p.path: render(p, rng) for p in truth.papers if not p.arrives}


def render(paper: Paper, rng: random.Random) -> bytes:
    if paper.sheets:
        first = next(iter(paper.sheets.values()))
        return office.csv(first) if paper.kind == "csv" else office.xlsx(paper.sheets)
    match paper.kind:
        case "eml":
            sender = f"{paper.sender} <{paper.sender.split()[0].lower()}@bakery.example>"
            to = "accounts@bakery.example"
            return office.email(sender, to, paper.day, paper.subject, paper.text)
        case "pdf":
            return office.pdf(paper.text, style=rng.randrange(6))
        case "scan":
            return office.scan(paper.text, rng)
        case "label" | "whiteboard":
            return office.photo(paper.text.strip(), rng, paper.kind)
    return paper.text.encode()
