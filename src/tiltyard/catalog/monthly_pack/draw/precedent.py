"""The budgets, and last month's pack, which shows the layout and the rules of its day."""

from tiltyard.catalog.monthly_pack import truth as t
from tiltyard.catalog.monthly_pack.draw.draft import Draft, options
from tiltyard.catalog.monthly_pack.truth import ACCOUNTS, LINES, TEXTS, Rows, Rule, sign, worded

# Of every size, so that each limit flags other lines. Only a line with a cause gets one.
_MISSES = (70, 140, 300, 300, 500, 500, 750, 750, 1400, 1400)


def measures(d: Draft) -> tuple[dict[str, list[int]], dict[str, list[int]]]:
    """What shared costs can be split by, last month and this."""
    scales = TEXTS.table("firm")["measures"]
    shapes = [(5, 3, 1), (2, 6, 2), (3, 2, 5), (1, 8, 4)]
    now, then = {}, {}
    for topic in t.SHARED:
        for name, shape in zip(options(topic), d.rng.sample(shapes, 4), strict=True):
            then[name] = [round(scales[name] * n * d.rng.uniform(0.9, 1.1)) for n in shape]
            now[name] = [n + d.rng.randint(0, scales[name] // 2) for n in then[name]]
    header: Rows = [["Measure", *t.DEPARTMENTS]]
    sheets = {
        month.name: header + [[name, *row] for name, row in rows.items()]
        for month, rows in ((d.last, then), (d.month, now))
    }
    d.book("returns/department measures.xlsx", sheets)
    return then, now


def budgets(d: Draft, actual: dict[int, int]) -> dict[int, int]:
    """Files both versions, and gives this month's from the one that is in force."""
    causes = {int(code): pair for code, pair in TEXTS.table("firm")["causes"].items()}
    by_size = sorted(causes, key=lambda code: actual[code] * d.rng.uniform(0.5, 2))
    misses = dict(zip(by_size, _MISSES, strict=True))
    agreed = dict.fromkeys(LINES, 0)
    for code in (code for code in LINES if code not in t.UNPLANNED):
        miss = misses.get(code) or d.rng.randint(0, min(150, abs(actual[code]) // 4))
        down = d.chance(0.5) and actual[code] > miss
        agreed[code] = max(0, round(actual[code] + (-miss if down else miss), -1))
    other = agreed | {
        code: agreed[code] + d.money(200, 900, 50) for code in d.rng.sample(by_size, 5)
    }
    approved = d.chance(0.5)
    first, second = (other, agreed) if approved else (agreed, other)
    for name, version in (("budget", first), ("budget reforecast", second)):
        rows: Rows = [[c, ACCOUNTS[c], _last_budget(d, c), version[c]] for c in LINES]
        header: Rows = [["Code", "Line", d.last.name, d.month.name]]
        d.book(f"budget/{name}.csv", {"Budget": header + rows})
    d.letter("reforecast", d.day(10, 15))
    d.letter("reforecast-agreed" if approved else "reforecast-shelved", d.day(18, 27))
    notes = [f"- {pair[actual[c] > agreed[c]]}" for c, pair in causes.items() if misses[c] > 200]
    d.paper("trading", lines="\n".join(notes))
    return agreed


def _last_budget(d: Draft, code: int) -> int:
    return round(d.last_month[code] * (92 + code // 10 * 7 % 17) // 100, -1)


def last_pack(
    d: Draft, rules: dict[str, Rule], then: dict[str, list[int]], restated: tuple[int, int]
) -> None:
    """It went out before the ledger gained the entry that `restated` gives."""
    shown = d.last_month | {restated[0]: d.last_month[restated[0]] - restated[1]}
    figures = {
        code: (shown[code], _last_budget(d, code), round(shown[code] * d.rng.uniform(0.9, 1.1)))
        for code in LINES
    }
    lines: Rows = [["Code", "Line", "Actual", "Budget", "Variance", "Last month", "Flag"]]
    remarks = []
    for code, (actual, budget, before) in figures.items():
        variance = (budget - actual) * sign(code)
        flag = abs(variance) > int(rules["flags"].precedent)
        lines.append([code, ACCOUNTS[code], actual, budget, variance, before, "yes" * flag])
        way = "better" if variance > 0 else "worse"
        remarks += [d.say("remark", line=ACCOUNTS[code], amount=abs(variance), way=way)] * flag
    income, costs = (
        [sum(row[n] for code, row in figures.items() if sign(code) == side) for n in range(3)]
        for side in (-1, 1)
    )
    profit = [one - other for one, other in zip(income, costs, strict=True)]
    totals = (("Total income", income, 1), ("Total costs", costs, -1), ("Profit", profit, 1))
    for name, (actual, budget, before), good in totals:
        lines.append(["", name, actual, budget, (actual - budget) * good, before])

    split: Rows = [["Shared cost", *t.DEPARTMENTS]]
    for topic, code in t.SHARED.items():
        row = then[rules[topic].precedent]
        split.append([ACCOUNTS[code], *(round(shown[code] * n / sum(row)) for n in row)])
    held = dict(d.opening)
    held[t.CREDITORS] += restated[1]
    balances: Rows = [[ACCOUNTS[c], held.get(c, 0)] for c in t.BALANCES if c != t.CAPITAL]
    bank: Rows = [
        ["Balance on the statement", held[t.BANK]],
        ["Takings not yet credited", 0],
        ["Cheques not yet presented", 0],
        ["Balance in the ledger", held[t.BANK]],
    ]
    basis: Rows = [[topic["subject"], worded(name, rules[name].precedent)]
                   for name, topic in TEXTS.table("topics").items()]  # fmt: skip
    journals: Rows = [[debit, credit, amount, why] for debit, credit, amount, why in d.precedents]
    sheets: dict[str, Rows] = {
        "Profit and loss": lines,
        "Departments": split,
        "Balances": [["Balance sheet account", "Closing balance"], *balances],
        "Bank": [["Reconciling item", "Amount"], *bank],
        "Basis": [["Subject", "Rule used"], *basis],
        "Journals": [["Debit", "Credit", "Sum", "Working"], *journals],
    }
    d.book(f"{d.last.folder}/pack.xlsx", sheets)
    blanks = {"profit": profit[0], "remarks": "\n".join(remarks), "baker": d.bakers[0]}
    text = d.fill(TEXTS.page("commentary"), day=d.month.day(8), **blanks)
    d.papers.append(t.Paper(f"{d.last.folder}/commentary.md", "md", text))
