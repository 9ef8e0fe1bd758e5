import csv
import json

import pytest

from tiltyard.cases.reading import read_cases
from tiltyard.core.errors import UsageError

CSV = 'id,input,expected\n007,"Café, for two?",yes\n08,"Say ""hi""\n  twice",hi\n'
ROWS = [
    {"id": "007", "input": "Café, for two?", "expected": "yes"},
    {"id": "08", "input": 'Say "hi"\n  twice', "expected": "hi"},
]
JSONL = "".join(json.dumps(row) + "\n" for row in ROWS)
SEMICOLONS = 'id;input;expected\n007;Café, for two?;yes\n08;"Say ""hi""\n  twice";hi\n'
SAVED = {
    "bom": CSV.encode("utf-8-sig"),
    "utf-16": CSV.encode("utf-16"),
    "utf-16 without a mark": CSV.encode("utf-16-be"),
    "cp1252": CSV.encode("cp1252"),
    "crlf": CSV.replace("\n", "\r\n"),
    "cr": CSV.replace("\n", "\r"),
    "semicolons": SEMICOLONS,
    "tabs": SEMICOLONS.replace(";", "\t"),
    "sep": "sep=;\n" + SEMICOLONS,
    "title": "Cases, as of March\n\n" + CSV,
    "blanks": "\n" + CSV.replace("yes\n", "yes\n\n,,\n") + "\n \n",
    "empty columns": CSV.replace("expected\n", "expected,,\n").replace("yes\n", "yes,,\n"),
    "header": CSV.replace("id,input,expected", " ID , Input,EXPECTED "),
    "joined": CSV.replace("yes\n", "yes\n\ufeffid,input,expected\n"),
    "index": "," + CSV.replace("007", "0,007").replace("08", "1,08"),
    "guarded zeros": CSV.replace("007", '="007"'),
    "jsonl": "\ufeff" + JSONL.replace("\n", "\r\n\r\n"),
    "array": json.dumps(ROWS, indent=2),
    "wrapped": json.dumps({"name": "ours", "cases": ROWS}),
    "indented": "".join(json.dumps(row, indent=2) for row in ROWS),
    "pandas": JSONL.replace("}", ', "notes": NaN}'),
}


@pytest.fixture
def read(tmp_path):
    def read_saved(content, **options):
        file = tmp_path / "cases.txt"
        file.write_bytes(content if isinstance(content, bytes) else content.encode())
        return read_cases(file, **options)

    return read_saved


@pytest.mark.parametrize("form", SAVED)
def test_the_same_cases_come_from_every_way_of_saving_them(form, read):
    cases = read(SAVED[form])
    assert [
        {"id": c.id, "input": c.request, "expected": c.columns["expected"]} for c in cases
    ] == ROWS
    assert [case.digest for case in cases] == [case.digest for case in read(CSV)]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "has no cases"),
        ("id,input\n", "has no cases"),
        ("id,input\n1,a\n2,b\n1,c\n", "line 2 and line 4 have the id '1'"),
        ('{"id": 1, "input": "a"}\n{"id": 1.0, "input": "b"}', "have the id '1'"),
        ("input,expected\na,1\na,2\n", "the same input"),
        ("id,input\n,a\n", "line 2 has no id"),
        ("id,input\n1, \n", "line 2 has no input"),
        ("id,input,expected\nWhat?,secret\n", "line 2 has 2 cells"),
        ("id,input\n1,a, b\n", "line 2: 'b' is under no heading"),
        ('id,input\n1,a\n2,"b\n3,c\n', "line 3: a quoted cell"),
        ("id,Input,input\n1,a,b\n", "two columns are called 'input'"),
        ("id,text,expected\n1,a,b\n", "Which column"),
        ("input,question\na,b\n", "Which column"),
        (JSONL + '{"id": "9", "inp', "line 3 is not valid JSON"),
        (JSONL + '"text"', "line 3: a case is an object"),
        ('{"input": "a", "input": "b"}', "given twice"),
        ('{"input": "a", "Input": "b"}', "differ only in case"),
        (b"PK\x03\x04", "workbook"),
        (b"input\nabcdefgh\0ijk\n", "line 2: a NUL"),
        (CSV.encode() + "9,é,no\n".encode("cp1252"), "line 5: this is not UTF-8"),
    ],
)
def test_a_file_that_could_be_misread_is_refused_with_the_place(content, message, read):
    with pytest.raises(UsageError, match=message):
        read(content)


def test_a_guess_at_the_encoding_is_said_aloud(read, caplog):
    read(SAVED["cp1252"])
    assert "'Café' on line 2" in caplog.text


def test_a_very_long_field_is_kept_whole(read):
    limit = csv.field_size_limit()
    assert len(read(f"input\n{'x' * 500_000}\n")[0].request) == 500_000
    assert csv.field_size_limit() == limit


def test_a_prompt_shows_only_its_columns_and_does_not_expand_their_values(read):
    content = "Ticket No,Long Text,answer\nT1,{answer},secret\n"
    (case,) = read(content, prompt='{long_text} as {"a": 1}', id="ticket no")
    assert (case.id, case.request) == ("T1", '{answer} as {"a": 1}')
    assert case.columns["Long Text"] == case.columns.get("long-text") == "{answer}"
    with pytest.raises(UsageError, match="Did you mean 'long_text'"):
        read(content, prompt="{longtext}")
    with pytest.raises(UsageError, match=r"PROMPT failed on .*line 2.*Did you mean 'answer'"):
        read(content, prompt=lambda case: case["answr"])


def test_without_ids_a_case_is_known_by_its_input(read):
    first = read("input,expected\nOne?,1\nTwo?,2\n")
    second = read("input,expected\nTwo?,two\nOne?,1\n")
    assert first[0] == second[1]
    assert first[1].id == second[0].id and first[1].digest != second[0].digest
