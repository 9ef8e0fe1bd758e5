import functools
import itertools

import pytest

import tiltyard
from examples.benchmark.environment import Published, Sums
from tests.processes import ROOT, tiltyard_json
from tiltyard.audit.protocol import check_protocol
from tiltyard.audit.settings import AuditSettings

DATA = ROOT / "examples/benchmark/sums.jsonl"
COUNTER = itertools.count()


class UnknownSplit(Sums):
    spec = Sums.spec.model_copy(update={"splits": ("train",)})


class Unseeded(Sums):
    async def begin(self, task, saved):
        return (await super().begin(task, saved)).with_note(str(next(COUNTER)))


class RaisesOnAMistake(Sums):
    async def act(self, action):
        return await self.tools.call(action) if hasattr(self, action.name) else {}[action.name]


class GradesAnew(Sums):
    async def grade(self):
        return (await super().grade()).model_copy(update={"details": next(COUNTER)})


class WrongReference(Sums):
    def reference(self):
        return Published(-1)


class Forgetful(Sums):
    spec = Sums.spec.model_copy(update={"restore": "exact"})

    async def save(self):
        return tiltyard.Snapshot()


class UsedOnce(Sums):
    was_used = False

    async def reset(self, task):
        assert not self.was_used
        self.was_used = True
        return await super().reset(task)


@pytest.mark.parametrize(
    ("driver", "broken"),
    [
        (UnknownSplit, "tasks"),
        (Unseeded, "start"),
        (RaisesOnAMistake, "mistakes"),
        (GradesAnew, "grade"),
        (WrongReference, "reference"),
        (Forgetful, "restore"),
        (UsedOnce, "close"),
    ],
)
async def test_each_breach_fails_its_own_check_alone(driver, broken):
    report = await check_protocol(functools.partial(driver, DATA), AuditSettings(seeds=(0,)))
    assert [check.name for check in report.checks if not check.ok] == [broken]
    assert not report.ok


def test_the_example_keeps_the_protocol():
    report = tiltyard_json("check", DATA.parent, "--data", DATA)
    assert [check["ok"] for check in report["checks"]] == [True] * 7
