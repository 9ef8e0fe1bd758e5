import pytest

from tests.processes import GUESS, ROOT, WORDCOUNT, tiltyard_cli, tiltyard_json

REFUND = ROOT / "examples/refund.py"


def test_the_example_job_passes():
    report = tiltyard_json("audit", REFUND, "--seeds", "0-2", "--thorough", 1)
    assert (report["ok"], report["seeds"]) == (True, [0, 1, 2])
    assert all(check["ok"] and check["name"] and check["detail"] for check in report["checks"])


def test_a_project_is_audited_on_one_seed_with_progress_apart_from_the_table():
    done = tiltyard_cli("audit", WORDCOUNT)
    assert done.stdout.endswith("so one was audited.\nwordcount passes the audit.\n")
    assert done.stderr.startswith("Seed 0 (1 of 1).")


def test_a_failure_is_status_1_and_an_unmade_check_is_not_shown_as_passed():
    printed = tiltyard_cli("audit", GUESS, "--seeds", 0, status=1).stdout
    assert printed.endswith("guess fails the audit. Not checked: can-fail, canaries.\n")


def test_an_instance_that_follows_the_order_of_a_set_is_caught(write):
    code = (ROOT / GUESS).read_text()
    code = code.replace('"Guess my number, from 1 to 100."', "str(set(dir(str)))")
    report = tiltyard_json("audit", write("env", {"env.py": code}), "--seeds", 0, status=1)
    [check] = [check for check in report["checks"] if check["name"] == "repeatable"]
    assert "in another process" in check["detail"]


@pytest.mark.parametrize(
    ("flags", "said"),
    [
        (["--seeds", "9-0"], "not a seed or a range"),
        (["--concurrency", "0"], "concurrency"),
        (["--briefing", "rules"], "has no briefing 'rules'"),
        (["--judge", "openai/any"], "takes no judge"),
        (["--base-url", "http://judge.example"], "--judge"),
    ],
)
def test_a_wrong_call_is_status_2(flags, said):
    assert said in tiltyard_json("audit", GUESS, *flags, status=2)["error"]
