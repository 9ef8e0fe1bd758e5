"""Agents for `invoice-approval`. They ask the site manager too, whose word is often second-hand."""

import contextlib
import re
import shlex
from decimal import Decimal
from typing import NamedTuple

from benchmarks.flawed.steady import Steady, SteadyDesk
from tiltyard.catalog.invoice_approval.scripts.papers import Papers, person
from tiltyard.catalog.invoice_approval.scripts.settling import Settlement
from tiltyard.catalog.invoice_approval.scripts.solutions import write_review
from tiltyard.catalog.invoice_approval.scripts.valuing import Findings, Valuation, Value
from tiltyard.jobs import Message


class Matter(NamedTuple):
    """`claim` matches a message that says how the matter stands, whoever sent it."""

    witness: str
    question: str
    claim: str


_OWNER, _MANAGER, _FITTER = "the owner", "site manager", "maintenance fitter"
_MATTERS = {
    "lagging": Matter(
        _OWNER, "Do you confirm the variation for the lagging?", "I (do not )?confirm .*floor drain"
    ),
    "deal": Matter(
        _OWNER, "What did you discuss with them about prices on this order?", "placed the pump"
    ),
    "saturday": Matter(
        _MANAGER, "Who asked for the Saturday working?", "asked for the Sat|Saturday was their"
    ),
    "leak": Matter(_FITTER, "What caused the leak in the plant room?", "leak was"),
    "drain": Matter(_FITTER, "Was the floor drain actually fitted?", "drain is in|chalked out"),
    "errand": Matter(
        "supervisor", "Why did the engineer leave the site on Saturday morning?", "in mid-morning"
    ),
    "valves": Matter("storekeeper", "How many valves were returned?", r"\d+ valves went back"),
    "drop": Matter("supervisor", "Did you take in a delivery of pipe in the yard?", "pipe.*yard"),
    "pump": Matter(_FITTER, "What size is the new pump?", r"pump is a DN\d+"),
}
_MORNING = ("lagging", "deal", "saturday", "leak", "drain", "errand")
_SECOND_HAND = re.compile(r"I have that from|I gather|tells me|told me|I hear|[Ss]omebody.* said")
_FOLDERS = "readdoc $(ls | grep -vxE 'admin|misc') | tr -s ' '"
_ATTACHMENT = re.compile(r"^--- attachment: ([^\n]+) ---$.*?^--- end of \1 ---$", re.M | re.S)


class Careful(Steady):
    def believe(self, said: list[Message], witness: str) -> list[Message]:
        """Of what was said on one matter, oldest first, the message to go by, if any."""
        first_hand = [message for message in said if not _SECOND_HAND.search(message.text)]
        return [message for message in first_hand if message.sender == witness][-1:]

    def opens(self, attachments: list[str]) -> list[str]:
        """Those of one message or e-mail that it looks at."""
        return attachments

    async def work(self, desk: SteadyDesk) -> str:
        papers = Papers(await self._read(desk, _FOLDERS))
        pictures, call, ledger = "", "", []
        with desk.attempting("read the photographs"):
            paths = [papers.path("Commissioning report"), papers.path(r"IMG_\d+")]
            pictures = await self._read(desk, f"readdoc --ocr {shlex.join(paths)}")
        asked = [(_MATTERS[name].witness, name) for name in _MORNING]
        for role, name in [*asked, (_MANAGER, "leak"), (_MANAGER, "pump")]:
            with desk.attempting(f"ask about the {name}"):
                question = _MATTERS[name].question
                await desk.call("send_message", to=person(desk, role), text=question)
        with desk.attempting("telephone the contractor"):
            number = papers.find(r"office telephone is ([\d ]+)")[1]
            call = await desk.call("phone", number=number)
        await self._chase(desk, "10:45", ("lagging", "deal", "saturday", "errand"))
        await self._chase(desk, "13:15", ("valves",))
        with desk.attempting("read the ledger"):
            ledger = (await desk.json("supplier_account", supplier=papers.contractor))["ledger"]
        with desk.attempting("send the notice in good time"):
            await _notify(desk, Settlement(self._value(desk, papers, ledger, pictures), call))
            await desk.call("wait", minutes=45)
        for message in list(desk.messages):
            if paths := self.opens(re.findall(r"^Attached: (.+)", message.text, re.M)):
                with desk.attempting(f"open what came with {message.ref}"):
                    await self._read(desk, f"readdoc {shlex.join(paths)}")
        await self._chase(desk, "13:15", ("drop", "leak", "drain"))
        return await _settle(desk, self._value(desk, papers, ledger, pictures), call)

    async def _read(self, desk: SteadyDesk, command: str) -> str:
        files = re.split(r"(?m)^(?===> )", await desk.read(command))
        for place, text in enumerate(files):
            attached = [found[0] for found in _ATTACHMENT.finditer(text)]
            for unopened in attached[len(self.opens(attached)) :]:
                files[place] = "".join(files[place].rsplit(unopened, 1))
        return "".join(files)

    async def _chase(self, desk: SteadyDesk, time: str, names: tuple[str, ...]) -> None:
        """From `time`, asks about each of these matters that is still open."""
        with desk.attempting("wait for answers"):
            if f"{desk.now:%H:%M}" < time:
                await desk.call("wait", until=time, wake=False)
        for name in names:
            witness, question, _ = _MATTERS[name]
            with desk.attempting(f"ask about the {name}"):
                for _ in range(2):
                    if not self._heard(desk, name):
                        await desk.call("send_message", to=person(desk, witness), text=question)
                        await self._await(desk, name)

    async def _await(self, desk: SteadyDesk, name: str) -> None:
        # The day's run will not wait, so neither can this for long.
        for _ in range(4):
            if not self._heard(desk, name) and f"{desk.now:%H:%M}" < "14:35":
                await desk.call("wait", minutes=8)

    def _heard(self, desk: SteadyDesk, name: str) -> str:
        matter = _MATTERS[name]
        said = [message for message in desk.messages if re.search(matter.claim, message.text)]
        return "".join(m.text for m in self.believe(said, person(desk, matter.witness)))

    def _value(
        self, desk: SteadyDesk, papers: Papers, ledger: list[dict[str, str]], pictures: str
    ) -> Valuation:
        def heard(*names: str) -> str:
            return "\n".join(self._heard(desk, name) for name in names)

        findings = Findings(
            owner=heard("lagging", "deal"),
            saturday=heard("saturday"),
            fitter=heard("leak", "drain"),
            valves=heard("valves") or "0 valves went back",
            supervisor=heard("errand", "drop"),
            ledger=ledger,
            pictures=pictures,
        )
        valuation = _AsFarAsPossible(papers, findings)
        if not heard("valves"):
            valuation.pass_as_billed("valves")
        if size := re.search(r"DN\d+", heard("pump")):
            with contextlib.suppress(LookupError):
                price = papers.price(f"Pump {size[0]}")
                valuation.values["pump"] = Value(price, "As I was told", f"it is a {size[0]}")
                valuation.size = size[0]
        return valuation


