import pytest

from tiltyard.jobs import DeliverableError, Deliverables, Trial
from tiltyard.sandbox.protocol import RunResult


def trial(files, exit_code=0, stderr="", timed_out=False):
    result = RunResult(exit_code=exit_code, stdout="", stderr=stderr, timed_out=timed_out)
    return Trial(result, Deliverables(files))


def test_a_missing_output_is_blamed_on_the_crash():
    with pytest.raises(DeliverableError, match=r"out\.csv is missing.*status 1.*KeyError"):
        trial({}, 1, "Traceback\nKeyError: 'rate'").files_with("out.csv")


def test_what_a_failing_program_wrote_is_still_read():
    failed = trial({"out.csv": b"id\n1\n"}, 2)
    assert failed.files_with("out.csv").data("out.csv") == b"id\n1\n"
    assert not failed.ran_cleanly()[0]


def test_only_status_0_in_time_is_clean():
    assert trial({}).ran_cleanly()[0]
    assert trial({}, -1, timed_out=True).ran_cleanly() == (
        False,
        "The program did not finish in time.",
    )
