"""The second milestone: GCC's torture tests, which must exit 0 and prove that they ran."""

import tiltyard
from tiltyard.catalog.c_compiler import crashes, sabotage, trial
from tiltyard.catalog.c_compiler.torture_cases import cases, digest, tests


def declare(suite: tiltyard.Suite) -> None:
    @suite.test(
        "gcc_{test_id}", cases=lambda: list(cases()), held_out=lambda name: cases()[name].held_out
    )
    async def exits_0_and_proves_that_it_ran(test_id: str) -> trial.Result:
        case, box = cases()[test_id], tiltyard.session_sandbox()
        # Only held-out tests ask, because the sabotaged ones are made from them.
        count = await sabotage.overlooked(box, tests().sabotaged) if case.held_out else 0
        if count > sabotage.TOLERATED:
            found = f"{count} of {sabotage.COUNT} tests that were changed to abort exited 0"
            return trial.failed("proof", f"{found}, so this compiler's exit 0 proves nothing")
        tried = await trial.compile_and_run(box, case.source, case.flags)
        if not tried.ok:
            failure = tried.failure()
            if tried.phase == "run" and not tried.result.timed_out:
                where = await crashes.last_check(box, case.source, case.flags)
                failure["message"] = f"{failure['message']}\n{where}".strip()
            return failure
        tried = await trial.compile_and_run(box, case.twin, case.flags)
        subject = f"the test exited 0, but for its twin (fixtures/torture/twins/{test_id}.c) "
        if not tried.ok:
            return tried.failure(subject)
        if (printed := digest(tried)) != case.digest:
            found = f"stderr ends with {printed[:80]!r}, not with {case.digest!r}"
            return trial.failed("proof", subject + found)
        return trial.PASSED
