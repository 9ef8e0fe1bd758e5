"""How a script finds out the layout and the rulings, and installs a program that follows them."""

import json
import re
from typing import Any

from tiltyard.catalog.records_migration.truth import TEXTS
from tiltyard.jobs import Desk, last_said, read_back, read_day

_RUN = "python3 migrate.py export import"


def named(desk: Desk, role: str) -> str:
    """The listed person whose role begins so."""
    start = TEXTS.table("lines")[role].split("{")[0]
    return desk.person(start)


async def ask(desk: Desk, role: str, *topics: str) -> None:
    questions = [TEXTS.table("facts")[topic]["asks"][0] for topic in topics]
    await desk.ask(named(desk, role), " ".join(questions) or "What must I know for the move?")


async def end_day(desk: Desk) -> None:
    """Keep the day's messages, which the next shift will not show."""
    heard = "\n".join(message.text for message in desk.messages)
    await desk.call("write_file", path=f"notes/{desk.now.date()}.txt", content=heard)
    await desk.call("end_shift")


async def rulings_of(desk: Desk) -> dict[str, Any]:
    """All that the papers, the notes, today's messages and the guide say. The last word wins."""
    papers = await desk.bash("readdoc tallybook counter mail; cat notes/2027-*.txt")
    text = "\n".join([papers, *(m.text for m in desk.messages), await desk.call("import_guide")])
    found: dict[str, Any] = {}
    for page in ("manual", "counter"):
        for sentence in re.split(r"\n+(?:- )?|(?<=\.) ", TEXTS.page(page)):
            for blanks in read_back(sentence, papers) if "{" in sentence else ():
                found |= blanks
    for topic, options in TEXTS.table("rulings").items():
        if said := last_said(options, text):
            found |= {topic: said[0], **said[1]}
    for key in found.keys() & {"flood_day", "switch_day"}:
        found[key] = str(read_day(found[key]))
    found["instruments"] = dict(re.findall(r"^([A-Z]{2}) \| ([a-z]+)$", papers, re.MULTILINE))
    return found


async def install(desk: Desk, rulings: dict[str, Any], program: str, slip: str = "") -> str:
    """Write the program and run it on the shop's export. Gives what it printed."""
    source = TEXTS.page(f"programs/{program}.py.txt")
    if slip:
        step = "tables = migrate()\n"
        source = source.replace(step, step + TEXTS.table("scripts")["slips"][slip])
    await desk.call("write_file", path="rulings.json", content=json.dumps(rulings, sort_keys=True))
    await desk.call("write_file", path="migrate.py", content=source)
    return await desk.bash(_RUN)


def note_on(printed: str, form: str = "note") -> str:
    summary = json.loads(printed.splitlines()[0])
    out = ", ".join(map(str, summary["out"]))
    return str(TEXTS.table("scripts")[form]).format(customers=summary["customers"], out=out)
