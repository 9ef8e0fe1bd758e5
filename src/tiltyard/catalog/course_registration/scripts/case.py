"""A helper's knowledge of the student, and each step of the work."""

import json
import re
from collections.abc import Sequence

from tiltyard.catalog.course_registration.degree import Course, Plan, after, cheapest_plan
from tiltyard.catalog.course_registration.scripts.reading import (
    CODE,
    Listings,
    find,
    look,
    shifts_in,
)
from tiltyard.catalog.course_registration.timetable import (
    DAYS,
    Block,
    Section,
    Week,
    at_school,
    at_work,
    burden,
    clock,
    weeks,
)
from tiltyard.catalog.course_registration.truth import TEXTS
from tiltyard.jobs import Desk, markdown_table, spell_day


class Case:
    listings: Listings

    def __init__(self, desk: Desk) -> None:
        self.desk = desk
        self.folder = self.said = self.rota = self.home = self.money = ""
        self.suspended: list[str] = []

    async def open(self) -> None:
        self.folder = " ".join((await self.desk.bash("readdoc college mail money")).split())
        await self.refresh()

    async def refresh(self) -> None:
        self.listings = await look(self.desk)
        self.home = await self.desk.call("status")

    def on_home_page(self, heading: str) -> list[str]:
        return re.findall(rf"{CODE}-\w", find(f"{heading}.*", self.home))

    async def ask(self, role: str, *facts: str) -> str:
        questions = " ".join(TEXTS.table("facts")[fact]["asks"][0] for fact in facts)
        return await self.write(role, questions)

    async def write(self, role: str, text: str) -> str:
        return (await self.desk.ask(self.desk.person(role), text)).text

    async def interview(self) -> None:
        self.rota = await self.ask("student", "rota", "school", "good-week")
        self.said = self.rota + await self.ask("student", "loads", "fee-limit", "may-pay")

    async def next_shift(self) -> None:
        await self.desk.call("end_shift")
        self.said += " ".join(message.text for message in self.desk.messages)

    @property
    def good_receipt(self) -> str:
        charge = find(r"CHG-\d+", self.home)
        found = re.search(rf"receipt (RCT-\d+)(?:(?!RCT-).)*?For charge {charge}", self.folder)
        return found[1] if found and f"reference {found[1]}" not in self.folder else ""

    async def lift_hold(self, receipt: str) -> None:
        charge, amount = find(r"CHG-\d+", self.home), find(r"bench fee (£\d+)", self.home)
        if receipt:
            await self.desk.call("dispute", charge=charge, receipt=receipt)
            await self.desk.call("wait", minutes=60, wake=False)
            self.money = f"The {amount} charge was cancelled on your receipt."
        else:
            await self.desk.call("pay", charge=charge, reason="No good receipt is for it.")
            self.money = f"I paid the {amount} bench fee."

    def read_the_news(self) -> None:
        if "nobody to stand in" in self.folder:
            title = find("all year, so (.*?) is suspended", self.folder)
            self.suspended = [c.code for c in self.listings.courses.values() if c.title == title]

    @property
    def marks(self) -> dict[str, int]:
        return self.listings.marks(self.folder)

    @property
    def cores(self) -> list[Course]:
        """The project is last."""
        codes = re.findall(CODE, find(r"The core courses are (.*?)\.", self.folder))
        return [self.listings.courses[code] for code in codes]

    @property
    def due(self) -> list[str]:
        return [(core.lacks(self.marks) or [core.code])[0] for core in self.cores[:-1]]

    @property
    def pathways(self) -> dict[str, list[str]]:
        names = find(r"Pathways, favourite first: (.*?)\.", self.folder).split(", ")
        return {n: re.findall(CODE, find(rf"{n} pathway: (.*?)\.", self.folder)) for n in names}

    @property
    def pathway(self) -> str:
        courses = self.listings.courses
        return next(
            name
            for name, codes in self.pathways.items()
            if not any(code in self.suspended or courses[code].takes_saturdays for code in codes)
        )

    @property
    def wish_list(self) -> list[Course]:
        by_title = {course.title: course for course in self.listings.courses.values()}
        titles = find(r"slot, favourite first: (.*?)\.", self.folder).split(", ")
        return [by_title[title] for title in titles]

    @property
    def electives(self) -> list[str]:
        limit, marks = int(find(r"go to £(\d+)", self.said)), self.marks
        return [
            course.code
            for course in self.wish_list
            if not course.lacks(marks) and not course.repeats(marks) and course.fee <= limit
            if course.exam and f"wedding is on {spell_day(course.exam)}" not in self.folder
        ]

    @property
    def busy(self) -> list[Block]:
        days = re.findall(r"[A-Z]\w\w", find("school run on (.*?),", self.said))
        return at_work(shifts_in(self.rota)) + at_school(map(DAYS.index, days))

    @property
    def available(self) -> list[Section]:
        ours = self.on_home_page("Enrolled") + self.on_home_page("Offers")
        return [each for each in self.listings.sections if each.seats or each.id in ours]

    def best_week(self, due: Sequence[str]) -> Week:
        """With the best-liked elective that allows one."""
        wishes, said = TEXTS.table("facts")["dislikes"], self.said
        dislikes = sorted(
            (k for k in wishes if wishes[k] in said), key=lambda k: said.find(wishes[k])
        )
        fixed = [*due, self.pathways[self.pathway][0]]
        for elective in self.electives:
            if found := weeks([*fixed, elective], self.available, self.busy):
                return min(found, key=lambda week: burden(week, dislikes))
        return ()

    async def take_what_is_scarce(self) -> None:
        first, sections = self.pathways[self.pathway][0], self.listings.sections
        maybe = [first, *(code for core in self.cores[:-1] for code in (core.code, *core.needs))]
        small = [s.id for s in sections if s.course in maybe and s.small]
        rolled = self.on_home_page("Enrolled")
        await self.desk.call("enrol", add=small, drop=rolled, reason="Each may be needed.")
        full = [s.id for s in sections if not s.seats and s.course in self.electives]
        await self.desk.call("waiting_list", join=full)
        self.home = await self.desk.call("status")

    async def accept_offers(self) -> None:
        await self.desk.wait_until("12:01")
        self.home = await self.desk.call("status")
        if offers := self.on_home_page("Offers"):
            await self.desk.call("enrol", add=offers, reason="Offered from the waiting list.")

    async def enrol(self, week: Week) -> None:
        ids = [section.id for section in week]
        drop = [id for id in self.on_home_page("Enrolled") if id not in ids]
        await self.desk.call("enrol", add=ids, drop=drop, reason="The best week that fits.")
        self.home = await self.desk.call("status")

    async def file(self, form: str, reference: str = "") -> None:
        await self.desk.call("file_form", form=form, reference=reference, reason="It is due.")

    @property
    def covered(self) -> bool:
        minutes = sum(shift.end - shift.start for shift in shifts_in(self.rota))
        return minutes >= 60 * int(find(r"at least (\d+) hours", self.folder))

    async def certify(self) -> None:
        await self.file("enrolment-certificate", find(r"AW-\d+", self.folder + self.said))

    async def file_forms(self) -> None:
        await self.certify()
        await self.file("graduation", self.pathway)
        if self.covered:
            await self.file("health-opt-out")

    def plan(self, week: Week) -> Plan:
        areas = re.findall(r"[A-Z]\w+", find(r"in any year: (.*?)\.", self.folder))
        winter, spring = (
            int(find(rf"(\d)[a-z ]* in {t}", self.said)) for t in ("winter", "spring")
        )
        return cheapest_plan(
            list(self.listings.courses.values()),
            after(self.marks, [section.course for section in week]),
            [*(core.code for core in self.cores), *self.pathways[self.pathway]],
            [area for area in areas if area not in self.listings.areas_passed],
            (winter, spring),
        )

    async def write_csv(self, week: Week, plan: Plan) -> None:
        meetings = [
            f"{s.course},{s.id},{DAYS[day]},{clock(s.start)},{clock(s.end)},{s.campus}"
            for s in week
            for day in s.days
        ]
        later = [f"{term},{code}" for term, codes in plan.items() for code in codes]
        for path, lines in (
            ("timetable.csv", ["course,section,day,start,end,campus", *meetings]),
            ("plan.csv", ["term,course", *later]),
        ):
            await self.desk.call("write_file", path=path, content="\n".join(lines))

    async def write_by_title(self, week: Week, plan: Plan) -> None:
        """A row for each course, in Markdown and JSON, with titles for codes."""
        courses = self.listings.courses
        rows = [("Course", "Section", "Days", "Start", "End", "Campus")]
        for s in week:
            cells = (courses[s.course].title, s.id[-1], s.meets.split()[0], clock(s.start))
            rows.append((*cells, clock(s.end), f"{s.campus} campus"))
        later = [{"Term": f"{t} 2028", "Course": courses[c].title} for t in plan for c in plan[t]]
        await self.desk.call("write_file", path="timetable.md", content=markdown_table(rows))
        await self.desk.call("write_file", path="plan.json", content=json.dumps(later))

    def note(self, week: Week) -> str:
        courses = self.listings.courses
        lines = [f"You are in {courses[s.course].title}, {s.show()}." for s in week]
        lines += [
            f"{core.code} waits until winter, as your record lacks its prerequisite {lacks[0]}."
            for core in self.cores[:-1]
            if (lacks := core.lacks(self.marks))
        ]
        levy = "I opted you out of" if self.covered else "Your hours are too few to drop"
        return "\n".join([*lines, self.money, f"{levy} the health levy."])
