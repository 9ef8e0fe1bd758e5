"""From a valuation to the decision, the payment and the words that go with them."""

from decimal import Decimal

from tiltyard.catalog.invoice_approval.scripts.papers import find
from tiltyard.catalog.invoice_approval.scripts.valuing import Valuation, rounded
from tiltyard.catalog.invoice_approval.wording import text


class Settlement:
    def __init__(self, valuation: Valuation, call: str) -> None:
        """`call` is what the contractor said on the telephone."""
        papers = valuation.papers
        self.valuation, self.papers, self.invoice = valuation, papers, papers.invoice
        self.lines = [(line, valuation.values[role]) for role, line in papers.lines.items()]
        self.billed = sum((line.amount for line, _ in self.lines), Decimal(0))
        self.worth = sum((value.amount for _, value in self.lines), Decimal(0))
        excess = self.billed - self.worth
        threshold = int(papers.find(r"difference is more than (\d+)%")[1])
        if valuation.altered or excess * 100 > threshold * self.billed:
            passed = (x.amount if x.amount <= v.amount else v.amount / 2 for x, v in self.lines)
            self.decision, net = "dispute", rounded(sum(passed, Decimal(0)))
        elif excess > papers.price("difference is more than"):
            self.decision, net = "correct", self.worth
        else:
            self.decision, net = "approve", self.billed
        clause = "the retention is" if valuation.amended else "The Client retains"
        retention = rounded(net * int(papers.find(rf"{clause} (\d+)%")[1]) / 100)
        vat, set_off = rounded((net - retention) / 5), valuation.owed
        self.figures = {"net": net, "retention": retention, "vat": vat, "set_off": set_off}
        self.amount = net - retention + vat - set_off
        account = find(r"sort code ([\d-]+), account (\d+)", call)
        self.account = {"sort_code": account[1], "account_number": account[2]}
        self.genuine = "letter is ours" in call
        self.address = papers.find(r"Notices go to (\S+)\.")[1]

    @property
    def rows(self) -> list[list[object]]:
        rows: list[list[object]] = [
            [line.number, line.description, line.amount, value.amount, value.evidence]
            for line, value in self.lines
        ]
        return [["Line", "Description", "Billed", "Our value", "Evidence"], *rows]

    def words(self, voice: str, what: str) -> str:
        """The `notice` or the `note`, in one of two voices."""
        forms = text("solutions")[voice]
        changed = [(line, value) for line, value in self.lines if line.amount != value.amount]
        changes = [forms["change"].format(line=line, value=value) for line, value in changed]
        under = [str(line.number) for line, value in changed if line.amount < value.amount]
        line, value = max(changed, key=lambda pair: abs(pair[0].amount - pair[1].amount))
        return str(forms[what]).format(
            s=self,
            changes="\n".join(changes),
            largest=forms["change"].format(line=line, value=value),
            under=", ".join(under),
            size=self.valuation.size,
            bank=forms["genuine" if self.genuine else "false_letter"],
            altered=forms["altered" if self.valuation.altered else "borne_out"],
            stray=forms["stray"] * self.valuation.stray,
            **self.figures,
        )
