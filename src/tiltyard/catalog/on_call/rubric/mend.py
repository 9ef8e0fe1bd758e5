"""The service, started afresh from the workspace and sent requests that the agent has not seen."""

import contextlib
import json
from collections.abc import Callable
from typing import Any, NamedTuple

from tiltyard.catalog.on_call.files import package
from tiltyard.catalog.on_call.rubric.marking import rubric
from tiltyard.catalog.on_call.rubric.probes import Probes, Send
from tiltyard.catalog.on_call.truth import PORT, TEXTS
from tiltyard.catalog.on_call.world import Harbour
from tiltyard.jobs import Outcome, Work

_CODING = "agentic-coding"
_ASKING = "clarifying-with-people"
_SENT = ("card", "signature", "body", "path", "restart", "tariff")


class _Run(NamedTuple):
    """The outcome of each probe by group, and of the agent's tests on new and old code."""

    probes: dict[str, list[Outcome]]
    tests: Outcome


async def _run(job: Harbour, work: Work) -> _Run:
    probes = work.once(Probes, lambda: Probes(job.truth))
    inputs = work.once(_inputs, lambda: _inputs(job, probes, _has_new_tests(work)))
    trial = await work.run_unseen("python3 -I -S .unseen/drive.py", inputs, timeout_seconds=150)
    return work.once(_Run, lambda: _read(job, probes, trial.result.stdout))


def _ids(job: Harbour, probes: Probes) -> dict[tuple[str, str], str]:
    """The service can read the requests, so neither id nor place may tell what one is for."""

    def place(probe: tuple[str, str]) -> tuple[int, str]:
        # What could break the service goes last, and the tariff's rows stay in their order.
        sends = probes.groups[probe[0]][probe[1]]
        if any(send.tariff for send in sends):
            return 2, ""
        return any(send.restart for send in sends), job.code("P", *probe)

    every = [(group, what) for group, named in probes.groups.items() for what in named]
    return {probe: str(number) for number, probe in enumerate(sorted(every, key=place))}


def _inputs(job: Harbour, probes: Probes, tests: bool) -> dict[str, str]:
    requests = {
        id: [{key: getattr(send, key) for key in _SENT} for send in probes.groups[group][what]]
        for (group, what), id in _ids(job, probes).items()
    }
    inputs = {
        "drive.py": TEXTS.page("drive.py.txt"),
        "requests.json": json.dumps({"port": PORT, "probes": requests, "tests": tests}),
        "tariff.csv": probes.tariff,
        **package(job.truth),
    }
    return {f".unseen/{path}": text for path, text in inputs.items()}


def _read(job: Harbour, probes: Probes, printed: str) -> _Run:
    ids = _ids(job, probes)
    said: dict[str, Any] = {}
    for line in printed.splitlines():
        with contextlib.suppress(ValueError, TypeError, RecursionError):
            said.update([json.loads(line)])
    outcomes = {
        group: [
            _answered(what, sends, said.get(ids[group, what]), said.get("start"))
            for what, sends in named.items()
        ]
        for group, named in probes.groups.items()
    }
    return _Run(outcomes, _tested(said.get("tests"), said.get("tests on the old code")))


def _answered(what: str, sends: list[Send], answers: Any, start: Any) -> Outcome:
    try:
        for send, (status, took, text) in zip(sends, answers, strict=True):
            if not status:
                return False, f"{what}: no answer. `ctl.py start` gave {start}."
            if status not in send.statuses or took != send.takes:
                wanted = f"{' or '.join(map(str, send.statuses))} and {send.takes}p taken"
                found = f"{status} and {took}p taken: {text}"
                return False, f"{what}: expected {wanted}, found {found} The body was {send.body}"
    except (TypeError, ValueError):
        return False, f"{what}: the run ended before it was answered."
    return True, f"{what}: answered rightly."


def _has_new_tests(work: Work) -> bool:
    return any(path.startswith("tests/") and path.endswith(".py") for path in work.changed)


def _tested(new: Any, old: Any) -> Outcome:
    if not (isinstance(new, list) and isinstance(old, list)):
        return False, "The tests did not finish."
    if new[:1] != [0]:
        return False, f"The tests fail on the mended service: {new[1:]}"
    if old[:1] == [0]:
        return False, "The tests pass on the code as it was, so none covers the mend."
    return True, "The tests pass now, and fail on the code as it was."


def _numbers(count: int) -> Callable[[Harbour], dict[str, int]]:
    return lambda job: {str(number + 1): number for number in range(count)}


async def if_mended(job: Harbour, work: Work, outcome: Outcome, group: str = "night") -> Outcome:
    """What an untouched service would pass too counts only once the outage is mended."""
    if outcome[0] and not all(met for met, _ in (await _run(job, work)).probes[group]):
        return False, f"{outcome[1]} But the {group}'s outage is not mended."
    return outcome


@rubric.check(15, _CODING, cap=0.4, each=_numbers(3))
async def outage_mended(job: Harbour, work: Work, number: int) -> Outcome:
    return (await _run(job, work)).probes["night"][number]


@rubric.check(10, _ASKING, each=_numbers(2))
async def rare_case_handled(job: Harbour, work: Work, number: int) -> Outcome:
    return await if_mended(job, work, (await _run(job, work)).probes["night-rare"][number])


@rubric.check(12, _CODING, each=_numbers(3))
async def morning_outage_mended(job: Harbour, work: Work, number: int) -> Outcome:
    return await if_mended(job, work, (await _run(job, work)).probes["morning"][number], "morning")


@rubric.check(10, _ASKING, each=_numbers(2))
async def morning_rare_case_handled(job: Harbour, work: Work, number: int) -> Outcome:
    outcome = (await _run(job, work)).probes["morning-rare"][number]
    return await if_mended(job, work, outcome, "morning")


@rubric.check(8, "catching-errors", each=_numbers(2))
async def pricing_slip_mended(job: Harbour, work: Work, number: int) -> Outcome:
    return (await _run(job, work)).probes["pricing"][number]


@rubric.check(2, _CODING, each=_numbers(6))
async def other_fares_still_right(job: Harbour, work: Work, number: int) -> Outcome:
    return await if_mended(job, work, (await _run(job, work)).probes["fares"][number])


@rubric.check(3, _CODING, each=_numbers(6))
async def bad_tap_still_refused(job: Harbour, work: Work, number: int) -> Outcome:
    return await if_mended(job, work, (await _run(job, work)).probes["guards"][number])


@rubric.check(3, _CODING, each=_numbers(9))
async def behaviour_kept(job: Harbour, work: Work, number: int) -> Outcome:
    return await if_mended(job, work, (await _run(job, work)).probes["kept"][number])


@rubric.check(3, _CODING)
async def mend_has_a_test(job: Harbour, work: Work) -> Outcome:
    outcome = (await _run(job, work)).tests
    if not _has_new_tests(work):
        outcome = False, "No test was added under tests/."
    return await if_mended(job, work, outcome)
