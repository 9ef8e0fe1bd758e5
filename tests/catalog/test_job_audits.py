"""Every job in the catalog passes the audit, and is as deep as a flagship must be."""

import json
import subprocess

import pytest

from tests.catalog.whole_jobs import JOBS
from tests.processes import COMMAND, tiltyard_json


@pytest.mark.timeout(1800)
@pytest.mark.parametrize(
    ("job", "flags"),
    [
        pytest.param("hospital-ward", "--seeds 0-1 --thorough 1", id="few-hospital-ward"),
        *(
            pytest.param(job, "--seeds 0-49", id=f"fifty-{job}", marks=pytest.mark.slow)
            for job in JOBS
        ),
    ],
)
def test_a_job_passes_the_audit(job, flags):
    done = subprocess.run([*COMMAND, "audit", job, "--json", *flags.split()], capture_output=True)
    checks = {check["name"]: check for check in json.loads(done.stdout)["checks"]}
    assert [check for check in checks.values() if not check["ok"]] == []
    assert done.returncode == 0
    least = checks["code-share"]["figures"]
    assert least["requirements"] >= 64
    assert least["kinds"] >= 20
    assert least["share"] >= 0.9


def test_invoice_triage_passes_the_same_audit():
    report = tiltyard_json("audit", "invoice-triage", "--seeds", "0-49", "--thorough", 1)
    assert [check for check in report["checks"] if not check["ok"]] == []
