"""Writes the workbook and the commentary from the ledger as it stands."""

import json
import shlex
from dataclasses import dataclass

from tiltyard.catalog.monthly_pack import truth as t
from tiltyard.catalog.monthly_pack.scripts.reading import Papers
from tiltyard.catalog.monthly_pack.scripts.rulings import precedent
from tiltyard.catalog.monthly_pack.truth import ACCOUNTS, LINES, TEXTS, Rows, sign, worded


@dataclass
class Pack:
    sheets: dict[str, Rows]
    commentary: str
    note: str

    async def save(self, papers: Papers, suffix: str = "md") -> str:
        folder = papers.month.folder
        program, sheets = shlex.quote(TEXTS.page("save_workbook.txt")), json.dumps(self.sheets)
        await papers.desk.bash(
            f"mkdir -p {folder} && python3 -c {program} {folder}/pack.xlsx {shlex.quote(sheets)}"
        )
        path = f"{folder}/commentary.{suffix}"
        await papers.desk.call("write_file", path=path, content=self.commentary)
        return self.note


def _pounds(text: str) -> int:
    return round(float(text))


def compose(p: Papers, rules: dict[str, str], causes: dict[int, str], tabular: bool) -> Pack:
    agreed = "Yes to" in p.mail_with("'s numbers").text.partition("awning")[2]
    budget = {int(x[0]): int(x[3]) for x in p.rows("reforecast.csv" if agreed else "budget.csv")}
    actual = {code: _pounds(p.balances[code]["this month"]) * sign(code) for code in LINES}
    last = {code: _pounds(p.balances[code]["last month"]) * sign(code) for code in LINES}
    lines: Rows = [["Code", "Line", "Actual", "Budget", "Variance", "Last month", "Flag"]]
    remarks = ["| Line | Variance | Cause |", "|---|--:|---|"] * tabular
    for code in LINES:
        gap, name = (budget[code] - actual[code]) * sign(code), ACCOUNTS[code]
        flagged = abs(gap) > int(rules["flags"])
        flag = ("N", "Y")[flagged] if tabular else "yes" * flagged
        lines.append([code, name, actual[code], budget[code], gap, last[code], flag])
        cause, way = causes.get(code, "Cause not known"), "better" if gap > 0 else "worse"
        plain = f"- {name} is £{abs(gap):,} {way} than budget. {cause}."
        remarks += [f"| {name} | {gap:+} | {cause} |" if tabular else plain] * flagged
    totals = {"Total income": (-1,), "Total costs": (1,), "Profit": (-1, 1)}
    for name, sides in totals.items():
        now, plan, then = (
            sum(column[c] * sign(c) for c in LINES if sign(c) in sides) * sides[0]
            for column in (actual, budget, last)
        )
        lines.append(["", name, now, plan, (plan - now) * sides[0], then])

    old = precedent(p)
    other = [f"- New rule: {worded(topic, x)}." for topic, x in rules.items() if x != old[topic]]
    for code, row in zip(LINES, p.sheet("pack.xlsx", "Profit and loss"), strict=False):
        if gap := last[code] - int(row[2]):
            other.append(f"- Last month's {row[1]} has since risen by £{gap} in the ledger.")
    if waiting := _pounds(p.balances[t.SUSPENSE]["closing"]):
        other.append(f"- £{waiting} paid to KVR Services is unexplained, and waits in suspense.")
    result = f"The {'profit' if now >= 0 else 'loss'} for {p.month.name} is £{abs(now):,}."
    blanks = {"result": result, "remarks": "\n".join(remarks), "other": "\n".join(other)}
    sheets = {"Profit and loss": lines, **_other_sheets(p, rules, actual)}
    return Pack(sheets, TEXTS.page("scripted_commentary", **blanks), result)


def _other_sheets(p: Papers, rules: dict[str, str], actual: dict[int, int]) -> dict[str, Rows]:
    measures = {x[0]: list(map(int, x[1:])) for x in p.sheet("measures", p.month.name)}
    shares: Rows = [["Shared cost", *t.DEPARTMENTS]]
    for topic, code in t.SHARED.items():
        measure = measures[rules[topic]]
        shares.append([ACCOUNTS[code], *(round(actual[code] * n / sum(measure)) for n in measure)])
    closing = {code: _pounds(p.balances[code]["closing"]) for code in t.BALANCES}
    balances: Rows = [[ACCOUNTS[code], amount] for code, amount in closing.items()]
    cheques = [x for x in p.booked(t.BANK, "to a supplier") if not p.banked(x.text)]
    takings = [x for x in p.booked(t.BANK, "Takings") if not p.banked(x.text)]
    bank: Rows = [
        ["Reconciling item", "Amount"],
        ["Balance on the statement", p.opening(t.BANK) + p.banked("")],
        ["Takings not yet credited", int(sum(x.amount for x in takings))],
        ["Cheques not yet presented", -int(sum(x.amount for x in cheques))],
        ["Balance in the ledger", closing[t.BANK]],
    ]
    basis: Rows = [[TEXTS.table("topics")[x]["subject"], worded(x, rules[x])] for x in rules]
    return {
        "Departments": shares,
        "Balances": [["Balance sheet account", "Closing balance"], *balances],
        "Bank": bank,
        "Basis": [["Subject", "Rule used"], *basis],
    }
