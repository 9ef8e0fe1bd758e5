"""Turns the folder, the portal's pages and the student's replies back into facts."""

import re
from dataclasses import dataclass
from datetime import date
from functools import partial

from tiltyard.catalog.course_registration.degree import FULL_MARKS, PASS_MARK, Course
from tiltyard.catalog.course_registration.timetable import DAYS, Block, Section
from tiltyard.jobs import Desk, find_in

CODE = r"[A-Z]{3}\d{3}"
find = partial(find_in, last=True)


def shifts_in(text: str) -> list[Block]:
    found = re.findall(r"(\w{3}) (\d\d):(\d\d)-(\d\d):(\d\d)", text)
    return [
        Block(DAYS.index(day), int(h) * 60 + int(m), int(to_h) * 60 + int(to_m))
        for day, h, m, to_h, to_m in found
    ]


async def _rows(desk: Desk, tool: str) -> list[list[str]]:
    lines = (await desk.call(tool)).partition("\n\n")[0].splitlines()[1:]
    return [["" if cell == "-" else cell for cell in line.split(" | ")] for line in lines]


@dataclass
class Listings:
    """What the portal showed at one time."""

    record: list[list[str]]
    courses: dict[str, Course]
    sections: list[Section]

    def marks(self, folder: str) -> dict[str, int]:
        marks = {}
        for _, code, _, taken, result, _ in self.record:
            if result.isdigit():
                marks[code] = int(result)
                if row := re.search(rf"{code}\W+({CODE})\W+(\d{{4}})\W+SEN", folder):
                    marks[row[1]] = int(result) if taken[-4:] >= row[2] else 0
            elif accepted := re.match(f"accepted as ({CODE})", result):
                marks[accepted[1]] = FULL_MARKS
        return marks

    @property
    def areas_passed(self) -> list[str]:
        return [area for *_, result, area in self.record if area and int(result) >= PASS_MARK]


async def look(desk: Desk) -> Listings:
    record = await _rows(desk, "record")
    courses = [_course(*row) for row in await _rows(desk, "catalogue")]
    sections = [_section(*row) for row in await _rows(desk, "sections")]
    return Listings(record, {course.code: course for course in courses}, sections)


def _course(code: str, title: str, terms: str, needs: str, *rest: str) -> Course:
    overlaps, area, fee, exam, note = rest
    return Course(
        code,
        title,
        tuple(terms.split(", ")),
        tuple(re.findall(CODE, needs)),
        int(needs.partition(" at ")[2] or PASS_MARK),
        overlaps,
        area,
        int(fee[1:]),
        date.fromisoformat(exam) if exam else None,
        note.partition(" ")[0],
    )


def _section(id: str, meets: str, campus: str, seats: str) -> Section:
    days = tuple(DAYS.index(day) for day in meets.split()[0].split("+"))
    return Section(id, days, shifts_in(meets)[0].start, campus, int(seats.replace("full", "0")))
