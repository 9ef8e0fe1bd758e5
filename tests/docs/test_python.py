"""The manual's Python runs, and its links lead somewhere."""

import os
import re
import subprocess
import sys

import pytest

from tests.docs.pages import PAGES, untitled
from tests.processes import GUESS, ROOT, WORDCOUNT, serving, tiltyard_cli, tiltyard_json

SOLUTIONS = {
    "double.sh": "echo $((2 * $1))",
    "build.sh": "echo 'echo $(($1 * $1))' > square; chmod +x square",
}


@pytest.fixture(scope="module")
def server():
    with serving(WORDCOUNT) as url:
        yield url


@pytest.mark.parametrize("block", untitled("python"), ids=str)
def test_a_snippet_runs(block, server, write, tmp_path):
    code = block.text
    file = (
        write("page", {"snippet.py": code.replace("http://127.0.0.1:8000", server)}) / "snippet.py"
    )
    if "tiltyard.suite(" in code:
        assert tiltyard_json("test", file, "--submission", write("in", SOLUTIONS))["reward"] == 1
        return
    os.symlink(ROOT / "examples", tmp_path / "examples")
    if "Store(" in code:
        agent = "py:examples/bisecting_agent.py:Bisect"
        tiltyard_cli("run", GUESS, "--agent", agent, "--seeds", "1", cwd=tmp_path)
    subprocess.run([sys.executable, file], cwd=tmp_path, check=True)


def test_the_first_job_is_the_example_and_is_under_100_lines():
    code = (ROOT / "examples/refund.py").read_text()
    assert f"```python\n{code}```" in (ROOT / "docs/first-job.md").read_text()
    assert code.count("\n") < 100


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_to_a_file_and_heading(page):
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text()):
        text = (page.parent / path if path else page).read_text()
        headings = [h.lower().replace(" ", "-") for h in re.findall(r"^#+ (.*)", text, re.M)]
        assert not anchor or anchor in headings, f"{path}#{anchor}"
