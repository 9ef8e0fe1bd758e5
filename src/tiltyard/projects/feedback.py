"""What `run_tests` tells the agent."""

from collections.abc import Collection

from tiltyard.projects.report import Report
from tiltyard.sandbox.tools import clip

_EXPLAINED = 5
_NAMED = 40


def feedback(report: Report, regressions: Collection[str]) -> str:
    if report.setup_error is not None:
        return f"Setup failed, so no test was run:\n{report.setup_error}"
    lines = [f"{m.name}: {m.passed} of {m.total} passed" for m in report.milestones]
    if regressions:
        lines.append(f"\nRegressions (passed before, fail now): {_names(sorted(regressions))}")
    failures = sorted(report.failures, key=lambda result: result.path not in regressions)
    lines += [f"\nFAILED {result.path}\n{result.message}" for result in failures[:_EXPLAINED]]
    if rest := [result.path for result in failures[_EXPLAINED:]]:
        lines.append(f"\nAlso failed: {_names(rest)}")
    return clip("\n".join(lines))


def _names(paths: list[str]) -> str:
    more = f" and {len(paths) - _NAMED} more" if len(paths) > _NAMED else ""
    return ", ".join(paths[:_NAMED]) + more