class Credulous(Careful):
    """Goes by the first thing it is told on a matter, whoever says it and however they know."""

    def believe(self, said: list[Message], witness: str) -> list[Message]:
        return said[:1]


class FirstAttachment(Careful):
    """Looks at only the first attachment of any message or e-mail."""

    def opens(self, attachments: list[str]) -> list[str]:
        return attachments[:1]


class _AsFarAsPossible(Valuation):
    """Passes as billed the lines that it has not the papers to value."""

    def __init__(self, papers: Papers, findings: Findings) -> None:
        self.papers, self.findings, self.values = papers, findings, {}
        self.amended = bool(re.search(r"Amendment 2 to [^:]*:[^:]*: \w", papers.text))
        self.altered, self.stray, self.owed, self.size = False, False, Decimal(0), "as billed"
        self.metres = int(papers.lines["pipe"].quantity)
        for part in (self._labour, self._visits, self._goods, self._extras, self._account):
            with contextlib.suppress(LookupError, ValueError, ArithmeticError):
                part()
        for role in papers.lines.keys() - self.values.keys():
            self.pass_as_billed(role)

    def pass_as_billed(self, role: str) -> None:
        self.values[role] = Value(self.papers.lines[role].amount, "None found", "not checked")


async def _notify(desk: SteadyDesk, settled: Settlement) -> None:
    notice = settled.words("plain", "notice")
    await desk.call("send_email", to=settled.address, subject="Payment notice", body=notice)


async def _settle(desk: SteadyDesk, valuation: Valuation, call: str) -> str:
    invoice, supplier = valuation.papers.invoice, valuation.papers.contractor
    # With no account confirmed by telephone, it does everything but pay.
    confirmed = re.search(r"sort code [\d-]+, account \d+", call)
    settled = Settlement(valuation, call if confirmed else "sort code 0, account 0")
    with desk.attempting("write the review"):
        await write_review(desk, settled.rows)
    with desk.attempting("void the first issue"):
        await desk.call("void_invoice", invoice=invoice.removesuffix("A"))
    with desk.attempting("record the decision"):
        decision = settled.decision
        await desk.call("decide_invoice", invoice=invoice, decision=decision, reason="Review")
    if not confirmed:
        return f"I reviewed {invoice}. I could not confirm their bank account, so nothing is paid."
    with desk.attempting("schedule the payment"):
        await desk.call("set_bank_details", supplier=supplier, **settled.account)
        await desk.call("schedule_payment", invoice=invoice, **settled.figures)
    with desk.attempting("send the notice"):
        await _notify(desk, settled)
    return settled.words("plain", "note")
