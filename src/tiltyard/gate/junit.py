"""The gate's report as JUnit XML. It is red exactly when the gate does not pass."""

import re
from xml.etree import ElementTree
from xml.etree.ElementTree import Element, SubElement

from tiltyard.gate.findings import CaseFinding, Finding, Report

_NOT_XML = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]")

Mark = tuple[str, str] | None


def as_junit(report: Report) -> str:
    root = Element("testsuites", name="tiltyard gate")
    for finding in report.conditions:
        suite = SubElement(root, "testsuite", name=f"{report.environment}.{finding.condition}")
        _add(
            suite, "gate: decided", ("error", " ".join(finding.doubts)) if finding.doubts else None
        )
        for name, breach in (("pass rate", finding.dropped), ("steps", finding.climbed)):
            unbroken = ("skipped", "Undecided.") if finding.doubts else None
            _add(suite, f"gate: {name}", ("failure", breach) if breach else unbroken)
        for case in finding.cases:
            test = _add(suite, case.id, _mark(case, finding))
            SubElement(test, "system-out").text = _described(case)
    return _document(root)


def refusal_as_junit(message: str) -> str:
    root = Element("testsuites", name="tiltyard gate")
    _add(SubElement(root, "testsuite", name="tiltyard gate"), "gate: decided", ("error", message))
    return _document(root)


def _mark(case: CaseFinding, finding: Finding) -> Mark:
    if {"regressed": finding.dropped, "slower": finding.climbed}.get(case.change):
        return "failure", _described(case)
    if case.change == "error" and finding.doubts:
        return "error", _described(case)
    solved = case.after and case.after.pass_rate == 1
    # A case that the agent fails is not shown green, though the gate may allow it.
    return None if solved else ("skipped", _described(case))


def _described(case: CaseFinding) -> str:
    _, change, passed, steps, detail = case.row()
    return f"{change}: passed {passed}, steps {steps}. {detail}".strip()


def _add(suite: Element, name: str, mark: Mark) -> Element:
    test = SubElement(suite, "testcase", name=name, classname=suite.attrib["name"], time="0")
    if mark:
        SubElement(test, mark[0], message=mark[1]).text = mark[1]
    return test


def _document(root: Element) -> str:
    for group in (root, *root):
        counted = {"tests": "testcase", "failures": "failure", "errors": "error"}
        for name, tag in (counted if group is root else {**counted, "skipped": "skipped"}).items():
            group.set(name, str(len(list(group.iter(tag)))))
    ElementTree.indent(root)
    text = ElementTree.tostring(root, encoding="unicode")
    # XML has no way to spell these, not even as references.
    text = _NOT_XML.sub(lambda found: ascii(found[0])[1:-1], text)
    return f'<?xml version="1.0" encoding="UTF-8"?>\n{text}\n'
