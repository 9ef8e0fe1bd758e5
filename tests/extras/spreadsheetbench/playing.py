import textwrap

import tiltyard


def call(name, **arguments):
    return tiltyard.Action(name=name, arguments=arguments)


def editing(code):
    """A program that runs `code` on `book`, whose first sheet is `sheet`."""
    return (
        "import sys, openpyxl\n"
        "book = openpyxl.load_workbook(sys.argv[1])\n"
        "sheet = book.worksheets[0]\n"
        f"{textwrap.dedent(code)}\n"
        "book.save(sys.argv[2])\n"
    )


def writing(data):
    return f"open('output.xlsx', 'wb').write({data!r})"


async def grade_of(data, program, id=None):
    env = tiltyard.make("spreadsheetbench", data=data)
    try:
        await env.reset(tiltyard.Task(id=id))
        await env.step(call("write_file", path="solution.py", content=program))
        await env.step(call("submit"))
        return await env.grade()
    finally:
        await env.close()


def passed(grade):
    return grade.details["test_case_results"]
