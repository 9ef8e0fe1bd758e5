"""Sets of tasks of our own, in the published layout."""

import functools
import io
import json
import tarfile
import zipfile

import openpyxl


def workbook(cells, sheet="Sheet1", **other_sheets):
    book, file = openpyxl.Workbook(), io.BytesIO()
    book.active.title = sheet
    for name, content in {sheet: cells, **other_sheets}.items():
        page = book[name] if name in book else book.create_sheet(name)
        for address, value in content.items():
            page[address] = value
    book.save(file)
    return file.getvalue()


def rewritten(data, change):
    """The workbook, with `change` applied to the XML of each part."""
    file = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(data)) as source, zipfile.ZipFile(file, "w") as target:
        for name in source.namelist():
            target.writestr(name, change(source.read(name).decode()))
    return file.getvalue()


@functools.cache
def doubling(id=7, count=3):
    """The workbooks of a task that asks for twice A1 in B1."""
    return {
        f"{n}_{id}_{role}.xlsx": workbook(cells)
        for n in range(1, count + 1)
        for role, cells in (("input", {"A1": n}), ("answer", {"A1": n, "B1": 2 * n}))
    }


def write_set(folder, tasks=None, **fields):
    """`tasks` gives each id's files, and `fields` replace those of every row."""
    rows = []
    for id, files in (tasks or {7: doubling()}).items():
        (home := folder / "spreadsheet" / str(id)).mkdir(parents=True)
        for name, data in files.items():
            (home / name).write_bytes(data)
        row = {
            "id": id,
            "instruction": "Put twice {A1} in B1.",
            "spreadsheet_path": f"spreadsheet/{id}",
            "instruction_type": "Cell-Level Manipulation",
            "answer_position": "B1",
        }
        rows.append(row | fields)
    (folder / "dataset.json").write_text(json.dumps(rows))
    return folder


def pack(folder, archive):
    archive.parent.mkdir(parents=True, exist_ok=True)
    with tarfile.open(archive, "w:gz") as tar:
        tar.add(folder, folder.name)
    return archive
