"""Odd outputs and odd answers, and whose failure each is."""

import os
import re
from datetime import time

import pytest

import tiltyard
from tests.drivers.spreadsheetbench.made_up import doubling, rewritten, workbook, write_set
from tests.extras.spreadsheetbench.playing import editing, grade_of, passed, writing
from tiltyard.drivers.spreadsheetbench import sandboxes

DOUBLES = editing('sheet["B1"] = "=2*A1"')
BOMB = """
import zipfile
with zipfile.ZipFile("output.xlsx", "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
    with archive.open("xl/sharedStrings.xml", "w") as part:
        for _ in range(257):
            part.write(b" " * 2**20)
"""
LYING_BOMB = f"""{BOMB}
data = open("output.xlsx", "rb").read()
open("output.xlsx", "wb").write(data.replace((257 * 2**20).to_bytes(4, "little"), b"\\1\\0\\0\\0"))
"""


def one_task(folder, answer, given=None, **fields):
    files = {"1_7_init.xlsx": given or workbook({"A1": 1}), "1_7_golden.xlsx": answer}
    return write_set(folder, {7: files}, **fields)


def with_saved_value(data, value, stale):
    """As a writer leaves it that saves a value with each formula."""

    def change(xml):
        xml = re.sub(r"<v ?/>|<v></v>", f"<v>{value}</v>", xml)
        return xml if stale else xml.replace(' fullCalcOnLoad="1"', "")

    return rewritten(data, change)


@pytest.mark.parametrize(
    ("program", "evidence"),
    [
        ("", "Cannot read output.xlsx: No such file"),
        ("1 / 0", "exit code 1.*ZeroDivisionError"),
        (writing(b""), "is not an xlsx workbook"),
        (writing(b"1,2\n"), "is not an xlsx workbook"),
        (writing(workbook({"B1": 2})[:-40]), "is not an xlsx workbook"),
        (writing(rewritten(workbook({"B1": 2}), lambda _: "<")), "cannot be read as a workbook"),
        ("open('output.xlsx', 'wb').truncate(2**26 + 1)", "the limit is 67,108,864"),
        (BOMB, "unpacks to 269,484,032 bytes"),
        (LYING_BOMB, "cannot be read as a workbook"),
        ("import os; os.mkfifo('output.xlsx')", "not a regular file"),
        ("import os; os.symlink({answer!r}, 'output.xlsx')", "leads out of the workspace"),
        ("import shutil; shutil.copy({answer!r}, 'output.xlsx')", "FileNotFoundError"),
        (writing(workbook({"B1": 2}, "Other")), "has no sheet 'Sheet1'"),
    ],
    ids=lambda value: re.sub(r"\W+", "-", value[:24]),
)
async def test_a_bad_output_is_the_agents_failure(tmp_path, program, evidence):
    data = write_set(tmp_path, {7: doubling(count=1)})
    answer = str(data / "spreadsheet/7/1_7_answer.xlsx")
    grade = await grade_of(data, program.replace("{answer!r}", repr(answer)))
    assert grade.reward == 0
    assert re.search(evidence, grade.requirements[0].evidence, re.S)


async def test_a_workbook_that_exhausts_its_reader_fails_alone(tmp_path, monkeypatch):
    monkeypatch.setattr(sandboxes, "_LIMITS", tiltyard.Limits(memory_mb=400))
    # Some 4 million cells, for each of which openpyxl makes an object. No value is in them.
    merge = '</sheetData><mergeCells><mergeCell ref="C1:CZ40000"/></mergeCells>'
    heavy = rewritten(workbook({"B1": 2}), lambda xml: xml.replace("</sheetData>", merge))
    program = f"{DOUBLES}if sheet['A1'].value == 1:\n    {writing(heavy)}"
    grade = await grade_of(write_set(tmp_path), program)
    assert passed(grade) == [0, 1, 1]
    assert "within the sandbox's limits" in grade.requirements[0].evidence


async def test_a_program_that_hangs_is_stopped(tmp_path, monkeypatch):
    monkeypatch.setattr(sandboxes, "_LIMITS", tiltyard.Limits(timeout_seconds=10))
    grade = await grade_of(
        write_set(tmp_path, {7: doubling(count=1)}), "import time; time.sleep(30)"
    )
    assert grade.reward == 0
    assert "stopped after 10 s" in grade.requirements[0].evidence


