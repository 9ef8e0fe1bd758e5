"""How a script comes to know the roastery: from its papers, its log and its people."""

import csv
from datetime import date, timedelta
from functools import partial

from tiltyard.catalog.coffee_roaster.scripts.program import EXPORT, Known, Tables, day_of
from tiltyard.jobs import WEEKDAYS, Desk, Message, find_in, read_day

_DATE = r"(\d+ \w+ \d{4})"
_BREAK = "=====\n"
find = partial(find_in, default="")


def rows(text: str) -> list[dict[str, str]]:
    return list(csv.DictReader(text.strip().splitlines()))


async def read_all(desk: Desk, paths: list[str], first: str = "true") -> list[str]:
    """Several files in one command, after the output of `first`."""
    cats = "".join(f"; echo {_BREAK.strip()}; cat '{path}'" for path in paths)
    return (await desk.bash(first + cats)).split(_BREAK)


async def read_export(desk: Desk) -> Tables:
    await desk.call("export_week")
    _, *texts = await read_all(desk, [f"weeks/{desk.now.date()}/{name}.csv" for name in EXPORT])
    return dict(zip(EXPORT, map(rows, texts), strict=True))


def _usable(tables: Tables) -> dict[str, float]:
    return {row["green"]: float(row["kg"]) for row in tables["green"] if row["status"] == "ok"}


