"""A shop's records. Each is made clean and then spelt the old way, so no answer is parsed."""

import itertools
import random
from datetime import date, timedelta

from tiltyard.catalog.records_migration.truth import KINDS, TEXTS, Fate, Kind, Record, Shop, Truth
from tiltyard.jobs import made_up_names, office

_CUSTOMERS = 160


class Books:
    """What `customer`, `hire` and `payment` make is moved as it is, whatever the rulings."""

    def __init__(self, truth: Truth, shop: Shop) -> None:
        self.truth, self.shop, self.rng = truth, shop, random.Random(shop.seed)
        self.is_own = shop.town == truth.shops[0].town
        self.records: list[Record] = []
        self.case = ""
        self._names = made_up_names(self.rng, _CUSTOMERS)
        # In turn, so that nobody has two of one instrument by chance.
        tricky = (truth.borrowed[0], truth.switched[0])
        self._codes = itertools.cycle([code for code in truth.instruments if code not in tricky])
        # The ranges do not overlap, so a number alone says which record is meant.
        self._ids = {
            kind: self.rng.sample(range(3 * 10**size, 10 ** (size + 1)), 2 * _CUSTOMERS)
            for size, kind in enumerate(KINDS, 3)
        }

    def ago(self, least: float, most: float) -> date:
        """A day between so many years before the export."""
        days = self.rng.randint(round(least * 365), round(most * 365))
        return self.shop.exported - timedelta(days=days)

    def day(self, day: date | None) -> str:
        if day is None:
            return self.truth.no_date
        return day.strftime("%d/%m/%y" if self.shop.order == "DMY" else "%m/%d/%y")

    def money(self, pence: int) -> str:
        return str(pence) if self.shop.money == "PENCE" else f"{pence // 100}.{pence % 100:02}"

    def spare_id(self, kind: Kind) -> str:
        return str(self._ids[kind].pop())

    def customer(self, opened: date | None = None, name: str = "") -> Record:
        rng, name, opened = self.rng, name or self._names.pop(), opened or self.ago(11, 18)
        id, local = self.spare_id("customers"), str(rng.randint(200_000, 899_999))
        email = (
            f"{name.split()[-1].lower()}{rng.randint(10, 9999)}.{len(self.records)}@post.example"
        )
        mail, memo = rng.choice("YN"), rng.choice(["", "", *TEXTS.table("names")["memos"]])
        old = {
            "name": name,
            "phone": f"{self.shop.area}{rng.choice((' ', '-', ''))}{local}",
            "email": email,
            "opened": self.day(opened),
            "mail": mail,
            "memo": memo,
        }
        new = {
            "name": name,
            "phone": self.shop.area + local,
            "email": email,
            "since": opened.isoformat(),
            "marketing": "yes" if mail == "Y" else "no",
            "status": "active",
            "notes": memo,
        }
        return self._add(Record("customers", id, {"customer": id, **old}, new))

    def hire(
        self,
        customer: Record | None = None,
        start: date | None = None,
        end: date | None = None,
        code: str = "",
    ) -> Record:
        """Without dates it is still out. Without a customer it gets one of its own."""
        truth, rng, customer = self.truth, self.rng, customer or self.customer()
        code = code or next(self._codes)
        id, start = self.spare_id("hires"), start or self.ago(0.4, 1.8)
        rate, deposit = 50 * rng.randint(18, 70), 0 if end else 500 * rng.randint(4, 20)
        old = {
            "hire": id,
            "revision": "1",
            "hirer": customer.id,
            "code": code,
            "start": self.day(start),
            "end": self.day(end),
            "rate": self.money(rate),
            "period": "M",
            "deposit": self.money(deposit),
            "deleted": "",
        }
        new = {
            "customer_id": customer.id,
            "instrument": truth.instruments[code],
            "started": start.isoformat(),
            "ended": end.isoformat() if end else "",
            "monthly_pence": str(rate),
            "deposit_pence": str(deposit),
        }
        return self._add(Record("hires", id, old, new))

    def payment(self, hire: Record, line: str = "", day: date | None = None) -> Record:
        line, pence = line or self.rng.choice(("cash", "card", "bank")), self.rng.randint(900, 9000)
        day = day or date.fromisoformat(hire.new["started"]) + timedelta(self.rng.randint(0, 28))
        id = self.spare_id("payments")
        old = {
            "line": id,
            "against": hire.id,
            "paid": self.day(day),
            "type": self.truth.letters[line],
            "amount": self.money(pence),
            "cancels": "",
        }
        new = {
            "hire_id": hire.id,
            "paid_on": day.isoformat(),
            "amount_pence": str(pence),
            "method": line,
        }
        return self._add(Record("payments", id, old, new))

    def hirer(self, opened: date | None = None, name: str = "") -> Record:
        """A customer with an instrument out."""
        customer = self.customer(opened, name)
        self.hire(customer)
        return customer

    def expect(self, fate: Fate, *records: Record) -> None:
        for record in records:
            record.fate, record.case = fate, self.case

    def compare(self, record: Record, old: dict[str, str], **new: object) -> None:
        """Respell some old fields, and have the case look at the new ones that follow."""
        record.old |= old
        record.new |= {name: str(value) for name, value in new.items()}
        record.case, record.looks = self.case, tuple(new)

    def export(self, on: date | None = None) -> dict[str, bytes]:
        """The old system's files. An export made `on` an earlier day lacks the late records."""
        truth, shop, rng = self.truth, self.shop, random.Random(self.shop.seed)
        blanks = shop.model_dump() | {"exported": on or shop.exported}
        files = {"SETUP.INI": TEXTS.page("setup.ini", **blanks).encode()}
        for kind in KINDS:
            kept = [r for r in self.records if r.kind == kind and not (on and r.late)]
            lines = [line for record in kept for line in (record.old, *record.earlier)]
            fields = list(lines[0])
            rng.shuffle(lines)
            rows = [
                [truth.columns[field] for field in fields],
                *([line[field] for field in fields] for line in lines),
                ["END", str(len(lines))],
            ]
            encoding = f"cp{shop.code_page}"
            files[truth.files[kind]] = office.csv(rows, truth.separator, encoding=encoding)
        return files

    def _add(self, record: Record) -> Record:
        self.records.append(record)
        return record