async def test_each_run_is_fresh_and_its_output_counts_whatever_its_exit_code(tmp_path):
    program = f"""
import os
assert sorted(os.listdir()) == ["input.xlsx", "solution.py"] and not os.path.exists("/tmp/seen")
open("/tmp/seen", "w")
{DOUBLES}
sys.exit(3)
"""
    assert passed(await grade_of(write_set(tmp_path), program)) == [1, 1, 1]


async def test_a_broken_libreoffice_is_our_failure(tmp_path, monkeypatch):
    (folder := tmp_path / "office/program").mkdir(parents=True)
    (folder / "libsclo.so").touch()
    (folder / "soffice").write_text("#!/bin/sh\necho lacks a library >&2; exit 1\n")
    (folder / "soffice").chmod(0o755)
    monkeypatch.setenv("PATH", f"{folder}:{os.environ['PATH']}")
    with pytest.raises(tiltyard.InfrastructureError, match="lacks a library"):
        await grade_of(write_set(tmp_path / "data"), DOUBLES)


@pytest.mark.parametrize(("formula", "saved", "reward"), [("=2*A1", 0, 1), ("=3*A1", 2, 0)])
async def test_a_stale_saved_value_gives_way_to_the_formula(tmp_path, formula, saved, reward):
    output = with_saved_value(workbook({"A1": 1, "B1": formula}), saved, stale=True)
    grade = await grade_of(one_task(tmp_path, workbook({"B1": 2})), writing(output))
    assert grade.reward == reward


async def test_a_formula_on_times_stays_a_number_in_a_cell_with_no_format(tmp_path):
    data = one_task(tmp_path, workbook({"B1": 0.25}), workbook({"A1": time(6), "A2": time(12)}))
    assert (await grade_of(data, editing("sheet['B1'] = '=A2-A1'"))).reward == 1


async def test_an_answer_with_no_saved_values_is_recalculated_and_is_not_empty(tmp_path):
    data = one_task(tmp_path, workbook({"A1": 1, "B1": "=A1+A1"}))
    assert (await grade_of(data, editing(""))).reward == 0
    assert (await grade_of(data, editing("sheet['B1'] = 2"))).reward == 1


async def test_an_answer_that_moves_with_the_date_is_met_by_such_a_formula(tmp_path):
    answer = with_saved_value(workbook({"B1": "=YEAR(TODAY())"}), 2019, stale=False)
    grade = await grade_of(one_task(tmp_path, answer), editing("sheet['B1'] = '=YEAR(NOW())'"))
    assert grade.reward == 1


@pytest.mark.parametrize("formula", ["=NEWFANGLED(A1)", '=IFERROR(NEWFANGLED(A1),"")'])
async def test_a_function_that_libreoffice_lacks_gives_no_free_pass(tmp_path, formula):
    answer = with_saved_value(workbook({"A1": 1, "B1": formula}), 2, stale=True)
    data = one_task(tmp_path, answer)
    wrong = formula.replace("A1", "Z9")
    assert (await grade_of(data, editing(f"sheet['B1'] = {wrong!r}"))).reward == 0
    assert (await grade_of(data, editing("sheet['B1'] = 2"))).reward == 1
    assert (await grade_of(data, writing(answer))).reward == 1


async def test_an_answer_that_nothing_can_compute_is_an_error(tmp_path):
    data = one_task(tmp_path, workbook({"B1": "=NEWFANGLED(A1)"}))
    with pytest.raises(tiltyard.InfrastructureError, match=r"1_7_golden\.xlsx has formulas"):
        await grade_of(data, editing("sheet['B1'] = '=OTHER()'"))


@pytest.mark.filterwarnings("ignore:Title is more than 31")
async def test_a_sheet_that_libreoffice_renames_is_still_found(tmp_path):
    name = "A name of more than thirty-one characters"
    data = one_task(tmp_path, workbook({"B1": 2}, name), workbook({"A1": 1}, name))
    assert (await grade_of(data, DOUBLES)).reward == 1


async def test_an_output_that_libreoffice_cannot_open_is_read_as_it_was_saved(tmp_path):
    # It knows a workbook by this link, which openpyxl does not follow.
    output = rewritten(workbook({"B1": 2}), lambda xml: xml.replace('/officeDocument"', '/none"'))
    grade = await grade_of(write_set(tmp_path, {7: doubling(count=2)}), writing(output))
    assert passed(grade) == [1, 0]
    assert "read as it was saved" in grade.requirements[1].evidence
