from collections import Counter

from benchmarks.catalog.jobs import entries
from benchmarks.catalog.page import PAGE, page
from benchmarks.catalog.results import Results
from tests.catalog.whole_jobs import JOBS
from tiltyard.jobs.rubric import CAPABILITIES


def test_the_page_is_what_the_code_makes():
    assert PAGE.read_text() == page(), "Run: python -m benchmarks.catalog"


def test_the_jobs_cover_every_capability_and_kind_of_work():
    jobs = entries()
    assert [each.spec.name for each in jobs] == JOBS
    tested = Counter(capability for each in jobs for capability in each.spec.capabilities)
    assert min(tested[capability] for capability in CAPABILITIES) >= 3
    assert sum(len(each.job.shifts) > 1 for each in jobs) >= 4
    assert sum(bool(each.job.people) for each in jobs) >= 6
    assert sum(each.credits_reasons for each in jobs) >= 5
    assert sum(each.runs_unseen for each in jobs) >= 3


def test_every_job_is_tagged_capped_and_played_blind_as_it_stands():
    for each in entries():
        name, job = each.spec.name, each.job
        assert each.caps and not each.untagged, name
        assert len(job.solutions) > 1 and job.rules(), name
        assert each.spec.version in {a.version for a in Results.read(name).attempts}, name
