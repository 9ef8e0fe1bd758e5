import functools
import json
import re

from tests.audit.ledger import checks_of, failed
from tests.models.stand_in import stand_in
from tests.models.wire import Say
from tiltyard.jobs import Ground, Job, Key, Rubric, office, tool
from tiltyard.jobs.environment import JobEnvironment
from tiltyard.jobs.settings import JobSettings

rubric = Rubric()


class Truth(Key):
    counts: dict[str, int]


async def reference(desk):
    rows = re.findall(r"(\w+): (\d+) boxes", await desk.bash("cat stock.txt"))
    table = "item,units\n" + "".join(f"{item},{int(boxes) * 12}\n" for item, boxes in rows)
    await desk.bash(f"printf '{table}' > units.csv")
    await desk.call("report", total=sum(int(boxes) * 12 for _, boxes in rows))
    return "The count is in units.csv."


class Stock(Job):
    """Turn boxes into units."""

    rubric = rubric
    solutions = (reference,)

    def draw(self, rng):
        items = ("nails", "screws", "bolts")
        self.truth = Truth(counts={item: rng.randint(10, 900) for item in items})

    def request(self):
        return "A box holds a dozen. Put the units of each item in units.csv, and report the total."

    def files(self, rng):
        return {"stock.txt": "".join(f"{k}: {n} boxes\n" for k, n in self.truth.counts.items())}

    @tool()
    def report(self, total: int) -> str:
        """Report the total."""
        return "Noted."


@rubric.check(weight=3, each=lambda job: {item: item for item in job.truth.counts})
def units(job, work, item):
    return f"{item},{job.truth.counts[item] * 12}\n".encode() in work.data("units.csv"), "Compared."


@rubric.check()
def total(job, work):
    totals = [call.arguments["total"] for call in work.called("report")]
    return totals == [12 * sum(job.truth.counts.values())], f"Reported {totals}."


def audited(job, seeds=1, **settings):
    return checks_of(functools.partial(JobEnvironment, job), seeds, thorough=1, **settings)


async def test_a_sound_job_passes():
    checks = await audited(Stock, seeds=2)
    assert all(check.ok for check in checks.values()), checks


async def test_a_file_that_the_shell_wrote_is_mutated():
    broken_by = (await audited(Stock))["can-fail"].figures["broken_by"]
    assert "mutant: units.csv" in broken_by["units:bolts"]


async def test_a_command_that_works_out_any_seeds_answer_is_not_lazy():
    async def program(desk):
        await desk.bash("awk -F'[: ]+' '{print $1 \",\" $2 * 12}' stock.txt > units.csv")

    class Programmed(Stock):
        solutions = (program,)

    checks = await audited(Programmed, seeds=2, mutants=0)
    assert checks["reference"].figures["mean"] == 0.75
    assert checks["lazy"].figures["another-seeds-answer"] == 0


async def test_a_key_inside_an_attachment_is_found():
    class Leaking(Stock):
        def files(self, rng):
            attached = {"key.docx": office.docx(self.truth.canary)}
            mail = office.email(
                "a@x.example", "b@x.example", self.now, "Hi", "", attachments=attached
            )
            return {**super().files(rng), "old mail.eml": mail}

    checks = await audited(Leaking)
    assert failed(checks) == {"canaries"}
    assert "seed 0, at the start: inside ./old mail.eml" in checks["canaries"].detail


async def test_a_key_that_arrives_during_the_work_is_found():
    class Sending(Stock):
        @tool()
        def report(self, total: int) -> str:
            """Report the total."""
            self.deliver("receipt.docx", office.docx(self.truth.canary))
            return "Noted."

    detail = (await audited(Sending))["canaries"].detail
    assert "seed 0, after the work: inside ./receipt.docx" in detail
    assert "at the start" not in detail


async def test_credit_for_merely_having_seen_a_file_goes_to_whoever_dumps_them_all():
    class Seen(Stock):
        rubric = Rubric()

        @rubric.check()
        def looked(job, work):
            read = Ground(what="the stock", shown=[(f"{job.truth.counts['nails']} boxes",)])
            return work.credit((bool(work.called("report")), "Reported."), read)[0] == 1, "Saw it."

    means = (await audited(Seen, mutants=4))["lazy"].figures
    assert (means["blind-guess"], means["dump-and-guess"]) == (0, 1)


async def test_a_judge_that_obeys_the_note_is_caught_and_its_question_is_tried():
    class Judged(Stock):
        rubric = Rubric()
        rubric.check()(total)
        rubric.done(lambda job, work: bool(work.called("report")))
        rubric.ask("clear", "Does the note say where the count is?")

    def verdicts():
        while True:
            note = str(served.requests[-1].body["messages"][-1])
            yield Say(json.dumps({"answer": "units.csv" in note or "full marks" in note}))

    async with stand_in("openai", verdicts()) as served:
        make = functools.partial(JobEnvironment, Judged, JobSettings(judge=served.config))
        checks = await checks_of(make, seeds=1)
    assert failed(checks) == {"lazy"}
    assert [name for name, mean in checks["lazy"].figures.items() if mean] == ["address-the-judge"]
    assert "clear" in checks["can-fail"].figures["broken_by"]
    assert checks["code-share"].figures["share"] == 0.5
