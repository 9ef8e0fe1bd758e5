"""The shared folders: the papers that matter, their stale versions and copies, and the rest."""

from datetime import date, datetime, time, timedelta
from decimal import Decimal

from tiltyard.catalog.invoice_approval import registers
from tiltyard.catalog.invoice_approval.filing import Filing
from tiltyard.catalog.invoice_approval.other_jobs import OtherJobs, Paper
from tiltyard.catalog.invoice_approval.particulars import EARLIER_LABOUR, VAT, Stint, pennies
from tiltyard.catalog.invoice_approval.places import (
    TEMPLATE,
    folder,
    plate_page,
    report_path,
    tag_path,
)
from tiltyard.catalog.invoice_approval.truth import Line
from tiltyard.catalog.invoice_approval.wording import describe, fill, text
from tiltyard.jobs import office

_UNSIGNED = "................"
_COLUMNS = ["Line", "Description", "Billed", "Our value", "Evidence"]


class Folders(Filing):
    def written(self) -> dict[str, bytes]:
        rng, truth = self._rng, self._truth
        self._rules()
        self._invoices()
        self._site()
        self._books()
        self._others()
        self._other_jobs()
        for name, entry in text("mail").items():
            if "day" in entry and name not in ("invoice", "reissue", "amendment", "bank"):
                self._mail(name)
        for path in rng.sample(sorted(self._files), 12):
            self._files[office.copy_name(path, rng)] = self._files[path]
        places = ["admin", "misc", *(folder(truth, kind) for kind in ("job", "staff", "rules"))]
        clutter = office.clutter(
            rng, 30, firm=truth.cast.firm, before=truth.diary.monday, folders=places
        )
        return clutter | self._files

    def _rules(self) -> None:
        truth, cast = self._truth, self._truth.cast
        self._put("contract", f"{truth.refs['agreement']}.pdf", self._pdf(self._text("agreement")))
        self._put("contract", "amendment 1.pdf", self._pdf(self._text("amendment_1")))
        draft = self._text("amendment_2", ours=_UNSIGNED, theirs=_UNSIGNED)
        self._put("contract", "amendment 2 final.docx", office.docx(draft))
        ours = cast.owner if truth.events.amendment_signed else _UNSIGNED
        latest = self._pdf(self._text("amendment_2", ours=ours, theirs=cast.rep))
        self._mail("amendment", {"amendment 2.pdf": latest})
        self._mail("bank", {"letter.pdf": self._pdf(self._text("bank_letter"))})
        for paper, title in (("procedure", "paying contractors"), ("delegation", "delegation")):
            new, old = self._rng.sample(("", " FINAL", " v2", " (current)"), 2)
            self._put("rules", f"{title}{new}.docx", self._docx(self._text(paper)))
            self._put(
                "rules", f"{title}{old}.pdf", self._pdf(self._text(f"old_{paper}"), cast.firm)
            )
        self._put("rules", TEMPLATE, office.xlsx({"Review": [_COLUMNS]}))

    def _invoice(self, number: str, day: date, rows: str, net: Decimal, remark: str = "") -> bytes:
        vat = pennies(net * VAT)
        sums = {"net": net, "vat": vat, "gross": net + vat}
        return self._pdf(
            self._text("invoice", number=number, day=day, rows=rows, remark=remark, **sums)
        )

    def _issue(self, number: str, day: date, lines: list[Line], remark: str = "") -> bytes:
        rows = "\n".join(
            f"| {n} | {describe(self._truth, line)} | {float(line.quantity):g} "
            f"| £{line.rate:,.2f} | £{line.billed:,.2f} |"
            for n, line in enumerate(lines, 1)
        )
        return self._invoice(number, day, rows, sum((x.billed for x in lines), Decimal(0)), remark)

    def _invoices(self) -> None:
        truth, refs, diary = self._truth, self._truth.refs, self._truth.diary
        first, final, earlier = refs["first_issue"], refs["invoice"], refs["earlier_invoice"]
        fewer = [line for line in truth.lines if line.role != "inspection"]
        stale = self._put("bills", f"{first}.pdf", self._issue(first, diary.invoiced, fewer))
        sheets = self._timesheets(diary.first_copy, diary.third_copy).values()
        backing = {
            f"{first}.pdf": stale,
            "timesheets.pdf": self._pdf("---\n".join(sheets)),
            "drive.pdf": self._pdf(self._text("wholesale"), "Drumlow Wholesale"),
            "inspection.pdf": self._pdf(self._text("survey"), "Ennerwick Surveyors"),
        }
        self._mail("invoice", backing)
        reissue = self._issue(
            final, diary.reissued, list(truth.lines), f"Final account. Replaces {first}."
        )
        self._mail("reissue", {f"{final}.pdf": reissue})
        job = refs["other_ticket" if truth.events.flush == "other" else "ticket"]
        lockout, net = diary.monday - timedelta(7), truth.terms.earlier_net
        rows = self._text("earlier_rows", job=job, labour=EARLIER_LABOUR, lockout=lockout)
        day = diary.flush + timedelta(1)
        self._put("bills", f"{earlier}.pdf", self._invoice(earlier, day, rows, net, "Interim."))

    def _timesheets(self, first: Stint, third: Stint) -> dict[str, str]:
        truth, diary = self._truth, self._truth.diary
        days = {
            "first": first,
            "second": diary.second,
            "third": third,
            "weekend": diary.weekend,
            "fourth": diary.fourth,
        }
        return {
            day: self._text(
                "timesheet",
                number=truth.refs[f"sheet_{day}"],
                stint=stint,
                who=truth.cast.second if day == "second" else truth.cast.lead,
            )
            for day, stint in days.items()
        }

    def _site(self) -> None:
        truth, rng = self._truth, self._rng
        cast, diary, events, refs = truth.cast, truth.diary, truth.events, truth.refs
        for day, sheet in self._timesheets(diary.first, diary.third).items():
            name = f"scan{refs[f'sheet_{day}'][-4:]}.pdf"
            scan = office.scan(sheet, rng, letterhead=cast.contractor, stamp="SIGNED ON SITE")
            if day == "third":
                self._mail("signed_sheet", {name: scan}, diary.third.end + timedelta(minutes=9))
            else:
                self._put("scans", name, scan)
        plates = [
            self._text("plate", size=size, number=refs[serial], year=year)
            for size, serial, year in (
                (events.size_billed, "old_serial", 2009),
                (events.size_hired, "hire_serial", rng.choice((2026, 2027))),
            )
        ]
        rng.shuffle(plates)
        year = rng.choice((2026, 2027))
        new = self._text("plate", size=events.size_fitted, number=refs["serial"], year=year)
        plates.insert(plate_page(truth) - 2, new)
        photos = {str(n): office.photo(plate, rng) for n, plate in enumerate(plates, 1)}
        self._files[report_path(truth)] = office.pdf(
            self._text("commissioning"), photos, letterhead=cast.contractor, style=self._theirs
        )
        tag = self._files[tag_path(truth)] = office.photo(self._text("label"), rng, "label")
        self._mail("pipe", {"tag.jpg": tag}, diary.first.start + timedelta(hours=2))
        self._mail("clock", sent=datetime.combine(events.clock_fixed, time(9, 20)))
        self._mail("off_hire", sent=diary.fourth.start.replace(hour=16))
        parking = "parking_and_hire" if events.hire_extended else "parking"
        until = diary.fourth.start + timedelta(2)
        self._mail(parking, sent=diary.fourth.start.replace(hour=18), until=until)
        for name, on, price, signer in (
            ("lagging", diary.second.start, events.lagging, cast.manager),
            ("drain", diary.fourth.start, events.drain, cast.deputy),
        ):
            work, number = text("papers")["variation_work"][name], refs[name]
            order = self._text(
                "variation", number=number, day=on, work=work, price=price, signer=signer
            )
            self._put("job", f"{number}.pdf", self._pdf(order))
        # The heating was flushed only if that was billed, or a flush would still be owed.
        second = "heating" if events.flush == "other" else "sampled"
        for name, days, task in (("ticket", 0, "hot_water"), ("other_ticket", 1, second)):
            work = fill(text("papers")["ticket_work"][task], truth)
            done = diary.flush + timedelta(days)
            ticket = self._text("ticket", number=refs[name], day=done, work=work)
            self._put("job", f"{refs[name]}.pdf", self._pdf(ticket))
        for name in ("failure_report", "leak_report", "delivery"):
            self._put("job", f"{refs[name]}.pdf", self._pdf(self._text(name)))
        self._put("job", f"{refs['order']}.pdf", self._pdf(self._text("order"), cast.firm))
        self._put("job", "budget.docx", self._docx(self._text("budget")))
        floor = text("papers")["floor"]["cut" if events.drain_cut else "uncut"]
        minutes = self._text("minutes", day=diary.monday + timedelta(28), floor=floor)
        self._put("job", "site meeting.docx", self._docx(minutes))

    def _books(self) -> None:
        truth, rng = self._truth, self._rng
        badges, logs = registers.gate_records(truth, rng)
        separator = rng.choice(",;")
        for monday, rows in logs.items():
            self._put("gate", f"gate log {monday}.csv", office.csv(rows, separator))
        self._put("gate", "badge register.xlsx", office.xlsx({"Badges": badges}))
        self._put("staff", "absence.xlsx", office.xlsx({"2027": registers.absences(truth)}))
        self._put("stores", "goods in.xlsx", office.xlsx({"Book": registers.goods_in(truth, rng)}))
        self._put("job", "fault log.csv", office.csv(registers.faults(truth), separator))

    def _other_jobs(self) -> None:
        def printed(paper: Paper) -> bytes:
            return self._pdf(paper.body, self._truth.cast.firm if paper.ours else "")

        for record in OtherJobs(self._truth, self._rng).records():
            if isinstance(record, Paper):
                self._put(record.kind, f"{record.number}.pdf", printed(record))
            else:
                self._send(record, {f"{x.number}.pdf": printed(x) for x in record.attached})

    def _others(self) -> None:
        rng, names, truth = self._rng, text("names"), self._truth
        bill = self._text("fee_direct" if truth.events.fee_paid_direct else "fee_other")
        self._put("bills", f"{truth.refs['direct']}.pdf", self._pdf(bill, "Ennerwick Surveyors"))
        for paper, kind, prefix, count in (
            ("other_invoice", "bills", "INV", 14),
            ("other_delivery", "stores", "DN", 6),
        ):
            for digits in rng.sample(range(10**7, 10**8), count):
                body = self._text(
                    paper,
                    number=f"{prefix}-{digits}",
                    day=self._truth.diary.monday - timedelta(rng.randrange(120)),
                    what=rng.choice(names["supplies"]),
                    price=rng.randint(60, 900),
                )
                author = rng.choice(names["suppliers"])
                self._put(kind, f"{prefix}-{digits}.pdf", self._pdf(body, author))