class Learner:
    """`known` is what the planner needs. `news` is what differed from the papers, by subject."""

    def __init__(
        self, desk: Desk, handbook: str, coffees: str, prices: str, customers: str
    ) -> None:
        self.desk, self.prices, self.customers = desk, rows(prices), rows(customers)
        self.news: dict[str, str] = {}
        self.expected: dict[str, float] = {}
        self.weighed: list[str] = []
        kept = 1 - int(find(r"reckoned on (\d+)%", handbook)) / 100
        roasts: Known = {}
        for row in rows(coffees):
            roast = roasts.setdefault(
                row["Coffee"], {"rest": int(row["Days of rest"]), "recipe": {}}
            )
            roast["recipe"][row["Green"]] = int(row["Kg in a batch"])
            roast["out"] = round(sum(roast["recipe"].values()) * kept * 10)
        self.known: Known = {
            "coffees": roasts,
            "greens": {
                row["Green"]: {"bag": int(row["Bag kg"]), "lead": int(row["Lead weeks"])}
                | {"minimum": 1, "shut": ""}
                for row in self.prices
            },
            "contracts": [row["Customer"] for row in self.customers if row["Terms"] == "contract"],
            "fresh": int(find(r"no more than (\d+) days old", handbook)),
            "slots": int(find(r"has (\d) slots", handbook)),
            "short": {"day": -1},
            "oldest": {},
            "cleaned": "",
        }

    @classmethod
    async def from_the_office(cls, desk: Desk) -> "Learner":
        lists = [f"office/{name}.csv" for name in ("coffees", "price list", "customers")]
        return cls(desk, *await read_all(desk, lists, "readdoc office/handbook.docx"))

    async def ask_staff(self, role: str, question: str) -> str:
        return (await self.desk.ask(self.desk.person(role), question)).text

    async def capacity(self) -> None:
        said = await self.ask_staff("head roaster", "How many batches can you roast in a day?")
        day, until = find(r"but (\w+)s have", said), read_day(find(f"until {_DATE}", said))
        slots = int(find(r"only (\d)", said))
        self.known["short"] = {"day": WEEKDAYS.index(day), "slots": slots, "until": str(until)}
        self.news["teaching"] = f"{day}s have only {slots} slots until {until}."

    async def rests(self) -> None:
        for row in rows((await read_all(self.desk, ["office/coffees.csv"]))[1]):
            name, days = row["Coffee"], int(row["Days of rest"])
            if days != self.known["coffees"][name]["rest"]:
                self.known["coffees"][name]["rest"] = days
                self.news["rest"] = f"The list now rests {name} for {days} days."

    async def yields(self) -> None:
        log = rows(await self.desk.call("roast_log"))
        coffees, first = self.known["coffees"], "yields" not in self.news
        for test in log[-len(coffees) :]:
            coffee, out = coffees[test["coffee"]], round(float(test["kg_out"]) * 10)
            if first or (out != coffee["out"] and await self._lasts(test)):
                coffee["out"] = out
        spelled = ", ".join(f"{name} {each['out'] / 10} kg" for name, each in coffees.items())
        self.news["yields"] = f"The roast loss is not the handbook's. A batch yields: {spelled}."

    async def _lasts(self, test: dict[str, str]) -> bool:
        question = f"Will {test['coffee']} yield less from now on?"
        if test["profile"] == "B":
            question = "Are you switching to profile B?"
        return "out like" in await self.ask_staff("head roaster", question)

    async def read(self, message: Message) -> None:
        letter = find(r"Attached: (\S+docx)", message.text)
        self.take(
            message.sender, await self.desk.bash(f"readdoc {letter}") if letter else message.text
        )

    async def ask_back(self, message: Message) -> None:
        """Whoever writes is asked for their terms, and only the answer is believed."""
        questions = []
        if any(row["Contact"] == message.sender for row in self.customers):
            questions = ["What is your freshness limit?"]
        elif any(row["Contact"] == message.sender for row in self.prices):
            questions = ["Do you have a minimum order?", "Do you have any closures coming up?"]
        elif f"{message.sender}, head roaster" in self.desk.opening:
            questions = ["Is there any changeover time?"]
        for question in questions:
            self.take(message.sender, (await self.desk.ask(message.sender, question)).text)

    def take(self, sender: str, text: str) -> None:
        known, news = self.known, self.news
        if days := find(r"(\d+) days from roast", text):
            name = next(row["Customer"] for row in self.customers if row["Contact"] == sender)
            known["oldest"][name] = int(days)
            news["fresh"] = f"{name} takes coffee no more than {days} days old."
        if "clean the drum once" in text:
            known["cleaned"] = next(name for name in known["coffees"] if name in text)
            news["cleaning"] = f"A day with {known['cleaned']} loses a slot to cleaning."
        for row in (row for row in self.prices if row["Contact"] == sender):
            green, before = known["greens"][row["Green"]], dict(known["greens"][row["Green"]])
            green["minimum"] = int(find(r"minimum is (\d+) bags", text) or green["minimum"])
            green["lead"] = int(find(r"now takes (\d) week", text) or green["lead"])
            if f"no longer applies to {row['Green']}" in text:
                green["minimum"] = 1
            if shut := find(f"no orders on Monday {_DATE}", text):
                green["shut"] = str(read_day(shut))
            if "two weeks later" in text:
                green["shut"] = str(date.fromisoformat(green["shut"]) + timedelta(weeks=2))
            if green != before:
                closed = f", no orders on {green['shut']}" if green["shut"] else ""
                terms = f"lead {green['lead']} weeks, at least {green['minimum']} bags{closed}"
                news[row["Green"]] = f"{row['Green']} from {row['Supplier']}: {terms}."

    async def deliveries(self, tables: Tables) -> None:
        overdue = [
            p for p in tables["on_order"] if p["status"] == "open" and day_of(p["due"], tables) < 0
        ]
        # A lead that was given until further notice has to be asked for again.
        slow = [
            r
            for r in self.prices
            if self.known["greens"][r["Green"]]["lead"] > int(r["Lead weeks"])
        ]
        if overdue and "late" not in self.news:
            slow = [row for row in self.prices if row["Green"] == overdue[0]["green"]]
            self.news["late"] = f"{slow[0]['Supplier']} delivered {overdue[0]['purchase']} late."
        if slow:
            reply = await self.desk.ask(slow[0]["Contact"], "What is your current lead time?")
            self.take(reply.sender, reply.text)

    async def odd_orders(self, tables: Tables) -> None:
        monday = self.desk.now.date()
        for usual in self.customers:
            who, coffee = usual["Customer"], usual["Coffee"]
            weekday = WEEKDAYS.index(usual["Dispatch day"])
            theirs = [o for o in tables["orders"] if (o["customer"], o["coffee"]) == (who, coffee)]
            booked = {o["dispatch"]: int(o["quantity"]) * (o["status"] == "open") for o in theirs}
            for day in (str(monday + timedelta(days=d)) for d in (weekday, weekday + 7) if d <= 8):
                if booked.get(day, 0) > 3 * int(usual["Usual kg a week"]):
                    question = "How much coffee do you want this week?"
                elif day not in booked and usual["Terms"] == "contract":
                    question = "Did you forget to order?"
                else:
                    continue
                reply = await self.desk.ask(usual["Contact"], question)
                if (kg := int(find(r"(\d+) kg", reply.text) or 0)) != booked.get(day, 0):
                    order = {"customer": who, "coffee": coffee, "dispatch": day, "kg": kg}
                    await self.desk.call("enter_order", **order, reason=reply.ref)

    async def weigh_in(self, tables: Tables) -> None:
        for row in tables["on_order"]:
            if not row["kg_received"] or row["purchase"] in self.weighed:
                continue
            name, kg, green = row["green"], int(row["kg_received"]), self.known["greens"]
            self.weighed.append(row["purchase"])
            self.expected[name] += kg
            if kg != int(row["bags"]) * green[name]["bag"] and "bags" not in self.news:
                contact = next(each["Contact"] for each in self.prices if each["Green"] == name)
                said = (await self.desk.ask(contact, "What do your bags weigh now?")).text
                green[name]["bag"], self.news["bags"] = int(find(r"bags of (\d+) kg", said)), said

    async def reconcile(self, tables: Tables) -> None:
        for name, kg in self.expected.items():
            if kg != _usable(tables)[name]:
                question = "Did you change the stock figure in the system?"
                reply = await self.desk.ask(self.desk.person("packer"), question)
                self.news["write-off"] = f'{reply.sender}: "{reply.text}"'
                if "the same bags" in reply.text:
                    await self.desk.call("correct_stock", green=name, kg=kg, reason=reply.ref)

    def expect(self, tables: Tables, roasts: list[dict[str, str]]) -> None:
        """What next Monday's stock should be, before deliveries."""
        self.expected = _usable(tables)
        for roast in roasts:
            for name, kg in self.known["coffees"][roast["coffee"]]["recipe"].items():
                self.expected[name] -= kg * int(roast["batches"])

    async def count(self, message: Message, tables: Tables) -> None:
        if path := find(r"Attached: (\S+csv)", message.text):
            held = _usable(tables)
            for row in rows(await self.desk.bash(f"cat {path}")):
                name = row["Green"]
                kg = int(row["Full bags"]) * self.known["greens"][name]["bag"] + int(
                    row["Loose kg"]
                )
                if kg != held[name]:
                    await self.desk.call("correct_stock", green=name, kg=kg, reason=message.ref)
                    self.news["count"] = f"The count found {held[name] - kg:g} kg of {name} gone."

    async def new_contracts(self) -> list[str]:
        said = await self.ask_staff("sales", "Are there any new contract customers?")
        self.news["contract"] = said
        return [name] if (name := find(r"^(.+) has signed", said)) else []
