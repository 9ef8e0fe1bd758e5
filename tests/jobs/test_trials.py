import pytest

from tiltyard.jobs import DeliverableError, Deliverables, Trial
from tiltyard.jobs.extras.trials import ran_cleanly, written_by
from tiltyard.sandbox.protocol import RunResult


def trial(files, exit_code=0, stderr="", timed_out=False):
    result = RunResult(exit_code=exit_code, stdout="", stderr=stderr, timed_out=timed_out)
    return Trial(result, Deliverables(files))


def test_a_missing_output_is_blamed_on_the_crash():
    with pytest.raises(DeliverableError, match=r"out\.csv is missing.*status 1.*KeyError"):
        written_by(trial({}, 1, "Traceback\nKeyError: 'rate'"), "out.csv")


def test_what_a_failing_program_wrote_is_still_read():
    failed = trial({"out.csv": b"id\n1\n"}, 2)
    assert written_by(failed, "out.csv").data("out.csv") == b"id\n1\n"
    assert not ran_cleanly(failed)[0]


def test_only_status_0_in_time_is_clean():
    assert ran_cleanly(trial({}))[0]
    assert ran_cleanly(trial({}, -1, timed_out=True)) == (
        False,
        "The program did not finish in time.",
    )
