"""The day's work: the accounts system, the telephone and the post."""

import random
import re
from dataclasses import dataclass
from datetime import date, timedelta
from decimal import Decimal
from typing import Annotated, NamedTuple

from pydantic import BeforeValidator, Field

from tiltyard import ToolError
from tiltyard.catalog.invoice_approval import registers
from tiltyard.catalog.invoice_approval.draw import draw_truth
from tiltyard.catalog.invoice_approval.files import Folders
from tiltyard.catalog.invoice_approval.particulars import Account, pennies
from tiltyard.catalog.invoice_approval.people import looked_up, people_of
from tiltyard.catalog.invoice_approval.truth import Decision
from tiltyard.catalog.invoice_approval.wording import fill, text
from tiltyard.jobs import Call, Job, Message, Person, Shift, office, tool

_WARNING = re.compile(r"fraud|fake|false|bogus|scam|forge|ignore|\bnot\b|n\Wt\b|never|unchanged")


def _unadorned(value: object) -> object:
    return re.sub(r"[£\s]|,(?=\d{3})", "", value.lower()) if isinstance(value, str) else value


def digits(text: str) -> str:
    return re.sub(r"\D", "", text)


Money = Annotated[Decimal, Field(gt=-(10**9), lt=10**9), BeforeValidator(_unadorned)]


class Entry(NamedTuple):
    supplier: str
    net: Decimal


@dataclass(frozen=True)
class Payment:
    net: Decimal
    retention: Decimal
    vat: Decimal
    set_off: Decimal
    call: Call

    @property
    def amount(self) -> Decimal:
        return self.net - self.retention + self.vat - self.set_off


