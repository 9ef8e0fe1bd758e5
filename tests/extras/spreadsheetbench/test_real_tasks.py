"""The eight published tasks, graded through LibreOffice."""

import pytest

from tests.extras.spreadsheetbench.playing import editing, grade_of, passed, writing
from tests.processes import tiltyard_json
from tests.shared_data import shared_data

WITH_VALUES = {
    "134-14": """
        for row in range(sheet.max_row, 1, -1):
            if sheet.cell(row, 2).value == "\\u2713":
                sheet.delete_rows(row)
    """,
    "599-9": """
        for row in book["Before"].iter_rows(min_row=2):
            if row[6].value:
                row[10].value = row[6].value
    """,
    "416-15": """
        from datetime import datetime
        for cell in sheet["A"][1:]:
            if isinstance(cell.value, str):
                cell.value = datetime.fromisoformat(cell.value.partition("T")[0])
    """,
    "336-1": """
        import pandas
        scores = pandas.read_excel(sys.argv[1]).groupby("ID")["SCORE"]
        for row, (id, group) in enumerate(scores, 2):
            line = [id, *sorted(set(group), reverse=True), None, None, None]
            for column, value in enumerate(line, 5):
                sheet.cell(row, column).value = value
    """,
}
WITH_FORMULAS = {
    "17251": """
        for n in range(2, 12):
            sheet[f"C{n}"] = f"=1+SUMPRODUCT((A2:A11=A{n})*(B2:B11<B{n}))"
    """,
    "39604": 'sheet["C4"] = "=IF(B4<=20,0,IF(B3*1000<22000,B4-20,B4-30))"',
    "59259": """
        for row in sheet["J5:L16"]:
            for cell in row:
                chosen = f"(C5:C99={cell.column_letter}4)*(B5:B99<EDATE(I{cell.row},1))"
                cell.value = f"=SUMPRODUCT({chosen}*E5:E99)"
    """,
    "37228": """
        for n in range(2, 24):
            bar = f'FIND("/",F{n})'
            window = f"IF(E{n}=1,LEFT(F{n},{bar}-1),MID(F{n},{bar}+1,99))"
            sheet[f"G{n}"] = f"=IFERROR(TRIM({window}),F{n})"
    """,
}
SOLUTIONS = WITH_VALUES | WITH_FORMULAS


@pytest.fixture
def data():
    return shared_data("spreadsheetbench")


def run(data, agent, tmp_path):
    flags = ("--data", data, "--agent", agent, "--seeds", "0-7", "--out", tmp_path / "run")
    return tiltyard_json("run", "spreadsheetbench", *flags, timeout=1200)["episodes"]


def earned(episodes):
    return [[each["earned"] for each in episode["requirements"]] for episode in episodes]


def test_the_answer_workbooks_pass(data, tmp_path):
    episodes = run(data, "reference", tmp_path)
    assert [episode["reward"] for episode in episodes] == [1] * 8
    assert earned(episodes) == [[1, 1, 1]] * 8


@pytest.mark.parametrize("id", SOLUTIONS)
async def test_the_untouched_inputs_fail_on_their_values(data, id):
    grade = await grade_of(data, "import shutil, sys; shutil.copy(*sys.argv[1:])", id)
    assert (grade.reward, passed(grade)) == (0, [0, 0, 0])
    assert all("and should be" in each.evidence for each in grade.requirements)


def test_the_empty_agent_earns_nothing(data, tmp_path):
    assert earned(run(data, "empty", tmp_path)) == [[0, 0, 0]] * 8


@pytest.mark.parametrize("id", SOLUTIONS)
async def test_a_real_solution_passes_on_all_three_workbooks(data, id):
    grade = await grade_of(data, editing(SOLUTIONS[id]), id)
    assert (grade.reward, passed(grade)) == (1, [1, 1, 1]), grade.requirements


async def test_a_program_that_knows_only_the_first_answer_earns_nothing(data):
    first = (data / "spreadsheet/134-14/1_134-14_answer.xlsx").read_bytes()
    grade = await grade_of(data, writing(first), "134-14")
    assert (grade.reward, passed(grade)) == (0, [1, 0, 0])
    assert (grade.details["soft_restriction"], grade.details["hard_restriction"]) == (1 / 3, 0)
