import pytest

from tests.processes import serving


@pytest.fixture(scope="session")
def url(prepared):
    """One server for all submissions, so that anything one leaves behind meets the next."""
    with serving("c-compiler") as address:
        yield address
