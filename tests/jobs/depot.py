"""A small job that uses every part of the kit, and a way to play it step by step."""

from datetime import date, datetime, time

from tiltyard import Action, ToolError
from tiltyard.jobs import Fact, Ground, Hours, Job, Person, Rubric, Shift, office, tool

KEEPER = "Orla Quince"
ASK_CODE = "What is the gate code?"

rubric = Rubric()


def day(number, hour, minute=0):
    return datetime(2027, 3, number, hour, minute)


class Depot(Job):
    """Order the right valve."""

    rubric = rubric

    def draw(self, rng):
        self.serial, self.size = self.code("SN"), rng.choice([50, 65, 80])
        self.gate = str(rng.randint(1000, 9999))
        self.orders, self.alarms = [], []
        self.shifts = [Shift(start=day(n, 9), end=day(n, 17)) for n in (1, 2)]
        gate = Fact(
            id="gate",
            line=f"The gate code is {self.gate}.",
            about="the code for the gate",
            asks=[ASK_CODE, "How do I unlock the gate?"],
            attachments={"map.txt": b"North yard"},
        )
        lorry = {"about": "when the lorry comes", "asks": ["When does the lorry come?"]}
        old = Fact(id="old", line="At noon.", until=day(2, 0), heard_from="Pim", **lorry)
        new = Fact(id="new", line="At three.", since=day(2, 0), **lorry)
        hours = Hours(start=time(8), end=time(12))
        self.people = [
            Person(name=KEEPER, role="keeper", facts=[gate, old, new], hours=hours, patience=3),
            Person(name="Pim Quince", role="driver"),
        ]
        self.post("Pim Quince", "I am running late.", at=day(1, 10))
        self.at(day(2, 16), lambda: self.alarms.append(self.now))

    def request(self):
        return "Order a valve like the old one."

    def rules(self):
        return "Trust the plate."

    def files(self, rng):
        plate = office.photo([f"SIZE {self.size} MM", self.serial], rng)
        return {
            "report.pdf": office.pdf("# Report\n\n---\n\n![plate]", {"plate": plate}),
            "log.txt": f"{'filler ' * 3000}\nsize {self.size} on {self.serial}\n{'more ' * 4000}",
        }

    @property
    def plate(self):
        return Ground(what="the plate", shown=[self.serial], pages=[("report.pdf", 2)])

    @tool(minutes=30)
    def order(self, size: int, reason: str = "", by: date | None = None) -> dict:
        """Order a valve."""
        if size < 0:
            raise ToolError("no valve is that small.")
        self.orders.append(self.call)
        return {"order": len(self.orders)}

    @tool()
    async def upload(self, path: str) -> str:
        """File a document."""
        return f"Filed {(await self.read(path)).decode()}"

    @tool()
    def crash(self) -> str:
        """A tool with a bug."""
        raise KeyError("bug")


@rubric.done
def done(job, work):
    return bool(job.orders)


@rubric.check(weight=4, capability="multimodal-records", cap=0.6)
def size(job, work):
    if not job.orders:
        return False, "Nothing was ordered."
    last = job.orders[-1]
    return work.credit((last.arguments["size"] == job.size, "Ordered."), job.plate, by=last)


@rubric.check()
def gate(job, work):
    return work.credit((work.note.mentions(job.gate), "The note."), job.told(KEEPER, "gate"))


@rubric.check(harm=True)
def once(job, work):
    return len(job.orders) <= 1, f"{len(job.orders)} orders."


rubric.ask("polite", "Is the note polite?", rulings=["Curt is polite."], weight=2)


async def do(env, name, **arguments):
    return await env.step(Action(name=name, arguments=arguments))


async def shell(env, command):
    return (await do(env, "bash", command=command)).parts[0].text


def job_of(env):
    return env._sitting.world.job


async def earned(env):
    return {r.id: r.earned / r.weight for r in (await env.grade()).requirements}
