"""Applies a patch in a fresh sandbox, runs the hidden tests, and has `swebench` read the log."""

import asyncio
import contextlib
import json
import os
import sys
from subprocess import PIPE
from typing import Any, NamedTuple

import tiltyard
from tiltyard.drivers.swebench.eval_script import eval_script
from tiltyard.drivers.swebench.instances import Instance
from tiltyard.drivers.swebench.testbed import Testbed

NETWORK = "TILTYARD_SWEBENCH_NETWORK"
APPLY = "git apply {0} || patch --batch --forward --no-backup-if-mismatch --fuzz=5 -p1 -i {0}"
_TEST_SECONDS = 1800
_PARSE_SECONDS = 600
_LOG_BYTES = 64 << 20
_KEPT_CHARACTERS = 4000


class Outcome(NamedTuple):
    """`report` is upstream's. `fault` says why there is none, or why it lists no tests."""

    report: dict[str, Any] = {}
    log: str = ""
    fault: str = ""

    @property
    def resolved(self) -> bool:
        return bool(self.report.get("resolved"))

    @property
    def told(self) -> str:
        said = self.fault or " ".join(map(self.evidence, ("FAIL_TO_PASS", "PASS_TO_PASS")))
        return f"{said}\nThe log ends:\n{self.log[-2000:]}"

    def passed(self, group: str) -> bool:
        return not self.fault and not self.report["tests_status"][group]["failure"]

    def evidence(self, group: str) -> str:
        if self.fault:
            return self.fault
        good, bad = (self.report["tests_status"][group][key] for key in ("success", "failure"))
        names = f" Not: {', '.join(bad[:5])}{', ...' if bad[5:] else '.'}" if bad else ""
        return f"{len(good)} of {len(good) + len(bad)} {group} tests pass.{names}"


def grade_of(
    outcome: Outcome, instance: Instance, testbed: Testbed, patch: bytes
) -> tiltyard.Grade:
    """Upstream never counts an empty patch as a resolution, whatever the tests say."""
    fixed = tiltyard.Requirement(
        id="fail-to-pass",
        earned=outcome.passed("FAIL_TO_PASS") and bool(patch),
        evidence=("" if patch or outcome.fault else "The patch is empty. ")
        + outcome.evidence("FAIL_TO_PASS"),
        cap=0,
    )
    kept = tiltyard.Requirement(
        id="pass-to-pass",
        earned=outcome.passed("PASS_TO_PASS"),
        evidence=outcome.evidence("PASS_TO_PASS"),
        cap=0,
        blocked=bool(outcome.fault),
    )
    details = {
        "format": 1,
        "instance_id": instance.instance_id,
        "model_patch": patch.decode(errors="replace"),
        "testbed": "recipe" if testbed.recipe else instance.official_image,
        "network": has_network(),
        "report": outcome.report,
        "log_tail": outcome.log,
    }
    return tiltyard.Grade.of([fixed, kept], details)  # type: ignore[arg-type]


async def run_tests(instance: Instance, testbed: Testbed, patch: bytes) -> Outcome:
    recipe, network = testbed.recipe, has_network()
    seconds = recipe.timeout_seconds if recipe else _TEST_SECONDS
    # An image is read-only, so its installation step must go to the home folder.
    pip = {} if recipe else {"PIP_USER": "1"}
    if not network:  # pip reads this 0 as "do not isolate"
        pip |= {"PIP_NO_INDEX": "1", "PIP_NO_BUILD_ISOLATION": "0"}
    limits = testbed.config.limits.model_copy(update={"output_bytes": _LOG_BYTES})
    config = testbed.config.model_copy(update={"limits": limits, "network": network})
    inputs = {
        "model.patch": patch,
        "test.patch": instance.test_patch.encode() + b"\n",
        "eval.sh": eval_script(instance, recipe).encode(),
    }
    async with tiltyard.open_sandbox(
        config, snapshot=tiltyard.Snapshot(files=testbed.files)
    ) as box:
        for name, data in inputs.items():
            if (written := await box.run(f"cat > /tmp/{name}", stdin=data)).exit_code:
                raise tiltyard.InfrastructureError(f"Cannot write {name}: {written.stderr}")
        if patch:
            applied = await box.run(APPLY.format("/tmp/model.patch"), timeout_seconds=_TEST_SECONDS)
            if applied.exit_code:
                log = (applied.stdout + applied.stderr)[-_KEPT_CHARACTERS:]
                return Outcome(log=log, fault="The patch does not apply.")
        ran = await box.run("exec bash /tmp/eval.sh 2>&1", env=pip, timeout_seconds=seconds)
    tail = (ran.stdout + ran.stderr)[-_KEPT_CHARACTERS:]
    if ran.timed_out:
        return Outcome(log=tail, fault=f"The tests did not end within {seconds:g} s.")
    report = await _verdict(instance, recipe.log_parser if recipe else None, ran.stdout)
    if "tests_status" not in report:
        return Outcome(report, tail, "swebench found no results in the log that it can trust.")
    return Outcome(report, tail)


def has_network() -> bool:
    return os.environ.get(NETWORK) == "1"


async def _verdict(instance: Instance, parser: str | None, log: str) -> dict[str, Any]:
    spec = instance.model_dump(
        include={"instance_id", "repo", "version", "FAIL_TO_PASS", "PASS_TO_PASS"}
    )
    spec["log_parser"] = parser or instance.log_parser or ""
    spec["eval_type"] = instance.eval_type or "pass_and_fail"
    program = ("-P", "-X", "utf8", "-m", "tiltyard.drivers.swebench.verdict")
    process = await asyncio.create_subprocess_exec(
        sys.executable, *program, stdin=PIPE, stdout=PIPE, stderr=PIPE
    )
    try:
        async with asyncio.timeout(_PARSE_SECONDS):
            out, err = await process.communicate(json.dumps({"spec": spec, "log": log}).encode())
    except TimeoutError:  # An error here would let the agent's output excuse its zero.
        return {"resolved": False, "parser_error": f"no end within {_PARSE_SECONDS} s"}
    finally:
        if process.returncode is None:
            with contextlib.suppress(ProcessLookupError):
                process.kill()
            await process.wait()
    if process.returncode:
        said = err.decode(errors="replace")[-2000:].strip()
        raise tiltyard.InfrastructureError(f"The swebench package gave no verdict: {said}")
    return dict(json.loads(out))
