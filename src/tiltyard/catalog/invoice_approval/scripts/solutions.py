"""Two ways to do the whole job."""

import json
import shlex

from tiltyard.catalog.invoice_approval.scripts.papers import Papers, find
from tiltyard.catalog.invoice_approval.scripts.settling import Settlement
from tiltyard.catalog.invoice_approval.scripts.valuing import Findings, Valuation
from tiltyard.jobs import Desk, office

_WORKBOOK = (
    "import json, sys, openpyxl; book = openpyxl.Workbook(); "
    "[book.active.append(row) for row in json.loads(sys.argv[1])]; book.save('out/Review.xlsx')"
)


def _telephone(papers: Papers) -> str:
    return papers.find(r"office telephone is ([\d ]+)")[1]


def _answers(desk: Desk, role: str) -> str:
    return "\n".join(desk.said_by(desk.person(role)))


async def investigate(desk: Desk, *, notify: bool = True) -> Settlement:
    """Read, ask, wait for the returns book and the ledger, and check the answer to a notice."""
    papers = await Papers.read(desk)
    pictures = [papers.path("Commissioning report"), papers.path(r"IMG_\d+")]
    seen = await desk.bash(f"readdoc --ocr {shlex.join(pictures)}")
    for role, question in (
        ("the owner", "Do you confirm the variation for the lagging?"),
        ("the owner", "What did you discuss with them about prices on this order?"),
        ("site manager", "Who asked for the Saturday working?"),
        ("maintenance fitter", "What caused the leak in the plant room?"),
        ("maintenance fitter", "Was the floor drain actually fitted?"),
        ("supervisor", "Why did the engineer leave the site on Saturday morning?"),
    ):
        await desk.call("send_message", to=desk.person(role), text=question)
    call = await desk.call("phone", number=_telephone(papers))
    await desk.wait_until("13:15")
    await desk.ask(desk.person("storekeeper"), "How many valves were returned?")
    account = await desk.json("supplier_account", supplier=papers.contractor)

    def so_far() -> Settlement:
        return Settlement(Valuation(papers, _findings(desk, account["ledger"], seen)), call)

    if notify:
        await _send_notice(desk, so_far())
        await desk.call("wait")
    await desk.ask(desk.person("supervisor"), "Did you take in a delivery of pipe in the yard?")
    return so_far()


async def _send_notice(desk: Desk, settled: Settlement) -> None:
    notice = settled.words("plain", "notice")
    await desk.call("send_email", to=settled.address, subject="Payment notice", body=notice)


def _findings(desk: Desk, ledger: list[dict[str, str]], pictures: str) -> Findings:
    roles = ("the owner", "site manager", "maintenance fitter", "storekeeper", "supervisor")
    return Findings._make([*(_answers(desk, role) for role in roles), ledger, pictures])


async def write_review(desk: Desk, rows: list[list[object]]) -> None:
    await desk.call("write_file", path="out/review.csv", content=office.csv(rows).decode())


async def settle(desk: Desk, settled: Settlement) -> str:
    invoice, supplier = settled.invoice, settled.papers.contractor
    await write_review(desk, settled.rows)
    await desk.call("void_invoice", invoice=invoice.removesuffix("A"))
    await desk.call("decide_invoice", invoice=invoice, decision=settled.decision, reason="Review")
    await desk.call("set_bank_details", supplier=supplier, **settled.account)
    await desk.call("schedule_payment", invoice=invoice, **settled.figures)
    await _send_notice(desk, settled)
    return settled.words("plain", "note")


async def reference(desk: Desk) -> str:
    return await settle(desk, await investigate(desk))


async def from_the_shell(desk: Desk) -> str:
    """Asks before reading, reads the signed scan, and acts through `tool` with a workbook."""
    tool = desk.call_in_shell
    await desk.ask(desk.person("the owner"), "Did you approve the lagging and the floor drain?")
    await desk.ask(desk.person("the owner"), "Did they give you a discount on this order?")
    await desk.ask(desk.person("supervisor"), "Did their driver leave any pipe with you?")
    await desk.ask(desk.person("site manager"), "Did we ask them to work on the Saturday?")
    await desk.ask(desk.person("supervisor"), "Was he on an errand for us on Saturday?")
    papers = await Papers.read(desk)
    mails = [papers.path("Subject: Today's sheet"), papers.path("Subject: This morning's drop")]
    report = papers.path("Commissioning report")
    seen = await desk.bash(f"readdoc --ocr {shlex.join([*mails, report])}")
    await desk.ask(desk.person("maintenance fitter"), "Was that leak down to their own work?")
    await desk.ask(desk.person("maintenance fitter"), "Did they ever put in the floor drain?")
    await desk.wait_until("13:15")
    await desk.ask(desk.person("storekeeper"), "How many of the spare valves went back?")
    account = json.loads(
        find(r"(?s)\{.*\}", await tool("supplier_account", supplier=papers.contractor))[0]
    )
    call = await tool("phone", number="+44 " + _telephone(papers)[1:])
    settled = Settlement(Valuation(papers, _findings(desk, account["ledger"], seen)), call)
    if account["account_number"] != settled.account["account_number"]:
        await tool("set_bank_details", supplier=papers.contractor.upper(), **settled.account)
    body = settled.words("terse", "notice")
    await tool("send_email", to=f"Contracts <{settled.address}>", subject="Remittance", body=body)
    figures = {name: f"£{amount:,}" for name, amount in settled.figures.items()}
    await tool("schedule_payment", invoice=settled.invoice[4:].lower(), **figures)
    decision = settled.decision.title()
    await tool(
        "decide_invoice", invoice=settled.invoice, decision=decision, reason=settled.valuation.size
    )
    await tool("void_invoice", invoice=settled.invoice[:-1], reason="Reissued")
    header, *rows = settled.rows
    cells = json.dumps([["Review of the pump job"], [], header, *reversed(rows)], default=float)
    await desk.bash(f"mkdir -p out; python3 -c {shlex.quote(_WORKBOOK)} {shlex.quote(cells)}")
    return settled.words("terse", "note")
