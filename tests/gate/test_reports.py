from xml.etree import ElementTree

import pytest
from markdown_it import MarkdownIt

from tests.gate.made_up import finding, passing, results
from tiltyard.gate.findings import Report
from tiltyard.gate.junit import as_junit
from tiltyard.gate.markdown import as_markdown

AWKWARD = "a|b \\| `c` <img src=x> ]]> &amp; [d](e)\n# f \x00\x1b[2J\uffff"


def report(outcomes, **limits):
    before, after = results(passing(**{AWKWARD: [1]})), results(outcomes, evidence=AWKWARD)
    found = finding(before, after, **limits).model_copy(update={"condition": AWKWARD})
    return Report(environment=AWKWARD, conditions=[found])


@pytest.mark.parametrize(
    ("outcome", "limit", "counts"),
    [(1, 0, ("0", "0")), (0, 0.1, ("0", "0")), (0, 0, ("2", "0")), ("error", 0, ("0", "2"))],
)
def test_junit_is_red_exactly_when_the_gate_does_not_pass(outcome, limit, counts):
    made = report(passing(**{AWKWARD: [outcome]}), max_drop=limit)
    root = ElementTree.fromstring(as_junit(made).encode())
    assert (root.get("failures"), root.get("errors"), root.get("tests")) == (*counts, "24")
    assert (counts == ("0", "0")) == (made.verdict == "passed")
    names = [test.get("name") for test in root.iter("testcase")]
    assert "a|b \\| `c` <img src=x> ]]> &amp; [d](e)\n# f \\x00\\x1b[2J\\uffff" in names


def test_what_others_wrote_stays_text_in_markdown():
    text = as_markdown(report(passing(**{AWKWARD: [0]}), max_drop=0))
    html = MarkdownIt("commonmark").enable("table").render(text)
    assert "Gate: failed" in html and html.count("&lt;img src=x&gt;") == 5
    assert html.count("<td>") == 7 + 5 and "<td>regressed</td>" in html
    assert not any(mark in html for mark in ("<img", "<a ", "<h1", "\x1b", "\x00"))