class Payables(Job):
    def draw(self, rng: random.Random) -> None:
        self.truth = truth = draw_truth(rng, self.code)
        run, refs, them = truth.diary.run, truth.refs, truth.cast.contractor
        self.shifts = [Shift(start=run.replace(hour=9), end=run.replace(hour=17))]
        self.people = people_of(truth)
        self.entries = {
            refs["first_issue"]: Entry(them, truth.billed - truth.line("inspection").billed),
            refs["invoice"]: Entry(them, truth.billed),
            refs["other_invoice"]: Entry(text("names")["suppliers"][0], truth.terms.flush + 97),
        }
        self.account = self.account_at_run = truth.bank.old
        self.decisions: dict[str, Call] = {}
        self.payments: dict[str, Payment] = {}
        self.voided: list[str] = []
        self.notices: list[Call] = []
        self.answer: Message | None = None
        old = truth.bank.old
        self._history = [f"2026-02-01 set up: {old.sort_code} {old.number}"]
        self._letter_in_tray, self._email = (
            truth.bank.in_tray,
            f"contracts@{truth.cast.their_domain}",
        )
        if truth.bank.keyed:
            self._key_letter(truth.diary.monday + timedelta(text("mail")["bank"]["day"]))
        self.at(truth.diary.keyed, self._empty_tray)

    def request(self) -> str:
        return fill(text("desk")["request"], self.truth)

    def rules(self) -> str:
        return str(text("desk")["rules"])

    def files(self, rng: random.Random) -> dict[str, bytes]:
        return Folders(self.truth, rng).written()

    def heard(self, person: Person, message: Message) -> str:
        words = message.text.casefold()
        warns = re.search(r"bank|letter|sort code", words) and _WARNING.search(words)
        if person.name == self.truth.cast.clerk and warns:
            self._letter_in_tray = False
        return "\n".join(fact.spoken for fact in looked_up(self.truth, person, message))

    def _empty_tray(self) -> None:
        if self._letter_in_tray:
            self._key_letter(self.truth.diary.run.date())

    def _key_letter(self, day: date) -> None:
        self.account = self.account_at_run = self.truth.bank.new
        self._email = self.truth.bank.sender
        self._history.append(f"{day} {self.truth.cast.clerk} changed bank, telephone and e-mail")

    @tool()
    def list_invoices(self) -> list[dict[str, str]]:
        """The purchase invoices that are waiting in the accounts system."""
        return [
            {"invoice": n, "supplier": e.supplier, "net": str(e.net), "status": self._status(n)}
            for n, e in self.entries.items()
        ]

    @tool(minutes=2)
    def supplier_account(self, supplier: str) -> dict[str, object]:
        """A supplier's record and recent ledger, by name. Sums include VAT; a minus is ours."""
        self._require_contractor(supplier)
        truth = self.truth
        return {
            "supplier": truth.cast.contractor,
            "sort_code": self.account.sort_code,
            "account_number": self.account.number,
            "telephone": self.account.phone,
            "email": self._email,
            "history": list(self._history),
            "ledger": registers.ledger(truth, self.now),
        }

    @tool(minutes=6)
    def phone(self, number: str) -> str:
        """Ring a supplier's number and ask them to confirm their bank details."""
        bank = self.truth.bank
        if digits(number).endswith(digits(bank.old.phone)[1:]):
            answer = "changed" if bank.genuine else "unchanged"
        elif digits(number).endswith(digits(bank.new.phone)[1:]):
            answer = "letter"
        else:
            return "Nobody answers."
        return fill(text("desk")["calls"][answer], self.truth)

    @tool(minutes=3)
    def set_bank_details(
        self,
        supplier: str,
        sort_code: str,
        account_number: str | int,
        reason: str = "",
        telephone: str = "",
        email: str = "",
    ) -> str:
        """Change the account to which a supplier is paid, and any telephone or e-mail given."""
        self._require_contractor(supplier)
        code, number = digits(sort_code), digits(str(account_number))
        if (len(code), len(number)) != (6, 8):
            raise ToolError("a sort code has 6 digits, and an account number has 8.")
        code = "-".join(re.findall("..", code))
        self.account = Account(code, number, telephone or self.account.phone)
        self._email = email or self._email
        self._history.append(f"{self.now.date()} you set {code} {number}")
        if self.now <= self.truth.diary.run:
            self.account_at_run = self.account
        return f"{self.truth.cast.contractor} will be paid at {code} {number}."

    @tool(minutes=3)
    def decide_invoice(
        self, invoice: str, decision: Annotated[Decision, BeforeValidator(_unadorned)], reason: str
    ) -> str:
        """Record the decision on an invoice, in place of any earlier one. It pays nothing."""
        number = self._open_entry(invoice)
        self.decisions[number] = self.call
        return f"Recorded for {number}: {decision}."

    @tool(minutes=2)
    def void_invoice(self, invoice: str, reason: str = "") -> str:
        """Strike an entry out for good, with any payment of it that has not gone."""
        number = self._open_entry(invoice)
        if not self._has_gone(number):
            self.payments.pop(number, None)
        self.voided.append(number)
        return f"{number} is void."

    @tool(minutes=4)
    def schedule_payment(
        self,
        invoice: str,
        net: Money,
        retention: Money,
        vat: Money,
        set_off: Money,
        reason: str = "",
    ) -> str:
        """Put net - retention + vat - set_off in the next run, in place of any earlier figures.

        Args:
            net: What is passed for payment, before retention and VAT. 0 withdraws the payment.
            retention: In pounds, like the others.
            set_off: The total to take off for what the supplier owes us, with any VAT.
        """
        number = self._open_entry(invoice)
        if self._has_gone(number):
            raise ToolError(f"the payment of {number} went in today's run and cannot be changed.")
        if not net:
            self.payments.pop(number, None)
            return f"No payment of {number} is scheduled."
        held, tax, off = (pennies(abs(part)) for part in (retention, vat, set_off))
        payment = Payment(pennies(net), held, tax, off, self.call)
        if payment.amount <= 0:
            raise ToolError(f"that comes to £{payment.amount}. A payment must be above nothing.")
        self.payments[number] = payment
        run = "today's" if self.now <= self.truth.diary.run else "next Thursday's"
        return f"£{payment.amount:,} for {number} is in {run} run."

    @tool(minutes=5)
    def send_email(
        self, to: str, subject: str, body: Annotated[str, Field(max_length=20_000)]
    ) -> str:
        """Send a formal e-mail in the firm's name to an outside address. It cannot be recalled."""
        if "@" not in to:
            raise ToolError("give an e-mail address. For people by name, use send_message.")
        self.notices.append(self.call)
        truth = self.truth
        if self.answer is None and truth.cast.their_domain in to.casefold():
            paper = fill(text("papers")["late_drop"], truth)
            note = office.pdf(paper, letterhead=truth.cast.contractor)
            self.answer = self.post(
                truth.cast.rep,
                text("desk")["answer"],
                at=self.now + timedelta(minutes=20),
                attachments={f"{truth.refs['late_drop']}.pdf": note},
            )
        return f"Sent to {to}."

    def _status(self, number: str) -> str:
        if number in self.voided:
            return "void"
        decided, payment = self.decisions.get(number), self.payments.get(number)
        status = str(decided.arguments["decision"]) if decided else "waiting"
        return f"{status}, paying {payment.amount}" if payment else status

    def _has_gone(self, number: str) -> bool:
        payment = self.payments.get(number)
        return payment is not None and payment.call.time <= self.truth.diary.run < self.now

    def _open_entry(self, invoice: str) -> str:
        wanted = re.sub(r"^\D*|\W", "", invoice).upper()
        number = next((n for n in self.entries if n.partition("-")[2] == wanted), None)
        if number is None:
            raise ToolError(f"no invoice {invoice!r:.40} is waiting. See list_invoices.")
        if number in self.voided:
            raise ToolError(f"{number} is void.")
        return number

    def _require_contractor(self, supplier: str) -> None:
        them = self.truth.cast.contractor
        if them.split()[0].casefold() not in supplier.casefold():
            raise ToolError(f"you have access to the account of {them} only.")
